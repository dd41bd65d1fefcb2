# SPDX-License-Identifier: GPL-2.0
"""Boots a machine, and leaves MACHINE.tap, which has the verdict, and MACHINE.console."""

import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from . import verdict
from .boot_output import BootOutput
from .initramfs import Files, text_file, write_initramfs
from .kernel import Kernel
from .kvm_host import nest_in_kvm
from .machines import Machine
from .oops import explain
from .qemu import Board, describe, qemu_folder
from .settings import Settings
from .steps import cores, linux_series
from .suite import Suite

FEW_CPUS = 16
USUAL_OPT_INS = "devmem hotplug sysctl modules"
CMDLINE_OF_CONDITION = {
    # After an oops, a guest may hang on a lock that was held.
    "until-failure": ["oops=panic", "panic_on_warn=1"],
    "locked-down": ["lockdown=confidentiality"],
}
LOG_SUFFIXES = ("tap", "console", "repeats", "oops")


def key_of(line: str) -> str:
    return line.partition("=")[0].strip().lower()


@dataclass(frozen=True)
class Boot:
    machine: Machine
    kernel: Kernel
    suite: Suite
    installed: list[str]  # the programs that the guest has
    settings: Settings = Settings()
    files: Files = field(default_factory=dict)  # more for its root
    archives: list[Path] = field(default_factory=list)

    @property
    def programs(self) -> list[str]:
        """Those to run. A machine chooses only among the suite's own."""
        own = self.machine.programs(self.installed)
        return [name for name in self.installed if name in own or name not in self.suite.programs]

    @property
    def seconds(self) -> int:
        # Under noise, the suite gets less than half of each CPU.
        noise = 4 if self.settings.condition == "noisy" else 1
        debug = 8 if self.settings.is_debug else 1
        return self.settings.seconds or ((60 + 240 * self.settings.repeat) * self.machine.slowness
                                         * debug * noise)

    def profile(self) -> list[str]:
        """An added line about the hardware replaces the machine's, as a profile may not say one
        thing twice. Nor may it waive a rule of a program that the guest lacks."""
        added = self.settings.profile
        if added == ("none",):
            return ["# No profile"]
        replaced = {key for key in map(key_of, added)
                    if not key.startswith(("generic.", "kernel.", "waive."))}
        absent = tuple(f"waive.{name.removesuffix('_test')}." for name in self.suite.programs
                       if name not in self.installed)
        return ["#" if key_of(line) in replaced or f"{key_of(line)}.".startswith(absent) else line
                for line in self.machine.profile()] + list(added)

    def chosen(self) -> list[str]:
        """For each program, its chosen rules or else its name."""
        return [" ".join(rule for rule in self.settings.rules
                         if f"{rule.partition('.')[0]}_test" == name) or name
                for name in self.programs]

    def root(self) -> Files:
        modules = self.kernel.modules_for(self.machine.modules())
        return {**self.suite.files(self.installed),
                **{f"modules/{name}": path for name, path in modules.items()},
                "modules-to-load": text_file([name.removesuffix(".ko") for name in modules]),
                "profile": text_file(self.profile()), "programs": text_file(self.programs),
                "chosen": text_file(self.chosen()), "before": text_file(list(self.settings.before)),
                **self.files}

    def machine_with_room(self) -> Machine:
        """With DEBUG, many CPUs would use up the memory, and their timer ticks all of a clock
        that counts the instructions of each."""
        machine = self.machine
        if not self.settings.is_debug or int(machine.get("lab.cpus", "2")) <= FEW_CPUS:
            return machine
        return machine.with_keys({
            "lab.memory": machine.get("lab.memory", "2G"),
            "lab.qemu": re.sub(r"(?<=-icount shift=)\d+", "0", machine.get("lab.qemu"))})

    def paced_machine(self) -> Machine:
        """For noise, makes the clock count instructions, at a billion a second. The scheduler's
        turns and the rules' time limits then hold as much work as on slow silicon, whatever the
        host is doing."""
        machine = self.machine_with_room()
        # As Debian's kernels boot, their CPUs spin waiting for one another, for minutes that way.
        if (self.settings.condition not in ("noisy", "quiet") or self.kernel.is_foreign
                or machine.get("lab.kvm_host")):
            return machine
        more = machine.get("lab.qemu")
        more += " -icount shift=0,sleep=off" * ("-icount" not in more)
        return machine.with_keys({"lab.qemu": more, "lab.threads": "single"})

    def board(self, qemu: Path) -> Board:
        settings = self.settings
        board = describe(self.paced_machine(), qemu, settings.condition == "noisy",
                         "multi" if self.kernel.is_foreign else "single")
        opt_ins = settings.opt_ins or (f"{USUAL_OPT_INS} {self.machine.get('lab.allow')} "
                                       f"{settings.more_opt_ins}")
        allowed = [] if opt_ins == "none" else re.findall("[A-Za-z]+", opt_ins)
        # Under the hash MMU, which is the lab's default, KASAN turns itself off.
        if self.machine.arch != "arm64" and (self.kernel.options or {}).get("CONFIG_KASAN") == "y":
            board.cmdline.append("disable_radix=no")
        board.cmdline += [f"LAB_REPEAT={settings.repeat}", f"LAB_CONDITION={settings.condition}",
                          "PMU_PROFILE=/profile", f"PMU_STRICT={settings.is_strict:d}",
                          f"PMU_ALLOW={','.join(allowed)}",
                          *["LAB_COVERAGE=1"] * settings.prints_coverage,
                          # A lockup detector would take a busy host's pause of 10 s for a hang.
                          *["watchdog_thresh=60"] * self.kernel.is_foreign,
                          *CMDLINE_OF_CONDITION.get(settings.condition, [])]
        return board

    def command(self, scratch: Path) -> list[str]:
        """QEMU's, to run in that folder. The caller adds the chardevs "console" and "results"."""
        board = self.board(qemu_folder(self.machine))
        image, initrd, cmdline = self.kernel.image, scratch / "initrd", board.cmdline
        write_initramfs(initrd, self.archives, self.root())
        if self.machine.get("lab.kvm_host"):
            image, initrd, cmdline = nest_in_kvm(self.machine, self.suite, image, initrd, cmdline)
        return [*board.arguments, "-kernel", str(image), "-initrd", initrd.name,
                "-append", " ".join(cmdline), "-serial", "chardev:console", *board.results_port]

    def run(self, results: Path) -> Path:
        """Returns the log."""
        machine, settings = self.machine, self.settings
        results.mkdir(parents=True, exist_ok=True)
        remove_logs(results, machine.name)
        log, console, repeats, oops = (results / f"{machine.name}.{end}" for end in LOG_SUFFIXES)
        with tempfile.TemporaryDirectory() as scratch:
            raw = Path(scratch, "raw")
            # QEMU would read a comma in a path as the start of an option.
            Path(scratch, "console").symlink_to(console)
            console.touch()
            raw.touch()
            done = subprocess.run(
                [*time_limit(self.seconds), *self.command(Path(scratch)),
                 "-chardev", "file,id=console,path=console",
                 "-chardev", "file,id=results,path=raw"],
                cwd=scratch, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT)
            with open(console, "ab") as file:
                file.write(done.stdout)
            if settings.repeat > 1:
                shutil.copy(raw, repeats)
            output = BootOutput(console, raw)
        facts = verdict.Facts(self.programs, machine.name, done.returncode, self.seconds,
                              settings.repeat, settings.condition, linux_series(),
                              machine.runs_on(self.kernel.is_foreign), machine.get("lab.oops"),
                              settings.only)
        if explained := explain(output, self.kernel, machine.arch):
            oops.write_bytes(text_file(explained))
        part = log.with_suffix(".part")
        part.write_bytes(text_file(verdict.whole_log(output, facts)))
        return part.rename(log)


def time_limit(seconds: int) -> list[str]:
    """A prefix for QEMU's command, which stops it even if the lab has been killed."""
    return ["timeout", "--foreground", "--kill-after=5", str(seconds)]


def remove_logs(results: Path, name: str) -> None:
    for suffix in LOG_SUFFIXES:
        (results / f"{name}.{suffix}").unlink(missing_ok=True)


def boot_all(boots: list[Boot], results: Path) -> None:
    """The longest go first, so that no core is idle at the end."""
    pool = ThreadPoolExecutor(cores())
    try:
        ordered = sorted(boots, key=lambda boot: (-boot.machine.slowness, -len(boot.programs)))
        for running in [pool.submit(boot.run, results) for boot in ordered]:
            running.result()
    finally:
        pool.shutdown(cancel_futures=True)
