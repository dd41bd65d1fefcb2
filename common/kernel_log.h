/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's log, which as a rule only root may read. */
#ifndef PMU_KERNEL_LOG_H
#define PMU_KERNEL_LOG_H

#include "text.h"

/** kernel_log_open() - Start at the log's end. Return: a file descriptor, or -errno. */
int kernel_log_open(void);

/** kernel_log_next() - Take the next message. Return: whether there was one. */
bool kernel_log_next(int log, char message[TEXT_MAX]);

/** kernel_log_find() - Find the newest message with @phrase. Return: whether we can read one. */
bool kernel_log_find(const char *phrase, char message[TEXT_MAX]);

#endif
