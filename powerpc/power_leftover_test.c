// SPDX-License-Identifier: GPL-2.0
/* An event that is gone, or was refused, leaves nothing in the PMU. Applies from POWER8. */
#include "../common/harness.h"
#include "known_loop.h"
#include "mmcr.h"
#include "pmc5_sampler.h"
#include "spr.h"

#define MMCRA_SAMPLE_ENABLE BIT(0)
#define MMCRA_NO_BRANCH_HISTORY BIT(37)

/* A task switch sets the PMU up afresh, and so can hide a leftover from any one round. */
#define ROUNDS 8

/* Unless an EBB event has the PMU, any task may read it. */
static u64 read_mmcra(void)
{
	return read_spr(SPR_MMCRA);
}

static u64 mmcra_after_restart(struct event *leader)
{
	restart_pmu(leader);
	return read_mmcra() & compared_bits()->mmcra;
}

static void read_mmcra_around_stop(struct event *event, u64 *running, u64 *stopped)
{
	event->attr.disabled = 1;
	event->attr.pinned = 1;
	must_open(event, 1);
	setup(event_enable(event));
	must_read_running(event);
	*running = read_mmcra();
	setup(event_disable(event));
	*stopped = read_mmcra();
	event_close(event);
}

/* It need never overflow. */
static struct event idle_recorder(u64 filter)
{
	struct event event = with_branch_stack(pmc5_sampler(0), filter);

	event.attr.sample_period = BIT(30);
	return event;
}

RULE_GROUP(power_leftover)

RULE(power_leftover, refused_branch_filter, NEEDS(&power_driver, &user_events),
     "A branch filter that is refused does not change MMCRA under a running event with a branch stack.",
     "Linux commit 3202e35ec1c8")
{
	struct event running = idle_recorder(PERF_SAMPLE_BRANCH_ANY);
	struct event refused = with_branch_stack(pmc5_sampler(0), PERF_SAMPLE_BRANCH_ANY_RETURN);
	u64 before = 0, after = 0;

	if (run_on_pmu(core_pmu()) < 0)
		return;
	for (int round = 0; round < ROUNDS && after == before; round++) {
		must_open(&running, 1);
		setup(event_enable(&running));
		must_read_running(&running);
		before = mmcra_after_restart(&running);
		check_open(&refused, 1, EOPNOTSUPP);
		after = mmcra_after_restart(&running);
		event_close(&running);
	}
	if (after != before)
		require_whole_pmu();
	check(after == before,
	      "%s was refused, and a running event's mmcra went from %#018llx to %#018llx",
	      event_describe(&refused), before, after);
}

static void check_restart(struct event event)
{
	u64 before = 0, after = 0;

	for (int round = 0; round < ROUNDS && after == before; round++) {
		event = open_pinned(event);
		before = read_mmcra() & compared_bits()->mmcra;
		after = mmcra_after_restart(&event);
		event_close(&event);
	}
	if (after != before)
		require_whole_pmu();
	check(after == before, "%s: a new period changed mmcra from %#018llx to %#018llx",
	      event_describe(&event), before, after);
}

RULE(power_leftover, restart_restores_mmcra, NEEDS(&power_driver, &user_events),
     "When the PMU stops and starts again under a marked event or one with a branch stack, MMCRA is as it was.",
     "Power ISA, Book III, MMCRA; Linux commit 1cade527f6e9")
{
	struct event marked = event_with(require_field(FIELD_MARK), 1, 1);

	if (run_on_pmu(core_pmu()) < 0)
		return;
	marked.attr.disabled = 1;
	marked.attr.sample_period = BIT(30);
	check_restart(marked);
	check_restart(idle_recorder(PERF_SAMPLE_BRANCH_ANY));
	check_restart(idle_recorder(PERF_SAMPLE_BRANCH_ANY_CALL));
}

/* Return: the IFM under an event for calls, if one for any branch is opened and never enabled */
static u64 filter_beside_disabled(struct event *calls, bool is_opened_later)
{
	struct event any = idle_recorder(PERF_SAMPLE_BRANCH_ANY);
	u64 ifm;

	must_open(calls, 1);
	if (!is_opened_later)
		must_open(&any, 1);
	setup(event_enable(calls));
	must_read_running(calls);
	if (is_opened_later)
		must_open(&any, 1);
	ifm = bits_get(MMCRA_IFM, mmcra_after_restart(calls));
	event_close(&any);
	event_close(calls);
	return ifm;
}

static void check_beside_disabled(bool is_opened_later)
{
	const u64 expected = branch_filter_ifm(this_model(), PERF_SAMPLE_BRANCH_ANY_CALL);
	struct event calls = idle_recorder(PERF_SAMPLE_BRANCH_ANY_CALL);
	u64 ifm = expected;

	for (int round = 0; round < ROUNDS && ifm == expected; round++)
		ifm = filter_beside_disabled(&calls, is_opened_later);
	if (ifm != expected)
		require_no_rival();
	if (!ifm && is_opened_later)
		known_bug(BUG_POWER_OPEN_SETS_BRANCH_FILTER,
			  "%s has the filter of an event that was only opened",
			  event_describe(&calls));
	else
		check(ifm == expected, "%s: beside a disabled event, expected IFM %llu, got %llu",
		      event_describe(&calls), expected, ifm);
}

RULE(power_leftover, filter_of_disabled_event, NEEDS(&power_driver, &user_events),
     "An event keeps its branch filter if another is opened before it starts, and never enabled.",
     "Power ISA, Book III, MMCRA[IFM]")
{
	if (run_on_pmu(core_pmu()) >= 0)
		check_beside_disabled(false);
}

RULE(power_leftover, filter_of_later_event, NEEDS(&power_driver, &user_events),
     "An event keeps its branch filter if another is opened while it runs, and never enabled.",
     "Power ISA, Book III, MMCRA[IFM]")
{
	if (run_on_pmu(core_pmu()) >= 0)
		check_beside_disabled(true);
}

RULE(power_leftover, instruction_sampling, NEEDS(&power_driver, &user_events),
     "MMCRA's sample enable is set while a marked event runs, and clear once it is disabled.",
     "Linux commit ea142e590aec")
{
	struct event marked = event_with(require_field(FIELD_MARK), 1, 1);
	u64 running, stopped;

	if (run_on_pmu(core_pmu()) < 0)
		return;
	read_mmcra_around_stop(&marked, &running, &stopped);
	check(running & MMCRA_SAMPLE_ENABLE,
	      "%s runs, but mmcra is %#018llx, with no sample enable", event_describe(&marked),
	      running);
	if (stopped & MMCRA_SAMPLE_ENABLE) {
		require_whole_pmu();
		known_bug(BUG_POWER_SAMPLING_LEFT_ON, "%s is disabled, but mmcra is still %#018llx",
			  event_describe(&marked), stopped);
	}
}

static void check_stops(void)
{
	struct event event = with_branch_stack(pmc5_sampler(0), PERF_SAMPLE_BRANCH_ANY);
	static union record record;
	u64 mmcr0, mmcra;
	bool is_stopped;

	if (!find_sample(&event, &record, NULL))
		fail("%s ran, but took no sample", event_describe(&event));
	mmcr0 = read_spr(SPR_MMCR0);
	mmcra = read_mmcra();
	is_stopped = mmcr0 & USER_MMCR0_FC &&
		     (mmcra & MMCRA_NO_BRANCH_HISTORY || power_cpu().isa_generation < 10);
	if (!is_stopped)
		require_no_rival();
	if (!is_stopped && mmcr0 & USER_MMCR0_FC)
		known_bug(BUG_POWER_SAMPLING_LEFT_ON,
			  "%s is closed, but mmcra is %#018llx, which records branches",
			  event_describe(&event), mmcra);
	else
		check(is_stopped, "%s is closed, but mmcr0 is %#llx and mmcra %#018llx",
		      event_describe(&event), mmcr0, mmcra);
}

RULE(power_leftover, pmu_is_stopped, NEEDS(&power_driver, &user_events),
     "Once the last event is gone, the counters are frozen, and from ISA 3.1 no branches are recorded.",
     "Power ISA, Book III, MMCR0[FC] and MMCRA[BHRBRD]; Linux commit 1cade527f6e9")
{
	if (run_on_pmu(core_pmu()) < 0)
		return;
	/* An overflow freezes the counters too, and one may come just as the event stops. */
	for (int round = 0; round < ROUNDS; round++)
		check_stops();
}

RULE(power_leftover, stop_sets_nothing_else, NEEDS(&power_driver, &user_events),
     "Stopping the PMU sets no bit of MMCRA, except that which stops the recording of branches.",
     "Power ISA, Book III, MMCRA; Linux commits 1cade527f6e9, ea142e590aec")
{
	if (run_on_pmu(core_pmu()) < 0)
		return;
	for (int is_marked = 0; is_marked <= 1; is_marked++) {
		struct event event = event_with(require_field(FIELD_MARK), is_marked, 1);
		u64 running, stopped, added = 1;

		/* Another task's event may come between the stop and the read. */
		for (int round = 0; round < ROUNDS && added; round++) {
			read_mmcra_around_stop(&event, &running, &stopped);
			added = stopped & ~running & ~MMCRA_NO_BRANCH_HISTORY &
				compared_bits()->mmcra;
		}
		/* A CPU-wide event keeps the PMU running, and has MMCRA written afresh. */
		if (added || !(read_spr(SPR_MMCR0) & USER_MMCR0_FC))
			require_whole_pmu();
		check(!added, "%s was disabled, and mmcra went from %#018llx to %#018llx",
		      event_describe(&event), running, stopped);
	}
}

RULE(power_leftover, sampled_addresses, NEEDS(&power_driver, &user_events),
     "Before ISA 3.1, which hides them, SIAR and SDAR are 0 once the last event is gone.",
     "power_pmu_disable() in arch/powerpc/perf/core-book3s.c")
{
	struct event event = pmc5_sampler(0);
	static union record record;
	u64 siar, sdar;

	if (power_cpu().isa_generation >= 10)
		skip("user space cannot read SIAR from ISA 3.1; use POWER8 or POWER9");
	if (run_on_pmu(core_pmu()) < 0)
		return;
	event.config[0] = PMC1_INSTRUCTIONS;
	must_set(&event, "mark");
	if (!find_sample(&event, &record, NULL))
		fail("%s ran, but took no sample", event_describe(&event));
	siar = read_spr(SPR_SIAR);
	sdar = read_spr(SPR_SDAR);
	if (siar || sdar)
		require_whole_pmu();
	if ((siar || sdar) && read_mmcra() & MMCRA_SAMPLE_ENABLE)
		known_bug(BUG_POWER_SAMPLING_LEFT_ON, "%s is closed, but sampling is still enabled",
			  event_describe(&event));
	else
		check(!siar && !sdar, "%s is closed, but SIAR is %#llx and SDAR %#llx",
		      event_describe(&event), siar, sdar);
}

RULES_MAIN
