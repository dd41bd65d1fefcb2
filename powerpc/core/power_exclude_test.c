// SPDX-License-Identifier: GPL-2.0
/*
 * Whether exclude_user and exclude_kernel stop each counter. Three members of a group count the
 * same work: in user space, everywhere else, and everywhere. So an interrupt spoils no sum.
 */
#include "../../common/harness.h"
#include "known_loop.h"

#define SOURCE "perf_event_open(2), exclude_user and exclude_kernel; Power ISA, Book III, MMCR2"
#define NEEDS_LEVELS \
	NEEDS(&any_power_driver, &current_events, &kernel_events, &one_cpu, &freeze_bits)

/* Each is about 100,000 instructions. */
#define TURNS 20000
#define SYSTEM_CALLS 200

/* A change of level is not instant, so a few cycles may count on both sides or on neither. */
#define TOLERANCE 10

enum { USER, KERNEL, BOTH, MEMBERS };

DEFINE_NEED(freeze_bits, "a PMU that obeys MMCR2")
{
	if (is_kernel_counted_on(1))
		skip(
			"the PMU counts the kernel in spite of exclude_kernel; see power_counting.excludes_the_kernel");
}

static void check_split(struct event group[MEMBERS])
{
	u64 counts[MEMBERS], sum;

	if (!start_if_free(group, MEMBERS))
		return;
	workload_spin(TURNS);
	workload_syscalls(SYSTEM_CALLS);
	setup(event_disable(group));
	for (int i = 0; i < MEMBERS; i++)
		counts[i] = must_read(&group[i]).value;
	group_close(group, MEMBERS);
	sum = counts[USER] + counts[KERNEL];
	check(counts[USER] && counts[KERNEL] &&
		      max(sum, counts[BOTH]) - min(sum, counts[BOTH]) <= counts[BOTH] / TOLERANCE,
	      "%s: expected the first two to share the count of the last, %llu; got %llu and %llu",
	      group_describe(group, MEMBERS), counts[BOTH], counts[USER], counts[KERNEL]);
}

/* Each of the @events has each part in turn. */
static void check_each_counter(const struct event *events, int count)
{
	for (int first = 0; first < count; first++) {
		struct event group[MEMBERS];

		for (int i = 0; i < MEMBERS; i++) {
			group[i] = events[(first + i) % count];
			group[i].attr.exclude_user = i == KERNEL;
			/* The hypervisor is the kernel on PowerNV, and else a third level. */
			group[i].attr.exclude_kernel = group[i].attr.exclude_hv = i == USER;
		}
		MEASURE(SEVERAL_TIMES)
			check_split(group);
	}
}

RULE_GROUP(power_exclude)

RULE(power_exclude, instructions_by_level, NEEDS_LEVELS,
	"On each of PMC1-5, instructions with exclude_kernel and with exclude_user are both counted, and add up to those with neither, within 10%.",
	SOURCE)
{
	struct event events[5];

	counters_on_first(ARRAY_SIZE(events), events);
	check_each_counter(events, ARRAY_SIZE(events));
}

RULE(power_exclude, cycles_by_level, NEEDS_LEVELS,
	"On each of PMC1-4 and PMC6, cycles with exclude_kernel and with exclude_user are both counted, and add up to those with neither, within 10%.",
	SOURCE)
{
	struct event events[PROGRAMMABLE_PMCS + 1];

	for (int pmc = 1; pmc <= PROGRAMMABLE_PMCS; pmc++)
		events[pmc - 1] = disabled_event(on_pmc(ANY_PMC_CYCLES, pmc));
	events[PROGRAMMABLE_PMCS] = counter_on(6);
	check_each_counter(events, ARRAY_SIZE(events));
}

RULES_MAIN
