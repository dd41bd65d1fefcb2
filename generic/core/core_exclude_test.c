// SPDX-License-Identifier: GPL-2.0
/* The exclude_* flags. Applies everywhere; a driver's own rules check its hypervisor and guests. */
#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>

#include "../../common/harness.h"
#include "../../common/platform.h"
#include "panel.h"
#include "sampling.h"

#define SOURCE MAN_PAGE ", exclude_user and exclude_kernel"
#define KERNEL_PAGES 40
#define TIMING_RUNS 4
#define MOST_UNITS 8
#define WORK_PER_READ 16
/* A disturbance that is too short to see spoils a few tries, and a flaky driver about half. */
#define MOST_TRIES (8 * SEVERAL_TIMES)
#define TOO_MANY_WRONG (MOST_TRIES / 3)

#define IDLE_PERIODS 12

enum { USER = 1, KERNEL = 2 };

static struct event in_modes(struct event event, int modes)
{
	event.attr.exclude_user = !(modes & USER);
	event.attr.exclude_kernel = !(modes & KERNEL);
	return event;
}

/* The kernel takes the fault as it writes to each new page. */
static void fault_in_kernel(int pages)
{
	size_t page = getpagesize(), size = pages * page;
	u8 *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	setup_sys(memory == MAP_FAILED ? -1 : 0);
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (int i = 0; i < pages; i++)
		setup_sys(syscall(SYS_getcpu, memory + i * page, NULL, NULL));
	munmap(memory, size);
}

RULE_GROUP(core_exclude)

RULE(core_exclude, faults_by_mode, NEEDS(&kernel_events),
	"A software event counts only in the modes that it does not exclude. exclude_hv, exclude_guest and exclude_idle hide nothing of a plain task.",
	SOURCE)
{
	for (int flags = 0; flags < 8; flags++) {
		struct event event = in_modes(software_event_of(PERF_COUNT_SW_PAGE_FAULTS), flags);
		u64 least = (flags & USER ? UNIT_PAGES : 0) + (flags & KERNEL ? KERNEL_PAGES : 0);
		u64 count, strays;

		event.attr.exclude_hv = event.attr.exclude_guest = event.attr.exclude_idle =
			flags >> 2;
		must_start(&event, 1);
		strays = thread_faults();
		count = must_read(&event).value;
		workload_faults(UNIT_PAGES);
		fault_in_kernel(KERNEL_PAGES);
		count = must_finish(&event).value - count;
		strays = thread_faults() - strays - UNIT_PAGES - KERNEL_PAGES;
		check_event(&event, count >= least && count <= least + strays,
			    "expected %llu and at most %llu more, got %llu", least, strays, count);
	}
}

static void work_in(int mode, int units)
{
	static u8 buffer[256 * KIB];
	static int zeros;

	zeros = zeros ?: (int)setup_sys(open("/dev/zero", O_RDONLY | O_CLOEXEC));
	for (int i = 0; i < units; i++) {
		if (mode == USER)
			workload_spin(UNIT_TURNS);
		else
			setup_sys(read(zeros, buffer, sizeof(buffer)));
	}
}

/* An interrupt or a stall of an emulator adds cycles in either mode, and shows as a slow run. */
static u64 count_work_in(int mode, int units, struct event event, u64 *quickest)
{
	u64 count, took;

	must_start_pinned(&event, 1);
	took = now_ns();
	count = must_read(&event).value;
	work_in(mode, units);
	count = must_read(&event).value - count;
	took = now_ns() - took;
	event_close(&event);
	*quickest = min(*quickest, took);
	if (took > *quickest + *quickest / 2)
		disturbed("a run that was slower than others");
	return count;
}

static u64 quickest_run(int mode, int units, struct event event)
{
	u64 quickest = ~0ULL;

	for (int i = 0; i < TIMING_RUNS; i++)
		count_work_in(mode, units, event, &quickest);
	return quickest;
}

static void check_counts_in(int mode, struct event subject)
{
	struct event shows = in_modes(subject, mode), hides = in_modes(subject, ~mode);
	u64 shown = 0, hidden = 0, reads = quickest_run(mode, 0, shows), quickest;
	int tries = 0, wrong = 0, units = 1;

	/* Just enough to dwarf the reads, so that some runs escape a stall and others look slow. */
	while ((quickest = quickest_run(mode, units, shows)) < WORK_PER_READ * reads &&
	       units < MOST_UNITS)
		units *= 2;
	do {
		int wanted = tries + SEVERAL_TIMES;

		MEASURE(SEVERAL_TIMES) {
			u64 with = count_work_in(mode, units, shows, &quickest);
			u64 without = count_work_in(mode, units, hides, &quickest);

			if (try_is_disturbed())
				continue;
			tries++;
			if (without >= with / 2) {
				wrong++;
				shown = with;
				hidden = without;
			}
		}
		if (tries < wanted && wrong < TOO_MANY_WRONG)
			return;
	} while (wrong && wrong < TOO_MANY_WRONG && tries < MOST_TRIES);
	check_count(&hides, wrong < TOO_MANY_WRONG,
		    "expected under half of the work's %llu, got %llu; and so in %d of %d tries",
		    shown, hidden, wrong, tries);
}

RULE(core_exclude, hardware_by_mode, NEEDS(&kernel_events),
	"exclude_user hides a loop from a hardware event, and exclude_kernel hides a long system call.",
	SOURCE)
{
	for_each_subject(subject, HARDWARE) {
		/* They are steadier than cycles, which go on while an emulated CPU is stalled. */
		int err = instructions_event(&subject, subject_pmu);

		setup(err == -ENOENT ? 0 : err);
		/* A kernel that is a hypervisor too may count as either. */
		subject.attr.exclude_hv = 0;
		check_counts_in(USER, subject);
		check_counts_in(KERNEL, subject);
	}
}

static int idle_samples(struct ring *ring, const struct event *event)
{
	struct sample sample;
	int count = 0;

	while (must_next_sample(ring, event, &sample))
		count += !sample.tid;
	return count;
}

RULE(core_exclude, idle, NEEDS(&cpu_events, &kernel_events),
	"With exclude_idle, a clock takes no sample of the idle task.", MAN_PAGE ", exclude_idle")
{
	/* There every task of another namespace has the ID of the idle task. */
	if (is_in_a_pid_namespace())
		skip("we cannot tell the idle task from others; run outside any container");
	for_each_subject(clock, CPU_CLOCK | TASK_CLOCK) {
		struct event events[2];
		struct ring rings[2];
		int with, without;

		clock = in_modes(event_on_cpu(clock, sched_getcpu()), USER | KERNEL);
		/* Between them, the two interrupt as often as one sampler may. */
		clock.attr.sample_period = 2 * sample_interval();
		clock.attr.sample_type = PERF_SAMPLE_TID;
		for (int i = 0; i < 2; i++) {
			events[i] = clock;
			events[i].attr.exclude_idle = i;
			must_start_mapped(&events[i], 1, &rings[i], 0);
		}
		usleep(IDLE_PERIODS * clock.attr.sample_period / 1000);
		without = idle_samples(&rings[0], &events[0]);
		with = idle_samples(&rings[1], &events[1]);
		if (without || with)
			check_event(
				&events[1], !with,
				"expected no sample of the idle task, got %d, and %d without the flag",
				with, without);
		else
			skip_part("CPU %d was never idle; run it on an idle machine", clock.cpu);
		for (int i = 0; i < 2; i++)
			group_close_mapped(&events[i], 1, &rings[i]);
	}
}

RULES_MAIN
