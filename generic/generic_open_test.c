// SPDX-License-Identifier: GPL-2.0
/* Which events open, whatever the PMU. Nothing is counted. Applies everywhere. */
#include "../common/arch/power.h"
#include "../common/harness.h"
#include "survey.h"

/* Long enough for any PMU's minimum */
#define PERIOD 0x100000

static bool opens_behind(struct event event, const char *leader_name)
{
	struct event leader = cpu_event(event.pmu, event.cpu);
	bool opens;

	leader.attr.precise_ip = event.attr.precise_ip;
	leader.attr.sample_period = event.attr.sample_period;
	if (event_set(&leader, leader_name) || event_open(&leader, NULL))
		return false;
	opens = !open_error(event, &leader);
	event_close(&leader);
	return opens;
}

/* sysfs cannot say that an event has only one use, so the others are tried in turn. */
static const char *other_use(struct event event)
{
	struct event task = event, sampler = event, precise;

	task.pid = 0;
	sampler.attr.sample_period = PERIOD;
	precise = sampler;
	precise.attr.precise_ip = 1;
	precise.attr.sample_type = PERF_SAMPLE_DATA_SRC;

	if (!open_error(task, NULL))
		return "it is only for a task";
	if (!open_error(sampler, NULL) || !open_error(precise, NULL))
		return "it is only for sampling";
	/* Intel's top-down metrics and load latency */
	if (opens_behind(event, "slots") || opens_behind(precise, "mem-loads-aux"))
		return "it is only for a group with a certain leader";
	return NULL;
}

static void check_opens(struct event event, const char *name)
{
	const char *pmu = event.pmu->name, *rival, *use;
	int err = open_error(event, NULL);

	if (err == EACCES || err == EPERM) {
		skip_part(
			"%s/%s/ gives %s; run as root, with the hypervisor's leave if there is one",
			pmu, name, errno_name(err));
		return;
	}
	rival = err == EBUSY ? counter_rival(is_core_pmu(event.pmu)) : NULL;
	if (rival) {
		skip_part("%s/%s/ gives EBUSY: %s", pmu, name, rival);
		return;
	}
	/* Which codes the older processor refuses is for the rules of powerpc/ to judge. */
	if (err == EINVAL && is_core_pmu(event.pmu) && power_is_compat(power_cpu())) {
		known_bug(BUG_POWER_COMPAT_REFUSES_PUBLISHED, "%s/%s/ gives EINVAL", pmu, name);
		return;
	}
	use = err ? other_use(event) : NULL;
	if (use)
		note("%s/%s/ gives %s: %s", pmu, name, errno_name(err), use);
	check(!err || use, "%s, published as %s: expected success, got %s", event_describe(&event),
	      name, errno_name(err));
}

RULE_GROUP(generic_open)

RULE(generic_open, published_events, NEEDS(&cpu_events),
     "An event of events/ opens on the first and last CPU of its PMU, unless it needs a parameter, more privilege, or a PMU that is in use, or is only for tasks, sampling or a certain group.",
     SYSFS_ABI "-events")
{
	static struct selection selection;

	for_each_pmu(pmu, survey_visits) {
		survey_select(&selection, pmu, SURVEY_MAX_EVENTS);
		for (int i = 0; i < selection.count; i++) {
			struct event event = selection.events[i];

			check_opens(event, selection.names[i]);
			if (event.cpu == selection.last_cpu)
				continue;
			event.cpu = selection.last_cpu;
			check_opens(event, selection.names[i]);
		}
	}
	skip_if_unchecked("no PMU here publishes an event to try; load the driver of one");
}

RULE(generic_open, unknown_type_is_nobodys, NEEDS(&user_events),
     "An event of a type that no PMU has gives ENOENT: the kernel offers it to each driver, and none may claim it.",
     "perf_event_open(2), ENOENT; struct pmu in include/linux/perf_event.h")
{
	struct event twin = task_event(require_pmu("software")), event;

	for_each_pmu(pmu, NULL)
		if (!survey_includes(pmu))
			skip("the event would reach %s; take it out of generic.exclude", pmu->name);
	twin.config[0] = PERF_COUNT_SW_PAGE_FAULTS;
	event = twin;
	event.attr.type = INT_MAX;
	check_refusal(event, ENOENT, twin);
}

RULES_MAIN
