// SPDX-License-Identifier: GPL-2.0
/* What a sample on POWER says of the code that was running: its registers and its privilege. */
#include <sys/syscall.h>

#include "../../common/harness.h"
#include "known_loop.h"
#include "sampler.h"

#define REGS_ABI "arch/powerpc/include/uapi/asm/perf_regs.h"

/* In perf_regs.h, NIP and MSR follow the GPRs. */
enum { GPRS = 32, NIP = GPRS, MSR };

#define FIRST_NONVOLATILE 14
#define PATTERN 0x700

/* The ABI keeps these three for itself. The loop has a copy of each in r3, r4 and r5. */
#define IS_RESERVED(gpr) ((gpr) == 1 || (gpr) == 2 || (gpr) == 13)

/* r31 may be the frame pointer, so it is saved in the link register. */
static noinline void spin_with_known_registers(u64 turns)
{
	register u64 count __asm__("r3") = 4 * turns;

	__asm__ volatile(
		"	mtctr	%0\n"
		"	mtlr	31\n"
		"	.irp	n,0,6,7,8,9,10,11,12,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
		"	li	\\n, %1 + \\n\n"
		"	.endr\n"
		"	addi	3, 1, 1\n"
		"	addi	4, 2, 2\n"
		"	addi	5, 13, 13\n"
		"	b	1f\n"
		"	.pushsection spin_text, \"ax\"\n"
		"	.balign	4\n"
		"1:	nop\n"
		"	bdnz	1b\n"
		"	b	2f\n"
		"	.popsection\n"
		"2:	mflr	31"
		: "+r"(count)
		: "i"(PATTERN)
		: "ctr", "lr", "r0", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r14",
		  "r15", "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25",
		  "r26", "r27", "r28", "r29", "r30");
}

static u64 expected_in(const struct sampled_regs *seen, int gpr)
{
	if (!IS_RESERVED(gpr))
		return PATTERN + (u64)gpr;
	return seen->of[gpr == 13 ? 5 : 2 + gpr] - gpr;
}

/* Before Linux 5.7, an interrupt does not save r14 to r31. */
static bool lacks_nonvolatiles(const struct sampled_regs *seen)
{
	for (int gpr = FIRST_NONVOLATILE; gpr < GPRS; gpr++)
		if (seen->of[gpr] == expected_in(seen, gpr))
			return false;
	return !kernel_must_have(FEATURE_POWER_ALL_GPRS);
}

static void check_registers(const struct event *event, const struct sampled_regs *seen)
{
	int gprs = GPRS;

	check_event(event,
		    seen->abi == PERF_SAMPLE_REGS_ABI_64 && seen->of[MSR] & MSR_PROBLEM_STATE,
		    "expected the 64-bit ABI and MSR[PR], got ABI %llu and MSR %#llx", seen->abi,
		    seen->of[MSR]);
	if (lacks_nonvolatiles(seen)) {
		skip_part("r14 to r31, which this kernel does not save; use Linux 5.7 or later");
		gprs = FIRST_NONVOLATILE;
	}
	for (int gpr = 0; gpr < gprs; gpr++)
		if (gpr < 3 || gpr > 5)
			check_event(event, seen->of[gpr] == expected_in(seen, gpr),
				    "expected %#llx in r%d, got %#llx", expected_in(seen, gpr), gpr,
				    seen->of[gpr]);
}

/* @type is PERF_SAMPLE_REGS_INTR or PERF_SAMPLE_REGS_USER. */
static void check_samples_of_spin(u64 type)
{
	struct event event = pmc5_sampler(PERF_SAMPLE_IP | type);
	bool is_intr = type == PERF_SAMPLE_REGS_INTR;
	int samples = 0, in_spin = 0;
	/* If a system call between two loops can overflow, it may be sampled on the way back. */
	bool has_strays = is_kernel_counted_on(5);

	event.attr.sample_regs_intr = is_intr ? GENMASK(MSR, 0) : 0;
	event.attr.sample_regs_user = is_intr ? 0 : GENMASK(MSR, 0);
	for_each_sample(sample, &event, spin_with_known_registers) {
		const struct sampled_regs *seen = is_intr ? &sample->intr : &sample->user;

		if (is_kernel_address(sample->ip))
			continue;
		samples++;
		if (!is_in_section(spin_text, seen->of[NIP]))
			continue;
		in_spin++;
		check_registers(&event, seen);
	}
	if (has_strays)
		skip_part("the share in the loop; see power_counting.excludes_the_kernel");
	check_event(&event, has_strays ? in_spin : is_three_in_four(in_spin, samples),
		    "of %d samples of a loop, only %d have a NIP in it", samples, in_spin);
}

RULE_GROUP(power_state)

RULE(power_state, interrupted_registers,
	NEEDS(&any_power_driver, &user_events, &sampled_registers, &working_interrupt),
	"PERF_SAMPLE_REGS_INTR gives what each of r0 to r31, NIP and MSR held, in each sample of a loop. At least 3 in 4 have their NIP in it.",
	REGS_ABI)
{
	MEASURE(SEVERAL_TIMES)
		check_samples_of_spin(PERF_SAMPLE_REGS_INTR);
}

RULE(power_state, user_registers, NEEDS(&any_power_driver, &user_events, &working_interrupt),
	"PERF_SAMPLE_REGS_USER gives what each of r0 to r31, NIP and MSR held, in each sample of a loop. At least 3 in 4 have their NIP in it.",
	REGS_ABI)
{
	MEASURE(SEVERAL_TIMES)
		check_samples_of_spin(PERF_SAMPLE_REGS_USER);
}

static void make_system_calls(u64 turns)
{
	for (u64 i = 0; i < turns / 40; i++)
		syscall(SYS_getppid);
}

/* Whether both the sample's address and its privilege level say so */
static bool is_at_level(const struct sample *sample, int level)
{
	return level_of(sample) == level && sample->ip >> 63 == (level == PERF_RECORD_MISC_KERNEL);
}

static void check_levels(struct event *event)
{
	int in_kernel = 0, called_kernel = 0, in_loop = 0, called_user = 0;

	for_each_sample(sample, event, make_system_calls) {
		in_kernel += is_kernel_address(sample->ip);
		called_kernel += is_at_level(sample, PERF_RECORD_MISC_KERNEL);
	}
	/* SIER can be wrong as the level changes. */
	check_event(event, called_kernel > in_kernel / 2,
		    "of %d samples at the kernel's addresses, only %d have PERF_RECORD_MISC_KERNEL",
		    in_kernel, called_kernel);
	for_each_sample(sample, event, workload_spin) {
		in_loop += is_in_workload_spin(sample->ip);
		called_user += is_in_workload_spin(sample->ip) &&
			       is_at_level(sample, PERF_RECORD_MISC_USER);
	}
	check_event(event, is_three_in_four(called_user, in_loop),
		    "of %d samples in a loop, only %d have PERF_RECORD_MISC_USER", in_loop,
		    called_user);
}

RULE(power_state, privilege_level, NEEDS(&any_power_driver, &kernel_events, &working_interrupt),
	"Most samples at kernel addresses have PERF_RECORD_MISC_KERNEL, and at least 3 in 4 samples in a user-space loop have PERF_RECORD_MISC_USER.",
	"perf_event_open(2), PERF_RECORD_MISC_CPUMODE_MASK")
{
	struct event event = pmc5_sampler(PERF_SAMPLE_IP);

	event.attr.exclude_kernel = 0;
	/* With no hypervisor, the kernel itself runs in hypervisor state. */
	event.attr.exclude_hv = 0;
	MEASURE(SEVERAL_TIMES)
		check_levels(&event);
}

static void check_software_sample(u64 id, int level)
{
	struct event event = software_event_of(id);
	struct sample sample;

	event.attr.exclude_kernel = level == PERF_RECORD_MISC_USER;
	event.attr.sample_type = PERF_SAMPLE_IP;
	sample_software_event(&event, &sample);
	check_event(&event, is_at_level(&sample, level),
		    "expected a sample at level %d, got misc %#x and address %#llx", level,
		    sample.misc, sample.ip);
}

RULE(power_state, software_privilege_level, NEEDS(&any_power_driver, &kernel_events),
	"Whatever the PMU last sampled, a page fault's sample is the user's and a context switch's the kernel's.",
	"perf_event_open(2), PERF_RECORD_MISC_CPUMODE_MASK")
{
	MEASURE(SEVERAL_TIMES) {
		check_software_sample(PERF_COUNT_SW_PAGE_FAULTS, PERF_RECORD_MISC_USER);
		check_software_sample(PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_RECORD_MISC_KERNEL);
	}
}

RULES_MAIN
