// SPDX-License-Identifier: GPL-2.0
/*
 * Where a sample says that it was taken. Its interrupt comes late, so the hardware's record, in
 * SIAR and SIER, may be of another privilege level than the interrupted code. From POWER8.
 */
#include <sys/syscall.h>

#include "../../common/harness.h"
#include "sampler.h"

#define SOURCE "Power ISA, Book III, SIAR and SIER"
#define SAMPLING(...) NEEDS(&power_driver, __VA_ARGS__, &working_interrupt)

static int at_user_addresses, at_kernel_addresses, of_user_by_sier;

/* The spin varies in length, or it could alias with the period and be sampled at one level. */
static void cross_levels(u64 turns)
{
	static u64 seed = 1;

	for (u64 i = 0; i < turns / 200; i++) {
		syscall(SYS_getppid);
		workload_spin(random_next(&seed) % 80);
	}
}

static struct event sampler(u64 sample_type, bool is_marked, bool with_kernel)
{
	struct event event =
		is_marked ? marked_instruction_sampler(sample_type) : pmc5_sampler(sample_type);

	event = for_system_calls(event, with_kernel, 8);
	return is_locked_down() ? event : with_regs(event, "msr nip sier");
}

static void check_each_sample(struct event event, sample_check *check_one)
{
	MEASURE(SEVERAL_TIMES) {
		for_each_unthrottled_sample(sample, &event, cross_levels) {
			check_one(&event, sample);
			at_kernel_addresses += is_kernel_address(sample->ip);
			at_user_addresses += !is_kernel_address(sample->ip);
		}
	}
}

static int level_by_sier(u64 sier, bool kernel_is_hypervisor)
{
	if (sier & SIER_PROBLEM_STATE)
		return PERF_RECORD_MISC_USER;
	return sier & SIER_HYPERVISOR && !kernel_is_hypervisor ? PERF_RECORD_MISC_HYPERVISOR :
								 PERF_RECORD_MISC_KERNEL;
}

static void check_level(const struct event *event, const struct sample *sample)
{
	int by_sier = level_by_sier(must_sample_reg(sample, "sier"),
				    must_sample_reg(sample, "msr") & MSR_HV);
	int expected = by_sier, level = level_of(sample);

	/* Power10's SIER can be wrong, so the address decides, except for the hypervisor. */
	if (generation() >= 10 && by_sier != PERF_RECORD_MISC_HYPERVISOR)
		expected = is_kernel_address(sample->ip) ? PERF_RECORD_MISC_KERNEL :
							   PERF_RECORD_MISC_USER;
	check_or_bug(level == expected, level == by_sier ? BUG_POWER10_LEVEL_FROM_SIER : NULL,
		     "%s: for SIER %#llx at %#llx, expected level %d, got %d",
		     event_describe(event), must_sample_reg(sample, "sier"), sample->ip, expected,
		     level);
}

static bool has_both_levels(void)
{
	return at_user_addresses && at_kernel_addresses;
}

RULE_GROUP(power_origin)

RULE(power_origin, level_of_marked_instruction,
	SAMPLING(&kernel_events, &sampled_registers, &marked_instructions),
	"A marked sample is the user's, the kernel's or the hypervisor's as SIER says. From Power10, its address decides between the first two.",
	SOURCE "; Linux commit 0300a92e96cb")
{
	check_each_sample(sampler(PERF_SAMPLE_IP, true, true), check_level);
	if (!has_both_levels())
		skip_part(
			"the hardware marked instructions of only one level; run as root with PMU_ALLOW=sysctl, for more samples");
}

static void check_address(const struct event *event, const struct sample *sample)
{
	bool sampled_user = must_sample_reg(sample, "sier") & SIER_PROBLEM_STATE;
	u64 siar = must_sample_reg(sample, "siar"), nip = must_sample_reg(sample, "nip");

	of_user_by_sier += sampled_user;
	if (!sampled_user)
		check_event(
			event, sample->ip == (siar ?: nip),
			"expected SIAR, %#llx, as the address of a sample of the kernel; got %#llx",
			siar, sample->ip);
	else if (must_sample_reg(sample, "msr") & MSR_PROBLEM_STATE)
		check_event(
			event, sample->ip == nip && level_of(sample) == PERF_RECORD_MISC_USER,
			"expected the user's NIP, %#llx, as the address; got %#llx and level %d",
			nip, sample->ip, level_of(sample));
}

RULE(power_origin, address_of_unmarked_sample,
	SAMPLING(&power9_or_later, &kernel_events, &sampled_registers),
	"An unmarked sample of the kernel is at SIAR, so that code with interrupts off is seen. One of user space is at the NIP, to match its registers.",
	SOURCE "; perf_read_regs() in arch/powerpc/perf/core-book3s.c")
{
	struct event event = with_regs(sampler(PERF_SAMPLE_IP, false, true), "siar");

	require_sampled_reg("siar", FEATURE_POWER_COUNTER_REGS);
	check_each_sample(event, check_address);
	if (!has_both_levels() && is_throttling_on())
		skip("throttling left too few samples; run as root with PMU_ALLOW=sysctl");
	check_event(&event, has_both_levels(),
		    "expected samples of user space and the kernel, got %d and %d",
		    at_user_addresses, at_kernel_addresses);
	if (!of_user_by_sier)
		skip_part(
			"samples of user space, as SIER never showed problem state; use a processor that sets SIER");
}

static void check_hidden(const struct event *event, const struct sample *sample)
{
	/* A late interrupt may give its NIP in the kernel. All ones stand for no data address. */
	bool leaks_code = is_kernel_address(sample->ip) && sample->regs_mask &&
			  sample->ip != must_sample_reg(sample, "nip");
	bool leaks_data = is_kernel_address(sample->addr) && sample->addr != ~0ULL;

	check_or_bug(!leaks_code && !leaks_data, BUG_POWER_KERNEL_ADDRESS_LEAKS,
		     "%s: a sample has the address %#llx and the data address %#llx",
		     event_describe(event), sample->ip, sample->addr);
}

RULE(power_origin, kernel_addresses_are_hidden, SAMPLING(&user_events),
	"With exclude_kernel, no sample has a kernel code or data address, even if the hardware sampled one.",
	"Linux commits cd1231d7035f, aa8e21c053d7, 5ae5fbd21079")
{
	bool has_marks = marks_instructions();

	/* Only the registers tell a leak of SIAR from an interrupt that came in the kernel. */
	if (is_locked_down())
		skip_part("addresses of code, as " LOCKED_DOWN);
	for (int is_marked = 0; is_marked <= has_marks; is_marked++) {
		if (!is_locked_down())
			check_each_sample(sampler(PERF_SAMPLE_IP, is_marked, false), check_hidden);
		check_each_sample(sampler(PERF_SAMPLE_ADDR, is_marked, false), check_hidden);
	}
}

static int real_addresses;

static void check_data_address(const struct event *event, const struct sample *sample)
{
	u64 sdar, sier;
	bool has_none;

	/* An interrupt that skids into the kernel has its registers hidden. */
	if (!sample->regs_mask)
		return;
	sdar = must_sample_reg(sample, "sdar");
	sier = must_sample_reg(sample, "sier");
	has_none = is_kernel_address(sdar) ||
		   (event->config[0] & EVENT_MARK && !(sier & SIER_SDAR_VALID));
	real_addresses += sdar && !has_none;
	check_event(event, has_none ? !sample->addr || sample->addr == ~0ULL : sample->addr == sdar,
		    "for SDAR %#llx and SIER %#llx, expected %s as the data address; got %#llx",
		    sdar, sier, has_none ? "0 or all ones" : "SDAR", sample->addr);
}

RULE(power_origin, data_address_is_real_or_none,
	SAMPLING(&power9_or_later, &user_events, &sampled_registers),
	"A data address that is hidden or not valid is 0 or all ones, and any other is SDAR, marked or not.",
	SOURCE "; perf_event_open(2), PERF_SAMPLE_ADDR")
{
	bool has_marks = marks_instructions();

	require_sampled_reg("sdar", FEATURE_POWER_COUNTER_REGS);
	for (int is_marked = 0; is_marked <= has_marks; is_marked++) {
		real_addresses = 0;
		check_each_sample(with_regs(sampler(PERF_SAMPLE_ADDR, is_marked, false), "sdar"),
				  check_data_address);
		if (!real_addresses)
			skip_part("no %s sample had a data address; use a processor that sets SDAR",
				  is_marked ? "marked" : "unmarked");
	}
}

RULES_MAIN
