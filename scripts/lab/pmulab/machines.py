# SPDX-License-Identifier: GPL-2.0
"""A machine is a board's profile with some lab.* keys.

Both QEMU's arguments and the guest's profile follow from it.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from . import TOP
from .datafile import entries
from .errors import LabError
from .patterns import matching
from .setups import Setup, all_setups

LAB_KEYS = {f"lab.{name}" for name in """
    allow arch board cmdline cpu cpus emulator firmware kernel kvm_host kvm_host_holds leaves_out
    machine may_skip memory modules oops profile qemu runs_like slowness tests threads""".split()}
PROFILE_KEY = re.compile(r"(generic|kernel)\.[][a-z0-9_,-]+|waive\.[a-z0-9_.]+")
KEYS_WITH_CASE = ("lab.qemu", "lab.cmdline", "lab.oops")
ARCHES = ("arm64", "powerpc", "powerpc-be")


def family(arch: str) -> str:
    """The kernel's name for it, whatever the byte order."""
    return arch.removesuffix("-be")


@dataclass(frozen=True)
class Machine:
    name: str
    keys: Mapping[str, str]
    top: Path = TOP

    @property
    def path(self) -> Path:
        return self.top / f"lab/machines/{self.name}.machine"

    @property
    def arch(self) -> str:
        return self.get("lab.arch")

    @property
    def has_debian_qemu(self) -> bool:
        return self.get("lab.emulator") == "debian"

    @property
    def is_powernv(self) -> bool:
        return self.get("lab.board").startswith("powernv")

    @property
    def slowness(self) -> int:
        return int(self.get("lab.slowness", "1"))

    def get(self, key: str, default: str = "") -> str:
        return self.keys.get(key) or default

    def words(self, key: str) -> list[str]:
        return self.get(key).split()

    def error(self, text: str) -> LabError:
        return LabError(f"{self.path}: {text}")

    def with_keys(self, keys: Mapping[str, str]) -> "Machine":
        return replace(self, keys={**self.keys, **keys})

    def with_keys_of(self, path: Path) -> "Machine":
        """That file's keys replace its own. The values of a repeated key are joined by spaces."""
        keys: dict[str, str] = {}
        for line, key, value in entries(path):
            if not (key in LAB_KEYS or PROFILE_KEY.fullmatch(key)
                    or any(setup.adds_key(key) for setup in all_setups(self.top))):
                raise LabError(f"{path}:{line}: unknown key '{key}'")
            value = value.partition("#")[0]
            keys[key] = (f"{keys.get(key, '')} "
                         f"{value if key in KEYS_WITH_CASE else value.lower()}").strip()
        return self.with_keys(keys)

    def differs_by_cpu(self, key: str) -> bool:
        return any(name.startswith(f"{key}[") for name in self.keys)

    def get_for_cpu(self, key: str, cpu: int, default: str) -> str:
        """The value of a KEY[0-1,4] that lists the CPU, or else of KEY."""
        for name in self.keys:
            if not name.startswith(f"{key}["):
                continue
            for part in name.removeprefix(f"{key}[").removesuffix("]").split(","):
                span = re.fullmatch("([0-9]+)(?:-([0-9]+))?", part)
                if not span:
                    raise self.error(f"{name} has a bad list of CPUs")
                if int(span[1]) <= cpu <= int(span[2] or span[1]):
                    return self.get(name, default)
        return self.get(key, default)

    def setups(self) -> list[Setup]:
        """Those of its architecture."""
        return [setup for setup in all_setups(self.top)
                if setup.value("arch") == family(self.arch)]

    def has_hardware(self, setup: Setup) -> bool:
        """On any CPU. lab.cpu may add what the profile does not declare."""
        present = setup.value("present")
        in_cpu = {option.partition("=")[0] for option in re.split("[, ]", self.get("lab.cpu"))}
        return (not present
                or any(key.partition("[")[0] == present and value not in ("", "0", "none")
                       for key, value in self.keys.items())
                or any(own.key == present and own.name in in_cpu for own in setup.properties()))

    def drivers(self) -> list[Setup]:
        """Those whose hardware it has."""
        return [setup for setup in self.setups() if self.has_hardware(setup)]

    def modules(self) -> list[str]:
        """Those that its guest loads, in order, if the kernel has them."""
        return list(dict.fromkeys([*self.words("lab.modules"), *(
            name for setup in self.drivers() for name in setup.words("module"))]))

    def programs(self, offered: Iterable[str]) -> list[str]:
        """Those that it runs."""
        wanted = matching(offered, self.words("lab.tests") or ["*"])
        left_out = matching(wanted, self.words("lab.leaves_out"))
        return [name for name in wanted if name not in left_out]

    def runs_on(self, has_foreign_kernel: bool) -> list[str]:
        """The globs of lab/drivers/*/runs-on in order, each after a + if this machine must run
        those tests, or a - if they may skip."""
        names = self.words("lab.runs_like")
        # Its own lines rest on the options of Debian's kernel, if it has that.
        if has_foreign_kernel or not self.get("lab.kernel"):
            names = [self.name, *names]
        return [f"-{pattern}" for pattern in self.words("lab.may_skip")] + [
            ("+" if matching(names, entry.value.split()) else "-") + entry.key
            for path in sorted(self.top.glob("lab/drivers/*/runs-on")) for entry in entries(path)]

    def profile(self) -> list[str]:
        """Each lab.* line becomes a comment, to keep the line numbers."""
        paths = [self.top / f"profiles/{name}.profile" for name in self.words("lab.profile")]
        return ["#" if line.lstrip().lower().startswith("lab.") else line
                for path in [*paths, self.path]
                for line in path.read_text("utf-8-sig", "surrogateescape").splitlines()]


def machine_names(top: Path = TOP) -> list[str]:
    return [path.stem for path in sorted(top.glob("lab/machines/*.machine"))]


def load_machine(name: str, top: Path = TOP) -> Machine:
    if name not in machine_names(top):
        raise LabError(f"there is no machine '{name}'. There are:\n{' '.join(machine_names(top))}")
    machine = Machine(name, {}, top)
    machine = machine.with_keys_of(machine.path)
    if machine.arch not in ARCHES:
        raise machine.error("lab.arch must be arm64, powerpc or powerpc-be")
    if machine.get("lab.emulator", "lab") not in ("lab", "debian"):
        raise machine.error("lab.emulator must be lab or debian")
    for key, form in (("lab.profile", "profiles/{}.profile"),
                      ("lab.runs_like", "lab/machines/{}.machine")):
        for path in map(form.format, machine.words(key)):
            if not (top / path).is_file():
                raise machine.error(f"{key} needs {path}, which does not exist")
    for key, most in ("lab.slowness", 99), ("lab.cpus", 512):
        if machine.get(key, "1") not in map(str, range(1, most + 1)):
            raise machine.error(f"{key} must be 1 to {most}")
    return machine


def all_machines(top: Path = TOP) -> list[Machine]:
    return [load_machine(name, top) for name in machine_names(top)]
