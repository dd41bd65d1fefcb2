// SPDX-License-Identifier: GPL-2.0
/*
 * Counting a task's children and threads. Applies everywhere.
 *
 * The whole family stays on one CPU. A child reads the events itself, through the files that it
 * inherits, so if it is not switched out then all that they gain is its own.
 */
#include <sys/resource.h>

#include "../../common/harness.h"
#include "panel.h"

#define INHERIT MAN_PAGE ", inherit"
#define INHERIT_STAT MAN_PAGE ", inherit_stat"

static void set_inherit(struct event *panel)
{
	for_each_event(event, panel)
		event->attr.inherit = 1;
}

RULE_GROUP(core_inherit)

RULE(core_inherit, counts_descendants, NEEDS(&user_events),
	"With inherit an event counts new children, grandchildren and threads, and without it none of them. One that is disabled stays so.",
	INHERIT)
{
	measure_each_panel(panel) {
		panel[PANEL_SUBJECT].attr.inherit = panel[PANEL_FAULTS].attr.inherit = 1;
		panel_start(panel);
		for (enum relative relative = CHILD; relative <= THREAD; relative++)
			check_states_in(relative, panel, "++-");
		setup(event_disable(&panel[PANEL_SUBJECT]));
		check_states_in(CHILD, panel, "-+-");
	}
}

static void check_handed_back(enum relative relative, const struct event *panel)
{
	struct observation seen = observe_in(relative, panel);
	struct reading now = panel_read(panel);
	struct work since = { .most_faults = ANY_AMOUNT, .most_ns = now_ns() - seen.ended };

	setup(seen.err);
	for (int i = 0; i < PANEL_SIZE; i++)
		check_gain(&panel[i], count_since(seen.after.of[i], now.of[i]), since,
			   "from a child's last read to one after its exit");
	check_states(panel, "+++", "in the parent, after a child's exit");
}

RULE(core_inherit, keeps_counts_at_exit, NEEDS(&user_events),
	"When a child or a thread exits, its count and times stay in the total, once, and the parent's events go on.",
	INHERIT)
{
	measure_each_panel(panel) {
		struct event unshared;

		set_inherit(panel);
		panel_start(panel);
		check_handed_back(CHILD, panel);
		check_handed_back(THREAD, panel);
		unshared = prevent_swaps();
		check_handed_back(GRANDCHILD, panel);
		event_close(&unshared);
	}
}

RULE(core_inherit, threads_only, NEEDS(&user_events),
	"With inherit_thread an event counts new threads, and no child process.",
	MAN_PAGE ", inherit_thread")
{
	struct event probe = software_event_of(PERF_COUNT_SW_DUMMY);

	probe.attr.inherit = 1;
	event_set_flag(&probe, ATTR_INHERIT_THREAD);
	if (try_open(probe, NULL) == EINVAL)
		missing_feature(FEATURE_INHERIT_THREAD, "inherit_thread gives EINVAL");
	measure_each_panel(panel) {
		set_inherit(panel);
		event_set_flag(&panel[PANEL_SUBJECT], ATTR_INHERIT_THREAD);
		event_set_flag(&panel[PANEL_FAULTS], ATTR_INHERIT_THREAD);
		panel_start(panel);
		check_states_in(THREAD, panel, "+++");
		check_states_in(CHILD, panel, "--+");
	}
}

RULE(core_inherit, spares_older_children, NEEDS(&user_events),
	"An event does not count a child that is older than itself, and stays with its own task though the two share other events.",
	INHERIT)
{
	measure_each_panel(panel) {
		struct event shared = software_event_of(PERF_COUNT_SW_DUMMY);
		struct work own = AT_LEAST(0);
		struct count faults;
		struct worker child;

		shared.attr.inherit = 1;
		must_start(&shared, 1);
		if (worker_fork(&child, -1)) {
			work_units(1);
			_exit(0);
		}
		set_inherit(panel);
		own.most_faults = thread_faults();
		panel_start(panel);
		worker_finish(&child);
		faults = must_read(&panel[PANEL_FAULTS]);
		own.most_faults = thread_faults() - own.most_faults;
		check_gain(&panel[PANEL_FAULTS], faults, own, "while an older child worked");
		check_states(panel, "+++", "after an older child's exit");
		event_close(&shared);
	}
}

struct requests {
	const struct event *panel;
	struct observation enabled, disabled;
	struct reading reset;
	int err;
};

static void request_of_each(struct requests *requests, unsigned long request)
{
	for (int i = 0; i < PANEL_SIZE; i++)
		requests->err = requests->err ?: event_ioctl(&requests->panel[i], request, 0);
}

static void make_requests(void *argument)
{
	struct requests *requests = argument;

	switch_out();
	request_of_each(requests, PERF_EVENT_IOC_ENABLE);
	observe(requests->panel, PANEL_SIZE, &requests->enabled);
	request_of_each(requests, PERF_EVENT_IOC_DISABLE);
	observe(requests->panel, PANEL_SIZE, &requests->disabled);
	request_of_each(requests, PERF_EVENT_IOC_RESET);
	for (int i = 0; i < PANEL_SIZE; i++)
		requests->err =
			requests->err ?: event_read(&requests->panel[i], &requests->reset.of[i]);
}

RULE(core_inherit, ioctls_reach_children, NEEDS(&user_events),
	"Enabling, disabling or resetting an event does the same to its copy in each living child.",
	INHERIT)
{
	struct requests *requests = shared_memory(sizeof(*requests));

	prevent_swaps();
	measure_each_panel(panel) {
		set_inherit(panel);
		panel_open(panel);
		requests->panel = panel;
		run_in(CHILD, make_requests, requests);
		setup(requests->err);
		check_observed(panel, &requests->enabled, "+++", "in a child, once enabled");
		check_observed(panel, &requests->disabled, "---", "in a child, once disabled");
		for (int i = 0; i < PANEL_SIZE; i++)
			check_event(&panel[i], !requests->reset.of[i].value,
				    "expected 0 after a reset with a living child, got %llu",
				    requests->reset.of[i].value);
	}
}

static void work_one_unit(void *unused __maybe_unused)
{
	work_units(1);
}

RULE(core_inherit, reset_forgets_dead_children, NEEDS(&user_events),
	"A reset also clears what children counted before they exited.",
	MAN_PAGE ", PERF_EVENT_IOC_RESET")
{
	prevent_swaps();
	measure_each_panel(panel) {
		set_inherit(panel);
		panel_start(panel);
		run_in(CHILD, work_one_unit, NULL);
		panel_ioctl(panel, PERF_EVENT_IOC_DISABLE);
		for_each_event(event, panel) {
			u64 before = must_read(event).value, after;

			setup(event_reset(event));
			after = must_read(event).value;
			if (after && after < before)
				known_bug(BUG_RESET_KEEPS_DEAD_CHILDREN,
					  "%s: a reset left %llu of %llu", event_describe(event),
					  after, before);
			else
				check_event(event, !after, "a reset left %llu of %llu", after,
					    before);
		}
	}
}

/* Return: whether it is safe. Old kernels can crash if such a group does not get its counters. */
static bool may_inherit(const struct event *group)
{
	if (is_hardware(group) || !(is_hardware(&group[1]) || is_hardware(&group[2])) ||
	    !kernel_may_have(BUG_INHERITED_GROUP_CHANGES_PMU))
		return true;
	skip_part(
		"inherited hardware events under a software leader, which can crash this kernel; use Linux 7.0 or later");
	return false;
}

RULE(core_inherit, groups, NEEDS(&user_events),
	"A child inherits a whole group, and a group read adds up the living children and the dead.",
	INHERIT "; Linux commit ba5213ae6b88")
{
	prevent_swaps();
	measure_each_group(group) {
		struct event reader = software_event_of(PERF_COUNT_SW_DUMMY);
		struct readout readout;
		struct worker living;
		int status;

		if (!may_inherit(group))
			continue;
		set_inherit(group);
		panel_open_group(group);
		reader.attr.inherit = 1;
		reader.attr.read_format |= PERF_FORMAT_GROUP;
		if (!check_event(&reader, !event_open(&reader, group),
				 "expected it to open with PERF_FORMAT_GROUP, got %s",
				 errno_name(errno)))
			continue;
		setup(event_enable(group));
		check_states_in(CHILD, group, "+++");
		if (worker_fork(&living, -1)) {
			work_units(1);
			_exit(raise(SIGSTOP));
		}
		worker_release(&living);
		setup_sys(waitpid(living.pid, &status, WUNTRACED));
		setup(event_disable(group));

		must_read_all(&reader, &readout);
		for (int i = 0; i < PANEL_SIZE; i++) {
			struct count count = { readout.of[i].value, readout.enabled,
					       readout.running };

			check_no_gain(&group[i], count_since(count, must_read(&group[i])),
				      "from a group read to its own");
		}
		setup_sys(kill(living.pid, SIGCONT));
		worker_finish(&living);
		event_close(&reader);
	}
}

RULE(core_inherit, unequal_groups, NEEDS(&user_events),
	"A group read gives ECHILD while a child lives whose copy of the group has other members.",
	"Linux commit 32671e3799ca")
{
	struct event group[2];
	struct readout readout;
	struct worker child;
	int err;

	prevent_swaps();
	group[0] = software_event_of(PERF_COUNT_SW_PAGE_FAULTS);
	group[0].attr.inherit = 1;
	group[0].attr.read_format = PERF_FORMAT_GROUP;
	group[1] = group[0];
	must_start(group, 1);
	if (worker_fork(&child, -1))
		_exit(0);
	/* Only the parent's group grows. An old kernel overruns its buffer if that one shrinks. */
	setup(event_open(&group[1], group));
	err = -event_read_all(group, &readout);
	if (!err)
		missing_feature(FEATURE_UNEQUAL_GROUPS_REFUSED, "the read succeeded");
	check_event(group, err == ECHILD, "expected ECHILD, got %s", errno_name(err));
	worker_finish(&child);
	must_read_all(group, &readout);
	check_event(group, readout.members == 2,
		    "expected 2 members after the child's exit, got %d", readout.members);
}

struct faults_of {
	pid_t child;
	long in_grandchild;
};

/* The two have the same events, so the kernel swaps them as it goes from one to the other. */
static void work_and_fork(void *argument)
{
	struct faults_of *faults = argument;
	struct rusage usage;
	int status;
	pid_t pid;

	faults->child = getpid();
	work_units(8);
	pid = fork();
	if (!pid) {
		work_units(1);
		_exit(0);
	}
	if (pid < 0 || wait4(pid, &status, 0, &usage) != pid)
		_exit(1);
	faults->in_grandchild = usage.ru_minflt + usage.ru_majflt;
}

RULE(core_inherit, stat_is_per_task, NEEDS(&user_events),
	"With inherit_stat, the count that is reported as a task exits is that task's own.",
	INHERIT_STAT " and PERF_RECORD_READ")
{
	struct faults_of *faults = shared_memory(sizeof(*faults));

	prevent_swaps();
	MEASURE(PANEL_TRIES) {
		struct event event = software_event_of(PERF_COUNT_SW_PAGE_FAULTS);
		const union record *record;
		struct sample sample;
		struct ring ring;
		int seen = 0;

		/* An inherited event has a ring only if it is bound to a CPU. */
		event.cpu = must_run_on_pmu(event.pmu);
		event.attr.inherit = event.attr.inherit_stat = 1;
		must_start_mapped(&event, 1, &ring, 0);
		run_in(CHILD, work_and_fork, faults);
		while ((record = must_next_record(&ring, &event, PERF_RECORD_READ, &sample))) {
			bool is_child = (pid_t)record->read.tid == faults->child;
			struct work work = AT_LEAST(is_child ? 8 : 1);
			struct count count = { sample.read.of[0].value, sample.read.enabled,
					       sample.read.running };

			if (!is_child)
				work.most_faults = faults->in_grandchild;
			check_gain(&event, count, work, is_child ? "in a child" : "in its child");
			seen++;
		}
		if (seen != 2)
			skip_part(
				"a task's exit gave no PERF_RECORD_READ; use Linux 6.19 or later");
		group_close_mapped(&event, 1, &ring);
	}
}

static long family_faults(void)
{
	struct rusage children;

	getrusage(RUSAGE_CHILDREN, &children);
	return thread_faults() + children.ru_minflt + children.ru_majflt;
}

/* @pair is in the order in which to open it. */
static void check_stat_keeps_apart(struct event *pair, const struct event *faults)
{
	struct work work = { .units = 2, .most_faults = family_faults(), .most_ns = now_ns() };
	bool is_wrong, may_have_swapped_back;
	long switches;
	u64 counted;

	for (int i = 0; i < 2; i++) {
		pair[i].attr.inherit = pair[i].attr.inherit_stat = 1;
		must_start(&pair[i], 1);
	}
	work_units(1);
	switches = context_switches();
	run_in(CHILD, work_one_unit, NULL);
	may_have_swapped_back = context_switches() - switches > 1;
	for (int i = 0; i < 2; i++)
		setup(event_disable(&pair[i]));
	work.most_faults = family_faults() - work.most_faults;
	work.most_ns = now_ns() - work.most_ns;

	counted = must_read(faults).value;
	is_wrong = counted < (u64)work.units * UNIT_PAGES || counted > work.most_faults;
	/*
	 * With the bug, one swap adds the parent's cycles or nanoseconds to the faults. A second
	 * takes those back, and leaves only what the child counted in between, which may be little.
	 */
	if (counted > 10 * work.most_faults || (is_wrong && may_have_swapped_back))
		known_bug(BUG_INHERIT_STAT_MIXES_EVENTS, "%s: counted %llu of about %llu faults",
			  event_describe(faults), counted, work.most_faults);
	else
		for (int i = 0; i < 2; i++)
			check_gain(&pair[i], must_read(&pair[i]), work,
				   "in a parent and its child");
	group_close(pair, 2);
}

RULE(core_inherit, stat_keeps_events_apart, NEEDS(&user_events),
	"With inherit_stat each event still counts only its own kind, in whichever order they were opened.",
	INHERIT_STAT)
{
	for_each_subject(subject, EVERY_PANEL) {
		for (int faults = 0; faults < 2; faults++) {
			MEASURE(PANEL_TRIES) {
				struct event pair[2];

				pair[faults] = software_event_of(PERF_COUNT_SW_PAGE_FAULTS);
				pair[!faults] = subject;
				check_stat_keeps_apart(pair, &pair[faults]);
			}
		}
	}
}

RULES_MAIN
