/* SPDX-License-Identifier: GPL-2.0 */
/* perf events and groups of them. Functions that return int give -errno on failure. */
#ifndef PMU_EVENT_H
#define PMU_EVENT_H

#include "abi.h"
#include "format.h"

/**
 * struct event - An event to open, or an open one.
 * @attr: everything but the config words, which older headers lack
 * @attr_words: the same memory, for fields that the installed header lacks
 * @config: config, and config1 to config4
 * @pid: 0 for this thread, or -1 for all on @cpu
 * @cpu: -1 for wherever @pid runs
 * @flags: PERF_FLAG_ bits to open it with, besides PERF_FLAG_FD_CLOEXEC
 * @fd: -1 unless open
 */
struct event {
	const struct pmu *pmu;
	union {
		u64 attr_words[ATTR_WORDS];
		struct perf_event_attr attr;
	};
	u64 config[CONFIG_WORDS];
	pid_t pid;
	int cpu;
	unsigned long flags;
	int fd;
};

/** struct count - What read() gives: the count, and the times in nanoseconds. */
struct count {
	u64 value;
	u64 enabled;
	u64 running;
};

#define READOUT_MAX_MEMBERS 128

/**
 * struct readout - The counts of an event or its group. Fields not in the read_format are 0.
 * @members: how many of @of are valid, the leader's first; 1 without PERF_FORMAT_GROUP
 */
struct readout {
	u64 enabled, running;
	int members;
	struct {
		u64 value, id, lost;
	} of[READOUT_MAX_MEMBERS];
};

/** task_event() - A disabled event that counts this thread in user space. */
struct event task_event(const struct pmu *pmu);

/** cpu_event() - A disabled event that counts everything on @cpu, as uncore PMUs need. */
struct event cpu_event(const struct pmu *pmu, int cpu);

/** cycles_event() - Make @event a task_event() of the cycles of the core PMU @pmu. */
int cycles_event(struct event *event, const struct pmu *pmu);

/** instructions_event() - The same for instructions. If @pmu names none: -ENOENT, and no change. */
int instructions_event(struct event *event, const struct pmu *pmu);

/** event_set() - Set fields by name; see terms_apply(). An unfilled "=?" is -EINVAL. */
int event_set(struct event *event, const char *terms);

/** event_set_flag() - Set a one-bit field that the installed header may lack. */
void event_set_flag(struct event *event, enum attr_flag flag);

/** event_open() - Open @event in the group of @leader, or alone if that is NULL. */
int event_open(struct event *event, const struct event *leader);

/** event_close() - Close @event if it is open. */
void event_close(struct event *event);

/** event_ioctl() - Any @request. For a whole group, @argument is PERF_IOC_FLAG_GROUP. */
int event_ioctl(const struct event *event, unsigned long request, unsigned long argument);

/* One for each PERF_EVENT_IOC_ request */
int event_enable(const struct event *event);
int event_disable(const struct event *event);
int event_reset(const struct event *event);
int event_refresh(const struct event *event, int overflows);
int event_set_period(const struct event *event, u64 period);
int event_set_output(const struct event *event, const struct event *target_or_null);
int event_set_filter(const struct event *event, const char *filter);
int event_get_id(const struct event *event, u64 *id);
int event_set_bpf(const struct event *event, int program);
int event_pause_output(const struct event *event, bool pause);

/** event_query_bpf() - Return: how many programs it has, whose IDs are put in @ids. */
int event_query_bpf(const struct event *event, u32 *ids, u32 room);

/** event_modify() - Give the open @event the attributes that its struct has now. */
int event_modify(const struct event *event);

/**
 * event_read() - Read an event whose read_format is the default.
 *
 * It may also have both PERF_FORMAT_GROUP and PERF_FORMAT_ID. The times are then its leader's.
 *
 * Return: 0, -ENODATA for a pinned event that lost its counter, or -errno.
 */
int event_read(const struct event *event, struct count *count);

/**
 * readout_parse() - Decode the readout that the @count @words start with.
 *
 * Return: how many words it has, -EBADMSG if that is more than @count, -E2BIG for more than
 * READOUT_MAX_MEMBERS, or -EINVAL for an unknown bit of @format.
 */
int readout_parse(struct readout *readout, u64 format, const u64 *words, size_t count);

/** event_read_all() - As event_read(), in whatever read_format @event has. */
int event_read_all(const struct event *event, struct readout *readout);

/**
 * group_open() - Open @events as one group, led by the first.
 * @opened: how many opened before any failure; they stay open
 */
int group_open(struct event *events, int count, int *opened);

/** group_enable() - Enable the leader last, so that all start once and together. */
int group_enable(const struct event *events, int count);

void group_close(struct event *events, int count);

/** group_describe() - The events by PMU, field and flag. Valid until the next call. */
const char *group_describe(const struct event *events, int count);

#define event_describe(event) group_describe(event, 1)

#endif
