// SPDX-License-Identifier: GPL-2.0
/* The registers and the data source that a sample may ask for on POWER. */
#include <sys/mman.h>

#include "../common/arch/regs.h"
#include "../common/harness.h"
#include "known_loop.h"
#include "mmcr.h"
#include "pmc5_sampler.h"

#define REGS_ABI "arch/powerpc/include/uapi/asm/perf_regs.h"

static u64 regs_between(const char *first, const char *last)
{
	return GENMASK(setup(reg_number(POWERPC_REGS, last)),
		       setup(reg_number(POWERPC_REGS, first)));
}

static struct event register_sampler(u64 regs)
{
	struct event event = pmc5_sampler(PERF_SAMPLE_REGS_INTR);

	event.attr.sample_regs_intr = regs;
	return event;
}

static int try_registers(u64 regs)
{
	struct event event = register_sampler(regs);

	return try_group(&event, 1);
}

static u64 offered_registers(void)
{
	u64 regs = regs_between("r0", "mmcra");

	if (core_driver() >= DRIVER_POWER9)
		regs |= regs_between("mmcr0", "mmcr2") | regs_between("pmc1", "siar");
	if (core_driver() >= DRIVER_POWER10_DD1)
		regs |= regs_between("mmcr3", "sier3");
	return regs;
}

/* Those of them that this kernel is too old for */
static u64 registers_yet_to_come(void)
{
	u64 all = regs_between("mmcr0", "siar"), counters = regs_between("pmc1", "siar");

	if (!kernel_must_have(FEATURE_POWER_EXTENDED_REGS) &&
	    try_registers(regs_between("mmcr0", "mmcr0")))
		return all;
	return !kernel_must_have(FEATURE_POWER_COUNTER_REGS) && try_registers(counters) ? counters :
											  0;
}

RULE_GROUP(power_sampling)

RULE(power_sampling, register_mask, NEEDS(&any_power_driver, &user_events),
     "Every driver samples r0 to MMCRA. POWER9 adds MMCR0-2, the PMCs, SDAR and SIAR, and Power10 MMCR3, SIER2 and SIER3. Any other bit, or none, gives EINVAL.",
     REGS_ABI)
{
	u64 offered = offered_registers() & ~registers_yet_to_come();

	for (int reg = 0; reg < 64; reg++) {
		struct event event = register_sampler(BIT(reg));

		check_open(&event, 1, offered & BIT(reg) ? 0 : EINVAL);
	}
	check_refusal(register_sampler(0), EINVAL, register_sampler(offered));
}

/* A sample that skids into the kernel comes without registers. */
static bool has_registers(const struct event *event, const union record *record)
{
	struct sample sample;

	setup(sample_parse(&sample, event, record));
	return sample.regs_mask;
}

RULE(power_sampling, counter_has_overflowed, NEEDS(&power_driver, &power9_or_later, &user_events),
     "In a sample of every register, the PMC that caused it has its top bit set.", REGS_ABI)
{
	struct event event = register_sampler(offered_registers());
	union record record;
	struct sample sample;
	u64 pmc5;

	if (registers_yet_to_come())
		missing_feature(FEATURE_POWER_COUNTER_REGS, "cpu refuses to sample its PMCs");
	if (run_on_pmu(core_pmu()) < 0)
		return;
	event.attr.exclusive = 1;
	if (!find_sample(&event, &record, has_registers))
		fail("%s ran, but took no sample with registers", event_describe(&event));
	setup(sample_parse(&sample, &event, &record));
	setup(sample_reg(&sample, "pmc5", &pmc5));
	/* Beside another user of PMC5, the event moves to another counter. */
	if (pmc5 >> 31 != 1)
		require_whole_pmu();
	check(pmc5 >> 31 == 1, "%s: expected bit 31 of PMC5 to be its highest, got %#llx",
	      event_describe(&event), pmc5);
}

/* A counter starts a period below bit 31, so these tell the members' counters apart. */
static void open_staggered_group(struct event group[6])
{
	group[0] = register_sampler(regs_between("pmc1", "pmc6"));
	group[0].attr.sample_period = LOOP_INSTRUCTIONS / 4;
	for (int i = 1; i < 6; i++) {
		group[i] = i < 5 ? instructions_on(i) : unscheduled_event(PMC6_CYCLES);
		group[i].attr.sample_period = i * BIT(28);
	}
	must_open(group, 6);
}

static void check_sampled_counter(const struct sample *sample, const struct event *event)
{
	int pmc = pmc_of(event->config[0]);
	u64 start = BIT(31) - event->attr.sample_period, count = must_read(event).value, value;
	char name[] = { 'p', 'm', 'c', (char)('0' + pmc), '\0' };

	setup(sample_reg(sample, name, &value));
	check(value > start && value - start <= count,
	      "%s: expected %s to be up to %llu above %#llx, got %#llx", event_describe(event),
	      name, count, start, value);
}

RULE(power_sampling, counters_are_the_members, NEEDS(&power_driver, &power9_or_later, &user_events),
     "In a sample of a full group, each PMC holds where its member began, and part of what that counted.",
     REGS_ABI)
{
	static union record record;
	struct sample sample = {};
	struct event group[6];
	struct ring ring;

	if (registers_yet_to_come())
		missing_feature(FEATURE_POWER_COUNTER_REGS, "cpu refuses to sample its PMCs");
	open_staggered_group(group);
	setup(ring_map(&ring, group, 0));
	for (int tries = 0; tries < LOOP_TRIES && !sample.regs_mask; tries++) {
		setup(group_enable(group, 6));
		known_loop(1);
		must_read(group);
		setup(event_disable(group));
		while (!sample.regs_mask &&
		       setup(ring_read_type(&ring, &record, PERF_RECORD_SAMPLE)))
			setup(sample_parse(&sample, group, &record));
	}
	if (!sample.regs_mask)
		fail("%s ran, but took no sample with registers", event_describe(group));
	for (int i = 0; i < 6; i++)
		check_sampled_counter(&sample, &group[i]);
}

static const char *const pmu_registers[] = { "sier",  "mmcra", "mmcr0", "mmcr1", "mmcr2",
					     "mmcr3", "sier2", "sier3", "sdar",	 "siar" };

#define PMU_REGISTERS ((int)ARRAY_SIZE(pmu_registers))

/* For each pair, the samples in which they agree on a value other than 0, and those that differ */
static int alike[PMU_REGISTERS][PMU_REGISTERS], unlike[PMU_REGISTERS][PMU_REGISTERS];

static bool compare_and_go_on(const struct event *event, const union record *record)
{
	struct sample sample;
	u64 a, b;

	setup(sample_parse(&sample, event, record));
	for (int i = 0; i < PMU_REGISTERS; i++) {
		for (int j = 0; j < i && !sample_reg(&sample, pmu_registers[i], &a); j++) {
			if (sample_reg(&sample, pmu_registers[j], &b))
				continue;
			alike[i][j] += a && a == b;
			unlike[i][j] += a != b;
		}
	}
	return false;
}

RULE(power_sampling, registers_are_distinct, NEEDS(&power_driver, &power9_or_later, &user_events),
     "No two of the PMU's sampled registers always have the same value, unless it is 0.", REGS_ABI)
{
	struct event event = register_sampler(offered_registers() & ~registers_yet_to_come());
	static union record record;

	event.config[0] = PMC1_INSTRUCTIONS;
	must_set(&event, "mark");
	/* With an MMCR3 of 0, a copy of it would not show. */
	if (this_model()->fields[FIELD_SRC_SEL])
		field_set(this_model()->fields[FIELD_SRC_SEL], &event, 1);
	skip_if_unchecked("no sample had registers; run it on a quiet machine");
	find_sample(&event, &record, compare_and_go_on);
	for (int i = 0; i < PMU_REGISTERS; i++)
		for (int j = 0; j < i; j++)
			if (alike[i][j] || unlike[i][j])
				check(unlike[i][j], "%s: %s is the same as %s in all %d samples",
				      event_describe(&event), pmu_registers[i], pmu_registers[j],
				      alike[i][j]);
}

DEFINE_NEED(safe_sier, "with no core PMU, Linux 5.11 or PMU_ALLOW=crash")
{
	if (!core_pmu() && !kernel_must_have(BUG_POWER_SIER_OOPS))
		crash_allowed.require();
}

RULE(power_sampling, software_event_samples_sier, NEEDS(&user_events, &safe_sier),
     "A software event samples SIER and MMCRA. With no core PMU, SIER reads as 0.",
     "Linux commit f75e7d73bdf7")
{
	volatile char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct event faults = task_event(require_pmu("software"));
	union record record;
	struct sample sample;
	struct ring ring;
	u64 sier;

	setup(page == MAP_FAILED ? -errno : 0);
	faults.config[0] = PERF_COUNT_SW_PAGE_FAULTS;
	faults.attr.sample_period = 1;
	setup(event_sample_reg(&faults, "sier"));
	setup(event_sample_reg(&faults, "mmcra"));
	must_open(&faults, 1);
	setup(ring_map(&ring, &faults, 0));
	setup(event_enable(&faults));
	*page = 1;
	setup(event_disable(&faults));

	if (!setup(ring_read_type(&ring, &record, PERF_RECORD_SAMPLE)))
		fail("%s took no sample of a page fault", event_describe(&faults));
	setup(sample_parse(&sample, &faults, &record));
	check(!sample_reg(&sample, "sier", &sier), "%s: the sample has no registers",
	      event_describe(&faults));
	if (!core_pmu())
		check(!sier, "with no core PMU, expected SIER to be 0, got %#llx", sier);
}

RULE(power_sampling, unmarked_event_keeps_data_src, NEEDS(&any_power_driver, &user_events),
     "An unmarked event still takes samples when they ask for PERF_SAMPLE_DATA_SRC.",
     "Linux commit 131717e656b3")
{
	struct event control = pmc5_sampler(PERF_SAMPLE_TID);
	struct event event = pmc5_sampler(PERF_SAMPLE_TID | PERF_SAMPLE_DATA_SRC);
	union record record;
	struct sample sample;

	if (!find_sample(&control, &record, NULL))
		fail("%s ran, but took no sample", event_describe(&control));
	if (find_sample(&event, &record, NULL))
		check(!sample_parse(&sample, &event, &record), "%s: a sample has %u bytes",
		      event_describe(&event), record.header.size);
	else
		known_bug(BUG_POWER_DATA_SRC_DROPPED, "%s ran, but took no sample",
			  event_describe(&event));
}

RULES_MAIN
