// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "known_loop.h"
#include "rivals.h"
#include "sampler.h"

#define PERIOD 10000

/* The hardware follows one marked instruction at a time, so it marks one in dozens at best. */
#define MARKED_PERIOD 157

/* A round is at least five periods. */
#define TURNS_PER_ROUND 12000
#define ROUNDS 50
#define SAMPLES_PER_OPEN 32

/* Where perf throttles the event, a round may give just one sample. */
#define MOST_THROTTLES 12

#define NO_MARKS "the processor marks no instruction; see power_marked.instructions_are_marked"

bool is_locked_down(void)
{
	static int err = -1;

	if (err < 0)
		err = try_open(with_regs(software_event_of(PERF_COUNT_SW_DUMMY), "nip"), NULL);
	/* SELinux's lockdown class gave EACCES. */
	return err == EPERM || err == EACCES;
}

DEFINE_NEED(sampled_registers, "no lockdown")
{
	if (is_locked_down())
		skip(LOCKED_DOWN);
}

bool kernel_samples_reg(const char *name)
{
	/* The kernel checks the mask before lockdown. */
	return try_open(with_regs(counter_on(5), name), NULL) != EINVAL;
}

void require_sampled_reg(const char *name, const struct change_info *feature)
{
	if (kernel_samples_reg(name))
		return;
	if (kernel_must_have(feature))
		skip("cpu refuses to sample %s; see power_sampling.register_mask", name);
	missing_feature(feature, "cpu refuses to sample %s", name);
}

struct event with_regs(struct event event, const char *names)
{
	char *rest = strdupa(names);

	while (rest)
		setup(event_sample_reg(&event, strsep(&rest, " ")));
	return event;
}

struct event pmc5_sampler(u64 sample_type)
{
	return sampler_on(5, PERIOD, sample_type);
}

struct event marked_instruction_sampler(u64 sample_type)
{
	struct event event = sampler_on(4, MARKED_PERIOD, sample_type);

	event.config[0] = PMC4_MARKED_INSTRUCTIONS;
	return event;
}

struct event branch_sampler(u64 filter)
{
	struct event event = pmc5_sampler(PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK);

	event.attr.branch_sample_type = filter;
	return event;
}

struct event for_system_calls(struct event sampler, bool with_kernel, int shorter_by)
{
	sampler.attr.exclude_kernel = sampler.attr.exclude_hv = !with_kernel;
	/* If the kernel is counted anyway, so short a period may end before its interrupt does. */
	if (!with_kernel && !is_kernel_counted_on(5))
		sampler.attr.sample_period /= shorter_by;
	return sampler;
}

bool marks_instructions(void)
{
	struct event event = pinned_counter(disabled_event(PMC4_MARKED_INSTRUCTIONS));

	workload_spin(10ULL * TURNS_PER_ROUND);
	if (must_finish(&event).value)
		return true;
	skip_part(NO_MARKS);
	return false;
}

DEFINE_NEED(marked_instructions, "a processor that marks instructions")
{
	if (!marks_instructions())
		skip(NO_MARKS);
}

DEFINE_NEED(recorded_branches, "a processor that records branches, and nobody else doing so")
{
	struct event event = branch_sampler(PERF_SAMPLE_BRANCH_ANY);
	u64 entries = 0;

	working_interrupt.require();
	own_branch_filter.require();
	for_each_sample(sample, &event, workload_spin)
		entries += sample->branches.nr;
	if (!entries)
		skip("no branch is recorded; see power_branch.records_what_the_filter_passes");
}

static struct sampling {
	struct event *event;
	void (*work)(u64 turns);
	bool unthrottled;
	struct ring ring;
	int rounds, taken;
} run;

/* Enabling the event again ends any throttling. Every branch filter passes the indirect call. */
static void run_round(void)
{
	setup(event_enable(run.event));
	READ_ONCE(run.work)(TURNS_PER_ROUND);
	must_read(run.event);
	setup(event_disable(run.event));
}

const struct sample *first_sample(struct event *sampler, void (*work)(u64 turns), bool unthrottled)
{
	run = (struct sampling){ .event = sampler, .work = work, .unthrottled = unthrottled };
	if (unthrottled)
		skip_if_unchecked(
			"each sample was throttled, or of no instruction; run as root with PMU_ALLOW=sysctl");
	stop_throttling();
	must_open(sampler, 1);
	/* With no ring yet, so that no sample shows what an earlier event left in the hardware */
	run_round();
	must_map(&run.ring, sampler, 32 * KIB, 0);
	return next_sample();
}

const struct sample *next_sample(void)
{
	static struct sample sample;

	for (;; run_round()) {
		while (must_next_sample(&run.ring, run.event, &sample)) {
			if (run.unthrottled && run.ring.is_throttled)
				continue;
			run.taken++;
			return &sample;
		}
		if (run.rounds++ == ROUNDS || run.taken >= SAMPLES_PER_OPEN ||
		    run.ring.throttles >= MOST_THROTTLES)
			break;
	}
	/* A sampling mode may leave few instructions eligible. */
	if (run.unthrottled && !run.taken && !run.ring.throttles &&
	    !(run.event->config[0] & EVENT_SAMPLE_MODE))
		fail("%s ran, but took no sample", event_describe(run.event));
	group_close_mapped(run.event, 1, &run.ring);
	return NULL;
}

void sample_software_event(struct event *event, struct sample *sample)
{
	struct ring ring;

	event->attr.sample_period = 1;
	must_start_mapped(event, 1, &ring, 0);
	if (event->config[0] == PERF_COUNT_SW_PAGE_FAULTS)
		workload_faults(1);
	else
		switch_out();
	setup(event_disable(event));
	if (!must_next_sample(&ring, event, sample))
		fail("%s ran, but took no sample", event_describe(event));
	group_close_mapped(event, 1, &ring);
}
