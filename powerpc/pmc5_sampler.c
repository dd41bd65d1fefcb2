// SPDX-License-Identifier: GPL-2.0
#include "../common/workload.h"
#include "pmc5_sampler.h"

#define PERIOD 10000

/* A round is five periods and more. */
#define TURNS_PER_ROUND 12000
#define ROUNDS 50

struct event pmc5_sampler(u64 sample_type)
{
	struct event event = unscheduled_event(PMC5_INSTRUCTIONS);

	/* So that it runs for all of the work, or says that it cannot */
	event.attr.pinned = 1;
	event.attr.sample_period = PERIOD;
	event.attr.sample_type = sample_type;
	return event;
}

/* Enabling the event afresh ends any throttling. */
static void run_round(const struct event *sampler, sampled_work *work)
{
	/* An indirect call, which every branch filter passes */
	sampled_work *volatile spin = work;

	setup(event_enable(sampler));
	spin(TURNS_PER_ROUND);
	must_read(sampler);
	setup(event_disable(sampler));
}

static bool search(sampled_work *work, struct event *sampler, union record *record,
		   record_filter *is_wanted, bool may_be_throttled)
{
	bool found = false, is_throttled = false;
	struct ring ring;

	must_open(sampler, 1);
	/* With no ring yet, so that no sample shows what an earlier event left in the hardware */
	run_round(sampler, work);
	setup(ring_map(&ring, sampler, 0));
	for (int round = 0; round < ROUNDS && !found; round++) {
		run_round(sampler, work);
		while (!found && setup(ring_read(&ring, record))) {
			if (record->header.type == PERF_RECORD_SAMPLE &&
			    (may_be_throttled || !is_throttled))
				found = !is_wanted || is_wanted(sampler, record);
			is_throttled = record->header.type == PERF_RECORD_THROTTLE;
		}
	}
	ring_unmap(&ring);
	event_close(sampler);
	return found;
}

bool find_sample(struct event *sampler, union record *record, record_filter *is_wanted)
{
	return search(workload_spin, sampler, record, is_wanted, true);
}

bool find_sample_in(sampled_work *work, struct event *sampler, union record *record,
		    record_filter *is_wanted)
{
	return search(work, sampler, record, is_wanted, true);
}

bool find_steady_sample_in(sampled_work *work, struct event *sampler, union record *record,
			   record_filter *is_wanted)
{
	return search(work, sampler, record, is_wanted, false);
}

void check_steady_samples(sampled_work *work, struct event *sampler, record_filter *check_one)
{
	union record record;

	skip_if_unchecked(
		"each sample was throttled, or of no instruction; run as root with PMU_ALLOW=sysctl");
	stop_throttling();
	find_steady_sample_in(work, sampler, &record, check_one);
}

u64 must_reg(const struct sample *sample, const char *name)
{
	u64 value;

	setup(sample_reg(sample, name, &value));
	return value;
}
