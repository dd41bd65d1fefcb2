# SPDX-License-Identifier: GPL-2.0
"""Which kernel a machine boots, by the user's make variables."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .changes import Changes
from .errors import LabError
from .kernel import Kernel, NoKernel, debian_kernel
from .kernel_build import BuildError, Workshop, lab_kernel, open_workshop
from .kernel_config import Additions
from .kernel_image import arch_of, ready_kernel
from .machines import Machine, family
from .objects import is_perf_code, uses_of
from .relink import CompileError, NeedsKbuild, Relinker, read_source
from .settings import path, variable
from .steps import ask, linux_series, say

# The lab's own configuration has no lockdown, and Debian's has.
LOCKDOWN_SERIES = "6.12"
# Past this many edited files, kbuild's parallel jobs are as quick.
MOST_TO_RELINK = 6


def relinked(shop: Workshop, folder: Path) -> Kernel | None:
    """After an edit of the perf code alone, this spares kbuild's walk through the whole tree."""
    # It knows the commands only of the lab's own series and options.
    edited = shop.edited_files() if shop.series == linux_series() and not shop.additions else None
    if edited is None or not all(is_perf_code(name, "*") and name.endswith((".c", ".h"))
                                 for name in edited):
        return None
    sources = {name: read_source(shop.source / name) for name in uses_of(shop, edited)}
    if len(sources) > MOST_TO_RELINK:
        return None
    if sources:
        say(f"Compiling {' '.join(sorted(sources))}")
    with tempfile.TemporaryDirectory() as products:
        try:
            return Relinker(shop.arch, Path(products), shop).relink(sources).copy_to(folder)
        except CompileError as error:
            # The file is compiled away from its tree, where "../name.h" is not.
            if "No such file" in str(error):
                return None
            say(f"error: {error}")
            raise BuildError(f"Linux {shop.series} does not build for {shop.arch}") from error
        except (NeedsKbuild, LabError, OSError):
            return None


@dataclass
class KernelChoice:
    folder: Path  # for the kernels that are built from the user's tree
    series: str = ""
    tree: Path | None = None
    image: Path | None = None
    modules: Path | None = None
    additions: Additions = field(default_factory=Additions)
    is_locked_down: bool = False
    changes: Changes | None = None  # is told of each build of the tree
    made: dict[tuple[str, str], Kernel] = field(default_factory=dict)

    @staticmethod
    def from_variables(folder: Path) -> "KernelChoice":
        given = [name for name in ("KERNEL", "KERNEL_SRC", "KERNEL_IMAGE") if variable(name)]
        if len(given) > 1:
            raise LabError(f"give {given[0]} or {given[1]}, not both")
        choice = KernelChoice(folder, variable("KERNEL"), path("KERNEL_SRC"), path("KERNEL_IMAGE"),
                              path("KERNEL_MODULES"),
                              Additions.read(path("KERNEL_CONFIG"), variable("DEBUG")),
                              variable("CONDITION") == "locked-down")
        choice.check()
        return choice

    def check(self) -> None:
        is_debians = self.series not in ("", "backport", linux_series())
        if self.additions and (self.image or is_debians):
            raise LabError("KERNEL_CONFIG and DEBUG are for a kernel that the lab builds, and "
                           f"{self.image or 'KERNEL=' + self.series} is ready built")
        if self.modules and not self.image:
            raise LabError("KERNEL_MODULES is for a KERNEL_IMAGE")
        if self.is_locked_down and self.is_given and not (
                is_debians or self.image or self.additions.own):
            raise LabError("the lab's configuration has no lockdown, so locked-down needs one of "
                           "Debian's kernels, or a KERNEL_CONFIG")
        if self.tree:
            ask("series_of", self.tree)
        if self.image:
            arch_of(self.image)

    @property
    def is_given(self) -> bool:
        return bool(self.series or self.tree or self.image or self.additions)

    def kernel_for(self, machine: Machine) -> Kernel:
        """Builds or fetches it. Machines with the same kernel share one."""
        series = self.series if self.is_given else machine.get(
            "lab.kernel", LOCKDOWN_SERIES * self.is_locked_down)
        if (machine.arch, series) not in self.made:
            kernel = self.made[machine.arch, series] = self.make(machine.arch, series)
            if complaints := self.additions.complaints(kernel.options or {}):
                say(f"warning: on {machine.arch}, these lines of KERNEL_CONFIG did not take:",
                    *(f"  {line}" for line in complaints))
        return self.made[machine.arch, series]

    def make(self, arch: str, series: str) -> Kernel:
        if self.additions.arch not in ("", family(arch)):
            raise NoKernel(f"KERNEL_CONFIG is for {self.additions.arch}")
        if self.image:
            if arch_of(self.image) != arch:
                raise NoKernel(f"KERNEL_IMAGE is for {arch_of(self.image)}")
            return ready_kernel(self.image, self.modules)
        if self.tree:
            return self.build_tree(self.tree, arch)
        if series in ("", "backport", linux_series()):
            variant = series if series == "backport" else ""
            return Kernel.built_in(lab_kernel(arch, variant, self.additions))
        return debian_kernel(series, arch)

    def build_tree(self, tree: Path, arch: str) -> Kernel:
        folder = self.folder / arch
        recipe = self.changes.instrumenting_edits(arch, folder) if self.changes else None
        with open_workshop(arch, tree, recipe, self.additions) as shop:
            kernel = (None if recipe else relinked(shop, folder)) or shop.build().copy_to(folder)
            if self.changes:
                self.changes.note_build(shop, folder)
        return kernel
