// SPDX-License-Identifier: GPL-2.0
#include <sys/ioctl.h>

#include "core_pmu.h"

int generation(void)
{
	static int known = -1;

	if (known < 0)
		known = power_cpu().generation;
	return known;
}

const struct pmu *core_pmu(void)
{
	return pmu_find("cpu");
}

static const enum change own_drivers[] = {
	[8] = FEATURE_POWER8_PMU,   [9] = FEATURE_POWER9_PMU,	[10] = FEATURE_POWER10_PMU,
	[11] = FEATURE_POWER11_PMU, [12] = FEATURE_POWER12_PMU,
};

/* Every processor's own driver, from POWER8 on, publishes the sampling modes. */
static bool has_generic_driver(void)
{
	return core_pmu() && power_cpu().isa_generation >= 9 &&
	       !pmu_has(core_pmu(), "format/sample_mode");
}

/* Return: whether the profile declares a generation */
static bool require_declared_processor(void)
{
	u64 expected;

	if (!declared(POWER_GENERATION, &expected))
		return false;
	if ((int)expected != generation())
		fail("the profile declares POWER%llu, but the PVR is %#010x", expected,
		     power_cpu().pvr);
	return true;
}

DEFINE_NEED(power_driver, "POWER8 or later, with its own driver")
{
	bool is_declared = require_declared_processor();

	if (!generation())
		skip("the PVR is %#010x; use a POWER8 to Power12", power_cpu().pvr);
	if (!core_pmu() && !is_declared &&
	    (!pmu_find("software") || file_mentions("/proc/cmdline", "pmu_override=")))
		skip("there is no core PMU; use CONFIG_PERF_EVENTS, and boot without pmu_override");
	if (!core_pmu() || !pmu_has(core_pmu(), "format/sample_mode"))
		missing_feature(own_drivers[generation()], "this POWER%d has %s core PMU",
				generation(), core_pmu() ? "only the generic" : "no");
}

DEFINE_NEED(any_power_driver, "POWER8 or later, with its own driver or the generic one")
{
	require_declared_processor();
	if (!has_generic_driver() || (generation() && kernel_must_have(own_drivers[generation()])))
		power_driver.require();
}

enum core_driver core_driver(void)
{
	if (has_generic_driver())
		return DRIVER_ISAV3;
	if (generation() == 10 && power_revision(power_cpu()) < VERSION(2, 0))
		return DRIVER_POWER10_DD1;
	return driver_of_generation(generation());
}

DEFINE_NEED(current_events, "on Power10, Linux 5.11; with the generic driver, Linux 5.14")
{
	/* A driver that withholds it in compatibility mode withholds LLC-loads too. */
	if (core_driver() == DRIVER_POWER10 && !pmu_has(core_pmu(), "events/LLC-stores") &&
	    (!power_is_compat(power_cpu()) || pmu_has(core_pmu(), "events/LLC-loads")))
		missing_feature(FEATURE_POWER10_DD2_EVENTS, "cpu has no events/LLC-stores");
	if (core_driver() == DRIVER_ISAV3 && !pmu_has(core_pmu(), "events/cache-misses"))
		missing_feature(FEATURE_POWER_ISAV3_EVENTS, "cpu has no events/cache-misses");
}

DEFINE_NEED(native_mode, "no compatibility mode")
{
	if (power_is_compat(power_cpu()))
		skip("this POWER%d runs in an older processor's mode; boot the partition in its own",
		     generation());
}

DEFINE_NEED(power9_or_later, "POWER9 or later")
{
	if (generation() < 9)
		skip("this is a POWER%d; use a POWER9 or later", generation());
}

DEFINE_NEED(power10_or_later, "Power10 or later")
{
	if (generation() < 10)
		skip("this is a POWER%d; use a Power10 or later", generation());
}

struct event raw_event(u64 code, u64 config1)
{
	struct event event = task_event(core_pmu());

	event.attr.disabled = 0;
	event.config[0] = code;
	event.config[1] = config1;
	return event;
}

struct event unscheduled_event(u64 code)
{
	struct event event = task_event(core_pmu());

	event.config[0] = code;
	return event;
}

bool is_kernel_address(u64 address)
{
	return address >> 62 == 3;
}

u64 on_pmc(u64 code, int pmc)
{
	return bits_set(EVENT_PMC, code, pmc);
}

void restart_pmu(const struct event *sampler)
{
	setup(ioctl(sampler->fd, PERF_EVENT_IOC_PERIOD, &sampler->attr.sample_period) ? -errno : 0);
}

bool check_pair(struct event a, struct event b, int expected)
{
	struct event forward[] = { a, b }, backward[] = { b, a };
	bool held;

	/* A leader is checked even when disabled, and then the group costs no counters. */
	forward[0].attr.disabled = 1;
	backward[0].attr.disabled = 1;
	held = check_open(forward, 2, expected);
	return check_open(backward, 2, expected) && held;
}
