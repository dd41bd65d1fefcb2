// SPDX-License-Identifier: GPL-2.0
/* Sampling other tasks, with the events that "perf record" and "perf top" open by default. */
#include <signal.h>
#include <string.h>

#include "../../common/harness.h"
#include "../../common/sample_rate.h"
#include "sampling.h"

#define USER NEEDS(&user_events)

#define SAMPLES 4
#define MOST_MAPS 64

/* A child works for a second of CPU time at most, and then exits. */
static void fork_spinner(struct worker *child)
{
	if (!worker_fork(child, -1))
		return;
	for (struct effort effort = {}; keep_working(&effort);)
		workload_spin(10000);
	_exit(0);
}

static void end_child(struct worker *child)
{
	setup_sys(kill(child->pid, SIGKILL));
	worker_wait(child);
}

/* Leave the CPU to @child until there is a record. Return: it, or NULL once the child has ended. */
static const union record *await_record(struct ring *ring, const struct event *event,
					const struct worker *child, struct sample *sample)
{
	for (bool has_ended = false;; usleep(1000)) {
		const union record *record = must_next_record(ring, event, 0, sample);

		if (record || has_ended)
			return record;
		has_ended = worker_has_ended(child);
		/* An event on a CPU would go on for ever. */
		if (has_ended)
			setup(event_disable(event));
	}
}

/* We sleep while a child works, so we must work a little to learn how the machine treats it. */
static bool machine_is_starved(void)
{
	struct effort effort = {};

	while (keep_working(&effort) && effort.last - effort.began < 100 * NSEC_PER_MSEC)
		workload_spin(2000);
	return was_starved(&effort);
}

/* Return: whether @child was sampled in its loop. */
static bool await_spinner(struct ring *ring, const struct event *event, struct worker *child,
			  struct sample *sample)
{
	const union record *record;
	int misnamed = 0;

	worker_release(child);
	while ((record = await_record(ring, event, child, sample))) {
		if (record->header.type != PERF_RECORD_SAMPLE || !is_in_workload_spin(sample->ip))
			continue;
		if (sample->pid == (u32)child->pid)
			break;
		misnamed++;
	}
	end_child(child);
	/* An event on a CPU may sample another run of this program, at the same address. */
	if (event->pid != -1)
		check_event(event, !misnamed, "%d samples of the child's loop name another task",
			    misnamed);
	/* A busy machine explains why the loop has no samples, but not why they name others. */
	if (!record && misnamed < SAMPLES && machine_is_starved())
		return false;
	return check_count(
		event, record,
		"none of %llu samples is of the child's loop; %d there name another task",
		ring->samples, misnamed);
}

/* With perf's default of frequency mode, or the event is left out if that does not open. */
static bool use_frequency(struct event *event)
{
	/* This comes first, as it may make the kernel lower its limit. */
	if (!can_sample(*event))
		return false;
	event->attr.freq = 1;
	event->attr.sample_freq = NSEC_PER_SEC / sample_interval();
	if (!try_open(*event, NULL))
		return true;
	skip_part("%s refuses frequency mode; see core_period.frequency", event->pmu->name);
	return false;
}

RULE_GROUP(core_profile)

static void check_inherited(struct event event)
{
	struct event apart = event;
	struct sample sample;
	struct worker child;
	struct ring ring;
	u64 id;

	if (!can_sample(event))
		return;
	/* As keep_contexts_apart(), but before Linux 6.2 hardware events have their own context. */
	must_open(&apart, 1);
	event = sampler_on_this_cpu(event);
	event.attr.inherit = 1;
	event.attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_IDENTIFIER |
				 PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID;
	must_start_mapped(&event, 1, &ring, SAMPLER_RING);
	setup(event_get_id(&event, &id));
	fork_spinner(&child);
	if (await_spinner(&ring, &event, &child, &sample))
		check_event(
			&event, sample.identifier == id && sample.id == id && sample.stream_id > id,
			"expected %llu as identifier and ID, and a newer stream ID, got %llu, %llu and %llu",
			id, sample.identifier, sample.id, sample.stream_id);
	group_close_mapped(&event, 1, &ring);
	event_close(&apart);
}

RULE(core_profile, child_samples_into_its_parent, USER,
	"With inherit, a child's samples go to its parent's ring, with the parent's ID and a stream ID of their own.",
	MAN_PAGE ", inherit and PERF_SAMPLE_STREAM_ID")
{
	on_each_sampler(ALL_SUBJECTS, check_inherited);
}

/* What "perf report" has learnt of a command from the records so far */
struct report {
	bool has_exec;
	int maps, samples;
	struct {
		u64 start, length;
		bool is_program;
	} map[MOST_MAPS];
};

static void add_map(struct report *report, const union record *record)
{
	char program[PATH_MAX] = "";

	if (report->maps == MOST_MAPS)
		fail("broken set-up: this program has over %d mappings of code", MOST_MAPS);
	setup_sys(readlink("/proc/self/exe", program, sizeof(program) - 1));
	report->map[report->maps].start = record->mmap2.addr;
	report->map[report->maps].length = record->mmap2.len;
	/* On overlayfs, Linux may give the path in the layer below. */
	report->map[report->maps++].is_program =
		strstr(record->mmap2.filename, strrchr(program, '/'));
}

/* Return: whether it could be resolved. One that skidded into the kernel is passed over. */
static bool add_sample(struct report *report, const struct event *event,
		       const struct sample *sample)
{
	int i = report->maps;

	if (!sample->ip || is_kernel_address(sample->ip))
		return true;
	while (i-- && sample->ip - report->map[i].start >= report->map[i].length)
		;
	if (!check_event(event, report->has_exec && i >= 0, "a sample at %#llx came before %s",
			 sample->ip,
			 report->has_exec ? "any MMAP2 that covers it" : "the COMM of the exec"))
		return false;
	report->samples += report->map[i].is_program && sample->callchain.nr >= 2 &&
			   sample->callchain.ips[1] == sample->ip && sample->period;
	return true;
}

static void set_record_defaults(struct event *event)
{
	event->attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
				  PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
	event->attr.pinned = 0;
	event->attr.inherit = 1;
	event->attr.enable_on_exec = 1;
	event->attr.mmap = 1;
	event->attr.mmap2 = 1;
	event->attr.comm = 1;
	event->attr.comm_exec = 1;
	event->attr.task = 1;
	event->attr.sample_id_all = 1;
	event->attr.exclude_callchain_kernel = 1;
}

static void check_record(struct event event)
{
	struct report report = {};
	const union record *record;
	struct sample sample;
	struct worker child;
	struct ring ring;
	bool is_sound = true;

	if (!use_frequency(&event))
		return;
	if (worker_fork(&child, -1))
		exec_self(true);
	event = sampler_on_this_cpu(event);
	event.pid = child.pid;
	set_record_defaults(&event);
	must_open_mapped(&event, 1, &ring, 2 * SAMPLER_RING);
	worker_release(&child);
	while (is_sound && report.samples < SAMPLES &&
	       (record = await_record(&ring, &event, &child, &sample))) {
		if (record->header.type == PERF_RECORD_COMM)
			report.has_exec = true;
		else if (record->header.type == PERF_RECORD_MMAP2)
			add_map(&report, record);
		else if (record->header.type == PERF_RECORD_SAMPLE)
			is_sound = add_sample(&report, &event, &sample);
	}
	end_child(&child);
	if (is_sound && (report.samples == SAMPLES || !machine_is_starved()))
		check_count(
			&event, report.samples == SAMPLES,
			"only %d of %llu samples have a period, a chain and an address in the program",
			report.samples, ring.samples);
	group_close_mapped(&event, 1, &ring);
}

RULE(core_profile, record_a_command, USER,
	"The event of \"perf record -g COMMAND\" starts at the exec, and each sample comes after the COMM and MMAP2 records that resolve it.",
	MAN_PAGE "; tools/perf/util/evsel.c, evsel__config()")
{
	on_each_sampler(HARDWARE | CPU_CLOCK | KEEP_THROTTLING, check_record);
}

static void check_top(struct event event)
{
	struct sample sample;
	struct worker child;
	struct ring ring;
	bool is_sound = true;

	if (!use_frequency(&event))
		return;
	event = event_on_cpu(event, sampler_on_this_cpu(event).cpu);
	event.attr.exclude_kernel = 0;
	event.attr.exclude_hv = 0;
	event.attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CPU;
	for (int i = 0; is_sound && i < SEVERAL_TIMES; i++) {
		/* The last round may have made the kernel lower its limit. */
		event.attr.sample_freq = min(event.attr.sample_freq, sample_rate_now());
		fork_spinner(&child);
		must_start_mapped(&event, 1, &ring, SAMPLER_RING);
		is_sound = await_spinner(&ring, &event, &child, &sample) &&
			   check_event(&event, sample.cpu == (u32)event.cpu,
				       "a sample gives CPU %u", sample.cpu);
		group_close_mapped(&event, 1, &ring);
	}
}

RULE(core_profile, whole_cpu, NEEDS(&cpu_events),
	"The event of \"perf top\", which is on a CPU and in frequency mode, samples another process under that one's ID.",
	MAN_PAGE ", pid == -1")
{
	on_each_sampler(HARDWARE | CPU_CLOCK | KEEP_THROTTLING, check_top);
}

RULES_MAIN
