// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "profile-keys.h"
#include "text.h"

static const char *skip_prefix(const char *text, const char *prefix)
{
	return strncasecmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

static int parse_version(const char *text, u64 *value)
{
	text = skip_prefix(text, "v");
	if (strlen(text) != 3 || !isdigit((u8)text[0]) || text[1] != '.' || !isdigit((u8)text[2]))
		return -EINVAL;
	*value = VERSION(text[0] - '0', text[2] - '0');
	return 0;
}

static int parse_generation(const char *text, u64 *value)
{
	return parse_u64(skip_prefix(text, "power"), value);
}

/* clang-format off */
#define YES_OR_NO "yes or no", parse_u64, 0, 1, .words = { "no", "yes" }, .per_core = true

const struct key_info profile_keys[PROFILE_KEY_COUNT] = {
	[SPE_VERSION] = { "spe.version", "none, or 1.0 to 1.9",
		parse_version, VERSION(1, 0), VERSION(1, 9), .words = { "none" }, .per_core = true },
	[SPE_MIN_INTERVAL] = { "spe.min_interval", "256 to 4096",
		parse_u64, 256, 4096, .per_core = true },
	[SPE_COUNT_SIZE] = { "spe.count_size", "12 to 16",
		parse_u64, 12, 16, .per_core = true },
	[SPE_ARCH_INST] = { "spe.arch_inst", YES_OR_NO },
	[SPE_ERND] = { "spe.ernd", YES_OR_NO },
	[SPE_EVENT_FILTER] = { "spe.event_filter", "a mask of 64 bits",
		parse_u64, 0, ~0ULL, .per_core = true },
	[SPE_EFT] = { "spe.eft", YES_OR_NO },
	[SPE_FDS] = { "spe.fds", YES_OR_NO },
	[PMUV3_VERSION] = { "pmuv3.version", "none, or 3.0 to 3.9",
		parse_version, VERSION(3, 0), VERSION(3, 9), .words = { "none" }, .per_core = true },
	[PMUV3_SLOTS] = { "pmuv3.slots", "0 to 255",
		parse_u64, 0, 255, .per_core = true },
	[PMUV3_BUS_SLOTS] = { "pmuv3.bus_slots", "0 to 255",
		parse_u64, 0, 255, .per_core = true },
	[PMUV3_BUS_WIDTH] = { "pmuv3.bus_width", "0 to 2048 bytes",
		parse_u64, 0, 2048, .per_core = true },
	[PMUV3_THRESHOLD_MAX] = { "pmuv3.threshold_max", "0 to 4095",
		parse_u64, 0, 4095, .per_core = true },
	[PMUV3_COUNTERS] = { "pmuv3.counters", "0 to 31",
		parse_u64, 0, 31, .per_core = true },
	[PMUV3_ICNTR] = { "pmuv3.icntr", YES_OR_NO },
	[PMUV3_PMCEID0] = { "pmuv3.pmceid0", "a mask of 64 bits",
		parse_u64, 0, ~0ULL, .per_core = true },
	[PMUV3_PMCEID1] = { "pmuv3.pmceid1", "a mask of 64 bits",
		parse_u64, 0, ~0ULL, .per_core = true },
	[POWER_GENERATION] = { "power.generation", "8 to 12",
		parse_generation, .min = 8, .max = 12 },
	[TAD_VARIANT] = { "tad.variant", "none, cn10k or odyssey",
		.words = { "none", [TAD_CN10K] = "cn10k", [TAD_ODYSSEY] = "odyssey" } },
	[TAD_COUNT] = { "tad.count", "1 to 1024",
		parse_u64, .min = 1, .max = 1024 },
	[TAD_CLOCK_HZ] = { "tad.clock_hz", "200000000 to 10000000000",
		parse_u64, .min = 200000000, .max = 10000000000 },
	[TAD_BASE] = { "tad.base", "a physical address",
		parse_u64, .min = 0x1000, .max = BIT(52) },
	[TAD_STRIDE] = { "tad.stride", "0x1000 to 0x100000000",
		parse_u64, .min = 0x1000, .max = BIT(32) },
};
/* clang-format on */

bool key_parse_value(const struct key_info *key, const char *text, u64 *value)
{
	for (*value = 0; *value < ARRAY_SIZE(key->words); ++*value)
		if (key->words[*value] && !strcasecmp(key->words[*value], text))
			return true;
	return key->parse && !key->parse(text, value) && *value >= key->min && *value <= key->max;
}
