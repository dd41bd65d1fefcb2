// SPDX-License-Identifier: GPL-2.0
/* Branch stacks, which POWER8 and later take from the Branch History Rolling Buffer. */
#include <sys/syscall.h>

#include "../common/harness.h"
#include "pmc5_sampler.h"

#define SOURCE "Power ISA, Book III, MMCRA[IFM]"

/* The filters and flags that every kernel knows, less the privilege levels */
#define FIRST_FILTER PERF_SAMPLE_BRANCH_ANY
#define LAST_FILTER PERF_SAMPLE_BRANCH_TYPE_SAVE

/* By their value of IFM. Before Power10 there are only the first two. */
static const u64 hardware_filters[] = { PERF_SAMPLE_BRANCH_ANY, PERF_SAMPLE_BRANCH_ANY_CALL,
					PERF_SAMPLE_BRANCH_IND_CALL, PERF_SAMPLE_BRANCH_COND };

static int filter_count(void)
{
	if (core_driver() == DRIVER_ISAV3)
		return 0;
	return generation() >= 10 ? 4 : 2;
}

static u64 offered_filters(void)
{
	u64 filters = 0;

	for (int ifm = 0; ifm < filter_count(); ifm++)
		filters |= hardware_filters[ifm];
	return filters;
}

static struct event branch_sampler(u64 filter)
{
	struct event event = pmc5_sampler(PERF_SAMPLE_BRANCH_STACK);

	event.attr.branch_sample_type = filter;
	return event;
}

DEFINE_NEED(safe_branch_stack, "with the generic driver, Linux 5.10 or PMU_ALLOW=crash")
{
	if (core_driver() == DRIVER_ISAV3 && !kernel_must_have(BUG_POWER_ISAV3_BRANCH_OOPS))
		crash_allowed.require();
}

RULE_GROUP(power_branch)

RULE(power_branch, filters, NEEDS(&any_power_driver, &user_events, &safe_branch_stack),
     "POWER8 and POWER9 take the filters any and any_call, Power10 also ind_call and cond, and ISAv3 none. Any other gives EOPNOTSUPP, and privilege levels alone EINVAL.",
     SOURCE "; Linux commit b460b512417a")
{
	struct event twin =
		filter_count() ? branch_sampler(PERF_SAMPLE_BRANCH_ANY) : pmc5_sampler(0);
	u64 offered = offered_filters();

	for (u64 filter = FIRST_FILTER; filter <= LAST_FILTER; filter <<= 1) {
		struct event plain = branch_sampler(filter);
		struct event user = branch_sampler(filter | PERF_SAMPLE_BRANCH_USER);

		check_open(&plain, 1, offered & filter ? 0 : EOPNOTSUPP);
		check_open(&user, 1, offered & filter ? 0 : EOPNOTSUPP);
	}
	for (u64 levels = 0; levels <= PERF_SAMPLE_BRANCH_PLM_ALL; levels++)
		check_refusal(branch_sampler(levels), EINVAL, twin);
}

RULE(power_branch, one_filter_at_a_time, NEEDS(&power_driver, &user_events),
     "A filter that opens alone gives EOPNOTSUPP together with any other.",
     "Linux commit b9c001276d4a")
{
	for (int ifm = 0; ifm < filter_count(); ifm++) {
		u64 filter = hardware_filters[ifm];

		/* The bits after this one change what is recorded, and filter nothing. */
		for (u64 other = FIRST_FILTER; other <= PERF_SAMPLE_BRANCH_CALL; other <<= 1) {
			struct event both = branch_sampler(filter | other);

			if (other == filter)
				continue;
			if (!try_group(&both, 1))
				known_bug(BUG_POWER_BRANCH_FILTERS_COMBINE,
					  "%s: expected EOPNOTSUPP, got success",
					  event_describe(&both));
			else
				check_refusal(both, EOPNOTSUPP, branch_sampler(filter));
		}
	}
}

RULE(power_branch, software_event_refuses, NEEDS(&user_events),
     "A software event gives EOPNOTSUPP for a branch stack, with or without a core PMU.",
     "perf_event_open(2)")
{
	struct event twin = task_event(require_pmu("software")), event;

	twin.config[0] = PERF_COUNT_SW_CPU_CLOCK;
	twin.attr.sample_period = NSEC_PER_MSEC;
	event = twin;
	event.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	event.attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	check_refusal(event, EOPNOTSUPP, twin);
}

/*
 * After their number, a record has the branches, newest first: from, to and flags. Older ones
 * may be left from this thread's last event, which had another filter.
 */
static bool ends_within_spin(const struct event *event __attribute__((unused)),
			     const union record *record)
{
	return record->words[1] && is_in_workload_spin(record->words[2]) &&
	       is_in_workload_spin(record->words[3]);
}

static bool ends_with_call_of_spin(const struct event *event __attribute__((unused)),
				   const union record *record)
{
	return record->words[1] && !is_in_workload_spin(record->words[2]) &&
	       is_in_workload_spin(record->words[3]);
}

RULE(power_branch, records_what_the_filter_passes, NEEDS(&power_driver, &native_mode, &user_events),
     "A loop's branch tops the stack with the filters any and cond, and not with any_call or ind_call. With any_call, the call of the loop does.",
     SOURCE)
{
	for (int ifm = 0; ifm < filter_count(); ifm++) {
		struct event event = branch_sampler(hardware_filters[ifm]);
		bool passes =
			hardware_filters[ifm] & (PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_COND);
		union record record;

		check(find_sample(&event, &record, ends_within_spin) == passes,
		      "%s: expected %s sample with the branch of a loop", event_describe(&event),
		      passes ? "a" : "no");
		if (hardware_filters[ifm] == PERF_SAMPLE_BRANCH_ANY_CALL)
			check(find_sample(&event, &record, ends_with_call_of_spin),
			      "%s: expected a sample with the call of the loop",
			      event_describe(&event));
	}
}

static void __attribute__((noinline)) callee(void)
{
	__asm__ volatile("");
}

static void call_and_return(u64 turns)
{
	while (turns--)
		callee();
}

/* Bits of an instruction, of which the first six are its opcode */
enum { OPCODE_BC = 16, OPCODE_B = 18, OPCODE_TO_REGISTER = 19, LINK = 1, BLR = 0x4e800020 };

/* The flags of a branch */
enum { MISPREDICTED = 1, PREDICTED = 2 };

/* Return: 0 for an address outside this program's code */
static u32 instruction_at(u64 address)
{
	extern const u32 start[] __asm__("__executable_start"), end[] __asm__("etext");

	if (address % 4 || address < (uintptr_t)start || address >= (uintptr_t)end)
		return 0;
	return start[(address - (uintptr_t)start) / 4];
}

static bool is_possible_branch(u64 from, u64 to)
{
	u32 instruction = instruction_at(from);

	switch (instruction >> 26) {
	case OPCODE_B:
		return to == from + ((int32_t)(instruction << 6) >> 6 & ~3);
	case OPCODE_BC:
		return to == from + ((int16_t)instruction & ~3);
	case OPCODE_TO_REGISTER:
		return instruction != BLR || instruction_at(to - 4) & LINK;
	}
	return false;
}

/* Hardware may drop an entry, and the buffer may end in the middle of a return's two. */
static bool is_a_chain_of_calls(const struct event *event __attribute__((unused)),
				const union record *record)
{
	const u64 *branch = &record->words[2];
	u64 count = record->words[1], returns = 0;

	for (u64 i = 0; i + 1 < count; i++, branch += 3) {
		/* The branch before this one led to a place just before it. */
		if (!is_possible_branch(branch[0], branch[1]) || branch[0] - branch[4] > 64 ||
		    !!(branch[2] & MISPREDICTED) == !!(branch[2] & PREDICTED))
			return false;
		returns += instruction_at(branch[0]) == BLR;
	}
	/* A turn takes four of the buffer's 32 entries. */
	return returns >= 6;
}

RULE(power_branch, entries_follow_the_code, NEEDS(&power_driver, &native_mode, &user_events),
     "In a loop of calls and returns, a stack has each branch with its own target, newest first, as either predicted or mispredicted.",
     "Power ISA, Book III, Branch History Rolling Buffer")
{
	struct event event = branch_sampler(PERF_SAMPLE_BRANCH_ANY);
	union record record = {};

	check(find_sample_in(call_and_return, &event, &record, is_a_chain_of_calls),
	      "%s: expected a stack that follows the code; the last had %llu branches, the newest from %#llx to %#llx",
	      event_describe(&event), record.words[1], record.words[2], record.words[3]);
}

static void make_system_calls(u64 turns)
{
	static u64 seed = 1;

	/* So few branches that some of the kernel's are still in the buffer, and never in step */
	for (u64 i = 0; i < turns / 50; i++) {
		syscall(SYS_getppid);
		workload_spin(random_next(&seed) % 8);
	}
}

/* No function runs so far with no branch taken. */
#define STRAIGHT_CODE (4 * KIB)

static u64 branches, from_kernel, within_kernel, to_kernel, astray, undecided;

static bool count_by_level(const struct event *event __attribute__((unused)),
			   const union record *record)
{
	for (u64 i = 0; i < record->words[1]; i++) {
		const u64 *branch = &record->words[2 + 3 * i];

		branches++;
		undecided += !!(branch[2] & MISPREDICTED) == !!(branch[2] & PREDICTED);
		from_kernel += is_kernel_address(branch[0]);
		to_kernel += is_kernel_address(branch[1]);
		within_kernel += is_kernel_address(branch[0]) && is_kernel_address(branch[1]);
		/* The entry before is of the next branch to be taken. */
		astray += i && is_kernel_address(branch[1]) && is_kernel_address(branch[-3]) &&
			  branch[-3] - branch[1] > STRAIGHT_CODE;
	}
	return false;
}

static struct event count_branches(bool with_kernel)
{
	struct event event = branch_sampler(PERF_SAMPLE_BRANCH_ANY);
	static union record record;

	event.attr.exclude_kernel = event.attr.exclude_hv = !with_kernel;
	stop_throttling();
	find_sample_in(make_system_calls, &event, &record, count_by_level);
	return event;
}

RULE(power_branch, each_is_predicted_or_not, NEEDS(&power_driver, &native_mode, &user_events),
     "In varied code, every entry of every stack has just one of the flags mispred and predicted.",
     "perf_event_open(2), PERF_SAMPLE_BRANCH_STACK; power_pmu_bhrb_read() in arch/powerpc/perf/core-book3s.c")
{
	struct event event = count_branches(false);

	check(branches && !undecided, "%s: of %llu branches, %llu have both flags or neither",
	      event_describe(&event), branches, undecided);
}

RULE(power_branch, hides_the_kernel, NEEDS(&power_driver, &native_mode, &user_events),
     "An event that excludes the kernel has none of its addresses in a stack, though before Power10 the buffer records them.",
     "Linux commits bb19af816025 and 5ae5fbd21079")
{
	struct event event = count_branches(false);

	if (!branches)
		fail("%s ran, but no sample has a branch", event_describe(&event));
	if (from_kernel || to_kernel)
		known_bug(BUG_POWER_KERNEL_ADDRESS_LEAKS,
			  "%s: of %llu branches, %llu are from the kernel and %llu to it",
			  event_describe(&event), branches, from_kernel, to_kernel);
	else
		check_passed();
}

RULE(power_branch, has_kernel_targets, NEEDS(&power_driver, &native_mode, &kernel_events),
     "Before Power10, an event that includes the kernel has its branches, each with the target from which the code ran on.",
     "Power ISA, Book III, Branch History Rolling Buffer")
{
	struct event event;

	if (generation() >= 10)
		skip("from Power10 only user space is recorded; use a POWER8 or POWER9");
	event = count_branches(true);
	/* Some return to user space, and the code of some may be gone. */
	if (within_kernel <= from_kernel / 10 * 9)
		fail("%s: of %llu branches, %llu are from the kernel, and %llu of those to it",
		     event_describe(&event), branches, from_kernel, within_kernel);
	/* An interrupt also comes between two entries. */
	if (astray > within_kernel / 4)
		known_bug(BUG_POWER_KERNEL_TARGETS_ASTRAY,
			  "%s: of %llu branches within the kernel, %llu lead nowhere near the next",
			  event_describe(&event), within_kernel, astray);
	else
		check_passed();
}

RULES_MAIN
