// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <unistd.h>

#include "../common/arch/tad.h"
#include "../common/workload.h"
#include "tad.h"
#include "tad_device.h"

enum tad_variant tad_firmware_variant(void)
{
	const struct tad_description *description = tad_description();

	return description ? description->variant : PROFILE_NONE;
}

const char *tad_firmware_id(void)
{
	const struct tad_description *description = tad_description();

	return description ? description->id : NULL;
}

const char *tad_variant_name(enum tad_variant variant)
{
	static const char *const names[] = { "no TAD", "CN10K", "Odyssey" };

	return names[variant];
}

const struct pmu *tad_pmu(void)
{
	return pmu_find("tad");
}

static bool tad_is_declared(void)
{
	u64 value;

	if (declared(TAD_VARIANT, &value))
		return value != PROFILE_NONE;
	return declared(TAD_COUNT, &value) || declared(TAD_CLOCK_HZ, &value) ||
	       declared(TAD_BASE, &value) || declared(TAD_STRIDE, &value);
}

DEFINE_NEED(tad, "LLC-TAD")
{
	const struct tad_description *description;

	if (tad_pmu())
		return;
	description = tad_description();
	if (!description && tad_is_declared())
		fail("the profile declares a TAD, but firmware describes none");
	if (!description)
		skip("firmware describes no LLC-TAD; use a Marvell CN10K or Odyssey");
	if (!tad_is_declared() && !platform_driver_is_loaded(TAD_DRIVER))
		skip("firmware describes %s, but its driver is absent; load " TAD_MODULE,
		     description->id);
	missing_feature(description->feature, "firmware describes %s, but there is no tad PMU",
			description->id);
}

DEFINE_NEED(tad_is_module, "the TAD driver as a module")
{
	if (access("/sys/module/" TAD_MODULE "/refcnt", F_OK))
		skip("the driver cannot be unloaded; build with CONFIG_MARVELL_CN10K_TAD_PMU=m and CONFIG_MODULE_UNLOAD");
}

static bool is_tad(const struct pmu *pmu)
{
	return !strcmp(pmu->name, "tad");
}

const struct pmu_module tad_module = {
	.name = TAD_MODULE,
	.source = TAD_SOURCE,
	.driver = TAD_DRIVER,
	.hotplug_state = "perf/cn10k/tadpmu",
	.is_its_pmu = is_tad,
	.maps_registers = true,
};

DEFINE_NEED(tad_module_unused, "the TAD driver as a module that nobody uses")
{
	module_require_unused(&tad_module);
}

DEFINE_NEED(odyssey, "Odyssey")
{
	if (tad_firmware_variant() != TAD_ODYSSEY)
		skip("only Odyssey is known to count cycles; here, rely on tad_registers.count_is_sum_of_all_tads");
}

struct event tad_event(const char *terms)
{
	struct event event = cpu_event(tad_pmu(), pmu_first_cpu(tad_pmu()));

	if (tad_is_unsafe())
		fail(TAD_RANGE_WARNING);
	must_set(&event, "%s", terms);
	return event;
}

void tad_traffic_events(struct event *events, int count)
{
	events[0] = tad_event(TAD_TRAFFIC);
	for (int i = 1; i < count; i++)
		events[i] = events[0];
}

void tad_start(struct event *events, int count)
{
	must_open(events, count);
	setup(group_enable(events, count));
}

void tad_check_counts(const struct event *event)
{
	struct count before = must_read(event), after;

	workload_sweep(2);
	after = must_read_running(event);
	check(after.value > before.value && after.running > before.running,
	      "%s: expected it to advance, but it went from %llu in %llu ns to %llu in %llu ns",
	      event_describe(event), before.value, before.running, after.value, after.running);
}

void tad_run_nearby(void)
{
	int cpu = pmu_first_cpu(tad_pmu());

	if (cpu_is_allowed(cpu))
		setup(pin_to_cpu(cpu));
}
