/* SPDX-License-Identifier: GPL-2.0 */
/* Taking samples of this thread, and what a rule needs for that. */
#ifndef PMU_SAMPLER_H
#define PMU_SAMPLER_H

#include "test_cpu.h"

/* Permission for PERF_SAMPLE_REGS_INTR. List it after user_events or kernel_events. */
extern const struct need sampled_registers;

#define LOCKED_DOWN "lockdown forbids PERF_SAMPLE_REGS_INTR; boot without lockdown=confidentiality"

bool is_locked_down(void);

/** kernel_samples_reg() - Whether the driver knows the register @name, even under lockdown. */
bool kernel_samples_reg(const char *name);

/** require_sampled_reg() - Skip unless it does. Linux gained that register with @feature. */
void require_sampled_reg(const char *name, const struct change_info *feature);

/** with_regs() - @event, also sampling the registers that a list such as "msr sier" names. */
struct event with_regs(struct event event, const char *names);

/** pmc5_sampler() - A disabled event that samples instructions, as every processor can. */
struct event pmc5_sampler(u64 sample_type);

/** marked_instruction_sampler() - The same for the instructions that the hardware marks. */
struct event marked_instruction_sampler(u64 sample_type);

/** branch_sampler() - A pmc5_sampler() of the address, and the branches that pass @filter. */
struct event branch_sampler(u64 filter);

/**
 * for_system_calls() - Fit @sampler to work that is mostly in the kernel. Have no event open.
 * @shorter_by: divides the period of a sampler that leaves the kernel out
 */
struct event for_system_calls(struct event sampler, bool with_kernel, int shorter_by);

/** marks_instructions() - Whether the hardware marks any. If not, that is a skip_part(). */
bool marks_instructions(void);

/* That as a need; and working_interrupt, own_branch_filter and a BHRB that records anything */
extern const struct need marked_instructions, recorded_branches;

/**
 * for_each_sample() - Open @sampler, run @work until it has some dozens of samples, and close it.
 *
 * It gives up after some hundreds of periods. These loops cannot be nested, or left early.
 */
#define for_each_sample(each, sampler, work) \
	for (const struct sample *(each) = first_sample(sampler, work, false); each; \
	     (each) = next_sample())

/**
 * for_each_unthrottled_sample() - The same, for a rule that reads the PMU's registers from samples.
 *
 * Throttling restarts the PMU before perf reads them. An open that takes no sample fails the rule.
 */
#define for_each_unthrottled_sample(each, sampler, work) \
	for (const struct sample *(each) = first_sample(sampler, work, true); each; \
	     (each) = next_sample())

const struct sample *first_sample(struct event *sampler, void (*work)(u64 turns), bool unthrottled);
const struct sample *next_sample(void);

typedef void sample_check(const struct event *event, const struct sample *sample);

/** sample_software_event() - Take one @sample of an event of page faults or context switches. */
void sample_software_event(struct event *event, struct sample *sample);

/**
 * is_three_in_four() - Whether @right is at least that share of @all, and not 0.
 *
 * A sample does not show that an interrupt or a call came just before it, so a few may not be what
 * their address suggests. Apply this to each open separately.
 */
static inline bool is_three_in_four(int right, int all)
{
	return right && 4 * right >= 3 * all;
}

static inline bool is_kernel_address(u64 address)
{
	return address >> 62 == 3;
}

/** level_of() - The privilege level of @sample, such as PERF_RECORD_MISC_USER. */
static inline int level_of(const struct sample *sample)
{
	return sample->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

#endif
