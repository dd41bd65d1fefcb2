// SPDX-License-Identifier: GPL-2.0
/* Branch stacks, which POWER8 and later take from the Branch History Rolling Buffer. */
#include <sys/syscall.h>

#include "../../common/harness.h"
#include "programming.h"
#include "rivals.h"
#include "sampler.h"

#define SOURCE "Power ISA, Book III, MMCRA[IFM]"
#define RECORDING(...) NEEDS(&power_driver, &native_mode, __VA_ARGS__, &recorded_branches)

/* The filters and flags that every kernel knows, less the privilege levels */
#define FIRST_FILTER PERF_SAMPLE_BRANCH_ANY
#define LAST_FILTER PERF_SAMPLE_BRANCH_TYPE_SAVE

#define FEWEST_SAMPLES 8

static bool is_offered(u64 filter)
{
	return branch_filter_ifm(driver_generation(), filter) >= 0;
}

DEFINE_NEED(safe_branch_stack, "with the generic driver, Linux 5.10 or PMU_ALLOW=crash")
{
	if (core_driver() == DRIVER_ISAV3 && kernel_may_have(BUG_POWER_ISAV3_BRANCH_OOPS))
		crash_allowed.require();
}

RULE_GROUP(power_branch)

RULE(power_branch, filters,
	NEEDS(&any_power_driver, &user_events, &safe_branch_stack, &own_branch_filter),
	"POWER8 and POWER9 take the filters any and any_call, Power10 also ind_call and cond, and ISAv3 none. Any other gives EOPNOTSUPP, and privilege levels alone EINVAL.",
	SOURCE "; Linux commit b460b512417a")
{
	struct event twin = driver_generation() ? branch_sampler(FIRST_FILTER) : pmc5_sampler(0);

	for (u64 filter = FIRST_FILTER; filter <= LAST_FILTER; filter <<= 1) {
		struct event plain = branch_sampler(filter);
		struct event user = branch_sampler(filter | PERF_SAMPLE_BRANCH_USER);

		check_open(&plain, 1, is_offered(filter) ? 0 : EOPNOTSUPP);
		check_open(&user, 1, is_offered(filter) ? 0 : EOPNOTSUPP);
	}
	for (u64 levels = 0; levels <= PERF_SAMPLE_BRANCH_PLM_ALL; levels++)
		check_refusal(branch_sampler(levels), EINVAL, twin);
}

RULE(power_branch, one_filter_at_a_time, WITH_BRANCHES,
	"A filter that opens alone gives EOPNOTSUPP together with any other.",
	"Linux commit b9c001276d4a")
{
	for (u64 filter = FIRST_FILTER; filter <= LAST_FILTER; filter <<= 1) {
		if (!is_offered(filter))
			continue;
		/* The bits after this one change what is recorded, and filter nothing. */
		for (u64 other = FIRST_FILTER; other <= PERF_SAMPLE_BRANCH_CALL; other <<= 1) {
			struct event both = branch_sampler(filter | other);

			if (other == filter)
				check_open(&both, 1, 0);
			else
				check_open_or_bug(&both, 1, EOPNOTSUPP,
						  BUG_POWER_BRANCH_FILTERS_COMBINE);
		}
	}
}

RULE(power_branch, software_event_refuses, NEEDS(&user_events),
	"A software event gives EOPNOTSUPP for a branch stack, with or without a core PMU.",
	"perf_event_open(2)")
{
	struct event twin = software_event_of(PERF_COUNT_SW_CPU_CLOCK), event;

	twin.attr.sample_period = NSEC_PER_MSEC;
	event = twin;
	event.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	event.attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	check_refusal(event, EOPNOTSUPP, twin);
}

/* Older entries may be left from this thread's previous event, which had another filter. */
static void check_newest_branches(u64 filter)
{
	int samples = 0, stacks = 0, loops = 0, calls = 0;
	struct event event = branch_sampler(filter);
	bool is_right;

	for_each_sample(sample, &event, workload_spin) {
		const struct perf_branch_entry *newest = sample->branches.entries;

		if (!is_in_workload_spin(sample->ip))
			continue;
		samples++;
		stacks += !!sample->branches.nr;
		if (!sample->branches.nr || !is_in_workload_spin(newest->to))
			continue;
		loops += is_in_workload_spin(newest->from);
		calls += !is_in_workload_spin(newest->from);
	}
	/* Among fewer, one stack that a context switch emptied would decide the share. */
	if (samples < FEWEST_SAMPLES)
		disturbed("samples outside the loop");
	if (filter & (PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_COND))
		is_right = is_three_in_four(loops, samples);
	/* A context switch empties the buffer, and before Power10 the kernel's calls fill it. */
	else if (filter == PERF_SAMPLE_BRANCH_ANY_CALL)
		is_right = !loops && is_three_in_four(calls, stacks);
	else
		is_right = !loops && stacks;
	check_event(
		&event, is_right,
		"of %d samples in a loop, %d have a branch; the newest is the loop's in %d, and its call in %d",
		samples, stacks, loops, calls);
}

RULE(power_branch, records_what_the_filter_passes,
	NEEDS(&power_driver, &native_mode, &user_events, &working_interrupt, &own_branch_filter),
	"In samples of a loop, the newest entry is the loop's branch in at least 3 of 4 with the filters any and cond, and never with any_call or ind_call, which record other branches. With any_call it is the call of the loop in 3 of 4 stacks that are not empty.",
	SOURCE)
{
	for (u64 filter = FIRST_FILTER; filter <= LAST_FILTER; filter <<= 1)
		if (is_offered(filter))
			MEASURE(SEVERAL_TIMES)
				check_newest_branches(filter);
}

static noinline __section("calls_text") void callee(void)
{
	barrier();
}

static noinline __section("calls_text") void call_and_return(u64 turns)
{
	while (turns--)
		callee();
}

/* An instruction's opcode is its top six bits, and LINK makes a branch a call. */
enum { OPCODE_BC = 16, OPCODE_B = 18, OPCODE_TO_REGISTER = 19, LINK = 1, BLR = 0x4e800020 };

/* Return: 0 for an address outside those two functions */
static u32 instruction_at(u64 address)
{
	return address % 4 || !is_in_section(calls_text, address) ? 0 : *(u32 *)(uintptr_t)address;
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
static bool is_a_chain_of_calls(const struct sample *sample)
{
	int returns = 0;

	for (u64 i = 0; i + 1 < sample->branches.nr; i++) {
		const struct perf_branch_entry *branch = &sample->branches.entries[i];

		/* The branch before this one led to a place just before it. */
		if (!is_possible_branch(branch->from, branch->to) ||
		    branch->from - branch[1].to > 64 || branch->mispred == branch->predicted)
			return false;
		returns += instruction_at(branch->from) == BLR;
	}
	/* A turn takes four of the buffer's 32 entries. */
	return returns >= 6;
}

static void check_chains(void)
{
	struct event event = branch_sampler(PERF_SAMPLE_BRANCH_ANY);
	struct perf_branch_entry wrong = {};
	int stacks = 0, right = 0;

	for_each_sample(sample, &event, call_and_return) {
		if (!instruction_at(sample->ip))
			continue;
		stacks++;
		if (is_a_chain_of_calls(sample))
			right++;
		else if (sample->branches.nr)
			wrong = *sample->branches.entries;
	}
	check_event(
		&event, is_three_in_four(right, stacks),
		"only %d of %d stacks follow the code; another's newest branch is from %#llx to %#llx",
		right, stacks, (u64)wrong.from, (u64)wrong.to);
}

RULE(power_branch, entries_follow_the_code, RECORDING(&user_events),
	"In a loop of calls and returns, at least 3 in 4 stacks have each branch with its own target, newest first, as either predicted or mispredicted.",
	"Power ISA, Book III, Branch History Rolling Buffer")
{
	MEASURE(SEVERAL_TIMES)
		check_chains();
}

static void make_system_calls(u64 turns)
{
	static u64 seed = 1;

	/* Few turns keep the kernel's branches in the buffer. Varying them avoids aliasing. */
	for (u64 i = 0; i < turns / 50; i++) {
		syscall(SYS_getppid);
		workload_spin(random_next(&seed) % 8);
	}
}

/* No function runs so far with no branch taken. */
#define STRAIGHT_CODE (4 * KIB)

/**
 * struct tally - The entries of all the samples of one open of @event.
 * @astray: those in the kernel whose target is far from the next branch to be taken
 * @undecided: those with both of mispred and predicted, or neither
 */
struct tally {
	struct event event;
	int branches, from_kernel, within_kernel, to_kernel, astray, undecided;
};

static void add_entry(struct tally *seen, const struct perf_branch_entry *branch, bool is_newest)
{
	seen->branches++;
	seen->undecided += branch->mispred == branch->predicted;
	seen->from_kernel += is_kernel_address(branch->from);
	seen->to_kernel += is_kernel_address(branch->to);
	seen->within_kernel += is_kernel_address(branch->from) && is_kernel_address(branch->to);
	seen->astray += !is_newest && is_kernel_address(branch->to) &&
			is_kernel_address(branch[-1].from) &&
			branch[-1].from - branch->to > STRAIGHT_CODE;
}

static struct tally count_branches(bool with_kernel)
{
	struct tally seen = { .event = branch_sampler(PERF_SAMPLE_BRANCH_ANY) };

	seen.event = for_system_calls(seen.event, with_kernel, 16);
	for_each_sample(sample, &seen.event, make_system_calls)
		for (u64 i = 0; i < sample->branches.nr; i++)
			add_entry(&seen, &sample->branches.entries[i], !i);
	if (!seen.branches)
		fail("%s ran, but no sample has a branch", event_describe(&seen.event));
	return seen;
}

RULE(power_branch, each_is_predicted_or_not, RECORDING(&user_events),
	"In varied code, every entry of every stack has exactly one of the flags mispred and predicted.",
	"perf_event_open(2), PERF_SAMPLE_BRANCH_STACK; power_pmu_bhrb_read() in core-book3s.c")
{
	MEASURE(SEVERAL_TIMES) {
		struct tally seen = count_branches(false);

		check_event(&seen.event, !seen.undecided,
			    "of %d branches, %d have both flags or neither", seen.branches,
			    seen.undecided);
	}
}

RULE(power_branch, hides_the_kernel, RECORDING(&user_events),
	"With exclude_kernel, no branch stack has a kernel address, though before Power10 the buffer records them.",
	"Linux commits bb19af816025 and 5ae5fbd21079")
{
	MEASURE(SEVERAL_TIMES) {
		struct tally seen = count_branches(false);

		check_or_bug(!seen.from_kernel && !seen.to_kernel, BUG_POWER_KERNEL_ADDRESS_LEAKS,
			     "%s: of %d branches, %d are from the kernel and %d to it",
			     event_describe(&seen.event), seen.branches, seen.from_kernel,
			     seen.to_kernel);
	}
}

static void check_kernel_targets(void)
{
	struct tally seen = count_branches(true);

	/* Some return to user space, and the code of some may be gone. */
	if (seen.within_kernel <= seen.from_kernel / 10 * 9)
		fail("%s: of %d branches, %d are from the kernel, and %d of those to it",
		     event_describe(&seen.event), seen.branches, seen.from_kernel,
		     seen.within_kernel);
	/* An interrupt between two entries also makes them far apart. */
	check_or_bug(is_three_in_four(seen.within_kernel - seen.astray, seen.within_kernel),
		     BUG_POWER_KERNEL_TARGETS_ASTRAY,
		     "%s: of %d branches within the kernel, %d lead nowhere near the next",
		     event_describe(&seen.event), seen.within_kernel, seen.astray);
}

RULE(power_branch, has_kernel_targets, RECORDING(&before_power10, &kernel_events),
	"Before Power10, an event that includes the kernel has its branches. Over 9 in 10 have a kernel target, and 3 in 4 of those targets lie shortly before the next branch taken.",
	"Power ISA, Book III, Branch History Rolling Buffer")
{
	MEASURE(SEVERAL_TIMES)
		check_kernel_targets();
}

RULES_MAIN
