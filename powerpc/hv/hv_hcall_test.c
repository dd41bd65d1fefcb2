// SPDX-License-Identifier: GPL-2.0
/*
 * Counts that come by hcall, which may fail: the hypervisor may be busy, or the partition may lose
 * its right to them. No rule can bring that about, so these show it only where it happens.
 */
#include "../../common/harness.h"
#include "../../generic/uncore/lacks.h"
#include "descriptor_24x7.h"
#include "descriptor_gpci.h"

#define READS 200

#define REQUIREMENT "Read 200 times, an event never falls, even if the hypervisor fails a request."

static const struct change_info *bug;

/* Each open makes a request. If that fails, 24x7 says EIO, and gpci EINVAL as for a bad event. */
static void start_unless_busy(struct event *events, int count)
{
	int err, opened;

	events->attr.pinned = 1;
	err = group_open(events, count, &opened);
	if (err == -EIO || (err == -EINVAL && count == 1 && !try_open(*events, NULL)))
		skip("the hypervisor failed a request at the open; try when it is less busy");
	setup(err);
	setup(group_enable(events, count));
}

/* Return: the first count that is not @trough, or that if the hypervisor fails for a second. */
static int64_t await_recovery(const struct event *event, int64_t trough)
{
	u64 start = now_ns();
	int64_t value;

	while ((value = (int64_t)must_read(event).value) == trough &&
	       now_ns() - start < NSEC_PER_SEC)
		usleep(1000);
	return value;
}

/*
 * With the known bug, each failed request gives the same count: 0, less all that the counter held
 * at the start. The next good one mends it. If the request at the start failed too, that same count
 * is 0, and the others have no upper bound.
 */
static void check_never_falls(const struct pmu *pmu)
{
	u64 start = now_ns();
	struct event event = uncore_event(pmu, uncore_facts_of(pmu)->event);
	int64_t last = 0, trough = 0;
	int falls = 0;

	start_unless_busy(&event, 1);
	for (int i = 0; i < READS; i++) {
		int64_t value = (int64_t)must_read(&event).value;

		if (value < last && value <= 0 && (!falls || value == trough)) {
			bool is_in_bounds;

			falls++;
			trough = value;
			value = await_recovery(&event, trough);
			is_in_bounds =
				!trough || (u64)value <= uncore_most_in(pmu, now_ns() - start);
			if (!check_event(&event, value >= last && is_in_bounds,
					 "it fell from %lld to %lld, and then read %lld",
					 (long long)last, (long long)trough, (long long)value))
				return;
		}
		if (!check_event(&event, value >= last, "it fell from %lld to %lld",
				 (long long)last, (long long)value))
			return;
		last = value;
	}
	if (falls)
		known_bug(bug, "%s: it fell to %lld in %d of %d reads", event_describe(&event),
			  (long long)trough, falls, READS);
}

static void check_group_never_falls(const struct pmu *pmu)
{
	struct event event = uncore_event(pmu, uncore_facts_of(pmu)->event);
	struct event group[2] = { event, event };
	struct readout now, last = {};
	int err;

	group[0].attr.read_format |= PERF_FORMAT_GROUP;
	start_unless_busy(group, 2);
	skip_if_unchecked("the hypervisor failed every read of a group; try when it is less busy");
	for (int i = 0; i < READS; i++) {
		err = event_read_all(group, &now);
		if (err == -EIO)
			continue;
		if (err == -ENODATA)
			group_blocked(group, 2);
		setup(err);
		for (int member = 0; member < 2; member++)
			if (!check_event(&group[member],
					 (int64_t)(now.of[member].value - last.of[member].value) >=
						 0,
					 "read with its group, it fell from %llu to %lld",
					 last.of[member].value, (long long)now.of[member].value))
				return;
		last = now;
	}
}

DEFINE_NEED(counting_24x7, "hv_24x7, with a chip's clock; perf_event_paranoid 0")
{
	require_of_instances(&hv_24x7_descriptor, why_not_start);
	cpu_events.require();
}

DEFINE_NEED(counting_gpci, "hv_gpci; perf_event_paranoid 0")
{
	require_of_instances(&hv_gpci_descriptor, why_not_start);
	cpu_events.require();
}

RULE_GROUP(hv_hcall)

RULE(hv_hcall, count_of_24x7_never_falls, NEEDS(&counting_24x7), REQUIREMENT, HV_24X7_SOURCE)
{
	bug = BUG_HV_24X7_FAILED_HCALL_IS_ZERO;
	on_each_instance(&hv_24x7_descriptor, check_never_falls);
}

RULE(hv_hcall, group_of_24x7_never_falls, NEEDS(&counting_24x7),
	"Read 200 times as a group, no member ever falls. If the hypervisor fails a request, that read is EIO.",
	"h_24x7_event_commit_txn() in " HV_24X7_SOURCE)
{
	on_each_instance(&hv_24x7_descriptor, check_group_never_falls);
}

RULE(hv_hcall, count_of_gpci_never_falls, NEEDS(&counting_gpci), REQUIREMENT, HV_GPCI_SOURCE)
{
	bug = BUG_HV_GPCI_FAILED_HCALL_IS_ZERO;
	on_each_instance(&hv_gpci_descriptor, check_never_falls);
}

RULES_MAIN
