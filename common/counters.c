// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "counters.h"
#include "descriptor.h"
#include "event.h"

/* More than any core has */
#define GROUP_MAX 64

/* Even a disabled event on a running task can make perf restart the other events of its CPU. */
static pid_t start_stopped_task(void)
{
	pid_t parent = getpid(), task = fork();

	if (!task) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		while (getppid() == parent)
			raise(SIGSTOP);
		_exit(0);
	}
	if (task > 0)
		waitpid(task, NULL, WUNTRACED);
	return task;
}

/* Drivers leave a disabled event out of their check for room; Arm's, unless it waits for exec. */
static int join(struct event *group, int size, struct event event, pid_t task)
{
	event.pid = task;
	event.attr.disabled = !size;
	event.attr.enable_on_exec = !size;
	group[size] = event;
	return event_open(&group[size], size ? group : NULL);
}

static bool fits_beside(struct event *group, int size, struct event event, pid_t task)
{
	bool fits = !join(group, size, event, task);

	event_close(&group[size]);
	return fits;
}

static int plain_event(struct event *event, const struct pmu *pmu)
{
	const char *terms = descriptor_of(pmu)->plain_event;

	*event = task_event(pmu);
	if (terms)
		return event_set(event, terms);
	if (pmu_has_in(pmu, "events", "branch-misses") && !event_set(event, "branch-misses"))
		return 0;
	return cycles_event(event, pmu);
}

static struct core_counters fill(struct event *group, const struct pmu *pmu, pid_t task)
{
	struct core_counters found = {};
	struct event plain, other;
	int err = plain_event(&plain, pmu);

	while (!err && found.general < GROUP_MAX) {
		err = join(group, found.general, plain, task);
		found.general += !err;
	}
	found.fixed_cycles =
		!cycles_event(&other, pmu) && fits_beside(group, found.general, other, task);
	found.fixed_instructions =
		!instructions_event(&other, pmu) && fits_beside(group, found.general, other, task);
	group_close(group, found.general);

	if (!err)
		found.unknown = "the driver opens a group of any size";
	else if (err == -EACCES || err == -EPERM)
		found.unknown = "we may not open its events";
	else if ((err != -EINVAL && err != -ENOSPC) || (!found.general && !found.fixed_cycles))
		found.unknown = "its events do not open";
	return found;
}

struct core_counters core_counters_find(const struct pmu *pmu)
{
	struct event group[GROUP_MAX + 1];
	struct core_counters found;
	pid_t task;

	if (declared_as(PMUS_EXCLUDED, pmu->name))
		return (struct core_counters){ .unknown = "generic.exclude names it" };
	task = start_stopped_task();
	if (task < 0)
		return (struct core_counters){ .unknown = "we cannot start a process" };
	found = fill(group, pmu, task);
	kill(task, SIGKILL);
	waitpid(task, NULL, 0);
	return found;
}
