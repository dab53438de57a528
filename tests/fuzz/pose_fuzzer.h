/* What the fuzzers of pose files share. */
#pragma once

#include "core/numeric.h"
#include "io/document/poses/reader.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline pose_text copy_text(const uint8_t *bytes, size_t size) {
    char *data = calloc(size + 1, 1);
    if (!data)
        abort();
    return (pose_text){"poses", size ? memcpy(data, bytes, size) : data, size};
}

/* A pose with no fault must give a camera of finite numbers. */
static inline void check_and_release(pose_list *list) {
    for (size_t i = 0; i < list->poses.count; i++) {
        const brume_camera_pose *pose = &list->poses.items[i];
        brume_camera camera = brume_camera_defaults();
        const bool is_set = brume_camera_set_pose(&camera, pose, 64, 48, NULL) == BRUME_OK;
        if (is_set == (pose->fault != NULL) || !doubles_are_finite(camera.intrinsics, 4) ||
            !doubles_are_finite(camera.look_at, 3))
            abort();
    }
    pose_list_release(list);
}
