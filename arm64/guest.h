/* SPDX-License-Identifier: GPL-2.0 */
/* A KVM guest that does nothing but spin, for events to count. */
#ifndef PMU_GUEST_H
#define PMU_GUEST_H

#include "../common/rule.h"

extern const struct need kvm;

enum kvm_mode { MODE_UNKNOWN, MODE_VHE, MODE_NVHE };

/** kvm_mode() - Whether the host's kernel is at EL2, if we can read that in its log. */
enum kvm_mode kvm_mode(void);

/** kvm_is_protected() - Whether the kernel was told to start pKVM. */
bool kvm_is_protected(void);

enum guest_level { GUEST_USER, GUEST_KERNEL };

/** guest_spin() - Run the guest on this thread at @level, for about @ms of CPU time. */
void guest_spin(enum guest_level level, int ms);

#endif
