// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "inventory-read.h"
#include "line.h"
#include "overview.h"

const struct count_noun count_nouns[VERDICT_COUNT] = {
	{ VERDICT_PASS, "passed" },	 { VERDICT_FAIL, "failed" },
	{ VERDICT_MISSING, "missing" },	 { VERDICT_WAIVED, "waived" },
	{ VERDICT_XFAIL, "known bugs" }, { VERDICT_SKIP, "skipped" },
};

/* Return: a new element, all zero, at the end of @array, which has @count. */
#define push(array, count) \
	((array) = with_room(array, count, sizeof(*(array))), \
	 (typeof(array))memset((array) + (count)++, 0, sizeof(*(array))))

/* It doubles whenever @count reaches a power of two. */
static void *with_room(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : allocated(realloc(array, (2 * count + 1) * size));
}

static void sort(void *array, size_t count, size_t size, int (*order)(const void *, const void *))
{
	if (count)
		qsort(array, count, size, order);
}

static int by_test(const void *a, const void *b)
{
	return strcmp((*(const struct result **)a)->test->name,
		      (*(const struct result **)b)->test->name);
}

static const char *first_blamed(const struct result *result)
{
	for_each_tested_pmu(pmu, result)
		if (pmu->verdict == result->verdict)
			return pmu->name;
	return "";
}

static int by_blame(const void *a, const void *b)
{
	const struct result *const *first = a, *const *second = b;

	return strcmp(first_blamed(*first), first_blamed(*second)) ?: by_test(a, b);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct pmu_tally *)a)->name, ((const struct pmu_tally *)b)->name);
}

static int by_health(const void *a, const void *b)
{
	const struct pmu_tally *x = a, *y = b;

	return is_good(y->counts) - is_good(x->counts) ?: !*x->name - !*y->name ?: by_name(a, b);
}

static void tally_pmus(struct overview *overview)
{
	struct pmu_tally *all = NULL, *tally = NULL;
	size_t count = 0;

	for (size_t i = 0; i < overview->result_count; i++) {
		const struct result *result = overview->results[i];

		for_each_tested_pmu(pmu, result) {
			tally = push(all, count);
			tally->name = pmu->name;
			tally->counts[pmu->verdict] = 1;
		}
		if (result->verdict >= VERDICT_WAIVED && !*first_blamed(result)) {
			tally = push(all, count);
			tally->name = "";
			tally->counts[result->verdict] = 1;
		}
	}
	sort(all, count, sizeof(*all), by_name);
	for (size_t i = 0; i < count; i++) {
		if (!i || by_name(&all[i - 1], &all[i])) {
			tally = push(overview->pmus, overview->pmu_count);
			tally->name = all[i].name;
		}
		for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
			tally->counts[verdict] += all[i].counts[verdict];
	}
	free(all);
}

/* The tallies are in the order of their names. */
static void deal_findings(struct overview *overview)
{
	size_t count = 0, next = 0;

	overview->findings = allocated(calloc(overview->result_count + 1, sizeof(void *)));
	for (size_t i = 0; i < overview->result_count; i++)
		if (overview->results[i]->verdict >= VERDICT_WAIVED)
			overview->findings[count++] = overview->results[i];
	sort(overview->findings, count, sizeof(void *), by_blame);
	for (size_t i = 0; i < overview->pmu_count; i++) {
		struct pmu_tally *tally = &overview->pmus[i];

		tally->findings = overview->findings + next;
		while (next < count && !strcmp(first_blamed(overview->findings[next]), tally->name))
			next++;
		tally->finding_count = overview->findings + next - tally->findings;
	}
}

static int by_text(const void *a, const void *b)
{
	const struct mention *x = a, *y = b;

	return strcmp(x->text, y->text) ?: strcmp(x->rule, y->rule);
}

static int by_count(const void *a, const void *b)
{
	const struct reason *x = a, *y = b;

	return (x->count < y->count) - (x->count > y->count) ?: strcmp(x->text, y->text);
}

/* Until gather(), @reasons->count is that of its mentions. */
static void mention(struct reasons *reasons, const char *text, const struct result *result)
{
	*push(reasons->mentions, reasons->count) = (struct mention){ text, result->test->name };
}

static void gather(struct reasons *reasons)
{
	size_t mentions = reasons->count;

	sort(reasons->mentions, mentions, sizeof(*reasons->mentions), by_text);
	reasons->count = 0;
	for (size_t i = 0; i < mentions; i++) {
		const struct mention *each = &reasons->mentions[i];

		if (!i || strcmp(each[-1].text, each->text) != 0)
			*push(reasons->of, reasons->count) = (struct reason){ each->text, each, 0 };
		reasons->of[reasons->count - 1].count++;
	}
	sort(reasons->of, reasons->count, sizeof(*reasons->of), by_count);
}

/* Return: what doubt_count() saw first, or "". */
static const char *doubt_of(const struct result *result)
{
	return result->verdict == VERDICT_XFAIL ? detail_line(result, "doubtful count:") : "";
}

static void mention_excuses(struct overview *overview, const struct result *result)
{
	const char *bug = known_bugs_of(result), *doubt = doubt_of(result), *end;

	if (*doubt)
		mention(&overview->doubts, results_copy(&overview->memory, doubt, strlen(doubt)),
			result);
	else if (!*bug && result->verdict == VERDICT_XFAIL)
		mention(&overview->known_bugs, result->cause, result);
	for (; (end = strchr(bug, '\n')); bug = end + 1)
		mention(&overview->known_bugs, results_copy(&overview->memory, bug, end - bug),
			result);
}

static void add_result(struct overview *overview, const struct result *result,
		       const struct remarks *remarks)
{
	overview->results = with_room(overview->results, overview->result_count, sizeof(void *));
	overview->results[overview->result_count++] = result;
	mention_excuses(overview, result);
	if (result->verdict == VERDICT_SKIP)
		mention(&overview->skips, result->cause, result);
	for_each_remark(remark, remarks)
		if (remark->kind == REMARK_LEFT_OUT)
			mention(&overview->left_out, remark->text, result);
}

struct overview overview_of(const struct results *results, const struct run *run)
{
	struct overview overview = {};

	if (run) {
		for_each_result(result, run)
			add_result(&overview, result, &result->remarks);
	} else {
		const struct test **tests = results_sorted(results);

		for (const struct test **test = tests; *test; test++) {
			struct remarks remarks = remarks_of_test(&overview.memory, *test);

			add_result(&overview, worst_result(*test), &remarks);
		}
		free(tests);
	}
	sort(overview.results, overview.result_count, sizeof(void *), by_test);
	tally_pmus(&overview);
	deal_findings(&overview);
	sort(overview.pmus, overview.pmu_count, sizeof(*overview.pmus), by_health);
	gather(&overview.known_bugs);
	gather(&overview.doubts);
	gather(&overview.left_out);
	gather(&overview.skips);
	return overview;
}

void overview_free(struct overview *overview)
{
	struct reasons *all[] = { &overview->known_bugs, &overview->doubts, &overview->left_out,
				  &overview->skips };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		free(all[i]->of);
		free(all[i]->mentions);
	}
	free(overview->results);
	free(overview->pmus);
	free(overview->findings);
	results_free(&overview->memory);
}

const char *blamed_pmus(const struct result *result)
{
	static char text[TEXT_MAX];

	*text = '\0';
	for_each_tested_pmu(pmu, result)
		if (pmu->verdict == result->verdict)
			append(text, sizeof(text), "%s%s", *text ? ", " : "", pmu->name);
	return text;
}

const char *detail_line(const struct result *result, const char *label)
{
	static char text[TEXT_MAX];

	for (const char *line = result->detail, *end; (end = strchr(line, '\n')); line = end + 1) {
		const char *rest = skip_words(line, label);

		if (rest)
			return format_into(text, "%.*s", (int)(end - rest), rest);
	}
	return "";
}

const char *describe_counts(const size_t counts[VERDICT_COUNT])
{
	static char text[256];

	*text = '\0';
	for (const struct count_noun *each = count_nouns; each < count_nouns + VERDICT_COUNT;
	     each++) {
		size_t count = counts[each->verdict];

		if (count)
			append(text, sizeof(text), "%s%zu %s", *text ? ", " : "", count,
			       each->verdict == VERDICT_XFAIL && count == 1 ? "known bug" :
									      each->noun);
	}
	return text;
}

const char *known_fact(const struct run *run, enum fact fact)
{
	const char *value = run->facts[fact];

	return value && !(fact == FACT_TIME && starts_with(value, "19")) ? value : NULL;
}

bool lacks_hardware(const struct run *run)
{
	return (run->inventory || run->names_pmus) && !run->has_tested_hardware;
}

const char *why_no_hardware(const struct run *run)
{
	const struct inventory *inventory = run->inventory;
	bool has_any = !inventory || !inventory->is_whole;

	for (const struct record *record = inventory ? inventory->pmus : NULL; record;
	     record = record->next) {
		if (strcasestr(record->fields[INVENTORY_COUNTERS], "may not"))
			return CAUSE_AND_REMEDY(
				"This user may not open its events",
				"run as root, or lower kernel.perf_event_paranoid.");
		has_any |= !record_is(record, "other");
	}
	if (has_any && !run->counts[VERDICT_SKIP])
		return CAUSE_AND_REMEDY("No rule that has a result opened an event on one",
					"run the whole suite.");
	if (has_any)
		return CAUSE_AND_REMEDY("No rule that has a result opened an event on one",
					"run the whole suite, and see why rules skipped.");
	if (!strcasecmp(inventory->machine.fields[INVENTORY_GUEST], "yes"))
		return CAUSE_AND_REMEDY("This is a guest, and it shows none",
					"have the hypervisor offer one, or use bare metal.");
	return CAUSE_AND_REMEDY(
		"The kernel shows none",
		"check that firmware describes one, and that the kernel has its driver.");
}

const char *hardware_notice(const struct results *results)
{
	const struct run *first = NULL;
	static char text[TEXT_MAX];
	size_t count = 0;

	for_each_run(run, results) {
		if (lacks_hardware(run) && !count++)
			first = run;
	}
	if (!first)
		return NULL;
	if (count == results->last->index + 1)
		return format_into(text, NO_HARDWARE ". %s", why_no_hardware(first));
	return format_into(text, NO_HARDWARE " in %zu of the %zu runs%s %s. %s", count,
			   results->last->index + 1, count > 1 ? ", such as" : ":",
			   run_label(first), why_no_hardware(first));
}

static bool has_doubts(const struct results *results)
{
	for_each_run(run, results)
		for_each_result(result, run)
			if (*doubt_of(result))
				return true;
	return false;
}

struct headline headline_of(const struct results *results)
{
	const size_t *counts = results->counts;

	if (counts[VERDICT_FAIL])
		return (struct headline){ VERDICT_FAIL, "FAIL" };
	if (counts[VERDICT_MISSING])
		return (struct headline){ VERDICT_MISSING, "INCOMPLETE" };
	if (counts[VERDICT_SKIP] == total_of(counts))
		return (struct headline){ VERDICT_SKIP, "NOTHING TESTED" };
	if (hardware_notice(results))
		return (struct headline){ VERDICT_SKIP, "INCONCLUSIVE" };
	if (has_doubts(results))
		return (struct headline){ VERDICT_WAIVED, "PASS, with doubtful counts" };
	if (counts[VERDICT_WAIVED])
		return (struct headline){ VERDICT_WAIVED, "PASS, with waivers" };
	return (struct headline){ VERDICT_PASS,
				  counts[VERDICT_XFAIL] ? "PASS, with known bugs" : "PASS" };
}
