#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
#
# make lab, with real boots. The faults tad-warns and tad-crashes cover a kernel that misbehaves.

load helpers

setup_file() {
	copy_project "$BATS_FILE_TMPDIR"
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
	cp -r "$TOP"/lab/{machines,drivers,quick} lab/
}

outcomes() {
	lib eval "source scripts/lab/pmulab.sh; outcomes $1"
}

plan_is_met() {
	[[ $(sed -n 's/^1\.\.//p' "$1") == $(grep -cE '^(not )?ok ' "$1") ]]
}

@test "one machine gives a table, KTAP and a console" {
	run -0 make lab MACHINE=cn10k TESTS='tad_sysfs generic_open' REPEAT=2
	grep -qE '^cn10k +[1-9][0-9]* +0 ' <<<"$output"
	grep -q 'Linux version' build/lab/cn10k.console
	plan_is_met build/lab/cn10k.tap
	run -0 cat build/lab/cn10k.tap
	[[ ${lines[1]} == '# kernel: '[0-9]*aarch64 && ${lines[2]} == '# cpu: implementer'* ]]
	has 'lab.outcomes_stable'
	grep -qF '<dd>cn10k (emulated)' build/lab/report.html
	grep -qF 'It ran only: tad_sysfs generic_open' build/lab/report.html
}

@test "a mistake in a variable keeps the last log, and what a machine leaves out of TESTS is named" {
	run -0 make lab MACHINE=cn10k TESTS='tad_sysfs uncore_unload'
	has 'Of TESTS, cn10k leaves out uncore_unload_test'
	run -2 make lab MACHINE=cn10k TESTS=tad_sysfs.cpumask
	has "no program matches 'tad_sysfs.cpumask'"
	run -2 make lab MACHINE=cn10k CONDITION=none-such
	[[ -s build/lab/cn10k.tap && -s build/lab/report.html ]]
}

@test "the profile that pmutest probe writes passes, and what it says will skip does" {
	run -0 make lab MACHINE='big-little cn10k spe-v1p4 power9' CONDITION=first-profile \
		TESTS='pmuv3_caps pmuv3_slots tad_sysfs spe_sysfs power_sysfs power_radix_scope'
	run -0 sed -n 's/^# probe: //p' build/lab/{big-little,cn10k,spe-v1p4,power9}.tap
	for line in 'pmuv3.slots[0-1] = 3' 'pmuv3.slots[2-3] = 10' 'tad.variant = cn10k' 'tad.count = 6' \
		'spe.count_size[0-1] = 16' 'power.generation = 9' 'pmuv3.counters[0-1] = 6' \
		'pmuv3.counters[2-3] = 9'; do
		has_line "$line"
	done
	for log in build/lab/{cn10k,spe-v1p4,power9}.tap; do
		sed -En 's/^# probe:  +([a-z0-9_]+\.[a-z0-9_]+)$/\1/p' "$log" | sort >forecast
		[[ -s forecast && ! $(outcomes "$log" | sed -n 's/^SKIP //p' | sort | comm -13 - forecast) ]]
	done
}

@test "lab-shell runs a command beside perf, its own modules and a shared folder, and gives its status" {
	mkdir -p 'my, share'
	echo 3 >'my, share/in'
	# shellcheck disable=SC2016 # the guest's shell expands these
	run -2 make lab-shell MACHINE=spe-v1p2 SHARE='my, share' BOOT_TIMEOUT=300 \
		RUN='perf --version; cut -d " " -f 1 /proc/modules >/share/out; exit $(cat /share/in)'
	has 'perf version'
	has 'lab-shell] Error 3'
	[[ $(<'my, share/out') == arm_spe_pmu ]]
}

@test "a test that skips where it should run fails the lab" {
	: >lab/drivers/spe/runs-on
	run -2 make lab MACHINE=cn10k TESTS=spe_sysfs
	has 'FAIL cn10k lab.no_unexpected_skip: spe_sysfs.covers_its_cpus: there is no SPE PMU'
}

@test "declared hardware that the kernel does not show fails" {
	echo 'lab.cmdline = kpti=on' >>lab/machines/spe-v1p2.machine
	run -2 make lab MACHINE=spe-v1p2 TESTS=spe_sysfs
	has 'FAIL spe-v1p2 spe_sysfs.covers_its_cpus'
}

@test "PMU_STRICT makes a known bug fail" {
	run -2 make lab MACHINE=cn10k TESTS=tad_counting PMU_STRICT=1
	has 'FAIL cn10k tad_counting.restart_keeps_count'
}

@test "a hang is a not ok line, in a log whose plan is met" {
	echo 'lab.cmdline = rdinit=/nothing panic=0' >>lab/machines/cn10k.machine
	run -2 make lab MACHINE=cn10k BOOT_TIMEOUT=3
	has 'FAIL cn10k lab.finished: it hung'
	plan_is_met build/lab/cn10k.tap
}

@test "a failed build leaves no log, not even an old one" {
	mkdir -p build/lab
	touch build/lab/cn10k.tap
	echo broken >generic/broken_test.c
	run -2 make lab MACHINE=cn10k
	rm generic/broken_test.c
	has 'broken_test.c'
	[[ ! -e build/lab/cn10k.tap ]]
}

@test "bad arguments and machine files are named" {
	run -2 make lab MACHINE=cn11k
	has "there is no machine 'cn11k'"
	run -2 make lab KERNEL_SRC=docs
	has 'is not the top of a Linux source tree'
	run -2 make lab MACHINE=cn10k KERNEL=2.6
	has "no kernel '2.6'"
	run -2 make faults FAULT=none
	has "there is no fault 'none'"
	run -2 make lab MACHINE=cn10k KERNEL=6.1 DEBUG=kasan
	has 'KERNEL=6.1 is ready built'
	run -2 make lab MACHINE=cn10k COVERAGE=1
	has 'need KERNEL_SRC to be a git tree'
	sed -i '2i lab.colour = red' lab/machines/cn10k.machine
	run -2 make lab MACHINE=cn10k
	has "cn10k.machine:2: unknown key 'lab.colour'"
}

@test "QUICK=1 boots the listed machines, each on its own QEMU and kernel, and gives the time" {
	echo 'machines = cn10k debian-a72' >lab/quick
	run -0 make lab QUICK=1 TESTS=generic_open
	has_line 'Booting cn10k debian-a72'
	grep -qE '^cn10k +[1-9][0-9]* +0 .* [0-9.]+$' <<<"$output"
	grep -qE '^debian-a72 +[1-9][0-9]* +0 .* 6\.12\..*-arm64$' <<<"$output"
	grep -qE '^It took [0-9]+ s' <<<"$output"
	run -2 make lab QUICK=1 MACHINE=cn10k
	has 'give QUICK or MACHINE, not both'
	run -2 make lab QUICK=yes
	has 'QUICK must be 0 or 1'
}

@test "the quick set has Debian's QEMU for each architecture, and needs no third kernel" {
	for name in $(lib values lab/quick machines); do
		file=lab/machines/$name.machine
		echo "$(lib values "$file" lab.arch)/$(lib values "$file" lab.emulator)"
	done >kinds
	[[ $(sort -u kinds | xargs) == 'arm64/ arm64/debian powerpc/ powerpc/debian' ]]
}

@test "a machine must run what the one that it is like does, but for its own exceptions" {
	sed -i '/^lab.may_skip/d; s/^lab.cpu = .*/&,pmu=off/' lab/machines/debian-a72.machine
	echo 'pmuv3_open.* = arm64-plain' >lab/drivers/pmuv3/runs-on
	echo 'lab.may_skip = pmuv3_open.refuses_chain' >>lab/machines/debian-a72.machine
	run -2 make lab MACHINE=debian-a72 TESTS=pmuv3_open
	run -0 grep -A 20 '^not ok .* lab.no_unexpected_skip' build/lab/debian-a72.tap
	has pmuv3_open.refuses_exclude_idle
	lacks pmuv3_open.refuses_chain
}

@test "the machine with 64 CPUs runs each program that visits every CPU" {
	chosen=$(scripts/lab/lab.sh pieces choose program "$(scripts/lab/lab.sh pieces key lab.tests arm64-64cpu)" \
		"$(basename -s .c {arm64,generic,marvell}/*/*_test.c)")
	run -0 grep -lE 'on_each_cpu_of|for_each_cpu' {arm64,generic,marvell}/*/*_test.c
	# These would skip there, for want of hardware.
	chosen+=$(printf '\n%s_test' dsu_cluster pmuv3_idle pmuv3_nmi)
	run -1 grep -vxFf <(echo "$chosen") <(basename -s .c "${lines[@]}")
}

@test "locked-down refuses a kernel that cannot lock down, or did not" {
	run -2 make lab MACHINE=cn10k CONDITION=locked-down KERNEL=backport
	has "locked-down needs one of Debian's kernels"
	echo 'lab.cmdline = lsm=yama' >>lab/machines/debian-pseries.machine
	run -2 make lab MACHINE=debian-pseries CONDITION=locked-down TESTS=generic_open
	has 'FAIL debian-pseries: this kernel did not lock down'
}

@test "check-all goes on from what has passed, until the source changes" {
	rm lab/machines/*
	printf '%s\n' 'lab.arch = arm64' 'lab.tests = generic_open' >lab/machines/cn10k.machine
	run -2 make check-all PARTS='machines outcomes'
	has 'Booting cn10k'
	has_line '1 passed, 1 failed, 0 skipped'

	run -0 make outcomes
	grep -qx 'generic_open.published_events cn10k' lab/outcomes
	grep -q "^| .published_events. | .* | cn10k |$" docs/catalogue.md
	run -0 make check-all PARTS='machines outcomes'
	has 'passed machines in an earlier run'
	lacks Booting
	[[ ${lines[-1]} == '2 passed, 0 failed, 0 skipped' ]]

	echo 'lab.cmdline = rdinit=/nothing' >>lab/machines/cn10k.machine
	run -2 make check-all PARTS=outcomes
	has 'The part "machines" has not run on this source'
	for _ in 1 2; do
		run -2 make check-all PARTS=machines
		has 'Booting cn10k'
		has_line '0 passed, 1 failed, 0 skipped'
	done
}
