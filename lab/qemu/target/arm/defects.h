/*
 * Defects that one CPU's SPE or PMU can be given, for tests to find
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_DEFECTS_H
#define TARGET_ARM_DEFECTS_H

#include "cpu-qom.h"

typedef struct ARMDefects {
    uint32_t cpu; /* the index of the one that has them */
    bool discard_writes;
    bool lost_interrupt;
    uint32_t aborted_record; /* counted from a write to PMBPTR_EL1 */
    uint32_t refused_record; /* likewise */
    uint8_t ignored_filters; /* enable bits of PMSFCR_EL1 */
    uint8_t real_slots;      /* if not 0, and whatever PMMIR_EL1 says */
} ARMDefects;

#define ARM_DEFECT_PROPERTIES \
    DEFINE_PROP_UINT32("defect-cpu", ARMCPU, defects.cpu, 1), \
        DEFINE_PROP_BOOL("spe-discard-writes", ARMCPU, defects.discard_writes, \
                         false), \
        DEFINE_PROP_BOOL("spe-lost-interrupt", ARMCPU, defects.lost_interrupt, \
                         false), \
        DEFINE_PROP_UINT32("spe-aborted-record", ARMCPU, \
                           defects.aborted_record, 0), \
        DEFINE_PROP_UINT32("spe-refused-record", ARMCPU, \
                           defects.refused_record, 0), \
        DEFINE_PROP_UINT8("spe-ignored-filters", ARMCPU, \
                          defects.ignored_filters, 0), \
        DEFINE_PROP_UINT8("pmu-real-slots", ARMCPU, defects.real_slots, 0)

/* -cpu sets a property on every CPU. This has none but on the chosen one. */
ARMDefects arm_defects(CPUArchState *env);

#endif
