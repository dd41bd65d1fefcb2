// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "../common/workload.h"
#include "pmuv3_counters.h"

#define TRIES 10

/* The implementer and part number of MIDR_EL1 */
#define MIDR_MODEL_MASK 0xff00fff0
#define MIDR_NVIDIA_OLYMPUS 0x4e000100

bool run_on_pmuv3(const struct pmu *pmu, int counters)
{
	if (pmuv3_event_counters(pmu) < counters) {
		skip_part("%s has fewer than %d event counters; have the hypervisor offer more",
			  pmu->name, counters);
		return false;
	}
	return run_on_pmu(pmu) >= 0;
}

/* Return: how many open in a group of @first events of @terms, and then ones of @rest. */
static int fill_group(const struct pmu *pmu, int first, const char *terms, const char *rest)
{
	struct event group[PMUV3_MAX_GROUP];
	int opened, err;

	for (int i = 0; i < PMUV3_MAX_GROUP; i++) {
		group[i] = pmuv3_event(pmu, i < first ? terms : rest);
		/* The driver's check leaves out any other disabled event. */
		group[i].attr.enable_on_exec = 1;
	}
	err = group_open(group, PMUV3_MAX_GROUP, &opened);
	if (err != -EINVAL)
		fail("%d events such as %s: expected EINVAL once the counters ran out, got %s",
		     opened + !!err, event_describe(group), errno_name(-err));
	group_close(group, opened);
	return opened;
}

int pmuv3_room_for(const struct pmu *pmu, const char *terms)
{
	return fill_group(pmu, 0, terms, terms);
}

int pmuv3_event_counters(const struct pmu *pmu)
{
	return pmuv3_room_for(pmu, ORDINARY_EVENT);
}

bool pmuv3_fits_beside_full_group(const struct pmu *pmu, const char *terms)
{
	int counters = pmuv3_event_counters(pmu);

	return fill_group(pmu, counters, ORDINARY_EVENT, terms) > counters;
}

bool pmuv3_chains(const struct pmu *pmu)
{
	return pmuv3_room_for(pmu, ORDINARY_EVENT ",long") < pmuv3_event_counters(pmu);
}

static bool read_cpu_file(int cpu, const char *file, char text[TEXT_MAX])
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/%s", cpu, file);
	return !read_line(path, text);
}

bool pmuv3_is_olympus(const struct pmu *pmu)
{
	char text[TEXT_MAX];
	struct cpus cpus;
	u64 midr;

	setup(pmu_cpus(pmu, &cpus));
	for_each_cpu(cpu, &cpus)
		if (read_cpu_file(cpu, "regs/identification/midr_el1", text) &&
		    !parse_u64(text, &midr) && (midr & MIDR_MODEL_MASK) == MIDR_NVIDIA_OLYMPUS)
			return true;
	return false;
}

/* On these cores, the cycle counter and the CPU_CYCLES event can disagree. */
bool pmuv3_may_shun_cycle_counter(const struct pmu *pmu)
{
	char text[TEXT_MAX];
	struct cpus cpus;

	/* With SMT switched off, the other threads of a core are not listed. */
	if (file_mentions("/sys/devices/system/cpu/smt/control", "off"))
		return true;
	setup(pmu_cpus(pmu, &cpus));
	for_each_cpu(cpu, &cpus)
		if (read_cpu_file(cpu, "topology/thread_siblings_list", text) &&
		    strpbrk(text, ",-"))
			return true;
	return pmuv3_is_olympus(pmu);
}

void start_pinned(struct event *group, int size)
{
	group->attr.pinned = 1;
	must_open(group, size);
	setup(group_enable(group, size));
	must_read(group);
}

void pmuv3_dirty_counters(const struct pmu *pmu, const char *terms, int size)
{
	struct event group[PMUV3_MAX_GROUP];

	for (int i = 0; i < size; i++)
		group[i] = pmuv3_event(pmu, terms);
	start_pinned(group, size);
	group_close(group, size);
}

bool count_until(struct event *group, int size, workload_fn *work, counts_test *test,
		 struct counts *counts)
{
	counts->size = size;
	for (int tries = 0; tries < TRIES; tries++) {
		start_pinned(group, size);
		work();
		setup(event_disable(group));
		for (int i = 0; i < size; i++)
			counts->of[i] = must_read_running(&group[i]).value;
		group_close(group, size);
		if (test(counts))
			return true;
	}
	return false;
}

bool check_counts(struct event *group, int size, workload_fn *work, counts_test *test,
		  const char *expected)
{
	struct counts counts;

	return check(count_until(group, size, work, test, &counts), "expected %s, got %s from %s",
		     expected, counts_describe(&counts), group_describe(group, size));
}

const char *counts_describe(const struct counts *counts)
{
	static char text[TEXT_MAX];

	text[0] = '\0';
	for (int i = 0; i < counts->size; i++)
		append(text, sizeof(text), "%s%llu", i ? ", " : "", counts->of[i]);
	return text;
}

bool is_close(u64 count, u64 control)
{
	return (count > control ? count - control : control - count) <= control / 50;
}

bool all_agree(const struct counts *counts)
{
	for (int i = 1; i < counts->size; i++)
		if (!is_close(counts->of[i], counts->of[0]))
			return false;
	return counts->of[0];
}

void short_spin(void)
{
	workload_spin(100000);
}
