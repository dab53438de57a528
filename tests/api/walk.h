/* Repeats a good call with one thing at a time made wrong. */
#pragma once

#include "core/memory.h"
#include "tests/programs/exercise.h"

#include <criterion/criterion.h>
#include <string.h>

extern brume_context *context;
extern sample_world world;
extern brume_error error;

void walk_open(void);
void walk_close(void);

/* Stand around each pointer in a call. NULL for the first must be an error, and for the second must not. */
#define MUST(pointer) (walk_takes_turn(#pointer, true) ? NULL : (pointer))
#define MAY(pointer) (walk_takes_turn(#pointer, false) ? NULL : (pointer))

/* Makes the call once for each such pointer, and once whole. `release` follows each. */
#define WALK(call, release)                                                                                  \
    for (walk_start(); walk_continues();) {                                                                  \
        walk_check((call), __FILE__, __LINE__);                                                              \
        release;                                                                                             \
    }

#define RELEASE(destroy, pointer) (destroy(pointer), (pointer) = NULL)

/* For a function that has no status: with a pointer missing, `answered` must be false. */
#define WALK_QUERY(answered) WALK((answered) ? BRUME_OK : walk_no_answer(), )

/* The call must be refused while `field` has that value. */
#define SPOIL(field, value, call)                                                                            \
    do {                                                                                                     \
        const __typeof__(field) kept = (field);                                                              \
        (field) = (value);                                                                                   \
        cr_expect_neq((call), BRUME_OK, "%s = %s was accepted", #field, #value);                             \
        (field) = kept;                                                                                      \
    } while (0)

/* The same for the last word of a struct's `reserved`, which the message must name. */
#define SPOIL_RESERVED(settings, call)                                                                       \
    do {                                                                                                     \
        error = (brume_error){0};                                                                            \
        SPOIL((settings).reserved[COUNT_OF((settings).reserved) - 1], 1, call);                              \
        cr_expect(!error.status || strstr(error.message, "reserved"), "%s", error.message);                  \
    } while (0)

void walk_start(void);
bool walk_continues(void);
bool walk_takes_turn(const char *name, bool is_needed);
void walk_check(brume_status status, const char *file, int line);
brume_status walk_no_answer(void);
