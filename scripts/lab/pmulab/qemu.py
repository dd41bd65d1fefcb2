# SPDX-License-Identifier: GPL-2.0
"""What QEMU and the kernel are told, for a machine."""

from dataclasses import dataclass, field
from pathlib import Path

from . import TOP
from .machines import Machine
from .setups import Setup
from .steps import ask

GUEST_MEMORY = "512M"


@dataclass
class Board:
    arguments: list[str] = field(default_factory=list)
    cmdline: list[str] = field(default_factory=list)
    # Connects the guest's LAB_PORT to the chardev "results"
    results_port: list[str] = field(default_factory=lambda: ["-serial", "chardev:results"])


def qemu_folder(machine: Machine) -> Path:
    """Its QEMU is fetched or built if need be."""
    script = "debian-qemu.sh" if machine.has_debian_qemu else "qemu.sh"
    return Path(ask(TOP / "scripts/lab" / script))


def options(*parts: str) -> str:
    return ",".join(parts)


def model_properties(machine: Machine, setup: Setup, is_noisy: bool) -> list[str]:
    """Where a key differs by CPU, the value is a list with colons."""
    found = []
    for own in setup.properties():
        if machine.differs_by_cpu(own.key):
            values = [machine.get_for_cpu(own.key, cpu, own.default)
                      for cpu in range(int(machine.get("lab.cpus", "2")))]
        elif value := machine.get(own.key, own.default):
            values = [value]
        else:
            continue
        codes = []
        for value in values:
            if (code := own.encode(value)) is None:
                raise machine.error(f"QEMU has no PMU with {own.key} = {value}")
            codes.append(code)
        found.append(f"{own.name}={':'.join(codes)}")
    for own in setup.properties("list_property"):
        # -cpu cannot escape a comma.
        if words := machine.words(own.key):
            found.append(f"{own.name}={':'.join(words).replace(',', '/')}")
    return found + setup.words("noisy") * is_noisy


def arm64_board(machine: Machine, qemu: Path, cpu_models: list[str]) -> Board:
    cpu = machine.get("lab.cpu", "max") if machine.has_debian_qemu else options(
        "max,pauth-impdef=on,sve=off,sme=off", *cpu_models, *machine.words("lab.cpu"))
    board = Board([f"{qemu}/qemu-system-aarch64", "-cpu", cpu,
                   "-machine", options("virt,gic-version=3", *machine.words("lab.machine"))],
                  ["console=ttyAMA0", "LAB_PORT=ttyAMA1"])
    if machine.get("lab.firmware") == "acpi":
        firmware = ask("debian_package", "bookworm", "arm64", "qemu-efi-aarch64")
        board.arguments += ["-bios", f"{firmware}/usr/share/qemu-efi-aarch64/QEMU_EFI.fd"]
        board.cmdline.append("acpi=force")
    return board


def pseries_arguments(machine: Machine, qemu: Path, cpu_models: list[str]) -> list[str]:
    firmware = qemu if machine.has_debian_qemu else Path(
        ask("debian_package", "bookworm", "ppc64el", "qemu-system-data"), "usr/share/qemu")
    # TCG has none of these speculation mitigations, and QEMU would warn of each.
    unmitigated = "cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off"
    cpu = machine.get("lab.cpu", f"power{machine.get('power.generation')}")
    # Any -prom-env makes QEMU format the NVRAM, which the kernel would otherwise warn of.
    return ["-bios", f"{firmware}/vof.bin", "-prom-env", "lab=1",
            "-machine", options("pseries,x-vof=on", unmitigated, *machine.words("lab.machine")),
            "-cpu", options(*cpu.split(), *cpu_models)]


def powerpc_board(machine: Machine, qemu: Path, cpu_models: list[str]) -> Board:
    board = Board([f"{qemu}/qemu-system-ppc64"], ["console=hvc0", "LAB_PORT=hvc1"])
    kind = machine.get("lab.board", "pseries")
    if kind == "pseries":
        board.arguments += pseries_arguments(machine, qemu, cpu_models)
    elif not machine.is_powernv:
        raise machine.error("lab.board must be pseries, or one of QEMU's powernv machines")
    elif not machine.has_debian_qemu:
        raise machine.error(f"only Debian's QEMU has {kind}")
    else:
        board.arguments += ["-L", str(qemu),
                            "-machine", options(kind, *machine.words("lab.machine"))]
        for device in ("ipmi-bmc-sim,id=bmc", "isa-ipmi-bt,bmc=bmc,irq=10",
                       "pnv-phb,chip-id=0,index=0", "pnv-phb-root-port,id=pcie.0",
                       "virtio-serial-pci,bus=pcie.0,iommu_platform=on"):
            board.arguments += ["-device", device]
        # Linux crashes on a second UART.
        board.results_port = ["-device", "virtconsole,chardev=results"]
    return board


def describe(machine: Machine, qemu: Path, is_noisy: bool = False,
             threads: str = "single") -> Board:
    """A model with no device is part of the CPU, and Debian's QEMU has none of those."""
    cpu_models, devices, cmdline = [], [], []
    for setup in machine.setups():
        if setup.value("device") and machine.has_hardware(setup):
            devices += ["-device", options(setup.value("device"),
                                           *model_properties(machine, setup, is_noisy),
                                           *machine.words(f"lab.{setup.name}"))]
        elif not setup.value("device") and not machine.has_debian_qemu:
            cpu_models += model_properties(machine, setup, is_noisy)
        else:
            continue
        cmdline += setup.words("cmdline")

    # QEMU counts instructions on one thread only.
    threads = "single" if "-icount" in machine.words("lab.qemu") else threads
    board = (arm64_board if machine.arch == "arm64" else powerpc_board)(machine, qemu, cpu_models)
    board.arguments += [*devices, "-smp", machine.get("lab.cpus", "2"),
                        "-m", machine.get("lab.memory", GUEST_MEMORY), *machine.words("lab.qemu"),
                        "-accel", f"tcg,thread={machine.get('lab.threads', threads)}",
                        "-nodefaults", "-nic", "none", "-display", "none", "-no-reboot"]
    board.cmdline += [*cmdline, "panic=-1", *machine.words("lab.cmdline")]
    return board
