// SPDX-License-Identifier: GPL-2.0
/* A DSU belongs to a cluster of CPUs, and only they can reach its registers. */
#include "descriptor.h"

#define UNCORE_DRIVER dsu_descriptor
#define UNCORE_GROUP dsu_cluster
#include "../../generic/uncore/contract_rule.h"

/* Not pmu_cpus(), as either file may be empty. */
static struct cpus cpus_in(const struct pmu *pmu, const char *file)
{
	char text[TEXT_MAX];
	struct cpus set;

	setup(pmu_read(pmu, file, text));
	setup(cpus_parse(&set, text));
	return set;
}

static bool is_dsu(const struct pmu *pmu)
{
	return descriptor_of(pmu) == &dsu_descriptor;
}

DRIVER_RULE(each_cpu_has_one_dsu, TEST_TIMEOUT_DEFAULT, NEEDS(&the_pmu),
	"No CPU is among the associated_cpus of two DSUs, and a DSU's cpumask is one of its own CPUs.",
	DSU_MANUAL "; Documentation/devicetree/bindings/perf/arm,dsu-pmu.yaml")
{
	struct cpus taken = {};

	for_each_pmu(pmu, is_dsu) {
		struct cpus own = cpus_in(pmu, "associated_cpus"), active = cpus_in(pmu, "cpumask");

		if (!cpus_count(&own))
			skip_part(
				"%s, which has no CPU; boot without nr_cpus, or have firmware put it beside its CPUs",
				pmu->name);
		else
			check(!cpus_overlap(&own, &taken),
			      "%s has %s, and another DSU has some of them; firmware's clusters are wrong",
			      pmu->name, cpus_describe(&own));
		for_each_cpu(cpu, &active)
			check(cpus_has(&own, cpu), "%s/cpumask has CPU %d, but its cluster is %s",
			      pmu->name, cpu, cpus_describe(&own));
		for_each_cpu(cpu, &own)
			cpus_add(&taken, cpu);
	}
}

/* Return: the CPU that went last. */
static int unplug_cluster(const struct pmu *pmu)
{
	struct cpus own = cpus_in(pmu, "associated_cpus"), online;
	int last = -1, others = 0;

	setup(cpus_online(&online));
	for_each_cpu(cpu, &online)
		others += !cpus_has(&own, cpu);
	if (!others || !cpus_overlap(&own, &online))
		skip("%s has every online CPU, or none; use a machine with two clusters online",
		     pmu->name);
	for_each_cpu(cpu, &own) {
		if (!cpus_has(&online, cpu))
			continue;
		if (take_cpu_offline(cpu))
			skip("CPU %d cannot go offline; it takes hotplug in kernel and firmware",
			     cpu);
		last = cpu;
	}
	return last;
}

SAMPLED_RULE(
	survives_losing_every_cpu, 4, TEST_TIMEOUT_DEFAULT,
	NEEDS(&safe_to_start, &hotplug_allowed, &root),
	"With its whole cluster offline, a DSU's cpumask is empty and no event opens. Once the CPUs are back, a new event counts.",
	DSU_SOURCE)
{
	struct event event = uncore_traffic_event(pmu);
	struct cpus active;
	int err;

	event.cpu = unplug_cluster(pmu);
	active = cpus_in(pmu, "cpumask");
	check(!cpus_count(&active), "%s has no online CPU, but its cpumask names %s", pmu->name,
	      cpus_describe(&active));
	err = try_open(event, NULL);
	check_event(&event, err == EINVAL || err == ENODEV,
		    "expected EINVAL or ENODEV with its cluster offline, got %s", errno_name(err));

	setup(undo_changes());
	active = cpus_in(pmu, "cpumask");
	if (!check(cpus_count(&active) == 1, "%s: its CPUs are back, but its cpumask has %d",
		   pmu->name, cpus_count(&active)))
		return;
	uncore_run_nearby(pmu);
	event = uncore_event(pmu, FACTS->event);
	must_start_pinned(&event, 1);
	uncore_check_counts(&event);
}

static int count_events(const struct pmu *pmu)
{
	struct names events;
	int count;

	setup(pmu_list(pmu, "events", &events));
	count = events.count;
	names_free(&events);
	return count;
}

static int reload(const void *module)
{
	return modprobe("-r", module) ?: modprobe("-q", module);
}

DRIVER_RULE(late_cluster_has_its_events, TEST_TIMEOUT_DEFAULT, NEEDS(&may_unload, &hotplug_allowed),
	"A DSU publishes its events even if its CPUs come online after the driver has loaded, as they do after a boot with maxcpus.",
	DSU_MANUAL)
{
	const char *module = dsu_descriptor.uncore->module;
	struct pmu last = *first_instance(&dsu_descriptor);
	struct cpus own;
	int events;

	module_require_unused(module_of(&dsu_descriptor));
	for_each_pmu(pmu, is_dsu)
		if (count_events(pmu))
			last = *pmu;
	own = cpus_in(&last, "associated_cpus");
	events = count_events(&last);

	/* Undone last, so that with the bug the events are back when the rule ends. */
	setup(undo_later(reload, module));
	unplug_cluster(&last);
	setup(reload(module));
	for_each_cpu(cpu, &own)
		setup(change_file(formatted("/sys/devices/system/cpu/cpu%d/online", cpu), "1"));

	setup(pmu_scan());
	skip_if_unchecked("the cluster has no DSU after the reload; see uncore_reload");
	for_each_pmu(pmu, is_dsu) {
		struct cpus cpus = cpus_in(pmu, "associated_cpus");

		if (cpus_overlap(&cpus, &own))
			check_or_bug(
				count_events(pmu) == events,
				count_events(pmu) ? NULL : BUG_DSU_LATE_CLUSTER_HAS_NO_EVENTS,
				"%s had %d events. Loaded with %s offline, it has %d once they are back",
				pmu->name, events, cpus_describe(&own), count_events(pmu));
	}
}

RULES_MAIN
