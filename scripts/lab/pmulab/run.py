# SPDX-License-Identifier: GPL-2.0
"""usage: run RESULTS

"make lab": boots the machines of MACHINE, or those of lab/quick, or all, and prints a table.
"""

import os
import subprocess
import time
from dataclasses import replace
from pathlib import Path

from . import TOP
from .boot import Boot, boot_all, remove_logs
from .cache import locked
from .changes import Changes
from .datafile import check_keys, values
from .descriptors import drivers
from .errors import LabError, run_main
from .kernel import Kernel, NoKernel
from .kernel_choice import KernelChoice
from .machines import Machine, load_machine, machine_names
from .noise import skips_are_few
from .patterns import matching
from .qemu import describe, qemu_folder
from .results import pmutest
from .settings import CONDITIONS, Settings, flag, variable
from .steps import say, shown
from .suite import build_suite, program_sources, suites_folder
from .table import print_table

# What a word of lab.cmdline takes, and what to say of a kernel without it
CMDLINE_NEEDS = {"mem_profiling": ("CONFIG_FAILSLAB", "cannot make allocations fail"),
                 "gicv3_pseudo_nmi": ("CONFIG_ARM64_PSEUDO_NMI", "has no pseudo-NMIs")}


def chosen_machines(usual: list[str]) -> list[Machine]:
    names = variable("MACHINE").split()
    if flag("QUICK"):
        if names:
            raise LabError("give QUICK or MACHINE, not both")
        check_keys(TOP / "lab/quick", ["machines"])
        names = " ".join(values(TOP / "lab/quick", "machines")).split()
    return [load_machine(name) for name in dict.fromkeys(names or usual)]


def chosen_programs() -> list[str]:
    patterns = variable("TESTS").split()
    names = [source.stem for source in program_sources()]
    for pattern in patterns:
        if not matching(names, [pattern]):
            raise LabError(f"no program matches '{pattern}'. TESTS takes programs, such as "
                           "tad_sysfs, and not their rules")
    return patterns


def user_settings(choice: KernelChoice) -> Settings:
    settings = replace(Settings.from_variables(), is_debug=bool(choice.additions.debug))
    if settings.condition not in ("", *CONDITIONS):
        raise LabError(f"CONDITION must be one of {' '.join(CONDITIONS)}")
    if choice.series == "backport":
        features = [change.name for driver in drivers() for change in driver.history
                    if change.kind == "feature"]
        return replace(settings, profile=(f"kernel.features = {' '.join(features)}",))
    return settings


def obstacle(machine: Machine, kernel: Kernel) -> str | None:
    """Why the machine cannot run on that kernel."""
    if machine.is_powernv and (kernel.lacks("CONFIG_VIRTIO_PCI", "y")
                               or kernel.lacks("CONFIG_VIRTIO_CONSOLE", "y")
                               or not (kernel.config or kernel.is_foreign)):
        return "this kernel has no built-in virtio console for the results"
    for setup in machine.drivers():
        title = setup.value("title") or setup.name
        if any(kernel.lacks(option) for option in setup.words("kernel_option")):
            return f"this kernel has no {title} driver"
        if not kernel.modules and any(kernel.lacks(option, "y")
                                      for option in setup.words("kernel_option")):
            return f"its {title} driver is a module; say in KERNEL_MODULES where that is"
    for word, (option, lack) in CMDLINE_NEEDS.items():
        if word in machine.get("lab.cmdline") and kernel.lacks(option):
            return f"this kernel {lack}"
    return None


def prepare(machine: Machine, choice: KernelChoice, results: Path, patterns: list[str],
            settings: Settings) -> Boot | str:
    """Builds or fetches what the machine needs. Returns its boot, or why it cannot have one."""
    if settings.condition == "first-profile" and machine.get("lab.profile"):
        return f"it needs the waivers of {machine.get('lab.profile')}"
    # So that a mistake in its file is found before any machine boots
    describe(machine, qemu_folder(machine))
    try:
        kernel = choice.kernel_for(machine)
    except NoKernel as reason:
        return str(reason)
    suite = build_suite(machine.arch, suites_folder(results))
    boot = Boot(machine, kernel, suite, matching(suite.programs, patterns), settings)
    if patterns and not boot.programs:
        return ("its file leaves out the programs of TESTS" if boot.installed
                else f"no program of {machine.arch} matches TESTS")
    return obstacle(machine, kernel) or boot


def say_what_is_left_out(boots: list[Boot]) -> None:
    """A machine with lab.tests exists for those few, so only lab.leaves_out can surprise."""
    for boot in boots:
        left_out = matching(boot.installed, boot.machine.words("lab.leaves_out"))
        if left_out:
            print(f"Of TESTS, {boot.machine.name} leaves out {' '.join(left_out)}")


def boot_and_report(plans: dict[str, Boot | str], results: Path) -> bool:
    """Boots those that have no reason not to. Returns whether every test passed."""
    boots = [plan for plan in plans.values() if isinstance(plan, Boot)]
    # So that no boot has to look for it again
    os.environ["PMUTEST"] = pmutest()
    if boots:
        say(f"Booting {' '.join(boot.machine.name for boot in boots)}")
        boot_all(boots, results)
    has_passed = print_table(results, {name: plan if isinstance(plan, str) else ""
                                       for name, plan in plans.items()})
    if not boots:
        raise LabError("no machine was run")
    print(f"These results are emulated. Each machine's KTAP and console are in {shown(results)}")
    return has_passed


def write_report(results: Path, names: list[str]) -> None:
    with open(results / "report.html", "w") as page:
        done = subprocess.run([pmutest(), "report", "--format", "html",
                               *(results / f"{name}.tap" for name in names)], stdout=page)
    # It exits 1 for a report with failures in it.
    if done.returncode not in (0, 1):
        raise LabError("pmutest could not write the report")
    print(f"The report is {shown(results)}/report.html")


def run_lab(results: Path) -> bool:
    began = time.monotonic()
    machines = chosen_machines(machine_names())
    patterns = chosen_programs()
    choice = KernelChoice.from_variables(results / "kernels")
    changes = choice.changes = Changes.from_variables(choice.tree)
    settings = replace(user_settings(choice), prints_coverage=flag("COVERAGE"),
                       only=" ".join(patterns))
    # A mistake in a variable leaves the last logs alone, but a failed build must not.
    (results / "report.html").unlink(missing_ok=True)
    for machine in machines:
        remove_logs(results, machine.name)
    plans = {machine.name: prepare(machine, choice, results, patterns or ["*"], settings)
             for machine in machines}
    boots = {name: plan for name, plan in plans.items() if isinstance(plan, Boot)}

    boots_began = time.monotonic()
    if settings.condition == "noisy":
        say("Booting the machines with no noise first, to compare")
        quiet = replace(settings, condition="quiet", repeat=1)
        boot_all([replace(boot, settings=quiet) for boot in boots.values()], results / "quiet")
    has_passed = boot_and_report(plans, results)
    if settings.condition == "noisy":
        has_passed &= skips_are_few(results / "quiet", results, list(boots))
    if patterns:
        say_what_is_left_out(list(boots.values()))
    write_report(results, list(boots))
    if changes:
        has_passed &= changes.report(list(boots.values()), results)
    ended = time.monotonic()
    print(f"It took {ended - began:.0f} s, of which the boots took {ended - boots_began:.0f} s.")
    return has_passed


def main(argv: list[str]) -> int:
    results = Path(argv[0]).resolve()
    with locked(results):
        return int(not run_lab(results))


if __name__ == "__main__":
    run_main(main)
