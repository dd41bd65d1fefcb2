// SPDX-License-Identifier: GPL-2.0
/* What the driver does when a write to SPE's buffer faults. Applies only where one does. */
#include "../common/harness.h"
#include "spe_trace.h"

/*
 * Logging the fault wakes the console's thread, which may take the CPU. The driver logs
 * ten in 5 s, and the tries may span two such bursts.
 */
#define TRIES 30

/* The first interrupt is due half way, and padding takes far less than a quarter. */
#define EARLY (SPE_AUX_SIZE / 4)

/* Reading more would itself fill the buffer of a driver that goes on, and hang the CPU. */
#define SCANNED KIB

/** struct aftermath - What happened once a buffer had been handed over early. */
struct aftermath {
	bool has_faulted;
	bool was_switched_out;
	u64 head, later_head, written_beyond;
};

static struct aftermath run_past_fault(struct spe_session *session)
{
	const struct ring *ring = &session->ring;
	struct aftermath seen = {};
	long switches;

	/* Closing an event wakes RCU's thread, which would take the CPU. */
	usleep(50000);
	switches = context_switches();
	setup(event_enable(&session->event));
	for (u64 slices = slices_to_fill(EARLY); slices && !aux_head(ring); slices--)
		run_loop(&session->event, SLICE_SAMPLES);
	seen.head = aux_head(ring);
	seen.has_faulted = seen.head && seen.head < EARLY;
	run_loop(&session->event, 4 * SLICE_SAMPLES);
	seen.later_head = aux_head(ring);
	for (u64 i = 0; seen.has_faulted && i < SCANNED; i++)
		seen.written_beyond += !!ring->aux[seen.head + i];
	/* That hands the buffer over too, and starts the event afresh. */
	seen.was_switched_out = context_switches() != switches;
	return seen;
}

static bool went_on(const struct aftermath *seen)
{
	return seen->has_faulted && (seen->later_head != seen->head || seen->written_beyond);
}

RULE_GROUP(spe_fault)

RULE(spe_fault, stops_profiling, NEEDS(&spe, &user_events),
     "After a buffer fault, even one that loses no record, nothing more is written until the event is next scheduled in.",
     "Arm ARM, PMBSR_EL1.EC; arm_spe_pmu_irq_handler() in drivers/perf/arm_spe_pmu.c")
{
	for_each_pmu(pmu, spe_enter) {
		struct aftermath seen = { .was_switched_out = true }, next;
		struct spe_session session;
		int tries = 0;

		/* perf restarts the event, with no switch, when another joins this CPU. */
		do {
			spe_begin(&session, fill_event(pmu), SPE_AUX_SIZE);
			next = run_past_fault(&session);
			spe_end(&session);
			if (!next.was_switched_out)
				seen = next;
		} while ((seen.was_switched_out || went_on(&seen)) && ++tries < TRIES);
		if (seen.was_switched_out)
			skip_part("%s was never ours for long; run it on a quiet machine",
				  pmu->name);
		else if (!seen.has_faulted)
			skip_part("%s had no buffer fault; only one that does can show this",
				  pmu->name);
		else
			check(!went_on(&seen),
			      "%s: a fault ended its data at %#llx, but the head went on to %#llx, and %llu later bytes were written",
			      event_describe(&session.event), seen.head, seen.later_head,
			      seen.written_beyond);
	}
}

RULES_MAIN
