// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "kernel_log.h"

int kernel_log_open(void)
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	return log < 0 || lseek(log, 0, SEEK_END) < 0 ? -errno : log;
}

bool kernel_log_next(int log, char message[TEXT_MAX])
{
	char record[TEXT_MAX];
	ssize_t length;

	/* EPIPE says that some were overwritten. */
	do
		length = read(log, record, sizeof(record) - 1);
	while (length < 0 && errno == EPIPE);
	if (length <= 0)
		return false;
	record[length] = '\0';
	record[strcspn(record, "\n")] = '\0';
	snprintf(message, TEXT_MAX, "%s", (strchr(record, ';') ?: ";") + 1);
	return true;
}

bool kernel_log_find(const char *phrase, char message[TEXT_MAX])
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char next[TEXT_MAX];
	bool found = false;

	if (log < 0)
		return false;
	while (kernel_log_next(log, next)) {
		if (strstr(next, phrase)) {
			memcpy(message, next, TEXT_MAX);
			found = true;
		}
	}
	close(log);
	return found;
}
