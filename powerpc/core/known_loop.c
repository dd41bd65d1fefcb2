// SPDX-License-Identifier: GPL-2.0
#include "known_loop.h"

#define INSTRUCTIONS_PER_TURN 20

/* Instructions from an overflow to its interrupt, even one that is masked while the event stops */
#define LONGEST_SKID 10000

/* Each call takes some tens of instructions in user space, and some hundreds in the kernel. */
#define SYSTEM_CALLS 1000
#define MOST_USER_INSTRUCTIONS_A_CALL 120ULL

/* What interrupts and a context switch may add, in loops, if the kernel is counted */
#define KERNEL_LOOPS 50

static bool is_loosened;

noinline __section("known_loop_text") void known_loop(u64 times)
{
	u64 turns = times * LOOP_INSTRUCTIONS / INSTRUCTIONS_PER_TURN;

	__asm__ volatile("	mtctr	%0\n"
			 "1:	.rept	%1\n"
			 "	addi	%0, %0, 1\n"
			 "	.endr\n"
			 "	bdnz	1b"
			 : "+b"(turns)
			 : "i"(INSTRUCTIONS_PER_TURN - 1)
			 : "ctr");
}

bool is_in_known_loop(u64 address)
{
	return is_in_section(known_loop_text, address);
}

void run_loops(const struct event *events, int count, u64 loops)
{
	setup(group_enable(events, count));
	known_loop(loops);
	must_read(events);
	setup(event_disable(events));
}

bool counts_the_kernel(int pmc, u64 *count)
{
	struct event event = pinned_counter(counter_on(pmc));

	workload_syscalls(SYSTEM_CALLS);
	*count = must_finish(&event).value;
	return *count > SYSTEM_CALLS * MOST_USER_INSTRUCTIONS_A_CALL;
}

bool is_kernel_counted_on(int pmc)
{
	static unsigned int asked, counted;
	u64 count;

	if (!(asked & BIT(pmc)) && counts_the_kernel(pmc, &count))
		counted |= BIT(pmc);
	asked |= BIT(pmc);
	return counted & BIT(pmc);
}

bool allow_for_the_kernel(void)
{
	if (!is_loosened && is_kernel_counted_on(1)) {
		is_loosened = true;
		skip_part(
			"a close upper bound on each count, as the kernel is counted too; see power_counting.excludes_the_kernel");
	}
	return is_loosened;
}

u64 most_for_loops(u64 loops)
{
	u64 exact = loops * LOOP_INSTRUCTIONS;
	u64 extra = is_loosened ? KERNEL_LOOPS * LOOP_INSTRUCTIONS : LOOP_INSTRUCTIONS / 20;

	return exact + exact / 1000 + extra;
}

bool is_loops(u64 count, u64 loops)
{
	u64 exact = loops * LOOP_INSTRUCTIONS;

	/* Any event's overflow freezes every counter until its interrupt comes. */
	return count >= exact - exact / 100 && count < most_for_loops(loops);
}

bool is_one_a_period(u64 samples, u64 count, u64 period)
{
	return samples && (samples == count / period || samples == (count - LONGEST_SKID) / period);
}
