# SPDX-License-Identifier: GPL-2.0
"""The suite as a guest has it: the tree of "make install", static, beside BusyBox."""

import functools
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from . import TOP
from .initramfs import Link, files_in
from .machines import family
from .steps import ask, cores, cross_prefix, long_step, need_compiler, step


@dataclass(frozen=True)
class Suite:
    arch: str
    folder: Path

    @functools.cached_property
    def programs(self) -> list[str]:
        listed = (self.folder / "kselftest_install/kselftest-list.txt").read_text().split()
        return [line.removeprefix("pmu:") for line in listed]

    def tools(self) -> dict[str, Path]:
        return {"bin/busybox": Path(ask(TOP / "scripts/lab/busybox.sh", self.arch)),
                **{f"bin/{name}": self.folder / name for name in ("hold_counters", "make_noise")},
                **{name: TOP / "lab/guest" / name for name in ("init", "run-suite.sh")}}

    def files(self, programs: Collection[str]) -> dict[str, Path | Link]:
        """A guest's root, with only those programs."""
        left_out = {f"kselftest/pmu/{name}" for name in self.programs if name not in programs}
        installed = files_in(self.folder / "kselftest_install", "kselftest")
        return {**self.tools(),
                **{name: file for name, file in installed.items() if name not in left_out}}


def program_sources() -> list[Path]:
    """Those of every architecture."""
    found = [path.relative_to(TOP) for depth in ("*", "*/*")
             for path in TOP.glob(f"{depth}/*_test.c")]
    return sorted(path for path in found if path.parts[0] != "tests")


@functools.cache
def build_suite(arch: str, suites: Path) -> Suite:
    """Builds it in a folder of suites, once in a run."""
    folder = suites / arch
    target = [f"ARCH={family(arch)}"]
    if arch != family(arch):
        target.append(f"CROSS_COMPILE={cross_prefix(arch)}")
    need_compiler(arch)
    # The harness never comes from KERNEL_SRC, so that editing a driver does not rebuild the suite.
    step("sh", TOP / "scripts/harness.sh", folder / "obj/harness", KERNEL_SRC="")
    long_step(f"Building the suite for {arch}", suites / f"{arch}.log",
              "make", "-C", TOP, f"-j{cores()}", *target, "USERLDFLAGS=-static -s", "KERNEL_SRC=",
              "DESTDIR=", "USERCFLAGS=-g0",
              f"O={folder.relative_to(TOP) if folder.is_relative_to(TOP) else folder}",
              f"INSTALL_PATH={folder}/kselftest_install", "install", "guest_tools")
    return Suite(arch, folder)


def suites_folder(results: Path) -> Path:
    """Runs with different folders of results share the one that LAB_SUITE names."""
    return Path(os.environ.get("LAB_SUITE") or results / "suite").resolve()
