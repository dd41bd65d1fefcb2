/* SPDX-License-Identifier: GPL-2.0 */
/* What holds for any PMU driver that is a module, as it is loaded and unloaded. */
#ifndef PMU_MODULE_H
#define PMU_MODULE_H

#include "pmu.h"

/**
 * struct pmu_module - The names that a driver goes by.
 * @source: its file in the kernel's tree
 * @driver: its folder in /sys/bus/platform/drivers
 * @hotplug_state: its line of /sys/devices/system/cpu/hotplug/states
 * @is_its_pmu: accepts the PMUs that it registers
 * @maps_registers: whether its probe calls ioremap()
 */
struct pmu_module {
	const char *name;
	const char *source;
	const char *driver;
	const char *hotplug_state;
	pmu_filter *is_its_pmu;
	bool maps_registers;
};

/** module_require_unused() - Skip unless @module can be unloaded now. */
void module_require_unused(const struct pmu_module *module);

/** check_module_unloads() - Unload it until undo_changes(), and check that nothing is left. */
void check_module_unloads(const struct pmu_module *module);

/** check_module_reloads() - The same; then undo_changes(), and check that its PMUs are back. */
void check_module_reloads(const struct pmu_module *module);

/** check_declines_other_device() - Offer the driver a device that has no registers or interrupt. */
void check_declines_other_device(const struct pmu_module *module);

/**
 * check_probe_survives_no_memory() - Probe a device over and over, failing each allocation in turn.
 *
 * The rule must need all that memory.h offers. The module is left unloaded until undo_changes().
 */
void check_probe_survives_no_memory(const struct pmu_module *module);

/** check_load_survives_no_memory() - Make the last allocation that a load depends on fail. */
void check_load_survives_no_memory(const struct pmu_module *module);

#endif
