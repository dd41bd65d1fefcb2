// SPDX-License-Identifier: GPL-2.0
/* What the host's events count while their task runs a KVM guest. */
#include "../common/harness.h"
#include "guest.h"
#include "pmuv3_counters.h"

#define SOURCE "Documentation/arch/arm64/perf.rst"

#define SHORT_MS 20
/* Twenty turns of the counters, at the slowest tick */
#define LONG_MS 200
/* Of the rate of a pinned event, which takes no turns */
#define LEAST_SHARE 0.75

enum { NO_HOST = 1, NO_GUEST = 2, NO_USER = 4, NO_KERNEL = 8, NO_HYPERVISOR = 16 };

static struct event cycles_with(const struct pmu *pmu, int flags)
{
	struct event event = pmuv3_event(pmu, "cpu_cycles");

	event.attr.exclude_host = !!(flags & NO_HOST);
	event.attr.exclude_guest = !!(flags & NO_GUEST);
	event.attr.exclude_user = !!(flags & NO_USER);
	event.attr.exclude_kernel = !!(flags & NO_KERNEL);
	event.attr.exclude_hv = !!(flags & NO_HYPERVISOR);
	return event;
}

static void guest_user_work(void)
{
	guest_spin(GUEST_USER, SHORT_MS);
}

static void guest_kernel_work(void)
{
	guest_spin(GUEST_KERNEL, SHORT_MS);
}

static void guest_work(void)
{
	guest_user_work();
	guest_kernel_work();
}

static bool has_counted(const struct counts *counts)
{
	return counts->of[0];
}

/* As run_on_pmuv3(), but also false after a known_bug() that leaves nothing to check. */
static bool can_count_guest(const struct pmu *pmu, int counters)
{
	struct event guest = cycles_with(pmu, NO_HOST);
	struct counts counts;

	if (!run_on_pmuv3(pmu, counters))
		return false;
	if (!kvm_is_protected() || count_until(&guest, 1, guest_work, has_counted, &counts))
		return true;
	known_bug(BUG_PMUV3_PKVM_HIDES_GUEST, "%s counted nothing of a guest",
		  event_describe(&guest));
	return false;
}

enum { TOTAL, GUEST, HOST, SIDES };

/* The place of TOTAL in the group; the others follow it, and wrap. */
static int first_side;

/* Without VHE, neither side has the cycles at EL2 between the switch of counters and the guest. */
static bool sides_add_up(const struct counts *counts)
{
	u64 total = counts->of[first_side];
	u64 guest = counts->of[(first_side + GUEST) % SIDES];
	u64 host = counts->of[(first_side + HOST) % SIDES];

	return host && guest > host && guest + host >= total - total / 10 &&
	       (guest + host <= total || is_close(guest + host, total));
}

enum { ALL_LEVELS, WORKING_LEVEL, OTHER_LEVEL, LEVELS };

static bool only_its_level_counts(const struct counts *counts)
{
	return counts->of[ALL_LEVELS] &&
	       is_close(counts->of[WORKING_LEVEL], counts->of[ALL_LEVELS]) &&
	       !counts->of[OTHER_LEVEL];
}

static void check_level(const struct pmu *pmu, workload_fn *work, int working, int other)
{
	struct event group[LEVELS] = {
		[ALL_LEVELS] = cycles_with(pmu, NO_HOST),
		[WORKING_LEVEL] = cycles_with(pmu, NO_HOST | other),
		[OTHER_LEVEL] = cycles_with(pmu, NO_HOST | working),
	};

	check_counts(group, LEVELS, work, only_its_level_counts, "a total, the same and 0");
}

/* A context switch programs the counters afresh, so a run that had one proves nothing. */
static bool was_switched;
static int clean_runs;
static struct counts last_clean;

static void host_work_after_guest(void)
{
	long switches;

	/* Closing the last run's events leaves work for RCU's thread, which would switch us out. */
	usleep(50000);
	switches = context_switches();
	guest_spin(GUEST_KERNEL, 1);
	short_spin();
	was_switched = context_switches() != switches;
}

enum { ANY_USER, HOST_USER, GUEST_USER_ONLY, USERS };

static bool user_is_the_hosts(const struct counts *counts)
{
	if (was_switched)
		return false;
	clean_runs++;
	last_clean = *counts;
	return counts->of[ANY_USER] && is_close(counts->of[HOST_USER], counts->of[ANY_USER]) &&
	       !counts->of[GUEST_USER_ONLY];
}

enum { HYPERVISOR, HYPERVISOR_EXCLUDED, HYPERVISOR_OF_GUEST, HOST_KERNEL, VIEWS };

static bool has_vhe;

static bool hypervisor_is_where_expected(const struct counts *counts)
{
	return !counts->of[HYPERVISOR] == has_vhe && !counts->of[HYPERVISOR_EXCLUDED] &&
	       !counts->of[HYPERVISOR_OF_GUEST] && counts->of[HOST_KERNEL];
}

/* Return: what @events count in a nanosecond on a counter, as a share of what @control does. */
static double share_of_rate(struct event *control, struct event *events, int size)
{
	struct count all, sum = {};

	/* The guest's first run starts with a page fault. */
	guest_user_work();
	for (int i = 0; i < size; i++) {
		must_open(&events[i], 1);
		setup(event_enable(&events[i]));
	}
	start_pinned(control, 1);
	guest_spin(GUEST_USER, LONG_MS);
	all = must_read_running(control);
	for (int i = 0; i < size; i++) {
		struct count count = must_read(&events[i]);

		sum.value += count.value;
		sum.running += count.running;
	}
	if (!sum.running)
		group_blocked(events, 1);
	group_close(events, size);
	event_close(control);
	return (double)sum.value / (double)sum.running / ((double)all.value / (double)all.running);
}

RULE_GROUP(pmuv3_guest)

RULE(pmuv3_guest, host_and_guest_split, NEEDS(&pmuv3, &kernel_events, &kvm),
     "exclude_host and exclude_guest split the cycles of a task that runs a guest, whatever their counters did before.",
     SOURCE ", exclude_host / exclude_guest, and Accuracy")
{
	static const int flags[SIDES] = { [GUEST] = NO_HOST, [HOST] = NO_GUEST };

	for_each_pmu(pmu, is_pmuv3) {
		struct event group[SIDES];

		if (!can_count_guest(pmu, SIDES))
			continue;
		for (first_side = 0; first_side < SIDES; first_side++) {
			for (int side = 0; side < SIDES; side++)
				group[(first_side + side) % SIDES] = cycles_with(pmu, flags[side]);
			check_counts(group, SIDES, guest_work, sides_add_up,
				     "the guest to have most of the total, and the host the rest");
		}
	}
}

RULE(pmuv3_guest, levels_of_the_guest, NEEDS(&pmuv3, &kernel_events, &kvm),
     "With exclude_host, exclude_user leaves out the guest's EL0 and exclude_kernel its EL1.",
     SOURCE ", exclude_user and exclude_kernel")
{
	for_each_pmu(pmu, is_pmuv3) {
		if (!can_count_guest(pmu, LEVELS))
			continue;
		check_level(pmu, guest_user_work, NO_USER, NO_KERNEL);
		check_level(pmu, guest_kernel_work, NO_KERNEL, NO_USER);
	}
}

RULE(pmuv3_guest, host_counts_after_guest, NEEDS(&pmuv3, &user_events, &kvm),
     "Once a guest has run, user space is the host's again: exclude_guest counts it, and exclude_host does not.",
     SOURCE ", exclude_host / exclude_guest")
{
	for_each_pmu(pmu, is_pmuv3) {
		struct event group[USERS] = {
			[ANY_USER] = cycles_with(pmu, NO_KERNEL | NO_HYPERVISOR),
			[HOST_USER] = cycles_with(pmu, NO_KERNEL | NO_HYPERVISOR | NO_GUEST),
			[GUEST_USER_ONLY] = cycles_with(pmu, NO_KERNEL | NO_HYPERVISOR | NO_HOST),
		};
		struct counts counts;
		bool is_right = false;

		if (!run_on_pmuv3(pmu, USERS))
			continue;
		clean_runs = 0;
		/* A first run may end before the guest is entered. */
		guest_kernel_work();
		for (int round = 0; round < 5 && !clean_runs; round++)
			is_right = count_until(group, USERS, host_work_after_guest,
					       user_is_the_hosts, &counts);
		if (clean_runs)
			check(is_right, "expected a total, the same and 0, got %s from %s",
			      counts_describe(&last_clean), group_describe(group, USERS));
		else
			skip_part("every run on %s was switched out; run it on a quiet machine",
				  pmu->name);
	}
}

RULE(pmuv3_guest, hypervisor_level, NEEDS(&pmuv3, &kernel_events, &kvm),
     "With VHE, EL2 is the host's kernel. Without it, EL2 is what exclude_hv leaves out, and is never the guest's.",
     SOURCE ", exclude_kernel and exclude_hv")
{
	enum kvm_mode mode = kvm_mode();

	if (mode == MODE_UNKNOWN)
		skip("the kernel's log does not say whether KVM uses VHE; run as root, soon after boot");
	has_vhe = mode == MODE_VHE;
	for_each_pmu(pmu, is_pmuv3) {
		struct event group[VIEWS] = {
			[HYPERVISOR] = cycles_with(pmu, NO_USER | NO_KERNEL),
			[HYPERVISOR_EXCLUDED] =
				cycles_with(pmu, NO_USER | NO_KERNEL | NO_HYPERVISOR),
			[HYPERVISOR_OF_GUEST] = cycles_with(pmu, NO_USER | NO_KERNEL | NO_HOST),
			[HOST_KERNEL] = cycles_with(pmu, NO_USER | NO_GUEST | NO_HYPERVISOR),
		};

		if (!run_on_pmuv3(pmu, VIEWS))
			continue;
		check_counts(group, VIEWS, guest_work, hypervisor_is_where_expected,
			     has_vhe ? "only the last to count, with VHE" :
				       "only the first and last to count, without VHE");
	}
}

RULE(pmuv3_guest, counts_after_rotation, NEEDS(&pmuv3, &kernel_events, &kvm),
     "Events that take turns on the counters while a guest runs go on counting its EL0.",
     SOURCE ", exclude_host / exclude_guest; commit b1f778a223a2")
{
	for_each_pmu(pmu, is_pmuv3) {
		struct event control = cycles_with(pmu, NO_HOST), events[PMUV3_MAX_GROUP];
		int size = pmuv3_event_counters(pmu) + 2;
		double share;

		if (!can_count_guest(pmu, 2))
			continue;
		for (int i = 0; i < size; i++)
			events[i] = cycles_with(pmu, NO_HOST);
		share = share_of_rate(&control, events, size);
		if (share > 0 && share < LEAST_SHARE && kvm_mode() != MODE_NVHE)
			known_bug(
				BUG_PMUV3_GUEST_EL0_LOST,
				"%s: in their turns, %d guest events count %.0f%% of what a pinned one does",
				pmu->name, size, 100 * share);
		else
			check(share >= LEAST_SHARE && share < 1 / LEAST_SHARE,
			      "%s: expected %d guest events to count in their turns as a pinned one does, got %.0f%% of that",
			      pmu->name, size, 100 * share);
	}
}

RULES_MAIN
