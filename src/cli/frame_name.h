/* Output names with a place for the frame number: "%d", "%04d", or a run of '#' in the file's own name. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

bool has_frame_number(const char *pattern);

#define NAME_PLACE "{name}"

enum {
    MAX_IMAGE_NAME = 255,
    MAX_PATTERN = PATH_MAX - MAX_IMAGE_NAME - 128,
};

/* Unless `image` is NULL, that path's name, with no folder and no extension, takes the first NAME_PLACE.
 * Everything else in the pattern is copied as it is. The pattern is no longer than MAX_PATTERN. */
void name_frame(const char *pattern, int32_t frame, const char *image, char name[PATH_MAX]);
