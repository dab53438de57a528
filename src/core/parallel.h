/* A parallel loop whose steps can fail. */
#pragma once

#include <brume/base.h>

typedef brume_status fallible_task(void *user, size_t index, brume_error *error);

/* Reports the failure with the lowest index, whatever the thread count, and skips the steps after it. */
brume_status parallel_try(brume_context *context, size_t count, fallible_task *task, void *user,
                          brume_error *error);
