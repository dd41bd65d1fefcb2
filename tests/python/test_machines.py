# SPDX-License-Identifier: GPL-2.0
"""How a machine's file and the drivers' setup files reach QEMU and the guest."""

import shutil
from pathlib import Path

from made_up import FolderTest
from pmulab import TOP, machines, qemu, setups
from pmulab.boot import Boot
from pmulab.errors import LabError
from pmulab.kernel import Kernel
from pmulab.run import obstacle
from pmulab.settings import Settings
from pmulab.suite import Suite

# A driver that the lab has never heard of
ACME = ["arch = arm64", "title = Acme", "present = acme.count", "kernel_option = CONFIG_ACME_PMU",
        "device = acme-pmu", "property = count acme.count",
        "property = wide acme.bits 32 32=off 64=on", "property = base lab.acme_base",
        "noisy = overcount-ppm=9", "cmdline = acme.debug=1", "module = acme-pmu"]


class MachineCase(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        for name in "pmuv3", "spe":
            path = f"lab/drivers/{name}/setup"
            shutil.copy(TOP / path, self.write(path, []))
        self.write("lab/drivers/acme/setup", ACME)

    def machine(self, *lines: str) -> machines.Machine:
        setups.all_setups.cache_clear()
        self.write("lab/machines/new.machine", ["lab.arch = arm64", *lines])
        return machines.load_machine("new", self.folder)

    def told(self, *lines: str, is_noisy: bool = False) -> str:
        board = qemu.describe(self.machine(*lines), Path(), is_noisy)
        return " ".join(board.arguments + board.cmdline)


class MachineTest(MachineCase):
    def test_a_new_folder_gives_keys_a_device_and_a_command_line(self) -> None:
        self.assertIn(" acme-pmu,count=2,wide=off ", self.told("acme.count = 2"))
        self.assertIn(" acme.debug=1 ", self.told("acme.count = 2"))
        self.assertIn(" acme-pmu,count=2,wide=on,base=256,overcount-ppm=9,dead=1 ", self.told(
            "acme.count = 2", "acme.bits = 64", "lab.acme_base = 0x100", "lab.acme = dead=1",
            is_noisy=True))
        self.assertNotIn("acme", self.told("acme.count = 0"))

    def test_a_key_that_differs_by_cpu_becomes_a_list(self) -> None:
        told = self.told("lab.cpus = 4", "spe.version[0,2-3] = 1.2", "lab.pmus = a,b c,d")
        self.assertIn(",spe-version=3:0:3:3,", told)
        self.assertIn(",pmu-compatible=a/b:c/d", told)

    def test_case_comments_and_crlf_change_nothing(self) -> None:
        self.assertEqual(self.told("  ACME.Count\t=  0X2  # two\r", "\r", "Lab.Cmdline = A=b\r"),
                         self.told("acme.count = 2", "lab.cmdline = A=b"))

    def test_a_mistake_in_a_machine_is_named(self) -> None:
        for lines, error in ((["other.count = 2"], "new.machine:2: unknown key 'other.count'"),
                             (["acme.count = 1", "acme.bits = 48"], "no PMU with acme.bits = 48"),
                             (["spe.version[a] = 1.2"], "has a bad list of CPUs"),
                             (["lab.cpus = many"], "lab.cpus must be 1 to"),
                             (["lab.runs_like = old"], "needs lab/machines/old.machine")):
            with self.assertRaisesRegex(LabError, error):
                self.told(*lines)

    def test_a_mistake_in_a_setup_file_is_named(self) -> None:
        for lines, error in (([*ACME, "colour = red"], "acme/setup:12: unknown key 'colour'"),
                             ([*ACME, "property = count"], "acme/setup:12: expected the name of"),
                             (ACME[:2] + ACME[3:], "device and kernel_option need present")):
            self.write("lab/drivers/acme/setup", lines)
            with self.assertRaisesRegex(LabError, error):
                self.told()

    def test_a_kernel_needs_a_driver_only_for_a_machine_that_has_the_hardware(self) -> None:
        def why_not(option: str, line: str) -> str | None:
            return obstacle(self.machine(line), Kernel(Path(), {}, self.write("config", [option])))

        self.assertIn("no Acme driver", why_not("CONFIG_ACME_PMU_EXTRA=y", "acme.count = 1"))
        self.assertIn("no SPE driver", why_not("CONFIG_ACME_PMU=y", "lab.cpu = spe-version=3"))
        self.assertIn("KERNEL_MODULES", why_not("CONFIG_ACME_PMU=m", "acme.count = 1"))
        self.assertIsNone(why_not("CONFIG_ACME_PMU=y", "acme.count = 1"))
        self.assertIsNone(why_not("CONFIG_ACME_PMU=y", "spe.version = none"))
        nmi = "lab.cmdline = irqchip.gicv3_pseudo_nmi=1"
        self.assertIn("no pseudo-NMIs", why_not("CONFIG_ACME_PMU=y", nmi))
        self.assertIsNone(why_not("CONFIG_ARM64_PSEUDO_NMI=y", nmi))

    def test_a_guest_loads_its_own_modules_in_order_and_what_they_depend_on(self) -> None:
        kernel = Kernel(Path(), {f"{name}.ko": self.write(name, [f"\0depends={depends}\0"])
                                 for name, depends in (("arm_spe_pmu", ""), ("core", ""),
                                                       ("acme_pmu", "core,absent"), ("rival", ""))})
        for lines, loaded in (([], []), (["acme.count = 1"], ["acme_pmu.ko", "core.ko"]),
                              (["spe.version = 1.2", "lab.modules = rival"],
                               ["rival.ko", "arm_spe_pmu.ko"])):
            self.assertEqual(list(kernel.modules_for(self.machine(*lines).modules())), loaded)

    def test_every_shipped_machine_loads(self) -> None:
        self.assertGreater(len(machines.all_machines()), 40)


class GuestTest(MachineCase):
    def boot(self, lines: list[str], installed: list[str], **settings: object) -> Boot:
        self.write("suite/kselftest_install/kselftest-list.txt", ["pmu:a_test", "pmu:b_test"])
        return Boot(self.machine(*lines), Kernel(Path(), {}), Suite("arm64", self.folder / "suite"),
                    installed, Settings(**settings))

    def test_the_profile_keeps_its_line_numbers_and_says_nothing_twice(self) -> None:
        boot = self.boot(["acme.count = 1", "kernel.features = x", "waive.a.r = why",
                          "waive.b.r = why"], ["a_test"],
                         profile=("acme.count = 2", "kernel.features = y"))
        self.assertEqual(boot.profile(), ["#", "#", "kernel.features = x", "waive.a.r = why", "#",
                                          "acme.count = 2", "kernel.features = y"])

    def test_a_machine_chooses_among_the_suites_programs_only(self) -> None:
        boot = self.boot(["lab.leaves_out = b*"], ["a_test", "b_test", "bench_test"],
                         rules=("a.one", "a.two"))
        self.assertEqual(boot.chosen(), ["a.one a.two", "bench_test"])

    def test_a_debug_kernel_gets_more_room_only_on_many_cpus(self) -> None:
        cases = (64, True, "2G", 0), (64, False, "512M", 3), (8, True, "512M", 3)
        for cpus, is_debug, memory, shift in cases:
            lines = [f"lab.cpus = {cpus}", "lab.qemu = -icount shift=3"]
            told = self.boot(lines, [], is_debug=is_debug).board(Path()).arguments
            self.assertEqual([told[told.index(option) + 1] for option in ("-m", "-icount")],
                             [memory, f"shift={shift}"])

    def test_what_debians_kernel_must_run_is_not_asked_of_the_labs(self) -> None:
        machine = machines.load_machine("debian-pseries")
        self.assertIn("+core_bpf.*", machine.runs_on(has_foreign_kernel=True))
        self.assertIn("-core_bpf.*", machine.runs_on(has_foreign_kernel=False))
        machine = machines.load_machine("spe-v1p2")
        self.assertIn("+core_bpf.*", machine.runs_on(has_foreign_kernel=False))

    def test_kasan_on_power_gets_the_radix_mmu(self) -> None:
        for line, has_radix in ("CONFIG_KASAN=y", True), ("# CONFIG_KASAN is not set", False):
            self.write("config", [line])
            boot = Boot(machines.load_machine("debian-powernv9"),
                        Kernel(Path(), {}, self.folder / "config"), Suite("powerpc", Path()), [])
            self.assertEqual("disable_radix=no" in boot.board(Path()).cmdline, has_radix)

    def test_a_clock_that_counts_instructions_gets_one_thread(self) -> None:
        for lines, threads in ([], "multi"), (["lab.qemu = -icount shift=3"], "single"):
            told = qemu.describe(self.boot(lines, []).machine, Path(), threads="multi").arguments
            self.assertEqual(told[told.index("-accel") + 1], f"tcg,thread={threads}")

    def test_noise_paces_the_clock_unless_the_machine_does(self) -> None:
        for lines, shift in ([], "shift=0,sleep=off"), (["lab.qemu = -icount shift=3"], "shift=3"):
            told = self.boot(lines, [], condition="noisy").board(Path()).arguments
            self.assertEqual([word for word in told if "shift" in word], [shift])
