#include "api/walk.h"

brume_context *context;
sample_world world;
brume_error error;

static struct {
    int turn, pointers; /* the one that is NULL in this call, and how many the call has shown */
    const char *missing;
    bool is_needed;
} walk;

void walk_open(void) {
    cr_assert_eq(brume_context_create(NULL, &context, NULL), BRUME_OK);
    cr_assert_eq(sample_world_create(context, &world, NULL), BRUME_OK);
}

void walk_close(void) {
    sample_world_release(&world);
    brume_context_destroy(context);
}

void walk_start(void) {
    walk.turn = -2; /* the first call is whole, and counts the pointers */
    walk.pointers = 0;
}

bool walk_continues(void) {
    if (++walk.turn >= walk.pointers)
        return false;
    walk.pointers = 0;
    walk.missing = "nothing";
    walk.is_needed = false;
    error = (brume_error){0};
    return true;
}

bool walk_takes_turn(const char *name, bool is_needed) {
    if (walk.pointers++ != walk.turn)
        return false;
    walk.missing = name;
    walk.is_needed = is_needed;
    return true;
}

void walk_check(brume_status status, const char *file, int line) {
    const brume_status expected = walk.is_needed ? BRUME_ERROR_INVALID : BRUME_OK;
    cr_expect(status == expected && error.status == expected, "%s:%d: with NULL for %s, the status is %d: %s",
              file, line, walk.missing, status, error.message);
}

brume_status walk_no_answer(void) {
    return error.status = BRUME_ERROR_INVALID;
}
