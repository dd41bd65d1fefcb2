// SPDX-License-Identifier: GPL-2.0
/* A BPF program reads an event, as under "perf stat --bpf-counters". Applies everywhere. */
#include "../../common/harness.h"
#include "bpf.h"
#include "capability.h"
#include "sampling.h"

#define SOURCE "bpf-helpers(7), bpf_perf_event_read_value"
#define NEEDS_BPF NEEDS(&perf_admin, &bpf_programs)

/* For each subject, of which there are at least two */
#define OPENS (SEVERAL_TIMES / 2)

#define TURNS_BETWEEN_READS 20000

/*
 * Have a program read the open @counter, at a page fault of this thread. Starting another event
 * may update its count, so our own read() of it, @before, comes after that.
 */
static struct program_reading read_in_program(const struct event *counter, struct count *before)
{
	struct event output = software_event_of(SW_BPF_OUTPUT), trigger = fault_sampler(0);
	struct program_reading reading;
	struct program program;
	struct sample sample;
	struct ring ring;

	output.attr.sample_period = 1;
	output.attr.sample_type = PERF_SAMPLE_RAW;
	must_start_mapped(&output, 1, &ring, 0);
	program = reading_program(counter, &output);
	must_open(&trigger, 1);
	setup(event_set_bpf(&trigger, program.fd));
	setup(event_enable(&trigger));
	*before = must_read(counter);
	workload_spin(TURNS_BETWEEN_READS);
	workload_faults(1);
	event_close(&trigger);
	close(program.fd);
	if (!must_next_sample(&ring, &output, &sample) || sample.raw.size < sizeof(reading))
		skip("a program wrote nothing; see core_bpf.profiles_to_output_event");
	/* The first may be of a fault before that read(). */
	do {
		memcpy(&reading, sample.raw.data, sizeof(reading));
	} while (must_next_sample(&ring, &output, &sample));
	group_close_mapped(&output, 1, &ring);
	return reading;
}

static void check_present_count(struct event subject)
{
	struct program_reading seen;
	struct count before, after;

	must_start_pinned(&subject, 1);
	seen = read_in_program(&subject, &before);
	after = must_read(&subject);
	/* The program's map keeps it open, so it would hold its counter. */
	setup(event_disable(&subject));
	event_close(&subject);
	if (!check_event(&subject, !seen.result, "expected a program to read it, got %s",
			 errno_name((int)-seen.result)))
		return;
	check_count(&subject, seen.count.value > before.value && seen.count.value <= after.value,
		    "expected a count above %llu and up to %llu, got %llu", before.value,
		    after.value, seen.count.value);
	check_event(&subject,
		    seen.count.enabled > before.enabled && seen.count.enabled <= after.enabled &&
			    seen.count.running > before.running &&
			    seen.count.running <= after.running,
		    "expected %llu to %llu ns enabled and %llu to %llu running, got %llu and %llu",
		    before.enabled, after.enabled, before.running, after.running,
		    seen.count.enabled, seen.count.running);
}

RULE_GROUP(core_bpf_read)

RULE(core_bpf_read, gives_the_present_count, NEEDS_BPF,
	"The count and times that a program reads of its task's event lie between those of a read() before and a read() after.",
	SOURCE)
{
	for_each_subject(subject, ALL_SUBJECTS)
		MEASURE(OPENS)
			check_present_count(subject);
}

RULE(core_bpf_read, refuses_another_task, NEEDS_BPF,
	"A program that runs in one task gets EINVAL for the event of another.",
	SOURCE "; kernel/events/core.c, perf_event_read_local()")
{
	struct event theirs = software_event_of(PERF_COUNT_SW_TASK_CLOCK);
	struct worker other;
	struct count before;
	int err;

	if (worker_fork(&other, -1))
		_exit(0);
	theirs.pid = other.pid;
	must_start(&theirs, 1);
	err = (int)-read_in_program(&theirs, &before).result;
	check_event(&theirs, err == EINVAL, "expected EINVAL in a program, got %s",
		    errno_name(err));
	worker_finish(&other);
}

RULES_MAIN
