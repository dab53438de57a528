/* Output names with a place for the frame number: "%d", "%04d", or a run of '#' in the file's own name. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

bool has_frame_number(const char *pattern);

/* Everything else in the pattern is copied as it is. The pattern must be well short of PATH_MAX. */
void name_frame(const char *pattern, int32_t frame, char name[PATH_MAX]);

enum {
    MAX_PATTERN = PATH_MAX - 128
};
