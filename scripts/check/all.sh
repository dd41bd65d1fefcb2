#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: all.sh BUILD
#
# "make check-all": runs the parts of PARTS, or all, and ends with their totals. A part that
# has passed is not run again while the source stays the same.

source "${0%/*}/../lib/all.sh"
source "$TOP/scripts/check/tally.sh"

# These have two types of core, SPE, POWER and the Marvell PMUs. "make check" uses others.
ONE_OF_EACH='big-little spe-v1p2 odyssey power9'

build=$1
out=$build/check-all

# part_digest PART: of all that could change its result. A new folder counts until it is left out here.
part_digest() {
	local entry entries=() patches=()

	for entry in * lab/* lab/drivers/*/*; do
		[[ $entry =~ ^(build|docs|tests|.*\.md|lab(/drivers|/outcomes)?|lab/drivers/.*/(faults|fixes))$ ||
			$(realpath -m "$build")/ == "$TOP/$entry"/* ]] || entries+=("$entry")
	done
	case $1 in
	fix-all) patches=(lab/drivers/*/fixes) ;;
	fix-*) mapfile -t patches < <(fix_files "${1#*-}") ;;
	bats-* | tidy) entries+=(tests lab/drivers/*/{faults,fixes}) ;;
	esac
	digest "${entries[@]}" "${patches[@]}"
}

all_parts() {
	local name

	printf '%s\n' machines outcomes faults perf-client tidy
	for name in $SLOW_BATS; do
		echo "bats-$name"
	done
	for name in $(pieces conditions); do
		echo "condition-$name"
	done
	entries lab/kernel/series | awk '{ print "kernel-" $2 } END { print "kernel-backport" }'
	basename -s .patch lab/drivers/*/fixes/*.patch all | sed 's/^/fix-/'
}

# recorded PART: prints its "PASSED FAILED SKIPPED", if it last ran on this source.
recorded() {
	[[ ! -f $out/$1.result ]] || sed -n "s/^$(part_digest "$1") //p" "$out/$1.result"
}

outcomes_are_recorded() {
	if [[ ! $(recorded machines) ]]; then
		echo 'The part "machines" has not run on this source'
		return 1
	fi
	pmulab recorded compare "$out/machines"
}

run_part() {
	case $1 in
	machines)
		rm -f "$out/$1"/*.tap
		boot "$1" "$out/$1" run
		;;
	outcomes) single "$1" outcomes_are_recorded ;;
	faults) RESUME=1 try_faults "$1" '*' ;;
	perf-client) boot "$1" "$out/$1" perf_client ;;
	tidy) need_check_packages && try_tidy ;;
	bats-*) need_check_packages && try_bats "${1#*-}" ;;
	condition-*) boot "$1" "$out/$1" run MACHINE="$ONE_OF_EACH" CONDITION="${1#*-}" ;;
	kernel-*) boot "$1" "$out/$1" run MACHINE="$ONE_OF_EACH" KERNEL="${1#*-}" ;;
	fix-*) try_fixes "$1" "${1#*-}" ;;
	esac
}

run_and_record() {
	local before=("$passed" "$failed" "$skipped") source

	source=$(part_digest "$1")
	rm -f "$out/$1.result"
	run_part "$1"
	[[ $(part_digest "$1") == "$source" ]] || die "the source changed while $1 ran; run make check-all again"
	echo "$source $((passed - before[0])) $((failed - before[1])) $((skipped - before[2]))" >"$out/$1.result"
}

resume_or_run() {
	local good bad skips

	read -r good bad skips <<<"$(recorded "$1")"
	# These two read what the digest leaves out. Each fault keeps its own record.
	if [[ $bad == 0 && $1 != outcomes && $1 != faults ]]; then
		tally "$1 in an earlier run" 0 "$good" 0 "$skips"
	else
		run_and_record "$1"
	fi
}

cd "$TOP"
[[ $(realpath -m "$build") != "$TOP" ]] || die "O= must not be the checkout itself, whose content says what has passed"
parts=$(pieces choose part "${PARTS:-}" "$(all_parts)")
lock "$out/parts"
for part in $parts; do
	resume_or_run "$part"
done
totals
