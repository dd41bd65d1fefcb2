#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: fixes.sh RESULTS
#
# "make fixes": tries each patch of lab/drivers/*/fixes, or those of FIX, and checks that the rules
# which it names go from XFAIL to PASS. The fix "all" is every patch in one kernel.

source "${0%/*}/../lib/all.sh"
source "$TOP/scripts/lab/pmulab.sh"

results=$(realpath -m "$1")
all_fixes=$(basename -s .patch "$TOP"/lab/drivers/*/fixes/*.patch all)
declare -A suite_is_built

# lab_rules FILE: prints "MACHINE RULE" for each Lab-rule line.
lab_rules() {
	sed -n 's/^Lab-rule: *//p' "$1"
}

machines_of() {
	lab_rules "$1" | cut -d ' ' -f 1 | sort -u
}

# rules_of FILE MACHINE
rules_of() {
	lab_rules "$1" | awk -v name="$2" '$1 == name { print $2 }'
}

# Finds what is wrong with a patch before anything is built.
check_patch() {
	local name rule

	[[ $(lab_rules "$1") ]] || die "$1: it has no Lab-rule line"
	while read -r name rule; do
		[[ $rule =~ ^[a-z0-9_]+\.[a-z0-9_]+$ ]] || die "$1: expected \"Lab-rule: MACHINE RULE\""
		pieces key lab.arch "$name" >/dev/null
	done < <(lab_rules "$1")
	rm -rf "$trial/overlay"
	apply_patch "$1" "$tree" "$trial/overlay"
}

# boot FOLDER MACHINE PROGRAMS [PATCH]: leaves the logs and MACHINE.outcomes in FOLDER.
boot() {
	local folder=$1 name=$2 arch

	arch=$(pieces key lab.arch "$name")
	[[ ${suite_is_built[$arch]:-} ]] || pieces suite "$arch" "$results/suite"
	suite_is_built[$arch]=yes
	[[ ! ${4:-} || -d $folder/kernels/$arch ]] || pmulab rebuild kernel "$arch" "$folder/kernels/$arch" "$4"
	REPEAT=1 CONDITION='' PMU_STRICT=0 \
		pieces boot "$folder" "$name" --suites "$results/suite" --tests "$3" ${4:+--kernels "$folder/kernels"}
	outcomes "$folder/$name.tap" >"$folder/$name.outcomes"
}

# surprises OUTCOMES EXPECTED BANNED RULES: prints each of RULES that is not EXPECTED, and
# each other test whose outcome matches BANNED.
surprises() {
	awk -v expected="$2" -v banned="^($3)\$" -v rules="$4" '
		BEGIN { for (i = split(rules, list); i; i--) named[list[i]] }
		$2 in named ? $1 != expected : $1 ~ banned { print $2 " is " $1 }
		{ delete named[$2] }
		END { for (rule in named) print rule " did not run" }' "$1"
}

# verdict FIX MACHINE PROBLEMS GOOD-NEWS
verdict() {
	if [[ $3 ]]; then
		echo "UNPROVEN $1 on $2: ${3//$'\n'/; }"
		unproven[$1]=yes
	else
		echo "fixed $1 on $2: $4"
	fi
}

try_fix() {
	local folder=$results/fixes/$1 file name rules programs problems

	file=$(echo "$TOP"/lab/drivers/*/fixes/"$1.patch")
	rm -rf "$folder"
	mkdir -p "$folder"
	fix_files "$1" | (cd "$TOP" && xargs cat) >"$folder/$1.patch"
	for name in $(machines_of "$file"); do
		rules=$(rules_of "$file" "$name" | xargs)
		programs=$(rules_of "$file" "$name" | cut -d . -f 1 | xargs)
		boot "$folder/with" "$name" "$programs" "$folder/$1.patch"
		boot "$folder/without" "$name" "$programs"
		problems=$(
			surprises "$folder/without/$name.outcomes" XFAIL 'FAIL|MISSING' "$rules" | sed 's/^/without it, /'
			surprises "$folder/with/$name.outcomes" PASS 'FAIL|MISSING' "$rules" | sed 's/^/with it, /'
		)
		verdict "$1" "$name" "$problems" "$rules"
	done
	rm -r "$folder/with/kernels"
}

# patches_for ARCH: prints those of the perf core, and those whose rules run on that architecture.
patches_for() {
	local file

	for file in "$TOP"/lab/drivers/*/fixes/*.patch; do
		if grep -q '^+++ b/kernel/' "$file" ||
			[[ $(pieces key lab.arch "$(machines_of "$file" | sed -n 1p)") == "$1" ]]; then
			cat "$file"
		fi
	done
}

# Runs every program, on each machine that a patch names or on those of MACHINE.
try_all() {
	local folder=$results/fixes/all file=$results/fixes/all/all.patch name arch rules problems

	rm -rf "$folder"
	mkdir -p "$folder"
	cat "$TOP"/lab/drivers/*/fixes/*.patch >"$file"
	for name in ${MACHINE:-$(machines_of "$file")}; do
		rules=$(rules_of "$file" "$name" | xargs)
		arch=$(pieces key lab.arch "$name")
		[[ -f $folder/$arch.patch ]] || patches_for "$arch" >"$folder/$arch.patch"
		boot "$folder" "$name" '*' "$folder/$arch.patch"
		problems=$(surprises "$folder/$name.outcomes" PASS 'FAIL|MISSING|XFAIL' "$rules")
		verdict all "$name" "$problems" \
			"$(grep -c ^PASS "$folder/$name.outcomes") PASS, no FAIL and no known bug"
	done
	rm -r "$folder/kernels"
}

chosen=$(pieces choose fix "${FIX:-}" "$all_fixes")
mapfile -t fixes <<<"$chosen"
tree=$(linux_tree)
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
for file in "$TOP"/lab/drivers/*/fixes/*.patch; do
	if grep -qxFe all -e "$(basename "$file" .patch)" <<<"$chosen"; then
		check_patch "$file"
	fi
done

lock "$results"
declare -A unproven=()
for fix in "${fixes[@]}"; do
	if [[ $fix == all ]]; then
		try_all
	else
		try_fix "$fix"
	fi
done
echo "$((${#fixes[@]} - ${#unproven[@]})) of ${#fixes[@]} fixes proven. The logs are in $1/fixes"
((${#unproven[@]} == 0))
