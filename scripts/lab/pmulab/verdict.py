# SPDX-License-Identifier: GPL-2.0
"""A guest's output as whole KTAP, with the lab's own tests added.

kernel_log.clean is pmutest's own result, which covers the run; lab.kernel_log_clean covers the
whole boot. If the guest did not live to give the first, the console decides that too.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import checks
from .boot_output import BootOutput
from .crash import Crash, find_crash
from .results import KERNEL_LOG

COMPLAINTS_SHOWN = 20
# What timeout(1) exits with
TIMED_OUT = (124, 137)


class Facts(NamedTuple):
    """What the host knows of a boot."""

    programs: list[str]  # those that had to run
    machine: str = "unknown"
    status: int = 0  # QEMU's
    limit: int = 0  # the seconds that QEMU had
    repeat: int = 1
    condition: str = ""
    series: str = ""  # the Linux that must have every feature
    runs_on: Sequence[str] = ()
    oops: str = ""  # the machine's lab.oops
    only: str = ""  # the user's patterns, if they chose the programs


class Tap:
    """The body of a log, which numbers its results."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.count = 0

    def add(self, name: str, is_ok: bool, notes: Iterable[str] = ()) -> None:
        self.count += 1
        self.lines.append(f"{'ok' if is_ok else 'not ok'} {self.count} {name}")
        self.lines += [f"# - {note}" for note in notes]

    def check(self, name: str, complaints: Iterable[str], notes: Iterable[str] = ()) -> None:
        shown = list(dict.fromkeys(complaints))[:COMPLAINTS_SHOWN]
        self.add(name, not shown, [*shown, *notes])


def add_first_run(tap: Tap, boot: BootOutput, programs: list[str]) -> bool:
    """Returns whether it has the result kernel_log.clean."""
    own: list[int | None] = []
    kernel_log = None
    if boot.runs:
        own = [program.line for program in boot.runs[0].programs]
        kernel_log = boot.runs[0].find(KERNEL_LOG)
        own.append(kernel_log.line if kernel_log else None)
    for number, line in boot.first_run():
        tap.count += number in own
        tap.lines.append(line if number in own or line.startswith("#") else f"# {line}")
    for name in checks.without_result(boot.runs, programs):
        tap.add(f"selftests: pmu: {name} # no result", False)
    return bool(kernel_log and kernel_log.line)


def add_crash(tap: Tap, crash: Crash, program: str) -> None:
    rule = Tap()
    rule.add(crash.rule + " # XFAIL" * crash.is_known, crash.is_known,
             [crash.cause, *(f"kernel log: {message.text}" for message in crash.headlines)])
    tap.lines += [f"# {line}" for line in [f"selftests: pmu: {program}", "1..1", *rule.lines]]
    tap.add(f"selftests: pmu: {program}", crash.is_known)


def how_it_stopped(boot: BootOutput, facts: Facts, has_run_all: bool) -> list[str]:
    if facts.status in TIMED_OUT:
        how = f"it hung, and was stopped after {facts.limit} s"
    elif facts.status or not has_run_all:
        how = f"it stopped early; QEMU's status was {facts.status}"
    else:
        return []
    return [how, f"the console ends with: {boot.console[-1]}"]


def judge(boot: BootOutput, facts: Facts) -> Tap:
    tap = Tap()
    crash = None
    if facts.oops and len(facts.programs) == 1:
        crash = find_crash(boot, facts.oops, facts.repeat)
    known = crash if crash and crash.is_known else None
    trouble = [message.text for message in boot.messages
               if message.kind in ("trouble", "known_oops")
               and not (known and message in known.headlines)]
    runs, programs = ([], []) if crash else (boot.runs, facts.programs)
    # A condition takes away what rules need, so any may skip.
    runs_on = list(facts.runs_on) if facts.condition in ("", "killed") else ["-*"]

    if crash:
        add_crash(tap, crash, facts.programs[0])
    has_kernel_log = not crash and add_first_run(tap, boot, programs)
    tap.check("lab.finished",
              how_it_stopped(boot, facts, bool(known) or boot.completed_runs() >= facts.repeat))
    tap.check("lab.kernel_log_clean", trouble)
    tap.check("lab.plans_complete", checks.incomplete_plans(runs, programs))
    tap.check("lab.no_unexpected_skip",
              checks.unexpected_skips(runs, runs_on, boot.kernel(), facts.series))
    tap.check("lab.nothing_changed", (f"changed {text}" for text in boot.said("changed")),
              ["not checked, as the kernel crashed"] if crash else
              [f"killed half way: {rule}" for rule in boot.said("killed")])
    if facts.repeat > 1:
        tap.check("lab.outcomes_stable", checks.changed_outcomes(runs),
                  ["run only once, as the kernel crashed"] if crash else [])
    if known and not trouble:
        tap.add(f"{KERNEL_LOG} # XFAIL", True, [known.cause])
    elif not has_kernel_log:
        tap.check(KERNEL_LOG, trouble)
    return tap


def whole_log(boot: BootOutput, facts: Facts) -> list[str]:
    tap = judge(boot, facts)
    return ["TAP version 13", f"# kernel: {boot.kernel()}",
            f"# cpu: {boot.stamp('cpu') or 'unknown'} (emulated)",
            f"# board: {facts.machine} (emulated)", *[f"# only: {facts.only}"] * bool(facts.only),
            f"1..{tap.count}", *tap.lines]
