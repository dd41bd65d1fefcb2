/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of this thread's instructions, which any workload makes on any POWER processor. */
#ifndef PMU_PMC5_SAMPLER_H
#define PMU_PMC5_SAMPLER_H

#include "core_pmu.h"

/** pmc5_sampler() - A disabled event that samples the fields of @sample_type. */
struct event pmc5_sampler(u64 sample_type);

typedef bool record_filter(const struct event *event, const union record *record);

/**
 * find_sample() - Run workload_spin() under @sampler until it takes a sample.
 * @is_wanted: passes over the samples that it refuses; may be NULL
 *
 * Return: whether one came within some hundreds of periods.
 */
bool find_sample(struct event *sampler, union record *record, record_filter *is_wanted);

typedef void sampled_work(u64 turns);

/** find_sample_in() - The same while @work runs, and not workload_spin(). */
bool find_sample_in(sampled_work *work, struct event *sampler, union record *record,
		    record_filter *is_wanted);

/**
 * find_steady_sample_in() - The same, less each sample that throttles the event.
 *
 * Throttling restarts the PMU before perf reads such a sample's registers.
 */
bool find_steady_sample_in(sampled_work *work, struct event *sampler, union record *record,
			   record_filter *is_wanted);

/** check_steady_samples() - Give each such sample to @check_one. With none checked, it is a skip.
 */
void check_steady_samples(sampled_work *work, struct event *sampler, record_filter *check_one);

/** must_reg() - The register @name of @sample; stops the rule if it was not sampled. */
u64 must_reg(const struct sample *sample, const char *name);

#endif
