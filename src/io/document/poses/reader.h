/* What the readers of pose files share. */
#pragma once

#include "io/document/node.h"

#include <brume/poses.h>

/* All zeros is an empty list. */
typedef struct pose_list {
    arena memory; /* holds the names and the faults */
    LIST(brume_camera_pose) poses;
} pose_list;

/* A file's content, followed by a zero byte. A reader may write in it. */
typedef struct pose_text {
    const char *path;
    char *data;
    size_t size;
} pose_text;

/* A pose of which nothing is known yet. */
brume_camera_pose pose_blank(brume_axes axes);

/* Appends a pose, with a copy of its name. `fault` is NULL for a good one. */
brume_status pose_list_add(pose_list *list, brume_camera_pose pose, const brume_error *fault,
                           brume_error *error);
void pose_list_release(pose_list *list);

/* One of COLMAP's camera models, whose names Nerfstudio uses too. The principal point follows the focal
 * lengths. */
typedef struct lens_model {
    const char *name;
    int focal_count, distortion_count;
} lens_model;

brume_status find_lens_model(const char *name, const lens_model **found, brume_error *error);

brume_status nerf_read(pose_text transforms, pose_list *list, brume_error *error);
brume_status colmap_read(pose_text cameras, pose_text images, pose_list *list, brume_error *error);
