// SPDX-License-Identifier: GPL-2.0
/*
 * Another user of the PMUs, for CONDITION=counter-held. It leaves a process that counts
 * cycles on every CPU, as a watchdog does, and holds one counter of each uncore PMU that
 * the contract covers. Some of those lack the event, or refuse it with a known bug.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../../common/event.h"
#include "../../common/uncore_facts.h"
#include "../../generic/survey.h"

static int hold(struct event event, const char *terms)
{
	int err;

	event.attr.pinned = 1;
	err = survey_set(&event, terms) ?: event_open(&event, NULL) ?: event_enable(&event);
	if (err)
		fprintf(stderr, "%s: %s\n", event_describe(&event), strerror(-err));
	return err;
}

int main(void)
{
	struct cpus cpus;

	if (pmu_scan())
		return 1;
	for_each_pmu(pmu, NULL) {
		const struct uncore_facts *uncore = descriptor_of(pmu)->uncore;
		const char *name = pmu_has(pmu, "events/cpu-cycles") ? "cpu-cycles" :
				   pmu_has(pmu, "events/cpu_cycles") ? "cpu_cycles" :
				   uncore			     ? uncore->event :
								       NULL;

		if (!name)
			continue;
		if (pmu_cpus(pmu, &cpus))
			return 1;
		for_each_cpu(cpu, &cpus)
			if (hold(cpu_event(pmu, cpu), name) && !uncore)
				return 1;
	}
	return daemon(0, 0) ?: pause();
}
