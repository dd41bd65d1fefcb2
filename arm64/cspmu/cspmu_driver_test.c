// SPDX-License-Identifier: GPL-2.0
/* Which CPUs and which back end each CoreSight PMU belongs to. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "descriptor.h"

#define UNCORE_DRIVER cspmu_descriptor
#define UNCORE_GROUP cspmu_driver
#include "../../generic/uncore/contract_rule.h"

#define NVIDIA_JEP106 0x36b
#define AMPERE_JEP106 0xa16

UNCORE_RULE(belongs_to_its_socket, NEEDS(&the_pmu),
	"The CPU of cpumask is one of associated_cpus. If the PMU is named after a socket, the first of those is in that NUMA node.",
	"Documentation/admin-guide/perf/nvidia-*-pmu.rst; " CSPMU_SOURCE)
{
	const char *socket = strstr(pmu->name, "_pmu_");
	struct cpus associated;
	char list[TEXT_MAX];

	if (has_no_cpu_online(pmu))
		skip("its CPUs are all offline; bring one online");
	setup(pmu_read(pmu, "associated_cpus", list));
	setup(cpus_parse(&associated, list));
	check(cpus_has(&associated, pmu_first_cpu(pmu)),
	      "%s: cpumask names CPU %d, but associated_cpus is '%s'", pmu->name,
	      pmu_first_cpu(pmu), list);
	if (starts_with(pmu->name, "nvidia_") && !starts_with(pmu->name, "nvidia_uncore_") &&
	    !access("/sys/devices/system/node", F_OK))
		check(!access(formatted("/sys/devices/system/node/node%ld/cpu%d",
					strtol(socket + strlen("_pmu_"), NULL, 10),
					cpus_next(&associated, -1)),
			      F_OK),
		      "%s is not named after the node of its CPUs, %s", pmu->name, list);
}

UNCORE_RULE(identifier_picks_back_end, NEEDS(&the_pmu),
	"identifier is PMIIDR in hex. A PMU has Ampere's or NVIDIA's name and events just if that is its implementer.",
	"impl_match in " CSPMU_SOURCE)
{
	const char *expected = "none", *found = cspmu_back_end(pmu) ?: "none";
	char text[TEXT_MAX];
	u64 iidr;

	setup(pmu_read(pmu, "identifier", text));
	if (!check(!parse_u64(formatted("0x%s", text), &iidr) && iidr <= UINT32_MAX,
		   "%s/identifier: expected 32 bits in hex, got '%s'", pmu->name, text))
		return;
	if ((iidr & 0xfff) == NVIDIA_JEP106)
		expected = "nvidia_cspmu";
	if ((iidr & 0xfff) == AMPERE_JEP106 && kernel_must_have(FEATURE_CSPMU_AMPERE))
		expected = "ampere_cspmu";
	else if ((iidr & 0xfff) == AMPERE_JEP106)
		expected = found;
	check(!strcmp(expected, found), "%s has identifier %s: expected the back end %s, got %s",
	      pmu->name, text, expected, found);
}

/* Return: how many PMUs have the back end @module. */
static int count_pmus_of(const char *module)
{
	int count = 0;

	setup(pmu_scan());
	for_each_pmu(pmu, NULL)
		count += descriptor_of(pmu) == &cspmu_descriptor &&
			 !strcmp(cspmu_back_end(pmu) ?: "", module);
	return count;
}

static int load_back_end(const void *module)
{
	return modprobe("-q", module);
}

static void check_back_end_reloads(const char *module)
{
	int own = count_pmus_of(module), all = count_instances(&cspmu_descriptor);
	const char *users = formatted("/sys/module/%s/refcnt", module);

	if (!own)
		return;
	if (access(users, F_OK) || read_u64_or_0(users)) {
		skip_part("%s, which is built in or in use", module);
		return;
	}
	/* modprobe would try to remove the driver itself too. */
	setup(undo_later(load_back_end, module));
	setup_sys(syscall(SYS_delete_module, module, O_NONBLOCK));
	check(!count_pmus_of(module), "%s is unloaded, but it still has a PMU", module);
	setup(undo_changes());
	check(count_pmus_of(module) == own && count_instances(&cspmu_descriptor) == all,
	      "there were %d PMUs, and after a reload of %s there are %d", all, module,
	      count_instances(&cspmu_descriptor));
}

DRIVER_RULE(back_end_reloads, TEST_TIMEOUT_DEFAULT, NEEDS(&the_pmu, &modules_allowed, &root),
	"Unloading a back end removes its PMUs, and loading it brings them back.",
	"arm_cspmu_impl_unregister() in " CSPMU_SOURCE)
{
	skip_if_unchecked("no PMU has a back end; use one of Ampere's or NVIDIA's");
	check_back_end_reloads("ampere_cspmu");
	check_back_end_reloads("nvidia_cspmu");
}

RULES_MAIN
