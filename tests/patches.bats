#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
#
# make patches

load helpers
load mails

setup_file() {
	local paths

	be_a_sender
	mapfile -t paths < <(sed -n 's|^+++ b/||p' "$TOP"/lab/drivers/*/fixes/*.patch | sort -u)
	small_linux "$BATS_FILE_TMPDIR/linux" "${paths[@]}"
	make -s -C "$TOP" patches O="$BATS_FILE_TMPDIR/out" >"$BATS_FILE_TMPDIR/said"
}

setup() {
	MAILS=$BATS_FILE_TMPDIR/out/patches
	git clone -q "$BATS_FILE_TMPDIR/linux" "$BATS_TEST_TMPDIR/linux"
	cd "$BATS_TEST_TMPDIR/linux" || return
}

# write VARIABLE=VALUE...
write() {
	make -s -C "$TOP" patches O="$BATS_TEST_TMPDIR/out" "$@"
}

@test "git am takes each mail alone, and all of them in the order listed" {
	local mail mails fixes=("$TOP"/lab/drivers/*/fixes/*.patch)

	mapfile -t mails < <(awk -F '[ ,]+' '$2 ~ /\.patch$/ { print $2 }' "$BATS_FILE_TMPDIR/said")
	[ "${#mails[@]}" = "${#fixes[@]}" ]
	for mail in "${mails[@]}"; do
		grep -q '^It goes after' "$MAILS/$mail" || git apply --check "$MAILS/$mail"
	done
	git am -q "${mails[@]/#/$MAILS/}"
	[ "$(git log --format='%an <%ae>' origin/HEAD.. | sort -u)" = "$SENDER" ]
	[ "$(git log --oneline --grep='^Assisted-by: LLM' | wc -l)" = "${#fixes[@]}" ]
	run -1 grep -rE '^(Signed-off-by|Lab-)' "$MAILS"
}

@test "checkpatch has nothing to say of the mails, but that they are not signed off" {
	checkpatch_mails "$MAILS"/*/*.patch
}

@test "the worst bugs come first, and hardening is apart" {
	[ "$(awk '$2 ~ /^defect\// { print $1 }' "$BATS_FILE_TMPDIR/said" | uniq | xargs)" = \
		'crash wrong-data lost-data refusal minor' ]
	ls "$MAILS"/hardening/*-power_config1_masked_late.patch
}

@test "a mail comes with the one that it needs, and one that does not apply is named" {
	git am -q "$MAILS"/*/*-tad_refuses_enabled.patch
	run -2 write KERNEL_SRC="$PWD" FIX='power_last_* tad_refuses_enabled'
	has defect/01-power_open_sets_branch_filter.patch
	has 'arguable/01-power_last_branch_filter_wins.patch, after defect/01-power_open_sets_branch_filter.patch'
	has 'were left out: tad_refuses_enabled'
	[ ! "$(git status --porcelain)" ]
	run -2 write FIX=none
	has "there is no fix 'none'"
}

@test "mails that the user has edited are not overwritten" {
	write FIX=tad_refuses_enabled
	write FIX=tad_oversized_group
	echo "Signed-off-by: $SENDER" >>"$BATS_TEST_TMPDIR"/out/patches/defect/01-tad_oversized_group.patch
	run -2 write FIX=tad_oversized_group
	has 'has changed since it was written'
	grep -rq Signed-off-by "$BATS_TEST_TMPDIR/out/patches"
}

@test "with no git identity, none is made up" {
	copy_project "$BATS_TEST_TMPDIR/project"
	unset GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL EMAIL
	run -2 make -s -C "$BATS_TEST_TMPDIR/project" patches
	has 'git config --global user.name'
}
