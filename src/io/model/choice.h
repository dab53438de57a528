/* Picking a scene or an animation by its name or number. */
#pragma once

#include <brume/base.h>

/* A name wins over a number. The message lists what there is, as `noun`s. */
brume_status choice_find(const char *text, const char *const *names, size_t count, const char *noun,
                         int32_t *index, brume_error *error);
