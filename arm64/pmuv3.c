// SPDX-License-Identifier: GPL-2.0
#include "pmuv3.h"

/* Each is named after its core, as in armv9_neoverse_n2, or else is armv8_pmuv3[_N]. */
bool is_pmuv3(const struct pmu *pmu)
{
	return starts_with(pmu->name, "armv8_") || starts_with(pmu->name, "armv9_");
}

const struct pmu *pmuv3_of_cpu(int cpu)
{
	for_each_pmu(pmu, is_pmuv3) {
		struct cpus cpus;

		setup(pmu_cpus(pmu, &cpus));
		if (cpus_has(&cpus, cpu))
			return pmu;
	}
	return NULL;
}

static bool is_declared_on(int cpu)
{
	u64 value;

	if (declared_for(PMUV3_VERSION, cpu, &value))
		return value != PROFILE_NONE;
	return declared_for(PMUV3_SLOTS, cpu, &value);
}

bool pmuv3_is_declared(int cpu)
{
	if (cpu >= 0)
		return is_declared_on(cpu);
	for (cpu = 0; cpu < CPUS_MAX; cpu++)
		if (is_declared_on(cpu))
			return true;
	return false;
}

void pmuv3_require_file(const char *file, enum change feature)
{
	for_each_pmu(pmu, is_pmuv3)
		if (!pmu_has(pmu, file))
			missing_feature(feature, "%s has no %s", pmu->name, file);
}

struct event pmuv3_event(const struct pmu *pmu, const char *terms)
{
	struct event event = task_event(pmu);

	must_set(&event, "%s", terms);
	return event;
}

DEFINE_NEED(pmuv3, "PMUv3")
{
	if (pmu_next(NULL, is_pmuv3))
		return;
	if (pmuv3_is_declared(-1))
		missing_feature(FEATURE_PMUV3, "the profile declares PMUv3, but sysfs has none");
	skip("there is no PMUv3; firmware or the hypervisor must offer one, and the kernel needs CONFIG_HW_PERF_EVENTS");
}

DEFINE_NEED(pmuv3_long_field, "Linux 4.19")
{
	pmuv3_require_file("format/long", FEATURE_PMUV3_LONG);
}

DEFINE_NEED(pmuv3_threshold_fields, "Linux 6.8")
{
	pmuv3_require_file("format/threshold", FEATURE_PMUV3_THRESHOLD);
	pmuv3_require_file("caps/threshold_max", FEATURE_PMUV3_THRESHOLD);
}
