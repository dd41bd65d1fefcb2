// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "descriptor.h"
#include "event.h"
#include "sample_rate.h"
#include "tested.h"

/* Where the ABI puts each config word and the one-bit fields, in units of 64 bits */
static const int config_words[CONFIG_WORDS] = { 1, 7, 8, 16, 17 };
#define FLAGS_WORD 5

#define TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define PER_MEMBER (PERF_FORMAT_ID | PERF_FORMAT_LOST)

struct event cpu_event(const struct pmu *pmu, int cpu)
{
	struct event event = { .pmu = pmu, .pid = -1, .cpu = cpu, .fd = -1 };

	event.attr.type = pmu->type;
	event.attr.disabled = 1;
	event.attr.exclude_guest = needs_exclude_guest(pmu);
	event.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	return event;
}

struct event task_event(const struct pmu *pmu)
{
	struct event event = cpu_event(pmu, -1);

	event.pid = 0;
	event.attr.exclude_kernel = 1;
	event.attr.exclude_hv = 1;
	return event;
}

int event_set(struct event *event, const char *terms)
{
	int parameters = terms_apply(event->pmu, event->config, terms);

	return parameters > 0 ? -EINVAL : parameters;
}

/* A PMU that publishes no name for cycles, as on RISC-V, is asked for perf's generic event. */
int cycles_event(struct event *event, const struct pmu *pmu)
{
	static const char *const names[] = { "cpu-cycles", "cpu_cycles", "cycles" };
	static struct pmu generic;

	*event = task_event(pmu);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (pmu_has_in(pmu, "events", names[i]))
			return event_set(event, names[i]);
	generic = *pmu;
	generic.type = PERF_TYPE_HARDWARE;
	*event = task_event(&generic);
	return 0;
}

int instructions_event(struct event *event, const struct pmu *pmu)
{
	static const char *const names[] = { "instructions", "inst_retired" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (pmu_has_in(pmu, "events", names[i])) {
			*event = task_event(pmu);
			return event_set(event, names[i]) ? -EINVAL : 0;
		}
	}
	return -ENOENT;
}

void event_set_flag(struct event *event, enum attr_flag flag)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	/* Bit-fields start from the top. */
	flag = 63 - flag;
#endif
	event->attr_words[FLAGS_WORD] |= BIT(flag);
}

/* A kernel takes a larger attr than its own while the excess is zero. */
static struct event with_whole_attr(const struct event *event)
{
	struct event whole = *event;

	whole.attr.size = sizeof(whole.attr_words);
	for (int word = 0; word < CONFIG_WORDS; word++)
		whole.attr_words[config_words[word]] = event->config[word];
	return whole;
}

int event_open(struct event *event, const struct event *leader)
{
	struct event whole = with_whole_attr(event);

	event->fd = (int)syscall(SYS_perf_event_open, &whole.attr, event->pid, event->cpu,
				 leader ? leader->fd : -1, event->flags | PERF_FLAG_FD_CLOEXEC);
	if (event->fd < 0)
		return -errno;
	sample_rate_saw_open(event->pmu);
	tested_saw_open(event->pmu);
	return 0;
}

void event_close(struct event *event)
{
	if (event->fd >= 0)
		close(event->fd);
	event->fd = -1;
}

int event_ioctl(const struct event *event, unsigned long request, unsigned long argument)
{
	return (int)or_errno(ioctl(event->fd, request, argument));
}

int event_enable(const struct event *event)
{
	return event_ioctl(event, PERF_EVENT_IOC_ENABLE, 0);
}

int event_disable(const struct event *event)
{
	return event_ioctl(event, PERF_EVENT_IOC_DISABLE, 0);
}

int event_reset(const struct event *event)
{
	return event_ioctl(event, PERF_EVENT_IOC_RESET, 0);
}

int event_refresh(const struct event *event, int overflows)
{
	return event_ioctl(event, PERF_EVENT_IOC_REFRESH, overflows);
}

int event_set_period(const struct event *event, u64 period)
{
	return event_ioctl(event, PERF_EVENT_IOC_PERIOD, (uintptr_t)&period);
}

int event_set_output(const struct event *event, const struct event *target_or_null)
{
	return event_ioctl(event, PERF_EVENT_IOC_SET_OUTPUT,
			   target_or_null ? target_or_null->fd : -1);
}

int event_set_filter(const struct event *event, const char *filter)
{
	return event_ioctl(event, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter);
}

int event_get_id(const struct event *event, u64 *id)
{
	return event_ioctl(event, PERF_EVENT_IOC_ID, (uintptr_t)id);
}

int event_set_bpf(const struct event *event, int program)
{
	return event_ioctl(event, PERF_EVENT_IOC_SET_BPF, program);
}

int event_pause_output(const struct event *event, bool pause)
{
	return event_ioctl(event, PERF_EVENT_IOC_PAUSE_OUTPUT, pause);
}

int event_query_bpf(const struct event *event, u32 *ids, u32 room)
{
	/* struct perf_event_query_bpf: the room, the count and the IDs */
	u32 query[2 + room];
	int err;

	query[0] = room;
	query[1] = 0;
	err = event_ioctl(event, PERF_EVENT_IOC_QUERY_BPF, (uintptr_t)query);
	if (!err && room)
		memcpy(ids, &query[2], min(query[1], room) * sizeof(u32));
	return err ?: (int)query[1];
}

int event_modify(const struct event *event)
{
	struct event whole = with_whole_attr(event);

	return event_ioctl(event, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, (uintptr_t)&whole.attr);
}

static int read_from_group(const struct event *event, struct count *count)
{
	struct readout group = { .members = 0 };
	u64 id;
	int err = event_read_all(event, &group) ?: event_get_id(event, &id);

	for (int i = 0; !err && i < group.members; i++) {
		if (group.of[i].id == id) {
			*count = (struct count){ group.of[i].value, group.enabled, group.running };
			return 0;
		}
	}
	return err ?: -EBADMSG;
}

int event_read(const struct event *event, struct count *count)
{
	ssize_t length;

	if (event->attr.read_format == (TIMES | PERF_FORMAT_GROUP | PERF_FORMAT_ID))
		return read_from_group(event, count);
	length = read(event->fd, count, sizeof(*count));
	if (length < 0)
		return -errno;
	return length == sizeof(*count) ? 0 : -ENODATA;
}

int readout_parse(struct readout *readout, u64 format, const u64 *words, size_t count)
{
	bool is_group = format & PERF_FORMAT_GROUP;
	size_t each = is_group + __builtin_popcountll(format & PER_MEMBER);
	size_t head = 1 + __builtin_popcountll(format & TIMES);
	const u64 *next = words + 1;
	u64 members;

	if (format & ~(u64)(TIMES | PER_MEMBER | PERF_FORMAT_GROUP))
		return -EINVAL;
	if (count < head)
		return -EBADMSG;
	members = is_group ? words[0] : 1;
	if (!members || members > count || head + members * each > count)
		return -EBADMSG;
	if (members > READOUT_MAX_MEMBERS)
		return -E2BIG;

	readout->members = (int)members;
	readout->enabled = format & PERF_FORMAT_TOTAL_TIME_ENABLED ? *next++ : 0;
	readout->running = format & PERF_FORMAT_TOTAL_TIME_RUNNING ? *next++ : 0;
	for (u64 i = 0; i < members; i++) {
		readout->of[i].value = is_group ? *next++ : words[0];
		readout->of[i].id = format & PERF_FORMAT_ID ? *next++ : 0;
		readout->of[i].lost = format & PERF_FORMAT_LOST ? *next++ : 0;
	}
	return (int)(next - words);
}

int event_read_all(const struct event *event, struct readout *readout)
{
	u64 words[3 + 3 * READOUT_MAX_MEMBERS];
	ssize_t length = read(event->fd, words, sizeof(words));
	int used;

	if (length <= 0)
		return length ? -errno : -ENODATA;
	used = readout_parse(readout, event->attr.read_format, words, length / sizeof(u64));
	if (used < 0)
		return used;
	return used * sizeof(u64) == (size_t)length ? 0 : -EBADMSG;
}

int group_open(struct event *events, int count, int *opened)
{
	for (*opened = 0; *opened < count; ++*opened) {
		int err = event_open(&events[*opened], *opened ? events : NULL);

		if (err)
			return err;
	}
	return 0;
}

int group_enable(const struct event *events, int count)
{
	int err = 0;

	while (!err && count--)
		err = event_enable(&events[count]);
	return err;
}

void group_close(struct event *events, int count)
{
	while (count--)
		event_close(&events[count]);
}

static void describe(const struct event *event, char *text, size_t size)
{
	const struct perf_event_attr *attr = &event->attr;

	append(text, size, "%s/", event->pmu->name);
	terms_describe(event->pmu, event->config, text, size);
	append(text, size, "/ pid=%d cpu=%d", event->pid, event->cpu);
	if (attr->type != event->pmu->type)
		append(text, size, " type=%u", attr->type);

#define DESCRIBE_FLAG(flag) append(text, size, "%s", attr->flag ? " " #flag : "")
	DESCRIBE_FLAG(disabled);
	DESCRIBE_FLAG(inherit);
	DESCRIBE_FLAG(pinned);
	DESCRIBE_FLAG(exclusive);
	DESCRIBE_FLAG(exclude_user);
	DESCRIBE_FLAG(exclude_kernel);
	DESCRIBE_FLAG(exclude_hv);
	DESCRIBE_FLAG(exclude_idle);
	DESCRIBE_FLAG(exclude_host);
	DESCRIBE_FLAG(exclude_guest);
	DESCRIBE_FLAG(enable_on_exec);
	DESCRIBE_FLAG(freq);

#define DESCRIBE_VALUE(field) \
	append(text, size, attr->field ? " " #field "=%#llx" : "%.0llx", (u64)attr->field)
	DESCRIBE_VALUE(sample_period);
	DESCRIBE_VALUE(sample_type);
	DESCRIBE_VALUE(sample_regs_intr);
	DESCRIBE_VALUE(branch_sample_type);
}

const char *group_describe(const struct event *events, int count)
{
	static char text[TEXT_MAX];

	text[0] = '\0';
	for (int i = 0; i < count; i++) {
		if (count > 1)
			append(text, sizeof(text), i ? "; " : "{");
		describe(&events[i], text, sizeof(text));
	}
	if (count > 1)
		append(text, sizeof(text), "}");
	return text;
}
