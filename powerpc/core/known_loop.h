/* SPDX-License-Identifier: GPL-2.0 */
/* A loop with a known number of instructions, and what counts are right for it. */
#ifndef PMU_KNOWN_LOOP_H
#define PMU_KNOWN_LOOP_H

#include "test_cpu.h"

#define LOOP_INSTRUCTIONS 1000000ULL

/* A bound on waiting for a few scheduler ticks: this many loops take at least a second. */
#define MAX_LOOPS 10000

/** known_loop() - Run LOOP_INSTRUCTIONS instructions, @times over. */
void known_loop(u64 times);

bool is_in_known_loop(u64 address);

/** run_loops() - Enable a pinned group for so many @loops, and then disable its leader. */
void run_loops(const struct event *events, int count, u64 loops);

/** counts_the_kernel() - Whether @pmc counts system calls in spite of exclude_kernel. */
bool counts_the_kernel(int pmc, u64 *count);

/** is_kernel_counted_on() - The same, measured once. Make the first call with no event open. */
bool is_kernel_counted_on(int pmc);

/**
 * allow_for_the_kernel() - If the PMU does that, loosen is_loops() with a skip_part().
 *
 * Call it with no event open. Return: whether it does.
 */
bool allow_for_the_kernel(void);

/** most_for_loops() - An upper bound: 0.1% over, and a twentieth of a loop for the calls around. */
u64 most_for_loops(u64 loops);

/** is_loops() - Whether @count is right for so many @loops. */
bool is_loops(u64 count, u64 loops);

/** is_one_a_period() - Whether @samples is right for @count. The last may not have arrived yet. */
bool is_one_a_period(u64 samples, u64 count, u64 period);

#endif
