// SPDX-License-Identifier: GPL-2.0
/*
 * When samples are taken: fixed periods, frequency mode, PERF_EVENT_IOC_PERIOD and throttling.
 *
 * An interrupt can come late, and one in the kernel gives no sample. Both only stretch a series of
 * samples, so the rules look for one series that is short enough. That cannot hide a long period,
 * with which no series could be so short.
 */
#include <string.h>
#include <time.h>

#include "../../common/harness.h"
#include "../../common/sample_rate.h"
#include "sampling.h"

#define PERIOD_SOURCE MAN_PAGE ", sample_period"
#define FREQUENCY_SOURCE MAN_PAGE ", sample_freq"
#define IOCTL_SOURCE MAN_PAGE ", PERF_EVENT_IOC_PERIOD"
#define THROTTLE_SOURCE MAN_PAGE ", PERF_RECORD_THROTTLE"
#define USER NEEDS(&user_events)
#define THROTTLING NEEDS(&user_events, &root, &sysctl_allowed)

#define GAPS 6
#define PAGES 60

/* No rule works for long enough to reach it. */
#define ENDLESS_PERIOD BIT(40)

#define TIMED (PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ)

/* The last samples of a TIMED event, oldest first */
struct series {
	u64 count[GAPS + 1], time[GAPS + 1], period[GAPS + 1];
};

/**
 * struct search - How to find a series.
 * @settling: how many samples to drop first
 * @target: the gap between samples that @fits expects, in @unit
 */
struct search {
	bool (*fits)(const struct series *series, u64 target);
	int settling;
	u64 target;
	const char *unit;
};

static void push(u64 values[GAPS + 1], u64 value)
{
	memmove(values, values + 1, GAPS * sizeof(*values));
	values[GAPS] = value;
}

static u64 span(const u64 values[GAPS + 1])
{
	return values[GAPS] - values[0];
}

/*
 * With freq, hardware must adapt its period, while a clock's stays fixed. Slow interrupts can make
 * the kernel lower its limit below the frequency, though, and then no period would do.
 */
static bool must_avoid_throttling(const struct event *event)
{
	return event->attr.freq && is_hardware(event) &&
	       event->attr.sample_freq <= sample_rate_now();
}

static bool find_series(struct series *series, struct ring *ring, const struct event *event,
			struct search search)
{
	int missing = search.settling + GAPS + 1;
	u64 throttles = ring->throttles;
	struct effort effort = {};
	struct sample sample;

	*series = (struct series){};
	while (keep_working(&effort)) {
		if (!must_next_sample(ring, event, &sample)) {
			workload_spin(2000);
			continue;
		}
		push(series->count, sample.read.of[0].value);
		push(series->time, sample.time);
		push(series->period, sample.period);
		if (--missing <= 0 && search.fits(series, search.target))
			return true;
	}
	if (ring->throttles - throttles > GAPS && !must_avoid_throttling(event))
		skip_part("the timing of samples, for " THROTTLING_CAUSE);
	else if (!was_starved(&effort))
		check_count(
			event, false,
			"expected a sample every %llu %s; of %llu, the last %d span %llu counts and %llu ns, and give a period of %llu",
			search.target, search.unit, ring->samples, GAPS, span(series->count),
			span(series->time), series->period[GAPS]);
	return false;
}

/* The first of the series may be up to a period late, so this shows a period under 1.5 times. */
static bool is_close_enough(const struct series *series, u64 period)
{
	return span(series->count) < (GAPS - 1) * period * 3 / 2;
}

static struct search for_period(u64 period)
{
	return (struct search){ is_close_enough, 0, period, "counts" };
}

/* One period is for a late first sample, and one as a clock's timer and count start apart. */
static void check_not_early(const struct event *event, const struct series *series, u64 period)
{
	check_count(event, span(series->count) > (GAPS - 2) * period,
		    "expected a sample every %llu counts, got %d in %llu", period, GAPS,
		    span(series->count));
}

static void check_periods(const struct event *event, const struct series *series, u64 period)
{
	for (int i = 0; i <= GAPS; i++)
		if (!check_event(event, series->period[i] == period,
				 "expected samples to give the period %llu, got %llu", period,
				 series->period[i]))
			break;
}

/* Return: whether samples came often enough. */
static bool check_fixed(struct event event, u64 period)
{
	struct series series;
	struct ring ring;
	bool found;

	event.attr.sample_type = TIMED;
	must_start_mapped(&event, 1, &ring, 0);
	found = find_series(&series, &ring, &event, for_period(period));
	if (found) {
		check_not_early(&event, &series, period);
		check_periods(&event, &series, period);
	}
	group_close_mapped(&event, 1, &ring);
	return found;
}

/* A driver that drops half of its samples at random has such a series in about 1 open of 100. */
#define LONG_GAPS 32
#define LONG_PERIODS 40
/* Interrupts are seldom this late, even on an emulator. */
#define LONG_INTERVAL (2 * NSEC_PER_MSEC)

/* A driver that drops samples at random soon has a short series by luck, so look for a long one. */
static void check_few_are_dropped(struct event event)
{
	u64 counts[LONG_GAPS] = {}, period, total;
	struct effort effort = {};
	struct sample sample;
	bool found = false;
	struct ring ring;

	event.attr.sample_period *= max(LONG_INTERVAL / sample_interval(), 1);
	period = event.attr.sample_period;
	event.attr.sample_type = TIMED;
	must_start_mapped(&event, 1, &ring, 0);
	while (!found && keep_working(&effort)) {
		u64 *oldest;

		if (!must_next_sample(&ring, &event, &sample)) {
			workload_spin(2000);
			continue;
		}
		oldest = &counts[(ring.samples - 1) % LONG_GAPS];
		found = ring.samples >= LONG_GAPS &&
			sample.read.of[0].value - *oldest <= LONG_PERIODS * period;
		*oldest = sample.read.of[0].value;
	}
	total = must_read(&event).value / period;
	if (!found && (ring.throttles || total < 4 * LONG_PERIODS))
		skip_part("the share of overflows that give a sample, for " THROTTLING_CAUSE);
	else if (found || !was_starved(&effort))
		check_count(
			&event, found,
			"expected %d samples in some %d periods, but samples are dropped or late: %llu came in %llu periods",
			LONG_GAPS, LONG_PERIODS, ring.samples, total);
	group_close_mapped(&event, 1, &ring);
}

RULE_GROUP(core_period)

static void check_one_a_period(struct event event)
{
	MEASURE(SEVERAL_TIMES)
		if (check_fixed(event, event.attr.sample_period) && is_hardware(&event))
			check_few_are_dropped(event);
}

RULE(core_period, one_sample_a_period, USER,
	"An event gives one sample each time that it has counted sample_period more, and each sample gives that period.",
	PERIOD_SOURCE)
{
	on_each_sampler(ALL_SUBJECTS, check_one_a_period);
}

#define CARRIED 3

/* A sample in a burst that is shorter than the period must be owed to the bursts before it. */
static void check_carry(struct event event)
{
	u64 period = 4 * event.attr.sample_period, burst = sample_interval(), count = 0;
	struct effort effort = {};
	struct ring ring;
	int carried = 0;

	if (!can_sample(event))
		return;
	event.attr.sample_period = period;
	must_open_mapped(&event, 1, &ring, 0);
	while (carried < CARRIED && keep_working(&effort)) {
		u64 before = count;

		must_enable(&event, 1);
		work_for(burst);
		setup(event_disable(&event));
		count = must_read(&event).value;
		carried += setup(ring_drain(&ring)) && count - before < period * 3 / 4;
		/* The CPU's clock may have risen since the period was chosen. */
		if (is_hardware(&event) && count - before >= period * 3 / 4)
			burst = max(burst / 2, sample_interval() / 8);
	}
	/* A clock's timer runs for a little longer than its count in each burst. */
	if (carried == CARRIED || !was_starved(&effort))
		check_count(
			&event, carried == CARRIED && ring.samples <= 2 * count / period,
			"counted %llu in short bursts, and got %llu samples, %d of them in such a burst",
			count, ring.samples, carried);
	group_close_mapped(&event, 1, &ring);
}

RULE(core_period, carries_over_a_stop, USER,
	"What is left of a period is kept while an event is stopped, so work that comes in short bursts is sampled too.",
	PERIOD_SOURCE)
{
	on_each_sampler(ALL_SUBJECTS, check_carry);
}

RULE(core_period, software_period_is_exact, USER,
	"Page faults give a sample at exactly each multiple of the period. With PERF_SAMPLE_PERIOD, the periods add up to the count.",
	PERIOD_SOURCE)
{
	static const u64 periods[] = { 2, 7, PAGES };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(periods); i++) {
		bool is_weighted = i % 2;
		struct event event = fault_sampler(is_weighted ? TIMED : PERF_SAMPLE_READ);
		u64 period = periods[i / 2], sum = 0, count;
		struct sample sample;
		struct ring ring;

		event.attr.sample_period = period;
		must_start_mapped(&event, 1, &ring, SAMPLER_RING);
		workload_faults(PAGES);
		setup(event_disable(&event));
		count = must_read(&event).value;
		/* With that field, Linux samples every fault, and gives each a period of 1. */
		while (must_next_sample(&ring, &event, &sample)) {
			sum += is_weighted ? sample.period : period;
			if (!check_event(&event, sample.read.of[0].value == sum,
					 "expected a sample at a count of %llu, got one at %llu",
					 sum, sample.read.of[0].value))
				break;
		}
		check_event(&event, sum && count - sum < period,
			    "counted %llu, but the samples stand for %llu", count, sum);
		group_close_mapped(&event, 1, &ring);
	}
}

static void check_new_period(const struct event *event, struct ring *ring, u64 period)
{
	struct search search = for_period(period);
	struct series series;

	/* powerpc takes a sample as soon as the period changes, which gives the old period. */
	search.settling = 1;
	if (!find_series(&series, ring, event, search))
		return;
	check_not_early(event, &series, period);
	if (!is_hardware(event) && series.period[GAPS] == event->attr.sample_period)
		known_bug(BUG_NEW_PERIOD_KEEPS_THE_LAST,
			  "%s: samples still give that period, and not %llu", event_describe(event),
			  period);
	else
		check_periods(event, &series, period);
}

static void check_ioctl(struct event event)
{
	u64 period = event.attr.sample_period;
	struct ring ring;

	if (!can_sample(event))
		return;
	event.attr.sample_type = TIMED;
	event.attr.sample_period = ENDLESS_PERIOD;
	must_start_mapped(&event, 1, &ring, 0);
	work_for(sample_interval());
	check_count(&event, !setup(ring_drain(&ring)), "a sample came long before its period");
	setup(event_set_period(&event, period));
	check_new_period(&event, &ring, period);

	setup(event_disable(&event));
	setup(ring_drain(&ring));
	setup(event_set_period(&event, 2 * period));
	setup(event_enable(&event));
	check_new_period(&event, &ring, 2 * period);
	group_close_mapped(&event, 1, &ring);
}

/* Linux samples the first fault after the change, and should count the new period from there. */
static void check_ioctl_on_faults(void)
{
	struct event event = fault_sampler(0);
	u64 period = 5, samples, count;
	struct ring ring;

	event.attr.sample_period = ENDLESS_PERIOD;
	must_open_mapped(&event, 1, &ring, 0);
	setup(event_set_period(&event, period));
	setup(event_enable(&event));
	workload_faults(PAGES);
	setup(event_disable(&event));
	count = must_read(&event).value;
	samples = setup(ring_drain(&ring));
	if (samples == 1)
		known_bug(BUG_NEW_PERIOD_KEEPS_THE_LAST,
			  "%s: 1 sample of %llu faults, at a period of %llu",
			  event_describe(&event), count, period);
	else
		check_event(&event, samples - count / period <= 1,
			    "expected a sample for every %llu of %llu faults, got %llu", period,
			    count, samples);
}

RULE(core_period, changes_by_ioctl, USER,
	"PERF_EVENT_IOC_PERIOD takes effect at once, whether or not the event is enabled, and samples then give the new period.",
	IOCTL_SOURCE)
{
	check_ioctl_on_faults();
	on_each_sampler(ALL_SUBJECTS, check_ioctl);
}

static struct event at_frequency(struct event event, u64 frequency)
{
	event.attr.freq = 1;
	event.attr.sample_freq = frequency;
	return event;
}

static void check_ioctl_gives(struct event event, u64 value, int expected)
{
	int err;

	must_open(&event, 1);
	err = -event_set_period(&event, value);
	check_event(&event, err == expected, "PERF_EVENT_IOC_PERIOD of %#llx: expected %s, got %s",
		    value, errno_name(expected), errno_name(err));
	event_close(&event);
}

static void check_limits(struct event event)
{
	struct event counter = event, too_long = event, slow = at_frequency(event, 1);
	u64 fastest = sample_rate_now();

	counter.attr.sample_period = 0;
	too_long.attr.sample_period = BIT(63);
	check_refusal(too_long, EINVAL, event);
	check_refusal(at_frequency(event, fastest + 1), EINVAL, slow);

	check_ioctl_gives(event, ENDLESS_PERIOD, 0);
	check_ioctl_gives(event, 0, EINVAL);
	check_ioctl_gives(event, BIT(63), EINVAL);
	check_ioctl_gives(counter, ENDLESS_PERIOD, EINVAL);
	/* A clock turns its frequency into a period when it is opened. */
	if (is_hardware(&event) || is_fault_sampler(&event))
		check_ioctl_gives(slow, fastest + 1, EINVAL);
}

RULE(core_period, refuses_bad_values, USER,
	"A period with bit 63 is EINVAL, as is a frequency over kernel.perf_event_max_sample_rate. So is a new period of 0, or any for an event that does not sample.",
	IOCTL_SOURCE "; Linux commit 913a90bc5a3a")
{
	on_each_sampler(ALL_SAMPLERS, check_limits);
}

/* The period starts at 1, and each sample moves it an eighth of the way to where it should be. */
#define SETTLING 40

static bool is_within_twice(u64 value, u64 expected)
{
	return value > expected / 2 && value < 2 * expected;
}

/* Each gap is about the interval, and each sample's period is about what was counted in it. */
static bool keeps_the_rate(const struct series *series, u64 interval)
{
	for (int i = 1; i <= GAPS; i++)
		if (!is_within_twice(series->time[i] - series->time[i - 1], interval) ||
		    !is_within_twice(series->count[i] - series->count[i - 1], series->period[i]))
			return false;
	return true;
}

static void check_rate(const struct event *event, struct ring *ring, u64 interval, int settling)
{
	struct search search = { keeps_the_rate, settling, interval, "ns" };
	struct series series;

	if (find_series(&series, ring, event, search))
		check_passed();
}

static void check_frequency(struct event event)
{
	u64 frequency, interval;
	struct ring ring;

	/* First, as its sampling can make the kernel lower its limit */
	if (!can_sample(event))
		return;
	frequency = NSEC_PER_SEC / sample_interval();
	interval = NSEC_PER_SEC / frequency;
	event = at_frequency(event, frequency);
	if (!is_hardware(&event)) {
		check_fixed(event, interval);
		return;
	}
	event.attr.sample_type = TIMED;
	must_start_mapped(&event, 1, &ring, SAMPLER_RING);
	check_rate(&event, &ring, interval, SETTLING);
	/* The kernel may have lowered its limit meanwhile. */
	frequency = min(frequency / 4, NSEC_PER_SEC / sample_interval());
	setup(event_set_period(&event, frequency));
	setup(ring_drain(&ring));
	check_rate(&event, &ring, NSEC_PER_SEC / frequency, SETTLING / 5);
	group_close_mapped(&event, 1, &ring);
}

RULE(core_period, frequency, USER,
	"With freq, samples come at about sample_freq a second, and give the period that the kernel chose. On a core PMU, PERF_EVENT_IOC_PERIOD sets a new frequency.",
	FREQUENCY_SOURCE)
{
	on_each_sampler(ALL_SUBJECTS | KEEP_THROTTLING, check_frequency);
}

#define RAISED_PERIOD 4
/* A period of 16 falls by one or two at each sample, which takes about 100. */
#define MOST_FAULTS 400

/* Reading the limits can itself fault, so that is done before the event starts. */
static struct {
	u64 interval, rate, faults;
} pace;

/*
 * Fault once in each sample_interval(), until the period is in a range. Return: the last period.
 * A stray fault, as on our first use of some code, would be a burst that sends the period far up.
 */
static u64 fault_until(struct ring *ring, const struct event *event, u64 low, u64 high)
{
	struct sample sample;
	u64 period = 0;

	for (int i = 0; i < MOST_FAULTS && (period < low || period > high); i++) {
		work_for(pace.interval);
		workload_faults(1);
		while (must_next_sample(ring, event, &sample))
			period = sample.period;
		if (must_read(event).value > ++pace.faults) {
			disturbed("a stray page fault");
			break;
		}
	}
	return period;
}

/* Sixteen faults come in the time for one sample. Return: whether the period rose for that. */
static bool raise_period(struct event *event, struct ring *ring)
{
	u64 period;

	pace = (typeof(pace)){ sample_interval(), sample_rate_now(), 0 };
	*event = at_frequency(*event, max(NSEC_PER_SEC / pace.interval / 16, 1));
	must_open_mapped(event, 1, ring, 0);
	/* Our first use of each page of the ring faults too. */
	WRITE_ONCE(ring->control->data_tail, 0);
	READ_ONCE(*ring->data);
	setup(event_enable(event));
	period = fault_until(ring, event, RAISED_PERIOD, UINT64_MAX);
	return check_event(event, period >= RAISED_PERIOD,
			   "expected the period to rise towards 16, got %llu", period) &&
	       !try_is_disturbed();
}

static void check_period_falls(const struct event *event, struct ring *ring)
{
	u64 period;

	setup(event_set_period(event, pace.rate));
	period = fault_until(ring, event, 1, 1);
	/* That bug leaves it less than 15 above where it should be. */
	if (period > 1 && period < 16)
		known_bug(BUG_SMALL_PERIOD_NEVER_FALLS, "%s: the period stays at %llu",
			  event_describe(event), period);
	else
		check_event(event, period == 1, "expected the period to fall to 1, got %llu",
			    period);
}

RULE(core_period, frequency_follows_the_rate, USER,
	"With freq, the period of a software event rises while it occurs more often than sample_freq, and falls back to 1 once it does not.",
	FREQUENCY_SOURCE "; Linux commit 62c0b1061593")
{
	MEASURE(1) {
		struct event event = fault_sampler(PERF_SAMPLE_PERIOD);
		struct ring ring;

		if (raise_period(&event, &ring))
			check_period_falls(&event, &ring);
		group_close_mapped(&event, 1, &ring);
	}
}

static void check_first_period_of_child(const struct event *event, struct ring *ring)
{
	struct worker child;
	struct sample sample;

	/* A fork's own faults would raise the period out of the child's reach. */
	setup(event_disable(event));
	if (worker_fork(&child, -1))
		_exit(!workload_faults(PAGES));
	setup(event_enable(event));
	worker_finish(&child);
	do {
		if (!must_next_sample(ring, event, &sample))
			fail("%s: the child has no sample", event_describe(event));
	} while (sample.pid != (u32)child.pid);
	check_event(event, sample.period > 1, "the child's first sample has a period of %llu",
		    sample.period);
}

RULE(core_period, child_starts_at_the_period_found, USER,
	"With freq and inherit, a child starts at the period that its parent has reached, and not at 1.",
	"Linux commit 75c9f3284a7f")
{
	keep_contexts_apart();
	MEASURE(1) {
		struct event event = fault_sampler(PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD);
		struct ring ring;

		event.cpu = must_run_on_pmu(event.pmu);
		event.attr.inherit = 1;
		if (raise_period(&event, &ring))
			check_first_period_of_child(&event, &ring);
		group_close_mapped(&event, 1, &ring);
	}
}

#define SAMPLES_A_TICK 3
/* The limit is rounded up, and older kernels allow one more. */
#define MOST_IN_A_TICK (SAMPLES_A_TICK + 2)
#define THROTTLES 4

static u64 tick_ns(void)
{
	struct timespec tick;

	setup_sys(clock_getres(CLOCK_MONOTONIC_COARSE, &tick));
	return tick.tv_nsec;
}

/* Each subject overflows four times as often as the kernel allows. */
static void on_each_throttled(enum subjects kinds,
			      void (*body)(struct event *event, struct ring *ring))
{
	throttle_at(SAMPLES_A_TICK * (NSEC_PER_SEC / tick_ns()));
	for_each_subject(event, kinds) {
		struct ring ring;

		if (!pace_sampler(&event, tick_ns() / SAMPLES_A_TICK / 4) || !can_sample(event))
			continue;
		event.attr.sample_type = PERF_SAMPLE_TIME;
		event.attr.sample_id_all = 1;
		must_start_mapped(&event, 1, &ring, SAMPLER_RING);
		body(&event, &ring);
		group_close_mapped(&event, 1, &ring);
	}
}

/* Work until a record of @type. Return: the samples before it, or -1 after a failure. */
static int await_throttling(const struct event *event, struct ring *ring, u32 type)
{
	u64 samples = ring->samples, id;
	const union record *record;
	struct effort effort = {};
	struct sample trailer;

	while (keep_working(&effort)) {
		record = must_next_record(ring, event, 0, &trailer);
		if (!record)
			workload_spin(1000);
		if (!record || record->header.type == PERF_RECORD_SAMPLE)
			continue;
		if (!check_event(event, record->header.type == type, "expected %s, got %s",
				 record_name(type), record_name(record->header.type)))
			return -1;
		setup(event_get_id(event, &id));
		check_event(
			event,
			record->throttle.id == id && record->throttle.stream_id == id &&
				trailer.time - record->throttle.time < NSEC_PER_SEC,
			"%s: expected ID %llu twice and a time of about %llu, got %llu, %llu and %llu",
			record_name(type), id, trailer.time, record->throttle.id,
			record->throttle.stream_id, record->throttle.time);
		return ring->samples - samples;
	}
	if (!was_starved(&effort))
		check_count(event, false, "expected %s, got none after %llu samples",
			    record_name(type), ring->samples - samples);
	return -1;
}

static void check_throttling(struct event *event, struct ring *ring)
{
	int fewest = INT_MAX;

	for (int i = 0; i < THROTTLES || (fewest > MOST_IN_A_TICK && i < 16 * THROTTLES); i++) {
		int running = await_throttling(event, ring, PERF_RECORD_THROTTLE), stopped;

		stopped = running < 0 ? -1 : await_throttling(event, ring, PERF_RECORD_UNTHROTTLE);
		if (stopped < 0)
			return;
		/* The sample that reaches the limit is written after the record. */
		check_event(event, stopped <= 1, "got %d samples while it was throttled", stopped);
		fewest = min(fewest, running + stopped);
	}
	/* Late interrupts let a tick go by under the limit, but no run is shorter than the limit.
	 */
	check_count(event, fewest <= MOST_IN_A_TICK,
		    "expected throttling after %d samples in a tick, but it took %d or more",
		    SAMPLES_A_TICK, fewest);
}

RULE(core_period, throttles, THROTTLING,
	"An event that exceeds kernel.perf_event_max_sample_rate stops sampling until the next tick. THROTTLE and UNTHROTTLE records, with its ID, mark each gap.",
	THROTTLE_SOURCE)
{
	on_each_throttled(HARDWARE | CPU_CLOCK, check_throttling);
}

static void check_throttled_count(struct event *event, struct ring *ring)
{
	struct count count;

	/* The known bug gains more with each tick since the last context switch, so take many. */
	for (struct effort effort = {};
	     ring->unthrottles < 8 * THROTTLES && keep_working(&effort);) {
		workload_spin(1000);
		setup(ring_drain(ring));
	}
	if (ring->unthrottles < THROTTLES) {
		skip_part("a clock is not throttled; see core_period.throttles");
		return;
	}
	count = must_read(event);
	if (count.value < count.running + count.running / 8)
		check_passed();
	else if (event->config[0] == PERF_COUNT_SW_TASK_CLOCK)
		known_bug(BUG_THROTTLED_TASK_CLOCK_GAINS, "%s: counted %llu ns, but ran for %llu",
			  event_describe(event), count.value, count.running);
	else
		check_event(event, false, "counted %llu ns, but ran for %llu", count.value,
			    count.running);
}

RULE(core_period, throttled_clock_does_not_gain, THROTTLING,
	"A clock that is throttled counts no more than the time for which it ran.", THROTTLE_SOURCE)
{
	on_each_throttled(CPU_CLOCK | TASK_CLOCK, check_throttled_count);
}

static void check_ioctl_unthrottles(struct event *event, struct ring *ring)
{
	MEASURE(THROTTLES) {
		u64 unthrottles;

		for (struct effort effort = {}; !ring->is_throttled && keep_working(&effort);) {
			workload_spin(1000);
			setup(ring_drain(ring));
		}
		if (!ring->is_throttled) {
			skip_part("%s is not throttled; see core_period.throttles",
				  event->pmu->name);
			return;
		}
		unthrottles = ring->unthrottles;
		setup(event_set_period(event, event->attr.sample_period));
		setup(ring_drain(ring));
		check_event(event, ring->unthrottles > unthrottles,
			    "expected UNTHROTTLE by the end of the ioctl, got none");
	}
}

RULE(core_period, new_period_unthrottles, THROTTLING,
	"PERF_EVENT_IOC_PERIOD restarts a throttled event and says so, or else the next tick would start it a second time.",
	"Linux commit 1e02cd40f151")
{
	on_each_throttled(HARDWARE | CPU_CLOCK, check_ioctl_unthrottles);
}

RULES_MAIN
