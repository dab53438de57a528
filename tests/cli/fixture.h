/* What the tests of `brume render` share. */
#pragma once

#include "support/box_model.h"
#include "support/command.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#define SMALL "--size", "32x24"

static inline void enter_scratch(void) {
    write_box_model("box.gltf", PLAIN_BOX, "");
    write_box_model("slide.gltf", PLAIN_BOX, SLIDING_ANIMATION(0));
    cr_assert_eq(chdir(scratch_folder()), 0);
}

/* An empty message means that there is none. */
static inline void expect_exit(command_result result, int status, const char *message) {
    cr_expect_eq(result.status, status, "exit %d: %s", result.status, result.err);
    cr_expect(*message ? strstr(result.err, message) != NULL : !*result.err, "'%s' is not '%s'", result.err,
              message);
}
