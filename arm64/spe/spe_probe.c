// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "../pmuv3/pmuv3.h"
#include "spe_probe.h"

/* Enough for several samples, even where an old kernel raises the period to min_interval */
#define SLICES_PER_STEP 4

/* Waiting for a lost interrupt is slow, and if firmware gives the wrong one, every CPU loses it. */
#define MOST_CPUS_TRIED 4

struct event paged(struct event event)
{
	event.attr.aux_watermark = getpagesize();
	return event;
}

static u64 interrupts_taken(void)
{
	return interrupt_count(spe_module.driver, sched_getcpu());
}

/*
 * Where a thread does the wake-ups, as with PREEMPT_RT, each interrupt may cause a switch. Some
 * come between steps, or two in one step, so there can be more of them than steps with a switch.
 */
static bool switches_may_hide_it(const struct interrupt_wait *wait)
{
	u64 taken = interrupts_taken() - wait->taken_before;

	return wait->switched_steps > wait->steps / 2 ||
	       (taken && taken <= 2 * wait->switched_steps);
}

bool keep_waiting(struct interrupt_wait *wait, struct spe_session *session)
{
	struct spe_trace trace = {};
	bool moved, switched;
	long switches;
	u64 head;

	if (!wait->steps++)
		wait->taken_before = interrupts_taken();
	/* An interrupt that reports lost data disables the event. */
	setup(event_enable(&session->event));
	switches = context_switches();
	head = aux_head(&session->ring);
	run_loop(&session->event, SLICES_PER_STEP * SLICE_SAMPLES);
	moved = aux_head(&session->ring) != head;
	switched = context_switches() != switches;
	trace_collect(&trace, session);
	trace_free(&trace);
	/* Some kernels leave it stopped but enabled, and the next step would not restart it. */
	if (trace.flags & PERF_AUX_FLAG_TRUNCATED)
		setup(event_disable(&session->event));

	wait->flags |= trace.flags;
	wait->reported = trace.reported;
	wait->largest = trace.largest;
	wait->switched_steps += switched;
	wait->came = moved && !switched;
	if (wait->came)
		return false;
	if (wait->steps < slices_to_fill(session->ring.aux_size) / SLICES_PER_STEP)
		return true;
	wait->is_lost = !switches_may_hide_it(wait);
	if (!wait->is_lost)
		disturbed("a context switch at each interrupt");
	return false;
}

struct interrupt_wait await_interrupt(const struct pmu *pmu)
{
	struct spe_session session = spe_begin(paged(fill_event(pmu)), fill_size());
	struct interrupt_wait wait = {};

	while (keep_waiting(&wait, &session))
		;
	spe_end(&session);
	return wait;
}

bool check_came(struct interrupt_wait wait)
{
	struct cpus here = {};

	cpus_add(&here, sched_getcpu());
	check(!wait.is_lost, NO_INTERRUPT, cpus_describe(&here));
	return wait.came;
}

void check_interrupt(const struct pmu *pmu)
{
	MEASURE(tries_per_cpu(pmu))
		check_came(await_interrupt(pmu));
}

bool records_here(const struct pmu *pmu)
{
	struct spe_session session = spe_begin(loop_event(pmu, ""), SPE_AUX_SIZE);
	bool records;

	profile_loop(&session, 2 * SLICE_SAMPLES);
	records = aux_head(&session.ring);
	spe_end(&session);
	if (!records)
		skip_part("%s recorded nothing on CPU %d; see spe_record.describes_the_workload",
			  pmu->name, sched_getcpu());
	return records;
}

bool interrupts_here(const struct pmu *pmu)
{
	if (!records_here(pmu))
		return false;
	if (!await_interrupt(pmu).is_lost)
		return true;
	skip_part("%s had no buffer interrupt on CPU %d; see spe_buffer.interrupts_on_every_cpu",
		  pmu->name, sched_getcpu());
	return false;
}

static bool enter_where(const struct pmu *pmu, pmu_filter *works_here)
{
	int tried = 0;

	on_each_cpu_of(pmu, cpu) {
		if (works_here(pmu))
			return true;
		if (++tried == MOST_CPUS_TRIED)
			break;
	}
	return false;
}

bool spe_records(const struct pmu *pmu)
{
	return is_spe(pmu) && enter_where(pmu, records_here);
}

bool spe_interrupts(const struct pmu *pmu)
{
	return is_spe(pmu) && enter_where(pmu, interrupts_here);
}

void measure_each_cpu(pmu_filter *filter, void (*body)(const struct pmu *pmu))
{
	for_each_pmu(pmu, filter)
		on_each_cpu_of(pmu, cpu)
			if (records_here(pmu))
				MEASURE(tries_per_cpu(pmu))
					body(pmu);
}

const struct pmu *our_pmuv3(void)
{
	int cpu = sched_getcpu();
	const struct pmu *core = pmuv3_of_cpu(cpu);

	if (!core)
		skip_part("CPU %d has no PMUv3 to count with; see pmuv3_sysfs.covers_its_cpus",
			  cpu);
	return core;
}
