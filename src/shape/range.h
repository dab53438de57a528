/* Checking a generator's options against a table. */
#pragma once

#include "core/error.h"

typedef struct option_range {
    const char *name;
    double value, lowest, highest;
} option_range;

static inline brume_status check_ranges(const option_range *ranges, size_t count, brume_error *error) {
    for (const option_range *range = ranges; range < ranges + count; range++)
        if (!(range->value >= range->lowest && range->value <= range->highest))
            return FAIL_INVALID(error, "%s must be from %g to %g, not %g", range->name, range->lowest,
                                range->highest, range->value);
    return BRUME_OK;
}
