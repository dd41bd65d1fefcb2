# SPDX-License-Identifier: GPL-2.0
"""How a guest runs the suite, and the make variables that say so."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from .errors import LabError

# The lab has three more for itself: quiet, coverage and until-failure.
CONDITIONS = ["unprivileged", "cpu-offline", "one-cpu", "counter-held", "killed", "first-profile",
              "locked-down", "noisy"]


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def flag(name: str) -> bool:
    if variable(name) not in ("", "0", "1"):
        raise LabError(f"{name} must be 0 or 1")
    return variable(name) == "1"


def number(name: str, most: int, unit: str = "") -> int | None:
    if not variable(name):
        return None
    if not re.fullmatch("[1-9][0-9]{0,8}", variable(name)) or int(variable(name)) > most:
        raise LabError(f"{name} must be a number {unit or f'from 1 to {most}'}")
    return int(variable(name))


def path(name: str) -> Path | None:
    """A shell does not always expand the ~ in NAME=~/file."""
    return Path(os.path.expanduser(variable(name))).resolve() if variable(name) else None


@dataclass(frozen=True)
class Settings:
    condition: str = ""
    repeat: int = 1
    is_strict: bool = False
    seconds: int | None = None  # the time limit of a boot, in place of the usual one
    is_debug: bool = False  # the kernel has sanitizers or lockdep
    more_opt_ins: str = ""
    opt_ins: str = ""  # in place of the usual ones, or "none"
    profile: tuple[str, ...] = ()  # more lines for the machine's, or "none" for no profile
    before: tuple[str, ...] = ()  # shell commands for the guest to run before the suite
    rules: tuple[str, ...] = ()  # to run in place of the whole of their programs
    only: str = ""  # TESTS, for the log to say
    prints_coverage: bool = False

    @staticmethod
    def from_variables() -> "Settings":
        return Settings(variable("CONDITION"), number("REPEAT", 9999) or 1, flag("PMU_STRICT"),
                        number("BOOT_TIMEOUT", 999999, "of seconds"),
                        more_opt_ins=variable("PMU_ALLOW"))
