/* SPDX-License-Identifier: GPL-2.0 */
/* The known bugs that are no one driver's. It has no guard, as its descriptor reads it twice. */

/* clang-format off */
FEATURE(CAP_PERFMON, VERSION(5, 8), "CAP_PERFMON", "perf_event_open(2) gives the version");
FEATURE(EXTENDED_TYPE, VERSION(5, 13), "generic events that name their PMU (55bcf6ef314a)",
	"the commit's date; not checked: the pull request");
FEATURE(MODIFY_INHERITED, VERSION(5, 13),
	"PERF_EVENT_IOC_MODIFY_ATTRIBUTES on inherited events (47f661eca070)",
	"the commit's date; not checked: the pull request");
DEFECT(GROUP_READ_UNLIMITED, VERSION(6, 7),
	"a group can outgrow the limit on its leader's read size (382c27f4ed28)",
	"the commit's date; not checked: the pull request; first version unknown");
FEATURE(FORMAT_LOST, VERSION(6, 0), "PERF_FORMAT_LOST", "perf_event_open(2)");
FEATURE(INHERIT_THREAD, VERSION(5, 13), "attr.inherit_thread", "perf_event_open(2)");
FEATURE(REMOVE_ON_EXEC, VERSION(5, 13), "attr.remove_on_exec", "perf_event_open(2)");
FEATURE(UNEQUAL_GROUPS_REFUSED, VERSION(6, 6),
	"ECHILD from a read of inherited groups that differ (32671e3799ca)", "pull");
FEATURE(CGROUP_SWITCHES, VERSION(5, 13), "the cgroup-switches event", "perf_event_open(2)");
DEFECT(AUX_FULL_NOT_DISABLED, VERSION(6, 16),
	"an event whose AUX buffer fills stays enabled, so enabling it does nothing (1476b218327b)",
	"pull; Fixes ca6c21327c6a, pull; source: not in 5.10.223, still in 6.12.117; not checked: which of 5.15, 5.19 and 6.0 got the bug",
	.since = VERSION(6, 1), .spread = { { 5, 15, 0 }, { 5, 19, 0 }, { 6, 0, 0 } });
DEFECT(START_RESTARTS_EVERY_PMU, VERSION(6, 12),
	"starting an event stops and starts those of every other PMU on its CPU",
	"pull; source: still in 6.1.176; first version unknown");
DEFECT(MIGRATION_ENABLES_EVENTS, UNFIXED,
	"perf_pmu_migrate_context() enables the disabled events that it moves to another CPU",
	"source: in 5.10.13 to 7.3.8; first version unknown");
DEFECT(CHILD_TIME_LOST_AT_EXIT, UNFIXED,
	"an inherited event that is not running when its task exits loses its last stretch of time_enabled",
	"stable; source: not in 5.10.223; a3c3c66670ce mended it in 6.12.23, and c418d8b4d7a4 brought it back in 6.17.13; not checked: 5.13, which is inferred from the stable releases",
	.since = VERSION(5, 13), .spread = { { 5, 10, 36 }, { 5, 11, 20 }, { 5, 12, 3 } },
	.stable = { { 6, 12, 23 } });
DEFECT(CGROUP_TIME_RUNS_ON, VERSION(6, 2),
	"a cgroup's event gains time_enabled before it is switched in, so tools scale its count up",
	"seen in 5.10.223 and 6.1.176, and not in 6.12; not checked: 6.2, which is inferred from bd2756811766, where the PMUs came to share one context");
DEFECT(EXCLUSIVE_NOT_ROTATED, VERSION(5, 10),
	"an exclusive group and its rivals are never multiplexed (2714c3962f30)", "pull");
DEFECT(INHERITED_GROUP_CHANGES_PMU, VERSION(7, 0),
	"a child's copy of a hardware group with a software leader is scheduled as software, which can corrupt memory on x86 (4b9ce6719606)",
	"not checked: 7.0, which is inferred from its date of March 2026; first version unknown");
DEFECT(SOFTWARE_MEMBER_STARTS_LATE, UNFIXED,
	"a software event that joins a running software group, or is enabled in one, waits for a context switch if it or the leader is a clock",
	"source: in 7.3.8; first version unknown");
DEFECT(MOVED_GROUP_FORGETS_STATE, UNFIXED,
	"when the first hardware event joins a software group, the group goes back to being enabled or disabled as it was opened",
	"source: in 7.3.8; first version unknown");
DEFECT(RESET_KEEPS_DEAD_CHILDREN, UNFIXED,
	"PERF_EVENT_IOC_RESET leaves the counts of children that have exited",
	"source: in 7.3.8; first version unknown");
DEFECT(INHERIT_STAT_MIXES_EVENTS, UNFIXED,
	"with inherit_stat, a switch between a parent and its child exchanges the counts of different events",
	"source: in 7.3.8; first version unknown");
DEFECT(REMOVE_ON_EXEC_LOSES_COUNT, UNFIXED,
	"when remove_on_exec takes a child's event, what it counted since it was last read or switched out is lost",
	"source: in 7.3.8; first version unknown");
FEATURE(SIGTRAP, VERSION(5, 13), "perf_event_attr.sigtrap (97ba62b27867)",
	"its first fix, 9d7a6c95f62b, is marked for stable 5.13 and later");
FEATURE(WATERMARK_SIGNAL, VERSION(6, 10),
	"a signal when a ring passes its watermark (fd20bb51ed39)",
	"the commit entered perf/core in April 2024; not checked: the pull request");
FEATURE(PINNED_ERROR_WAKES, VERSION(6, 15),
	"POLLERR for a pinned event with no counter (0db61388b389)",
	"pull");
DEFECT(SIGTRAP_NEEDS_NO_CAP_KILL, VERSION(5, 14),
	"CAP_PERFMON alone lets an event send SIGTRAP to any task (9d7a6c95f62b)",
	"the commit entered perf/urgent in July 2021; Fixes 97ba62b27867",
	.needs = FEATURE_SIGTRAP);
DEFECT(WAITING_PAGE_IS_STALE, VERSION(5, 15),
	"the user page of an event that waits for a counter gains no time_enabled (f79256532682)",
	"stable; first version unknown", .stable = { { 5, 14, 13 } });
DEFECT(BLOCKED_SIGTRAP_KILLS, VERSION(5, 19),
	"an event's SIGTRAP kills a task that has it blocked (78ed93d72ded)",
	"the commit entered perf/core in April 2022; not checked: the pull request",
	.needs = FEATURE_SIGTRAP);
DEFECT(OUTPUT_COMPARES_CONTEXTS, VERSION(6, 3),
	"a task's events cannot share a ring by PERF_FLAG_FD_OUTPUT, nor between hardware and software (24d3ae2f37d8)",
	"pull; first version unknown");
DEFECT(POLL_LACKS_RDNORM, VERSION(6, 15), "a ring with data never polls POLLRDNORM (c96fff391c09)",
	"the commit entered perf/core just before 0db61388b389; first version unknown");
DEFECT(RING_CAN_BE_SPLIT, VERSION(6, 17),
	"unmapping part of a ring succeeds, and leaks references to it (b024d7b56c77)",
	"stable; Fixes 45bfb2e50471", .since = VERSION(4, 1), .stable = { { 6, 12, 42 } });
DEFECT(CLOCK_LIMIT_HANGS, VERSION(6, 18),
	"a software clock that reaches the limit of PERF_EVENT_IOC_REFRESH hangs its CPU (eb3182ef0405)",
	"the commit was posted for stable 6.17 in November 2025; not checked: which releases have 18dbcbfabfff, which brought the bug");
DEFECT(SECOND_MAPPING_LEAKS, UNFIXED,
	"mapping a ring again takes its pages from the user's perf_event_mlock_kb for good",
	"source: in 7.3.8; not checked: 6.15 as the release of 0c8a4e4139ad, which a posted fix blames",
	.since = VERSION(6, 15));
DEFECT(SOFTWARE_SAMPLE_REUSED, UNFIXED,
	"when several events sample one page fault or other software event, all get the first one's ID and time",
	"source: in 7.3.8; 1d1bfe30dad5 mended the same for tracepoints; first version unknown");
DEFECT(TIME_ZERO_IGNORES_CLOCKID, UNFIXED,
	"on arm64 the user page offers time_zero for records that are stamped by another clock",
	"source: in 7.3.8; first version unknown");
DEFECT(UNCORE_OVERSIZED_GROUP, UNFIXED,
	"the driver accepts a group that is larger than its counters",
	"source: in 7.3.8; first version unknown");
FEATURE(SAMPLE_AUX, VERSION(5, 5), "PERF_SAMPLE_AUX", "not checked: from memory of a4faf00d994c");
FEATURE(CGROUP_RECORDS, VERSION(5, 7), "attr.cgroup", "perf_event_open(2)");
FEATURE(SAMPLE_PAGE_SIZE, VERSION(5, 11), "page sizes in samples", "perf_event_open(2)");
FEATURE(SAMPLE_WEIGHT_STRUCT, VERSION(5, 12), "PERF_SAMPLE_WEIGHT_STRUCT", "perf_event_open(2)");
FEATURE(MMAP_BUILD_ID, VERSION(5, 12), "attr.build_id", "perf_event_open(2)");
FEATURE(INHERITED_SAMPLE_READ, VERSION(6, 12), "PERF_SAMPLE_READ with inherit (7e8b255650fc)",
	"in Debian's 6.12; not checked: 6.11");
FEATURE(DEFERRED_CALLCHAIN, VERSION(6, 19), "attr.defer_callchain",
	"source: in 7.3.8; not checked: 6.19 itself");
DEFECT(SAMPLING_AN_EXIT_CRASHES, VERSION(7, 0),
	"sampling the user stack of a task that is exiting can crash the kernel (4f6fc7821283, e9bbfb4bfa86)",
	"the commits' messages; not checked: the stable releases of the second; first version unknown");
DEFECT(EXIT_NAMES_ITSELF, VERSION(5, 7),
	"PERF_RECORD_EXIT gives the task itself as its parent (f3bed55e8509)",
	"pull; not checked: the stable releases");
DEFECT(SMALL_PERIOD_NEVER_FALLS, VERSION(6, 12),
	"in frequency mode, a period that is less than 15 too long is never lowered (62c0b1061593)",
	"in tip's perf/core for 6.12; not checked: the stable releases");
DEFECT(NO_READ_AT_EXIT, VERSION(6, 19),
	"a child's exit gives no PERF_RECORD_READ, so inherit_stat does nothing (c418d8b4d7a4)",
	"in tip for 6.19; still in 6.12.117; not checked: the stable releases; first version unknown");
DEFECT(BUILD_ID_FLAG_LEAKS, VERSION(7, 3),
	"once an event has had a build ID, the MMAP2 of other events has its flag too",
	"seen in 6.12.107, and not in 6.12.117 or 7.3.8; not checked: which releases first had the fix",
	.needs = FEATURE_MMAP_BUILD_ID, .stable = { { 6, 12, 117 } });
DEFECT(NEW_PERIOD_KEEPS_THE_LAST, UNFIXED,
	"after PERF_EVENT_IOC_PERIOD, a clock's samples give the old period, and another software event waits for it once more",
	"source: in 7.3.8; first version unknown");
DEFECT(THROTTLED_TASK_CLOCK_GAINS, UNFIXED,
	"each time that task-clock is unthrottled, it counts again the time since its task was switched in",
	"source: in 7.3.8; first version unknown");
DEFECT(THROTTLED_MEMBER_STAYS_STOPPED, VERSION(6, 16),
	"the tick restarts only leaders, so a throttled member of a group waits for a context switch (9734e25fbf5a)",
	"seen in 6.12.117; not checked: the stable releases, and that 0259bf63f71e brought it; first version unknown");
DEFECT(CPU_EVENT_MISSES_SIDE_BAND, UNFIXED,
	"an event on a CPU gets NAMESPACES and CGROUP records only if it asks for another kind too",
	"source: in 7.3.8; first version unknown");
/* clang-format on */
