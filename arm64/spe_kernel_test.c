// SPDX-License-Identifier: GPL-2.0
/*
 * SPE events that record the kernel, and so the driver itself as it starts and stops them.
 * Applies wherever there is SPE.
 */
#include <sys/param.h>

#include "../common/harness.h"
#include "../common/workload.h"
#include "spe_trace.h"

#define ABI "perf_event_open(2), MMAP layout and PERF_RECORD_AUX"

static struct event kernel_event(const struct pmu *pmu)
{
	struct event event = fill_event(pmu);

	event.attr.exclude_kernel = 0;
	/* So that each page ends in a buffer interrupt */
	event.attr.aux_watermark = getpagesize();
	return event;
}

/**
 * struct plan - How to keep an event busy, and what it must then write.
 * @step: writes a few records
 * @steps: the most to take
 * @bytes: to write in all
 * @stretch: how many of those must come with no context switch
 */
struct plan {
	void (*step)(const struct spe_session *session);
	u64 steps;
	size_t bytes;
	size_t stretch;
};

/**
 * struct progress - Bytes that an event wrote.
 * @backlog: the most that was waiting to be read at any one time, less the driver's padding
 * @stretch: the most with no context switch, which would start a stalled event afresh
 * @quiet_steps: the most steps with no context switch
 */
struct progress {
	size_t backlog;
	size_t stretch;
	u64 quiet_steps;
};

static struct progress record_steps(struct spe_session *session, struct plan plan,
				    struct spe_trace *trace)
{
	struct progress most = {};
	size_t at_switch = 0;
	u64 quiet_steps = 0;
	long switches;
	bool done;

	setup(event_enable(&session->event));
	switches = context_switches();
	do {
		u64 before = trace->announced;

		plan.step(session);
		trace_collect(trace, session);
		quiet_steps++;
		if (context_switches() != switches) {
			quiet_steps = 0;
			switches = context_switches();
			at_switch = trace->size;
		}
		most.stretch = MAX(most.stretch, trace->size - at_switch);
		most.quiet_steps = MAX(most.quiet_steps, quiet_steps);
		done = (trace->size >= plan.bytes && most.stretch >= plan.stretch) ||
		       trace->flags & PERF_AUX_FLAG_TRUNCATED || !--plan.steps;
		if (done) {
			setup(event_disable(&session->event));
			trace_collect(trace, session);
		}
		most.backlog = MAX(most.backlog, trace->announced - before);
	} while (!done);
	return most;
}

static void check_goes_round(const struct pmu *pmu, struct plan plan)
{
	struct spe_trace trace = {};
	struct spe_session session;
	const struct event *event = &session.event;
	struct progress most;
	bool is_clean;

	spe_begin(&session, kernel_event(pmu), fill_size());
	most = record_steps(&session, plan, &trace);
	spe_end(&session);
	is_clean = !(trace.flags & ~PERF_AUX_FLAG_COLLISION);

	/* The kernel's work for others is recorded too, and can fill the buffer before we look. */
	if (trace.flags & PERF_AUX_FLAG_TRUNCATED && most.backlog > fill_size() / 4)
		skip_part("%s filled before it could be read; run it on a quiet machine",
			  pmu->name);
	else if (is_clean && most.stretch < plan.stretch &&
		 most.quiet_steps < slices_to_fill(plan.stretch))
		skip_part(
			"we were switched out too often to see %s restart; run it on a quiet machine",
			pmu->name);
	else
		check(trace.size >= plan.bytes && most.stretch >= plan.stretch && is_clean,
		      "%s: expected %#zx bytes through a buffer of %#zx, %#zx of them with no context switch; got %#zx and %#zx, with flags %#llx",
		      event_describe(event), plan.bytes, fill_size(), plan.stretch, trace.size,
		      most.stretch, trace.flags);
	trace_decode(&trace, event);
	check_is_full_of_records(&trace, event, trace.size);
	check(count_at_level(&trace, true), "%s: none of %d records is of the kernel",
	      event_describe(event), trace.count);
	trace_free(&trace);
}

static void keep_running(const struct spe_session *session)
{
	run_loop(&session->event, SLICE_SAMPLES);
}

static void stop_and_start(const struct spe_session *session)
{
	setup(event_disable(&session->event));
	setup(event_enable(&session->event));
}

RULE_GROUP(spe_kernel)

RULE(spe_kernel, goes_on_after_interrupts, NEEDS(&spe, &kernel_events),
     "An event that records the kernel goes on from within each buffer interrupt, with whole records in order.",
     ABI "; Arm ARM, Synchronization and Statistical Profiling")
{
	size_t bytes = 3 * fill_size();
	/* One start can write two pages before its first interrupt. */
	struct plan plan = { keep_running, slices_to_fill(bytes), bytes,
			     3 * (size_t)getpagesize() };

	for_each_pmu(pmu, spe_enter)
		check_goes_round(pmu, plan);
}

RULE(spe_kernel, fills_as_it_stops, NEEDS(&spe, &kernel_events),
     "An event that is stopped and started all the time goes on untruncated, though its buffer then often fills while interrupts are masked.",
     ABI "; Arm ARM, PMBSR_EL1.S")
{
	/* Few pages end within a stop: under emulation, one in six. */
	size_t bytes = 64 * (size_t)getpagesize();
	struct plan plan = { stop_and_start, SLICE_SAMPLES * slices_to_fill(bytes), bytes, 0 };

	for_each_pmu(pmu, spe_enter)
		check_goes_round(pmu, plan);
}

RULES_MAIN
