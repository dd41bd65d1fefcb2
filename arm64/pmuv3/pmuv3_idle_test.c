// SPDX-License-Identifier: GPL-2.0
/*
 * A core that powers down loses its PMU's registers, so the driver must save and restore them.
 * A task's event leaves the PMU before its CPU idles. So these events count a whole CPU, but only
 * in user space, where they gain nothing while it sleeps.
 */
#include <stdlib.h>

#include "../../common/harness.h"
#include "../idle.h"
#include "pmuv3_overflow.h"

#define SOURCE "include/linux/cpu_pm.h; Linux commit da4e4f18afe0"
#define NEEDS_IDLE NEEDS(&pmuv3, &cpu_events, &deep_idle)

#define TURNS 200000
/* A turn is at least half a cycle, and no core runs at 10 GHz. */
#define LEAST_CYCLES (TURNS / 2)
#define MOST_CYCLES_IN_A_NS 10

#define PERIOD 1000000ULL
#define PERIODS 3
#define NAPS_IN_A_PERIOD 3
#define TURNS_PER_POLL 10000

static struct event user_cycles(const struct pmu *pmu, int cpu, bool is_long)
{
	return event_on_cpu(task_event_of(pmu, is_long ? CYCLES ",long" : CYCLES), cpu);
}

static bool has_long(const struct pmu *pmu)
{
	return pmu_has(pmu, "format/long");
}

static bool check_gain(const struct event *event, u64 gain, u64 ns, const char *when)
{
	return check_event(event, gain >= LEAST_CYCLES && gain <= ns * MOST_CYCLES_IN_A_NS,
			   "expected from %d to %llu cycles for a loop %s, got %lld", LEAST_CYCLES,
			   ns * MOST_CYCLES_IN_A_NS, when, gain);
}

/* The first of the two takes the cycle counter, if that is free. */
static void check_counts_through_a_nap(struct event pair[2])
{
	struct naps naps = naps_begin(pair->cpu);
	u64 ns = now_ns(), before[2], awake[2], after[2];

	if (!start_if_free(pair, 2))
		return;
	for (int i = 0; i < 2; i++)
		before[i] = must_read(&pair[i]).value;
	workload_spin(TURNS);
	/* A read here would save the count, which is the driver's job. */
	nap(&naps);
	for (int i = 0; i < 2; i++)
		awake[i] = must_read(&pair[i]).value;
	workload_spin(TURNS);
	for (int i = 0; i < 2; i++)
		after[i] = must_read(&pair[i]).value;
	ns = now_ns() - ns;
	group_close(pair, 2);
	naps_end(&naps, 1);
	for (int i = 0; i < 2; i++) {
		check_gain(&pair[i], awake[i] - before[i], ns, "and then deep idle");
		check_gain(&pair[i], after[i] - awake[i], ns, "after deep idle");
	}
}

RULE_GROUP(pmuv3_idle)

RULE(pmuv3_idle, counts_survive, NEEDS_IDLE,
	"On every CPU, a count keeps the work before a deep idle state, does not jump, and goes on afterwards. That holds on the cycle counter and an event counter, for short and long events.",
	SOURCE)
{
	for_each_pmu(pmu, pmuv3_enter) {
		on_each_cpu_of(pmu, cpu) {
			for (int is_long = 0; is_long <= has_long(pmu); is_long++) {
				struct event pair[2];

				pair[0] = pair[1] = user_cycles(pmu, cpu, is_long);
				if (can_power_down(cpu) && pmuv3_can_count(pair, 2))
					MEASURE(tries_per_cpu(pmu))
						check_counts_through_a_nap(pair);
			}
		}
	}
}

/* Return: whether the count of @event rose by @cycles */
static bool spin_for(const struct event *event, u64 cycles)
{
	u64 before = must_read(event).value;

	for (u64 turns = 0; turns < 4 * cycles; turns += TURNS_PER_POLL) {
		workload_spin(TURNS_PER_POLL);
		if (must_read(event).value - before >= cycles)
			return true;
	}
	return false;
}

/* An overflow just before the core powers down may give no sample, and so may a late one. */
static void check_samples_between_naps(struct event event)
{
	struct naps naps = naps_begin(event.cpu);
	bool counts = true, has_sample;
	struct ring ring;
	u64 periods;

	if (!start_if_free(&event, 1))
		return;
	must_map(&ring, &event, 0, 0);
	for (int i = 0; counts && i < PERIODS * NAPS_IN_A_PERIOD; i++) {
		nap(&naps);
		counts = spin_for(&event, PERIOD / NAPS_IN_A_PERIOD);
	}
	has_sample = await_sample(&event, &ring, PERIOD / 100);
	setup(event_disable(&event));
	setup(ring_drain(&ring));
	periods = must_read(&event).value / PERIOD;
	naps_end(&naps, NAPS_IN_A_PERIOD);
	if (counts)
		check_event(
			&event, has_sample && ring.samples <= periods,
			"expected from 1 to %llu samples, with deep idle %d times in each period; got %llu",
			periods, NAPS_IN_A_PERIOD, ring.samples);
	else
		skip_part("CPU %d, which stops counting in idle; see pmuv3_idle.counts_survive",
			  event.cpu);
	group_close_mapped(&event, 1, &ring);
}

RULE(pmuv3_idle, period_survives, NEEDS_IDLE,
	"On every CPU, an event takes samples, and no more than one a period, though the CPU enters a deep idle state several times in each period.",
	SOURCE)
{
	for_each_pmu(pmu, pmuv3_enter_sampling)
		on_each_cpu_of(pmu, cpu)
			if (can_power_down(cpu) && pmuv3_opens_that_sample(pmu) > 0)
				MEASURE(tries_per_cpu(pmu))
					check_samples_between_naps(
						with_period(user_cycles(pmu, cpu, false), PERIOD));
}

/* The counter is long, as the jump of a short one could pass for seconds of work. */
enum { COUNTER, SAMPLER, WATCH_SIZE };

struct watch {
	struct event events[WATCH_SIZE];
	struct ring ring;
	u64 before;
};

/* Return: how many of @watches it started, on the CPUs that can sample */
static int start_watches(struct watch *watches)
{
	struct watch *next = watches;

	for_each_pmu(pmu, pmuv3_enter_sampling) {
		on_each_cpu_of(pmu, cpu) {
			struct event *events = next->events;

			events[COUNTER] = user_cycles(pmu, cpu, has_long(pmu));
			events[SAMPLER] = with_period(user_cycles(pmu, cpu, false), PERIOD);
			if (pmuv3_opens_that_sample(pmu) <= 0 ||
			    !pmuv3_can_count(events, WATCH_SIZE) ||
			    !start_if_free(events, WATCH_SIZE))
				continue;
			must_map(&next->ring, &events[SAMPLER], 0, 0);
			next->before = must_read(&events[COUNTER]).value;
			workload_spin(TURNS);
			next++;
		}
	}
	return (int)(next - watches);
}

static void finish_watch(struct watch *watch, u64 began_ns)
{
	const struct event *counter = &watch->events[COUNTER], *sampler = &watch->events[SAMPLER];
	u64 gain;

	setup(pin_to_cpu(counter->cpu));
	gain = must_read(counter).value - watch->before;
	setup(ring_drain(&watch->ring));
	if (check_gain(counter, gain, now_ns() - began_ns, "and then a suspend")) {
		bool has_sample =
			await_sample(sampler, &watch->ring, watch->before + gain + 20 * PERIOD);

		if (!has_sample && watch->ring.is_throttled)
			known_bug(BUG_THROTTLED_MEMBER_STAYS_STOPPED,
				  "%s: it was throttled, and took no sample after a suspend",
				  event_describe(sampler));
		else
			check_event(sampler, has_sample, "it took no sample after a suspend");
	}
	group_close_mapped(watch->events, WATCH_SIZE, &watch->ring);
}

RULE(pmuv3_idle, survives_suspend, NEEDS(&pmuv3, &suspend_allowed, &root, &cpu_events, &wake_alarm),
	"On every CPU, an event keeps its count through a suspend to idle, and takes samples afterwards.",
	"Documentation/admin-guide/pm/sleep-states.rst; " SOURCE)
{
	struct watch *watches = calloc(cpus_count(online_cpus()), sizeof(*watches));

	if (!watches)
		fail("broken set-up: no memory for an event on each CPU");
	MEASURE(1) {
		u64 began_ns = now_ns();
		int count = start_watches(watches);

		if (count)
			suspend_to_idle();
		for (int i = 0; i < count; i++)
			finish_watch(&watches[i], began_ns);
	}
	free(watches);
}

RULES_MAIN
