/* SPDX-License-Identifier: GPL-2.0 */
/* How many counters a PMUv3 has, and what groups count on them. */
#ifndef PMU_PMUV3_COUNTERS_H
#define PMU_PMUV3_COUNTERS_H

#include "pmuv3.h"

#define PMUV3_MAX_EVENT_COUNTERS 31

/* Those, the cycle and instruction counters, and one too many */
#define PMUV3_MAX_GROUP (PMUV3_MAX_EVENT_COUNTERS + 3)

/* An event that no fixed counter can take. It opens even on a core that lacks it. */
#define ORDINARY_EVENT "event=0x3"

/** run_on_pmuv3() - Pin to a CPU of @pmu if it has so many event @counters; else skip_part(). */
bool run_on_pmuv3(const struct pmu *pmu, int counters);

/**
 * pmuv3_room_for() - How many events of @terms the driver takes in one group.
 *
 * They never run, so it does not matter who holds the counters. The next must give EINVAL.
 */
int pmuv3_room_for(const struct pmu *pmu, const char *terms);

/** pmuv3_event_counters() - How many counters can take any event. */
int pmuv3_event_counters(const struct pmu *pmu);

/** pmuv3_fits_beside_full_group() - Whether @terms opens once all event counters are taken. */
bool pmuv3_fits_beside_full_group(const struct pmu *pmu, const char *terms);

/** pmuv3_chains() - Whether a long event takes two counters. */
bool pmuv3_chains(const struct pmu *pmu);

bool pmuv3_is_olympus(const struct pmu *pmu);

/** pmuv3_may_shun_cycle_counter() - Whether Linux may rightly leave PMCCNTR_EL0 unused. */
bool pmuv3_may_shun_cycle_counter(const struct pmu *pmu);

/** struct counts - What each member of a group counted. */
struct counts {
	u64 of[PMUV3_MAX_GROUP];
	int size;
};

typedef void workload_fn(void);
typedef bool counts_test(const struct counts *counts);

/** start_pinned() - Open and enable a group that keeps its counters, or else stop. */
void start_pinned(struct event *group, int size);

/** pmuv3_dirty_counters() - Run and close @size events of @terms, whose state stays behind. */
void pmuv3_dirty_counters(const struct pmu *pmu, const char *terms, int size);

/**
 * count_until() - Count @work with @group until the @counts pass @test, or a few times over.
 *
 * An interrupt or a hypervisor can spoil any one run, and a wrong driver spoils them all.
 *
 * Return: whether they passed.
 */
bool count_until(struct event *group, int size, workload_fn *work, counts_test *test,
		 struct counts *counts);

/** check_counts() - Check that count_until() passes. @expected puts @test in words. */
bool check_counts(struct event *group, int size, workload_fn *work, counts_test *test,
		  const char *expected);

/** counts_describe() - The counts as a list. Valid until the next call. */
const char *counts_describe(const struct counts *counts);

/** is_close() - Whether @count is within 2% of @control, which is ample for skew in a group. */
bool is_close(u64 count, u64 control);

/** all_agree() - Whether the leader counted, and every other member is_close() to it. */
bool all_agree(const struct counts *counts);

/** short_spin() - At least 100,000 cycles in user space. */
void short_spin(void);

#endif
