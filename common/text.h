/* SPDX-License-Identifier: GPL-2.0 */
/* Small text files, and the numbers in them. */
#ifndef PMU_TEXT_H
#define PMU_TEXT_H

#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/types.h>

#include "util.h"

/* Room for any sysfs attribute that the suite reads */
#define TEXT_MAX 4096

#define RULE_NAME_MAX 127
#define DIGITS "0123456789"

/* Declares @text and prints the caller's variable arguments into it. */
#define FORMAT_ARGUMENTS(text, format) \
	char text[TEXT_MAX]; \
	va_list args; \
	va_start(args, format); \
	vsnprintf(text, sizeof(text), format, args); \
	va_end(args)

/** format_into() - Print as much as fits into @text, and return it. */
char *format_into(char text[TEXT_MAX], const char *format, ...) PRINTF_LIKE(2);

/** formatted() - The same, into a string that lasts until the end of the enclosing block. */
#define formatted(...) format_into((char[]){ [TEXT_MAX - 1] = 0 }, __VA_ARGS__)

/** for_each_line() - Give @line.text each line of a file, newline included, if it can be read. */
#define for_each_line(line, path) \
	for (struct lines line ATTRIBUTE(cleanup(lines_close)) = { .file = fopen(path, "re") }; \
	     (line).file && getline(&(line).text, &(line).size, (line).file) > 0;)

/** for_each_file() - Give @file.path each path that matches a glob @pattern, in order. */
#define for_each_file(file, pattern) \
	for (struct files file ATTRIBUTE(cleanup(files_close)) = files_open(pattern); \
	     (file).next < (file).all.gl_pathc && \
	     ((file).path = (file).all.gl_pathv[(file).next++]);)

/**
 * read_file() - Read a whole file and end it with a NUL.
 *
 * Return: its length, -EFBIG if it does not fit in @size, or another -errno.
 */
ssize_t read_file(const char *path, char *text, size_t size);

/** read_line() - Read a one-line file, less its newline. Return: 0 or -errno. */
int read_line(const char *path, char text[TEXT_MAX]);

/** read_u64_or_0() - The number in a one-line file, or 0 if it has none or cannot be read. */
u64 read_u64_or_0(const char *path);

/** lines_with() - How many lines of a file, of any size, have @word; 0 if it cannot be read. */
int lines_with(const char *path, const char *word);

/** file_mentions() - Whether any line has @word. */
bool file_mentions(const char *path, const char *word);

/**
 * parse_u64() - Parse all of @text as a decimal number, or a hex one after "0x".
 *
 * Return: 0, -EINVAL or -ERANGE.
 */
int parse_u64(const char *text, u64 *value);

/**
 * parse_ranges() - Set the bits that a list such as "0-3,8" names.
 * @bits: a bitmap of @limit bits, which must start clear
 *
 * Return: 0, -ERANGE for a bit past @limit, or -EINVAL, also for a bit named twice.
 */
int parse_ranges(const char *text, u64 *bits, unsigned int limit);

/** append() - Add to the string in @text as much as fits in @size. */
void append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3);

/**
 * printable_length() - The bytes of the UTF-8 character at @text.
 *
 * Return: 0 for a control character, a byte order mark, or anything that XML or JSON refuses.
 */
size_t printable_length(const char *text);

/** make_printable() - Put a '?' for each byte that is not part of a printable character. */
void make_printable(char *text);

/** rule_name_length() - The length of the "group.name" that @text starts with, or 0. */
size_t rule_name_length(const char *text);

bool starts_with(const char *text, const char *prefix);

/** CAUSE_AND_REMEDY() - "cause; remedy", where one literal would be too long for its line. */
#define CAUSE_AND_REMEDY(cause, remedy) cause "; " remedy

/* For the macros above */
struct lines {
	FILE *file;
	char *text;
	size_t size;
};

struct files {
	glob_t all;
	size_t next;
	char *path;
};

void lines_close(struct lines *lines);
struct files files_open(const char *pattern);
void files_close(struct files *files);

#endif
