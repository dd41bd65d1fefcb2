# SPDX-License-Identifier: GPL-2.0
"""usage: catalogue SUITES

Prints docs/catalogue.md. SUITES has a folder of static programs for each architecture, which
state their rules under QEMU's user-mode emulator.
"""

import re
import subprocess
from itertools import groupby
from pathlib import Path
from typing import Iterator, NamedTuple

from . import recorded
from .descriptors import drivers
from .errors import LabError, run_main
from .suite import program_sources

EMULATORS = {"arm64": "qemu-aarch64", "powerpc": "qemu-ppc64le"}

INTRODUCTION = """\
# Catalogue of rules

`make catalogue` writes this page from the drivers' descriptors, the programs' `--rules` and \
[`lab/outcomes`](../lab/outcomes). It boots nothing.
The machines are the emulated ones on which a rule passes. A `*` marks one where it meets a \
[known bug](known-bugs.md) or is waived.
"""
COLUMNS = "| Rule | Requirement | Applies with | Source | Machines |\n|---|---|---|---|---|"
UNRUN = {"opt-in": "only when opted in", "none": "**no machine can exercise it**",
         None: "**not yet run in the lab**"}


class Rule(NamedTuple):
    folder: str
    name: str
    needs: str
    requirement: str
    source: str

    @property
    def group(self) -> str:
        return self.name.partition(".")[0]


def rules_of(source: Path, suites: Path) -> list[Rule]:
    for arch, emulator in EMULATORS.items():
        program = suites / arch / "kselftest_install/pmu" / source.stem
        if program.exists():
            done = subprocess.run([emulator, program, "--rules"], stdout=subprocess.PIPE, text=True)
            if done.returncode:
                raise LabError(f"{program} --rules failed")
            return [Rule(str(source.parent), *line.split("\t"))
                    for line in done.stdout.splitlines()]
    raise LabError(f"{source} is built for none of {', '.join(EMULATORS)}")


def cell(text: str) -> str:
    return re.sub(r"[|*<]", r"\\\g<0>", text) or "-"


def code(words: list[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def heading(folder: str) -> Iterator[str]:
    yield f"## {folder}\n"
    for driver in drivers():
        if driver.folder == folder:
            yield (f"Driver: {cell(driver.title)}. PMUs: {code(driver.pmus)}. "
                   f"Source: {code(driver.sources)}.\n")


def page(rules: list[Rule]) -> Iterator[str]:
    record = recorded.load()
    yield INTRODUCTION
    for folder, of_folder in groupby(sorted(rules, key=lambda rule: (rule.folder, rule.group)),
                                     key=lambda rule: rule.folder):
        yield from heading(folder)
        for group, of_group in groupby(of_folder, key=lambda rule: rule.group):
            yield f"### {group}\n\n{COLUMNS}"
            for rule in of_group:
                machines = cell(", ".join(recorded.marked(record[rule.name]))) \
                    if rule.name in record else UNRUN[recorded.exemption(rule.name)]
                yield (f"| `{rule.name.partition('.')[2]}` | {cell(rule.requirement)} | "
                       f"{cell(rule.needs)} | {cell(rule.source)} | {machines} |")
            yield ""


def main(arguments: list[str]) -> int:
    rules = [rule for source in program_sources() for rule in rules_of(source, Path(arguments[0]))]
    print("\n".join(page(rules)).rstrip("\n"))
    return 0


if __name__ == "__main__":
    run_main(main)
