// SPDX-License-Identifier: GPL-2.0
/* Nodes of a device tree that the TAD driver must not take. Applies to CN10K. */
#include <glob.h>
#include <libgen.h>

#include "../common/harness.h"
#include "../common/kernel_log.h"
#include "tad.h"
#include "tad_device.h"

DEFINE_NEED(tad_driver, "the TAD driver")
{
	if (!platform_driver_is_loaded(TAD_DRIVER))
		skip("the TAD driver is absent; load " TAD_MODULE);
}

static bool device_has(const char *device, const char *folder, const char *file)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s%s", device, folder, file);
	return !access(path, F_OK);
}

typedef void incomplete_check(const char *device, const char *missing);

static void check_device(const char *device, incomplete_check *check_incomplete)
{
	static const char *const required[] = { "reg", "marvell,tad-cnt", "marvell,tad-page-size",
						"marvell,tad-pmu-page-size" };

	for (size_t i = 0; i < ARRAY_SIZE(required); i++)
		if (!device_has(device, "of_node/", required[i]))
			check_incomplete(device, required[i]);
}

static void check_incomplete_nodes(incomplete_check *check_incomplete)
{
	glob_t nodes = {};

	glob(PLATFORM_DEVICES "/*/of_node/compatible", 0, NULL, &nodes);
	for (size_t i = 0; i < nodes.gl_pathc; i++) {
		if (!file_mentions(nodes.gl_pathv[i], "marvell,cn10k-tad-pmu"))
			continue;
		tad_driver.require();
		check_device(dirname(dirname(nodes.gl_pathv[i])), check_incomplete);
	}
	skip_if_unchecked("no TAD node of a device tree lacks a property; boot with one that does");
}

static void check_is_unbound(const char *device, const char *missing)
{
	check(!device_has(device, "", "driver"), "%s has no %s, yet the driver is bound", device,
	      missing);
}

static bool logged_for(const char *device, const char *format, char message[TEXT_MAX])
{
	char phrase[TEXT_MAX];

	snprintf(phrase, sizeof(phrase), format, strrchr(device, '/') + 1);
	return kernel_log_find(phrase, message);
}

/* The core's words depend on the version, and it logs none for ENODEV and ENXIO. */
static void check_probe_stopped(const char *device, const char *missing)
{
	char message[TEXT_MAX];

	if (logged_for(device, " %s: probe with driver " TAD_DRIVER " failed", message) ||
	    logged_for(device, "probe of %s failed", message) ||
	    logged_for(device, TAD_DRIVER " %s: ", message))
		check(!strstr(message, "with error -12"),
		      "%s has no %s, but its probe went on to ENOMEM: %s", device, missing,
		      message);
	else
		skip_part("the kernel's log has no line from the probe of %s; run soon after boot",
			  device);
}

RULE_GROUP(tad_probe)

RULE(tad_probe, incomplete_node_is_refused, NEEDS(),
     "The driver does not bind to a node that lacks reg, the count or either page size.",
     TAD_BINDING)
{
	check_incomplete_nodes(check_is_unbound);
}

RULE(tad_probe, incomplete_node_is_not_enomem, NEEDS(&readable_log),
     "The probe of a node that lacks a required property does not go on to report a lack of memory.",
     TAD_BINDING "; " TAD_SOURCE)
{
	check_incomplete_nodes(check_probe_stopped);
}

RULE(tad_probe, declines_other_devices, NEEDS(&tad_driver, &modules_allowed, &root),
     "Forced on a device that is no TAD, the driver declines it with ENODEV or ENXIO.",
     TAD_SOURCE "; Documentation/ABI/testing/sysfs-bus-platform, driver_override")
{
	check_declines_other_device(&tad_module);
}

RULES_MAIN
