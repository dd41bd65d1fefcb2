# SPDX-License-Identifier: GPL-2.0
"""usage: patches TREE FOLDER [PATTERN...]

"make patches": writes each fix as a mail against the Linux in TREE, which is only read.
"""

import re
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

from . import TOP
from .errors import LabError, run_main
from .fix_file import HARMS, PATCH_KINDS, Fix, read_fix
from .mails import ASSISTED_BY, Scratch, publish, run, wrapped


def paths_of(fix: Fix) -> list[str]:
    paths: list[str] = re.findall(r"^\+\+\+ b/(\S+)", fix.diff, re.M)
    for path in paths:
        if path.startswith("/") or ".." in path.split("/"):
            raise LabError(f"{fix.path}: {path} is outside the tree")
    return paths


def with_prerequisites(fix: Fix, fixes: dict[str, Fix]) -> list[Fix]:
    for name in fix.after:
        if name not in fixes or fixes[name].after:
            raise LabError(f"{fix.path}: Lab-after must name a patch that has none, not {name}")
    return [*(fixes[name] for name in fix.after), fix]


def changelog(fix: Fix) -> str:
    """The patch's message, with how it was found and tested before its tags."""
    tags = re.findall(r"^Fixes: .*\n", fix.message, re.M)
    text = re.sub(r"^Fixes: .*\n", "", fix.message, flags=re.M).strip()
    origin = wrapped("Found with pmu-selftests on an emulated machine, where "
                     f"{fix.rules[0]} shows the bug and passes with this patch. Not tested on a "
                     "hardware PMU. A language model wrote the test, the patch and this message.")
    return f"{text}\n\n{origin}\n\n{''.join(tags)}{ASSISTED_BY} pmu-selftests\n"


def reproducer(fix: Fix) -> str:
    """Its steps in docs/reproducers.md, less the advice on where to report it."""
    page = (TOP / "docs/reproducers.md").read_text(encoding="utf-8")
    section = re.search(rf"^### {re.escape(fix.path.stem)}\n(.*?)(?=^##|\Z)", page, re.S | re.M)
    if not section:
        return ""
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", section[1]).replace("`", "").replace("**", "")
    text = re.sub(r"^(Also r|R)eport .*?\.( |$)", "", text, flags=re.M)
    lines = [wrapped(line, "   " if re.match(r"\d\. |- ", line) else "", first="")
             for line in text.strip().splitlines()]
    return "To reproduce it:\n\n" + "\n".join(lines) + "\n\n"


def mail(scratch: Scratch, chain: list[Fix]) -> str:
    """That of the last fix, which goes on top of the others."""
    scratch.git("reset", "--quiet", "--hard", "base")
    for fix in chain:
        run(["patch", "--strip=1", "--fuzz=0", "--force", "--no-backup-if-mismatch",
             "--reject-file=-"], scratch.folder, fix.diff)
        scratch.commit(changelog(fix))
    remarks = "".join(wrapped(f'It goes after "{fix.message.splitlines()[0]}".') + "\n\n"
                      for fix in chain[:-1]) + reproducer(chain[-1])
    return scratch.format_patch("--stdout", "-1").replace("\n---\n", f"\n---\n{remarks}", 1)


def listed(fix: Fix, written: dict[str, str]) -> str:
    """Its line in the listing, from the file that each fix was written to."""
    after = "".join(f", after {written.get(name, name)}" for name in fix.after)
    mark = "" if "Fixes: " in fix.message else " (*)"
    return f"{fix.harm:11} {written[fix.path.stem]}{after}{mark}"


def main(arguments: list[str]) -> int:
    tree, folder, patterns = Path(arguments[0]), Path(arguments[1]), arguments[2:]
    fixes = {path.stem: read_fix(path) for path in sorted(TOP.glob("lab/drivers/*/fixes/*.patch"))}
    for pattern in patterns:
        if pattern != "all" and not any(fnmatchcase(name, pattern) for name in fixes):
            raise LabError(f"there is no fix '{pattern}'. There are: {' '.join(fixes)}")
    wanted = {part.path for name, fix in fixes.items() for part in with_prerequisites(fix, fixes)
              if any(each == "all" or fnmatchcase(name, each) for each in patterns or ["all"])}
    chosen = sorted((fix for fix in fixes.values() if fix.path in wanted),
                    key=lambda fix: (list(PATCH_KINDS).index(fix.kind), HARMS.index(fix.harm),
                                     bool(fix.after)))
    mails: dict[str, str] = {}
    written: dict[str, str] = {}
    left_out = []
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Scratch(Path(temporary), tree, {path for fix in chosen for path in paths_of(fix)})
        for fix in chosen:
            if not fix.rules:
                raise LabError(f"{fix.path}: it has no Lab-rule line")
            try:
                text = mail(scratch, with_prerequisites(fix, fixes))
            except LabError:
                left_out.append(fix.path.stem)
                continue
            number = 1 + sum(name.startswith(f"{fix.kind}/") for name in mails)
            written[fix.path.stem] = f"{fix.kind}/{number:02}-{fix.path.name}"
            mails[written[fix.path.stem]] = text
    publish(mails, folder)
    listing = [listed(fixes[name], written) for name in written]
    print(*listing, sep="\n")
    if any(line.endswith("(*)") for line in listing):
        print("(*) It has no Fixes: tag, as the commit that brought the bug is not known.")
    print(f"Wrote {len(mails)} mails in {folder}, from {scratch.author.name} "
          f"<{scratch.author.email}>.\nA language model wrote them. Review each, and sign it off, "
          "before you send it: see docs/patches.md.")
    if left_out:
        raise LabError(f"these do not apply to {tree}, and were left out: {' '.join(left_out)}")
    return 0


if __name__ == "__main__":
    run_main(main)
