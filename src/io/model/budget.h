/* A bound on how far a model may grow as it is unpacked, so that a small file cannot ask for gigabytes
 * through compression, sparse data or reuse. Real files stay far below it. */
#pragma once

#include "core/error.h"

#include <stdatomic.h>

#define BUDGET_BASE (UINT64_C(256) << 20) /* bytes for any model */
#define BUDGET_RATIO 256                  /* and more for each byte of its files, images aside */

typedef struct budget {
    uint64_t file_bytes;
    _Atomic uint64_t spent;
} budget;

/* Safe on many threads. */
static inline brume_status budget_spend(budget *allowance, uint64_t count, uint64_t size,
                                        brume_error *error) {
    const uint64_t limit = BUDGET_BASE + BUDGET_RATIO * allowance->file_bytes;
    uint64_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > limit ||
        atomic_fetch_add(&allowance->spent, bytes) > limit - bytes)
        return FAIL(error, BRUME_ERROR_LIMIT,
                    "the model unpacks to more than the limit of %d MiB plus %d times its size",
                    (int)(BUDGET_BASE >> 20), BUDGET_RATIO);
    return BRUME_OK;
}
