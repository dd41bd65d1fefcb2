# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Patches to a source tree that is only read.

# apply_patch FILE TREE OVERLAY: leaves in OVERLAY the patched copy of each file of TREE
# that FILE changes. A hunk that would need fuzz is an error.
apply_patch() {
	local file=$1 tree=$2 overlay=$3 paths path said

	command -v patch >/dev/null || need_packages patch
	paths=$(sed -n 's|^+++ b/\([^[:space:]]*\).*|\1|p' "$file")
	[[ $paths ]] || die "$file: it changes no file"
	while read -r path; do
		[[ /$path/ != */../* && -f $tree/$path ]] || die "$file: there is no $path to patch"
		[[ -f $overlay/$path ]] || install -Dm 644 "$tree/$path" "$overlay/$path"
	done <<<"$paths"
	said=$(patch --directory="$overlay" --strip=1 --fuzz=0 --force --no-backup-if-mismatch \
		--reject-file=- <"$file" 2>&1) || die "$file: it does not apply" "$said"
}

# fix_files NAME: prints the path of that fix, after any that its Lab-after line names.
fix_files() (
	cd "$TOP" || exit
	for name in $(sed -n 's/^Lab-after: *//p' lab/drivers/*/fixes/"$1.patch") "$1"; do
		printf '%s\n' lab/drivers/*/fixes/"$name.patch"
	done
)

# patch_in FOLDER TREE FILE: applies FILE, with no fuzz, to FOLDER's copies of the files of TREE,
# and prints what patch says. Hunks may have moved.
patch_in() {
	local path

	while read -r path; do
		[[ /$path/ != */../* ]] || die "$3: $path is outside the tree"
		[[ -f $1/$path || ! -f $2/$path ]] || install -Dm 644 "$2/$path" "$1/$path"
	done < <(sed -n 's|^+++ b/\([^[:space:]]*\).*|\1|p' "$3")
	patch --directory="$1" --strip=1 --fuzz=0 --force --no-backup-if-mismatch --reject-file=- \
		<"$3" 2>&1
}

# apply_series TITLE TREE OVERLAY FILE...: leaves in OVERLAY the copy of each file of TREE that the
# patches change, in order. Unless every hunk applies at its own line, OVERLAY is left as it was.
apply_series() (
	local title=$1 original=$2 overlay=$3 scratch file said

	need_packages patch
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	for file in "${@:4}"; do
		said=$(patch_in "$scratch" "$original" "$file") ||
			die "${file#"$TOP"/} does not apply to $title" "$said"
		[[ $said != *'(offset '* ]] ||
			die "${file#"$TOP"/} does not apply exactly to $title, as some lines have moved" "$said" \
				"scripts/lab/refresh-patches.sh renumbers the hunks. Check the result, and commit it."
	done
	mkdir -p "$overlay"
	cp -r "$scratch/." "$overlay"
)
