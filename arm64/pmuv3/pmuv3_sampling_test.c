// SPDX-License-Identifier: GPL-2.0
/* Samples from the overflow of PMUv3 counters. */
#include "../../common/harness.h"
#include "pmuv3_overflow.h"

#define SOURCE "perf_event_open(2), sample_period; Arm ARM, PMOVSSET_EL0"

#define PERIOD 1000000ULL
#define SAMPLES 8

/* A wait for samples ends after so many turns, each of at least half a cycle. */
#define MAX_TURNS (400 * PERIOD)
#define TURNS_PER_POLL 5000

/* The sampled event is the last of @group, and @ring is mapped for it. */
typedef void sampling_check(struct event *group, int size, struct ring *ring);

static void check_first_sample(struct event *group, int size, struct ring *ring)
{
	struct event *sampled = &group[size - 1];
	bool has_sample = await_sample(sampled, ring, PERIOD + PERIOD / 2);
	u64 cycles = must_read(sampled).value;

	check(has_sample && cycles >= PERIOD,
	      "%s: expected a sample after one period, got %s after %llu cycles",
	      group_describe(group, size), has_sample ? "it" : "none", cycles);
}

static void check_sample(const struct event *event, const struct sample *sample)
{
	u32 tid = getpid(), cpu = sched_getcpu();

	check_event(event, !sample->addr, "expected no data address, got %#llx", sample->addr);
	check_event(event, sample->tid == tid && sample->cpu == cpu && sample->period == PERIOD,
		    "expected thread %u, CPU %u and period %llu, got %u, %u and %llu", tid, cpu,
		    PERIOD, sample->tid, sample->cpu, sample->period);
}

/* Skid, and polling the ring, put a few samples outside the loop. */
static void check_samples(struct event *group, int size, struct ring *ring)
{
	struct event *sampled = &group[size - 1];
	int taken = 0, in_loop = 0;
	struct sample sample;
	u64 cycles;

	for (u64 turns = 0; taken < SAMPLES && turns < MAX_TURNS; turns += TURNS_PER_POLL) {
		workload_spin(TURNS_PER_POLL);
		if (must_next_sample(ring, sampled, &sample)) {
			check_sample(sampled, &sample);
			in_loop += is_in_workload_spin(sample.ip);
			taken++;
		}
	}
	cycles = must_read_running(sampled).value;
	if (taken < SAMPLES && size > 1 && ring->is_throttled && cycles >= taken * PERIOD) {
		known_bug(BUG_THROTTLED_MEMBER_STAYS_STOPPED,
			  "%s: the member was throttled after %d samples, and never again ran",
			  group_describe(group, size), taken);
		return;
	}
	if (check(taken == SAMPLES && cycles >= SAMPLES * PERIOD,
		  "%s: expected %d samples from at least as many periods, got %d from %llu cycles",
		  group_describe(group, size), SAMPLES, taken, cycles))
		check_event(sampled, in_loop, "none of %d samples is in the loop that ran",
			    SAMPLES);
}

static void check_placed(const struct pmu *pmu, const char *terms, enum placement placement,
			 sampling_check *check_it)
{
	struct event group[2], event = with_period(task_event_of(pmu, terms), PERIOD);
	struct ring ring;
	int size;

	event.attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_ADDR |
				 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
	size = pmuv3_place(group, event, placement);
	if (!size)
		return;
	MEASURE(SEVERAL_TIMES) {
		must_start_pinned_mapped(group, size, &ring);
		check_it(group, size, &ring);
		group_close_mapped(group, size, &ring);
	}
}

static void check_each_kind_of_counter(sampling_check *check_it)
{
	for_each_pmu(pmu, pmuv3_enter_sampling) {
		for (enum placement placement = 0; placement < PLACEMENTS; placement++) {
			check_placed(pmu, CYCLES, placement, check_it);
			if (placement == ON_CYCLE_COUNTER || pmuv3_can_carry(pmu))
				check_placed(pmu, CYCLES ",long", placement, check_it);
		}
	}
}

RULE_GROUP(pmuv3_sampling)

RULE(pmuv3_sampling, first_after_one_period, NEEDS_LONG,
	"The first sample comes after one period, on the cycle counter and on event counters, with or without long.",
	SOURCE)
{
	check_each_kind_of_counter(check_first_sample);
}

RULE(pmuv3_sampling, describes_the_work, NEEDS_LONG,
	"Samples keep coming, at most one in each period, and give the period, thread, CPU and code that was running.",
	SOURCE)
{
	check_each_kind_of_counter(check_samples);
}

RULES_MAIN
