/* Filling in a brume_error. */
#pragma once

#include <brume/base.h>

__attribute__((format(printf, 3, 4))) void error_set(brume_error *error, brume_status status,
                                                     const char *format, ...);

/* Puts "context: " before the message, as a failure passes up through a file or a field. */
__attribute__((format(printf, 2, 3))) void error_prefix(brume_error *error, const char *format, ...);

/* For `return FAIL(error, BRUME_ERROR_INVALID, "...")`. A macro, so that analysers see the status. */
#define FAIL(error, status, ...) (error_set(error, status, __VA_ARGS__), (brume_status)(status))
#define FAIL_INVALID(error, ...) FAIL(error, BRUME_ERROR_INVALID, __VA_ARGS__)
#define FAIL_MEMORY(error) FAIL(error, BRUME_ERROR_MEMORY, "out of memory")

/* Passes a failure on. For functions that have nothing to release. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const brume_status tried = (call);                                                                   \
        if (tried != BRUME_OK)                                                                               \
            return tried;                                                                                    \
    } while (0)
