// SPDX-License-Identifier: GPL-2.0
#include "../common/arch/regs.h"
#include "../common/workload.h"
#include "mmcr.h"
#include "spr.h"

/* With less, a PMU that counts the kernel too would often overflow within the ioctl. */
#define CARRIER_PERIOD 4000

/* A round is a hundred periods and more. */
#define TURNS_PER_LOOK 100
#define LOOKS_PER_ROUND 2000
#define MAX_ROUNDS 100

static const char *const reg_names[MMCR_COUNT] = { "mmcr0", "mmcr1", "mmcr2", "mmcr3", "mmcra" };

/* Kept open, since mapping a ring costs more than taking a sample */
static struct event carrier = { .fd = -1 };
static struct ring carrier_ring;

static bool can_sample(enum mmcr reg)
{
	if (reg == MMCR3)
		return this_model()->driver >= 10 && this_model()->isa >= 10;
	return reg == MMCRA || this_model()->driver >= 9;
}

/* From ISA 3.1, MMCR0[PMCCEXT] hides it from user space. */
static bool must_read_directly(enum mmcr reg)
{
	return reg == MMCR1 && !can_sample(reg) && this_model()->isa < 10;
}

static void make_sampler(struct event *event)
{
	event->attr.disabled = 1;
	/* Together, these keep out all other events but the pinned CPU-wide ones. */
	event->attr.pinned = 1;
	event->attr.exclusive = 1;
	event->attr.sample_period = CARRIER_PERIOD;
	/* With no PERF_SAMPLE_IP, a sample is kept even if a marked member made SIAR invalid. */
	setup(event_sample_reg(event, "msr"));
	for (int reg = 0; reg < MMCR_COUNT; reg++)
		if (can_sample(reg))
			setup(event_sample_reg(event, reg_names[reg]));
}

static void require_extended_regs(void)
{
	struct event event = plain_event(5);
	int err;

	make_sampler(&event);
	err = try_group(&event, 1);
	if (err)
		missing_feature(FEATURE_POWER_EXTENDED_REGS, "%s: %s", event_describe(&event),
				errno_name(err));
}

DEFINE_NEED(sampled_mmcrs, "extended registers: POWER9, Linux 5.9")
{
	power_driver.require();
	power9_or_later.require();
	require_extended_regs();
}

DEFINE_NEED(visible_mmcr1, "POWER8, or extended registers")
{
	power_driver.require();
	if (!must_read_directly(MMCR1))
		sampled_mmcrs.require();
}

/* Stays on one CPU, so that require_whole_pmu() speaks of the one that was sampled. */
static void prepare_to_sample(void)
{
	static bool prepared;

	if (prepared)
		return;
	if (run_on_pmu(core_pmu()) < 0)
		rule_stop();
	if (can_sample(MMCR0))
		require_extended_regs();
	prepared = true;
}

/* Return: whether the sample is of user space. In the kernel, the PMU may be half programmed. */
static bool read_mmcrs(const struct sample *sample, bool throttled, struct mmcrs *regs)
{
	/* Looking up a name takes as long as a system call. */
	static int numbers[MMCR_COUNT], msr;

	if (!msr) {
		msr = setup(reg_number(POWERPC_REGS, "msr"));
		for (int reg = 0; reg < MMCR_COUNT; reg++)
			numbers[reg] = setup(reg_number(POWERPC_REGS, reg_names[reg]));
	}
	*regs = (struct mmcrs){ .throttled = throttled };
	for (int reg = 0; reg < MMCR_COUNT; reg++)
		regs->reg[reg] = sample->regs[numbers[reg]];
	regs->hypervisor = sample->regs[msr] & MSR_HV;
	return sample->regs[msr] & MSR_PROBLEM_STATE;
}

/*
 * A sample that skids into the kernel is of no use. If that one is throttled, the
 * round ends: enabling the leader afresh is quicker than waiting for the next tick.
 */
static bool work_for_sample(const struct event *leader, struct ring *ring, struct mmcrs *regs)
{
	bool throttled = false;
	union record record;
	struct sample sample;

	for (int look = 0; look < LOOKS_PER_ROUND && !throttled; look++) {
		workload_spin(TURNS_PER_LOOK);
		while (setup(ring_read(ring, &record))) {
			throttled |= record.header.type == PERF_RECORD_THROTTLE;
			if (record.header.type != PERF_RECORD_SAMPLE)
				continue;
			setup(sample_parse(&sample, leader, &record));
			if (sample.regs_mask && read_mmcrs(&sample, throttled, regs))
				return true;
		}
	}
	return false;
}

static struct mmcrs take_sample(const struct event *leader, struct ring *ring,
				const struct event *events, int count)
{
	for (int round = 0; round < MAX_ROUNDS; round++) {
		union record record;
		struct count ignored;
		struct mmcrs regs;
		bool sampled;

		setup(event_enable(leader));
		sampled = work_for_sample(leader, ring, &regs);
		if (must_read_directly(MMCR1))
			regs.mmcr1 = read_spr(SPR_MMCR1);
		if (!sampled && event_read(leader, &ignored) == -ENODATA)
			group_blocked(count ? events : &carrier, count ?: 1);
		setup(event_disable(leader));
		while (setup(ring_read(ring, &record)))
			;
		if (sampled)
			return regs;
	}
	fail("%#llx ran with %s, but took no sample in user space", leader->config[0],
	     group_describe(events, count));
}

struct mmcrs sample_mmcrs(struct event *events, int count)
{
	struct mmcrs regs;

	if (carrier.fd < 0) {
		prepare_to_sample();
		carrier = plain_event(5);
		make_sampler(&carrier);
		must_open(&carrier, 1);
		setup(ring_map(&carrier_ring, &carrier, 0));
	}
	for (int i = 0; i < count; i++) {
		int err = event_open(&events[i], &carrier);

		if (err)
			fail("%s, beside %#x: expected success, got %s",
			     group_describe(events, i + 1), PMC5_INSTRUCTIONS, errno_name(-err));
	}
	regs = take_sample(&carrier, &carrier_ring, events, count);
	group_close(events, count);
	return regs;
}

struct mmcrs sample_own_mmcrs(struct event *events, int count)
{
	struct event leader = events[0];
	struct mmcrs regs;
	struct ring ring;

	prepare_to_sample();
	make_sampler(events);
	must_open(events, count);
	setup(ring_map(&ring, events, 0));
	regs = take_sample(events, &ring, events, count);
	ring_unmap(&ring);
	group_close(events, count);
	events[0] = leader;
	return regs;
}

void require_whole_pmu(void)
{
	struct event others[] = { plain_event(1), plain_event(2), plain_event(3), plain_event(4),
				  plain_event(6) };

	sample_mmcrs(others, ARRAY_SIZE(others));
}

void require_no_rival(void)
{
	const char *rival = counter_rival(true);

	require_whole_pmu();
	if (rival)
		skip("%s", rival);
}

const struct mmcrs *compared_bits(void)
{
	static struct mmcrs bits;

	if (bits.mmcra)
		return &bits;
	for (int reg = 0; reg < MMCR_COUNT; reg++)
		bits.reg[reg] = can_sample(reg) || must_read_directly(reg) ? ~0ULL : 0;
	bits.mmcr0 &= ~MMCR0_HARDWARE_BITS;
	bits.mmcra &= ~MMCRA_HARDWARE_BITS;

	/* Each has a rule of its own, so that an old kernel's bug does not cloud the others. */
	if (this_model()->driver >= 10 && !kernel_must_have(BUG_POWER_C56RUN_CLEAR))
		bits.mmcr0 &= ~MMCR0_C56RUN;
	if (this_model()->isa >= 10 && !kernel_must_have(BUG_POWER_PMCCEXT_CLEAR))
		bits.mmcr0 &= ~MMCR0_PMCCEXT;
	return &bits;
}

static const char *describe_difference(const struct mmcrs *expected, const struct mmcrs *seen,
				       const struct mmcrs *compared)
{
	static char text[TEXT_MAX];

	text[0] = '\0';
	for (int reg = 0; reg < MMCR_COUNT; reg++) {
		u64 wrong = (expected->reg[reg] ^ seen->reg[reg]) & compared->reg[reg];

		if (wrong)
			append(text, sizeof(text),
			       "%sexpected %s %#018llx, got %#018llx (bits %#llx)",
			       *text ? "; " : "", reg_names[reg], seen->reg[reg] ^ wrong,
			       seen->reg[reg], wrong);
	}
	return text;
}

bool check_mmcrs(const struct event *events, int count, const struct mmcrs *seen,
		 const struct mmcrs *compared)
{
	struct mmcrs expected;
	bool matches;

	if (!nearest_programming(this_model(), events, count, seen, compared, &expected))
		return check(false, "%s: this ran, though no programming suits every member",
			     group_describe(events, count));
	matches = !mmcrs_distance(&expected, seen, compared);
	if (!matches)
		require_whole_pmu();
	return check(matches, "%s: %s", group_describe(events, count),
		     describe_difference(&expected, seen, compared));
}

bool check_sampled(const struct event *events, int count, const struct mmcrs *seen,
		   const struct mmcrs *compared)
{
	struct event group[ALL_PMCS];

	group[0] = carrier;
	for (int i = 0; i < count; i++)
		group[1 + i] = events[i];
	return check_mmcrs(group, 1 + count, seen, compared);
}

bool check_programmed(struct event *events, int count)
{
	struct mmcrs seen = sample_mmcrs(events, count);

	return check_sampled(events, count, &seen, compared_bits());
}

bool check_own_programmed(struct event *events, int count)
{
	struct mmcrs seen = sample_own_mmcrs(events, count);

	return check_mmcrs(events, count, &seen, compared_bits());
}

bool check_field(const struct event *event, const char *name, u64 reg, u64 mask, u64 expected)
{
	if (bits_get(mask, reg) != expected)
		require_whole_pmu();
	return check(bits_get(mask, reg) == expected,
		     "%s: expected %#llx in bits %d-%d of %s, got %#llx (%s is %#018llx)",
		     event_describe(event), expected, __builtin_ctzll(mask),
		     63 - __builtin_clzll(mask), name, bits_get(mask, reg), name, reg);
}
