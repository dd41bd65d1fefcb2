// SPDX-License-Identifier: GPL-2.0
/* The signals of an event with O_ASYNC, and the limit on overflows that its handler can set. */
#include <fcntl.h>
#include <sys/prctl.h>

#include "../../common/harness.h"
#include "records.h"

#define SOURCE MAN_PAGE ", Overflow handling"
#define REFRESH MAN_PAGE ", PERF_EVENT_IOC_REFRESH"

/* A real-time signal is queued, with its details. Ours stays blocked, so no handler runs. */
#define QUEUED SIGRTMIN

#define SIGNALS_A_SPIN 16

static sigset_t awaited;

/* Have the open @event send us the signal @number; 0 leaves the default. */
static void ask_for(const struct event *event, int number)
{
	sigemptyset(&awaited);
	sigaddset(&awaited, QUEUED);
	sigaddset(&awaited, SIGIO);
	setup_sys(sigprocmask(SIG_BLOCK, &awaited, NULL));
	setup_sys(fcntl(event->fd, F_SETOWN, getpid()));
	setup_sys(fcntl(event->fd, F_SETSIG, number));
	setup_sys(fcntl(event->fd, F_SETFL, O_ASYNC));
}

/* Return: the next signal, whose si_signo is 0 if there is none. */
static siginfo_t take_signal_of(const sigset_t *set, bool is_due)
{
	struct timespec patience = {};
	siginfo_t info = {};

	if (is_due && !try_is_disturbed())
		patience.tv_sec = WAKEUP_PATIENCE_MS / 1000;
	while (sigtimedwait(set, &info, &patience) < 0 && errno != EAGAIN)
		setup(errno == EINTR ? 0 : -errno);
	return info;
}

static siginfo_t take_signal(bool is_due)
{
	return take_signal_of(&awaited, is_due);
}

static void drop_signals(void)
{
	while (take_signal(false).si_signo)
		continue;
}

static const char *code_name(int code)
{
	return code == POLL_IN	? "POLL_IN" :
	       code == POLL_HUP ? "POLL_HUP" :
	       code		? "another si_code" :
				  "no signal";
}

/* The next signal is from @event, with @code; or there is none, if that is 0. */
static bool check_signal(const struct event *event, const char *when, int code)
{
	siginfo_t info = take_signal(code);

	return check_event(event, info.si_code == code, "%s: expected %s, got %s", when,
			   code_name(code), code_name(info.si_code)) &&
	       check_event(event, !code || (info.si_signo == QUEUED && info.si_fd == event->fd),
			   "%s: expected signal %d for file %d, got signal %d for file %d", when,
			   QUEUED, event->fd, info.si_signo, info.si_fd);
}

/**
 * struct script - Steps to take with a page-fault event whose period is 2.
 * @steps: one character for each:
 *	0-9	PERF_EVENT_IOC_REFRESH with that argument
 *	e	PERF_EVENT_IOC_ENABLE
 *	q	clear O_ASYNC
 *	.	a page fault that gives no signal
 *	I, H	a page fault that gives POLL_IN, or POLL_HUP
 * @count: what the event has counted by the end
 */
struct script {
	const char *what, *steps;
	u64 count;
};

static bool take_step(const struct event *event, const char *when, char step)
{
	if (step == 'e')
		return !setup(event_enable(event));
	if (step == 'q')
		return !setup_sys(fcntl(event->fd, F_SETFL, 0));
	if (step >= '0' && step <= '9')
		return !setup(event_refresh(event, step - '0'));
	touch_pages(1);
	return check_signal(event, when, step == 'I' ? POLL_IN : step == 'H' ? POLL_HUP : 0);
}

static void play(const struct script *script, bool has_ring, u32 wakeup_events)
{
	MEASURE(1) {
		struct event event = page_sampler(SAMPLE_BYTES);
		struct ring ring = {};
		bool is_right = true;
		char when[128];
		u64 count;

		event.attr.sample_period = 2;
		event.attr.wakeup_events = wakeup_events;
		must_open(&event, 1);
		if (has_ring)
			must_map(&ring, &event, 0, 0);
		ask_for(&event, QUEUED);
		begin_exact();
		for (int i = 0; is_right && script->steps[i]; i++) {
			snprintf(when, sizeof(when), "%s, at step %d of '%s'", script->what, i + 1,
				 script->steps);
			is_right = take_step(&event, when, script->steps[i]);
		}
		setup(event_disable(&event));
		end_exact();
		count = must_read(&event).value;
		if (is_right)
			check_event(&event, count == script->count,
				    "%s: expected a count of %llu, got %llu", script->what,
				    script->count, count);
		group_close_mapped(&event, 1, &ring);
		drop_signals();
	}
}

static void check_default_signal(void)
{
	struct event event = page_sampler(SAMPLE_BYTES);
	int number;

	must_open(&event, 1);
	ask_for(&event, 0);
	sample_pages(&event, 1, 1);
	number = take_signal(true).si_signo;
	check_event(&event, number == SIGIO, "without F_SETSIG: expected signal %d, got %d", SIGIO,
		    number);
}

RULE_GROUP(core_signal)

RULE(core_signal, comes_at_each_overflow, NEEDS(&user_events),
	"While it has O_ASYNC, an event sends one signal for each overflow, whatever its ring and wakeup_events: SIGIO, or that of F_SETSIG with POLL_IN and its file.",
	SOURCE "; fcntl(2), F_SETSIG")
{
	play(&(struct script){ "with no ring", "e.I.I.q....", 9 }, false, 0);
	play(&(struct script){ "with a ring", "e.I.I.", 5 }, true, 0);
	play(&(struct script){ "with wakeup_events 1", "e.I.I.", 5 }, true, 1);
	play(&(struct script){ "with wakeup_events 2", "e.I.I.I.", 7 }, true, 2);
	check_default_signal();
}

/*
 * Take some signals, and set a bit of @heard for each of the two @events that sent one. On a slow
 * kernel they come faster than we take them. The queue then fills, and each overflow gives SIGIO,
 * which would always be taken first.
 */
static bool have_both_signalled(const struct event events[2], int *heard)
{
	sigset_t queued = awaited;

	sigdelset(&queued, SIGIO);
	for (int i = 0; i < SIGNALS_A_SPIN; i++) {
		siginfo_t info = take_signal_of(&queued, false);
		int which = info.si_fd == events[1].fd;

		if (!info.si_signo)
			break;
		if (!check(info.si_code == POLL_IN && info.si_fd == events[which].fd,
			   "%s: expected POLL_IN for file %d or %d, got %s for file %d",
			   group_describe(events, 2), events[0].fd, events[1].fd,
			   code_name(info.si_code), info.si_fd))
			rule_stop();
		*heard |= 1 << which;
	}
	return *heard == 3;
}

RULE(core_signal, names_the_event_that_overflowed, NEEDS(&user_events),
	"Two samplers each send signals with their own file, whether they are one group or not.",
	SOURCE)
{
	for_each_subject(event, ALL_SUBJECTS) {
		if (!make_sampler(&event))
			continue;
		for (int is_group = 0; is_group <= 1; is_group++) {
			struct event events[2] = { event, event };
			int heard = 0;

			if (is_group && !group_gets_counters(events, 2)) {
				skip_part("a group of two on %s; free its counters",
					  event.pmu->name);
				break;
			}
			events[1].attr.sample_period += events[1].attr.sample_period / 3;
			must_open(&events[0], 1);
			setup(event_open(&events[1], is_group ? &events[0] : NULL));
			ask_for(&events[0], QUEUED);
			ask_for(&events[1], QUEUED);
			must_enable(events, 2);
			check_count(&event, spin_until(have_both_signalled(events, &heard)),
				    "expected signals from both of two samplers %s, got %s",
				    is_group ? "in a group" : "that are apart",
				    heard ? "them from one" : "none");
			group_close(events, 2);
			drop_signals();
		}
	}
}

RULE(core_signal, child_signals_the_owner, NEEDS(&user_events),
	"An overflow of an inherited event signals the owner of its parent's file.",
	SOURCE "; Linux commit fed66e2cdd4f")
{
	const size_t period = 200;
	struct event event = page_sampler(SAMPLE_BYTES), own = event;
	struct worker child;

	event.attr.inherit = 1;
	event.attr.sample_period = period;
	must_open(&event, 1);
	/* An event that is not inherited keeps perf from swapping the two tasks' contexts. */
	must_open(&own, 1);
	ask_for(&event, QUEUED);
	if (worker_fork(&child, -1))
		_exit(!workload_faults(period));
	/* We fault far less than a period's worth ourselves. */
	setup(event_enable(&event));
	worker_finish(&child);
	check_signal(&event, "after a child's overflow", POLL_IN);
}

RULE(core_signal, comes_at_the_watermark, NEEDS(&user_events),
	"An event that never overflows sends POLL_IN when its records pass wakeup_watermark.",
	"Linux commit fd20bb51ed39")
{
	struct event event = software_event_of(PERF_COUNT_SW_DUMMY);
	struct ring ring;
	siginfo_t info;

	event.attr.comm = 1;
	event.attr.watermark = 1;
	/* Between one and two of these records, which are 24 bytes */
	event.attr.wakeup_watermark = 36;
	must_start_mapped(&event, 1, &ring, 0);
	ask_for(&event, QUEUED);
	setup_sys(prctl(PR_SET_NAME, "first"));
	if (!ring_head(&ring))
		skip("there is no record of the thread's new name; see core_sideband.new_name");
	check_signal(&event, "below the watermark", 0);

	setup_sys(prctl(PR_SET_NAME, "second"));
	/* By the time that we are back, irq_work has run. An older kernel need not wait longer. */
	switch_out();
	info = take_signal(kernel_must_have(FEATURE_WATERMARK_SIGNAL));
	if (!info.si_signo)
		missing_feature(FEATURE_WATERMARK_SIGNAL, "%s sent no signal",
				event_describe(&event));
	check_event(&event, info.si_code == POLL_IN && info.si_fd == event.fd,
		    "expected POLL_IN for file %d, got %s for file %d", event.fd,
		    code_name(info.si_code), info.si_fd);
}

RULE(core_signal, refresh_counts_down, NEEDS(&user_events),
	"PERF_EVENT_IOC_REFRESH enables an event for that many more overflows. The last gives POLL_HUP, and disables it.",
	REFRESH)
{
	static const struct script scripts[] = {
		{ "a limit of 1", "1.H....", 2 },
		{ "a limit of 3", "3.I.I.H....", 6 },
		{ "limits that add up", "2.I1.I.H....", 6 },
		{ "a limit on a running event", "e.I1.H....", 4 },
		{ "a new limit after the last", "1.H..1.H..", 4 },
		{ "enabling after the last", "1.H..e.I.I.", 7 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++)
		play(&scripts[i], i % 2, 0);
}

/* Return: whether the signal of the last overflow has come. Earlier ones may have merged. */
static bool has_hung_up(void)
{
	for (int i = 0; i < SIGNALS_A_SPIN; i++) {
		siginfo_t info = take_signal(false);

		if (!info.si_signo || info.si_code == POLL_HUP)
			return info.si_signo;
	}
	return false;
}

static bool check_limit(const struct event *event, struct ring *ring, int limit)
{
	u64 began = now_ns(), until, count, later;
	int samples;

	setup(event_refresh(event, limit));
	/*
	 * perf drops a signal whose NMI comes while it sends the one before. So where the kernel's
	 * cycles are counted in spite of exclude_kernel, as in QEMU, only a first signal is sure.
	 */
	if (!check_event(event, spin_until(has_hung_up()) || limit > 1,
			 "expected POLL_HUP after an overflow, got none"))
		return false;
	/* As long again, in which it would overflow if it could */
	until = 2 * now_ns() - began;
	switch_out();
	count = must_read(event).value;
	spin_until(now_ns() > until);
	later = must_read(event).value;
	samples = setup(ring_drain(ring));
	return check_event(event, samples == limit && later == count,
			   "expected %d samples and a count that stays at %llu, got %d and %llu",
			   limit, count, samples, later) &&
	       check_signal(event, "after the limit", 0);
}

RULE(core_signal, refresh_stops_any_pmu, NEEDS(&user_events),
	"On any PMU, PERF_EVENT_IOC_REFRESH gives exactly that many samples and then POLL_HUP. The event stops, and can be refreshed again.",
	REFRESH)
{
	for_each_subject(event, ALL_SUBJECTS) {
		struct ring ring;

		if (!is_hardware(&event) && kernel_may_have(BUG_CLOCK_LIMIT_HANGS)) {
			skip_part(
				"the software clocks, which may hang this kernel; use Linux 6.18 or later");
			break;
		}
		if (!make_sampler(&event))
			continue;
		must_open_mapped(&event, 1, &ring, 2 * getpagesize());
		ask_for(&event, QUEUED);
		if (check_limit(&event, &ring, 3))
			check_limit(&event, &ring, 1);
		group_close_mapped(&event, 1, &ring);
		drop_signals();
	}
}

/* Of two members, @limited may overflow once. The other counts @before that, and @after, or not. */
static void check_limit_in_group(int limited, bool enables_other, bool before, bool after)
{
	MEASURE(1) {
		struct event events[2] = { page_sampler(SAMPLE_BYTES), page_sampler(SAMPLE_BYTES) };
		const struct event *other = &events[!limited];
		u64 early, at_limit, late;

		events[limited].attr.sample_period = 2;
		must_open(events, 2);
		begin_exact();
		if (enables_other)
			setup(event_enable(other));
		setup(event_refresh(&events[limited], 1));
		touch_pages(1);
		early = must_read(other).value;
		touch_pages(1);
		/* The limit takes effect through irq_work, and at the latest now. */
		switch_out();
		at_limit = must_read(other).value;
		touch_pages(1);
		late = must_read(other).value - at_limit;
		end_exact();
		check(early == before && late == after,
		      "%s: with a limit on the %s, expected the other to count %d before it and %d after, got %llu and %llu",
		      group_describe(events, 2), limited ? "member" : "leader", before, after,
		      early, late);
		group_close(events, 2);
	}
}

RULE(core_signal, refresh_acts_on_one_member, NEEDS(&user_events),
	"PERF_EVENT_IOC_REFRESH enables only its own event. A leader that reaches its limit stops the group, and another member only itself.",
	REFRESH "; " MAN_PAGE ", disabled")
{
	check_limit_in_group(0, false, false, false);
	check_limit_in_group(0, true, true, false);
	check_limit_in_group(1, true, true, true);
}

RULE(core_signal, refresh_needs_a_plain_sampler, NEEDS(&user_events),
	"PERF_EVENT_IOC_REFRESH gives EINVAL for an event that does not sample or is inherited, and leaves it disabled.",
	REFRESH "; Linux commit 2e939d1da9b5")
{
	static const struct {
		u64 period;
		bool inherit;
		int expected;
	} cases[] = { { 1000, false, 0 }, { 0, false, EINVAL }, { 1000, true, EINVAL } };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct event event = software_event_of(PERF_COUNT_SW_PAGE_FAULTS);
		u64 count;
		int err;

		event.attr.sample_period = cases[i].period;
		event.attr.inherit = cases[i].inherit;
		must_open(&event, 1);
		err = -event_refresh(&event, 1);
		workload_faults(1);
		count = must_finish(&event).value;
		check_event(&event, err == cases[i].expected && (count > 0) == !err,
			    "expected %s, got %s and a count of %llu",
			    errno_name(cases[i].expected), errno_name(err), count);
	}
}

RULES_MAIN
