/* transforms.json, as NeRF, Instant NGP and Nerfstudio write it. It goes through the scene files' parser,
 * which knows the line of each value, and does not give up on the whole file for the NaN that Python may
 * write. */
#include "io/document/poses/reader.h"

#include "core/error.h"
#include "core/numeric.h"
#include "io/document/schema.h"

#include <brume/document.h>
#include <string.h>

typedef struct nerf_frame {
    brume_camera_pose pose;
    double radians[2];
    double distortion[6];
} nerf_frame;

#define ROW(key, field, kind, low, high, ...)                                                                \
    { key, offsetof(nerf_frame, field), kind, 1, .min = (low), .max = (high), __VA_ARGS__ }

/* A frame has each of these, or takes it from the top of the file. */
static const scene_key KEYS[] = {
    ROW("transform_matrix", pose.matrix, KEY_MATRIX, -1e12, 1e12, ),
    ROW("w", pose.size[0], KEY_INTEGER, 1, 1e6, ),
    ROW("h", pose.size[1], KEY_INTEGER, 1, 1e6, ),
    ROW("fl_x", pose.focal[0], KEY_DOUBLE, 0, 1e9, .flags = KEY_ABOVE_MIN),
    ROW("fl_y", pose.focal[1], KEY_DOUBLE, 0, 1e9, .flags = KEY_ABOVE_MIN),
    ROW("cx", pose.center[0], KEY_DOUBLE, -1e9, 1e9, ),
    ROW("cy", pose.center[1], KEY_DOUBLE, -1e9, 1e9, ),
    ROW("camera_angle_x", radians[0], KEY_DOUBLE, 1e-6, 3.14, ),
    ROW("camera_angle_y", radians[1], KEY_DOUBLE, 1e-6, 3.14, ),
    ROW("k1", distortion[0], KEY_DOUBLE, -1e9, 1e9, ),
    ROW("k2", distortion[1], KEY_DOUBLE, -1e9, 1e9, ),
    ROW("k3", distortion[2], KEY_DOUBLE, -1e9, 1e9, ),
    ROW("k4", distortion[3], KEY_DOUBLE, -1e9, 1e9, ),
    ROW("p1", distortion[4], KEY_DOUBLE, -1e9, 1e9, ),
    ROW("p2", distortion[5], KEY_DOUBLE, -1e9, 1e9, ),
};

static const node *inherited(const node *root, const node *frame, const char *key) {
    const node *own = node_find(frame, key);
    return own ? own : node_find(root, key);
}

static brume_status check_model(const node *root, const node *frame, brume_error *error) {
    const node *model = inherited(root, frame, "camera_model"),
               *fisheye = inherited(root, frame, "is_fisheye");
    if (fisheye && strcmp(fisheye->text, "true") == 0)
        return FAIL_INVALID(error, "is_fisheye is true, and only pinhole cameras can be rendered");
    const lens_model *found;
    return model ? find_lens_model(model->text, &found, error) : BRUME_OK;
}

static brume_status read_frame(const node *root, const node *source, nerf_frame *frame, brume_error *error) {
    if (!node_find(source, "transform_matrix"))
        return FAIL_INVALID(error, "it has no transform_matrix");
    for (const scene_key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++) {
        const node *value = inherited(root, source, key->name);
        brume_error cause;
        if (value && read_plain_value(key, value, (char *)frame + key->offset, &cause) != BRUME_OK)
            return FAIL_INVALID(error, "%s %s", key->name, cause.message);
    }
    TRY(check_model(root, source, error));

    brume_camera_pose *pose = &frame->pose;
    /* A frame's own angle replaces the focal length that it would inherit. */
    if (node_find(source, "camera_angle_x") && !node_find(source, "fl_x"))
        pose->focal[0] = pose->focal[1] = 0;
    for (int axis = 0; axis < 2; axis++) {
        pose->fov[axis] = frame->radians[axis] * 180 / PI;
        pose->center[axis] -= 0.5;
    }
    for (size_t i = 0; i < COUNT_OF(frame->distortion); i++)
        pose->distorts |= frame->distortion[i] != 0;
    brume_camera camera = brume_camera_defaults();
    return brume_camera_set_matrix(&camera, pose->matrix, pose->axes, error);
}

static brume_status read_frames(const node *root, pose_list *list, brume_error *error) {
    const node *frames = node_find(root, "frames");
    if (!frames || frames->kind != NODE_LIST)
        return FAIL_AT(root, error, "a NeRF transforms.json has a list named 'frames', and this has none");
    for (size_t i = 0; i < frames->count; i++) {
        const node *source = frames->items[i], *name = node_find(source, "file_path");
        nerf_frame frame = {.pose = pose_blank(BRUME_AXES_OPENGL)};
        frame.pose.name = name ? name->text : "";
        brume_error fault;
        const bool is_good = read_frame(root, source, &frame, &fault) == BRUME_OK;
        if (!is_good) {
            error_prefix(&fault, "pose %zu", i);
            node_locate(source, &fault);
        }
        TRY(node_blame(source, pose_list_add(list, frame.pose, is_good ? NULL : &fault, error), error));
    }
    return BRUME_OK;
}

brume_status nerf_read(pose_text transforms, pose_list *list, brume_error *error) {
    if (transforms.size > BRUME_MAX_SCENE_FILE_BYTES)
        return FAIL(error, BRUME_ERROR_LIMIT, "%s: it passes the limit of %d bytes", transforms.path,
                    BRUME_MAX_SCENE_FILE_BYTES);
    const node_origin origin = {.name = transforms.path};
    arena memory = {0};
    const node *root;
    brume_status status = node_parse(&memory, transforms.data, transforms.size, &origin, &root, error);
    if (status == BRUME_OK)
        status = read_frames(root, list, error);
    arena_release(&memory);
    return status;
}
