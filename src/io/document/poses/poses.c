#include "io/document/poses/reader.h"

#include "core/arguments.h"
#include "core/numeric.h"
#include "io/document/file_stamp.h"
#include "io/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

brume_camera_pose pose_blank(brume_axes axes) {
    return (brume_camera_pose){.name = "", .axes = axes, .center = {NAN, NAN}};
}

brume_status pose_list_add(pose_list *list, brume_camera_pose pose, const brume_error *fault,
                           brume_error *error) {
    if (list->poses.count == BRUME_MAX_CAMERA_POSES)
        return FAIL(error, BRUME_ERROR_LIMIT, "the poses pass the limit of %d", BRUME_MAX_CAMERA_POSES);
    if (!(pose.name = arena_adopt(&list->memory, strdup(pose.name))) ||
        (fault && !(pose.fault = arena_adopt(&list->memory, strdup(fault->message)))) ||
        !LIST_PUSH(&list->poses, pose))
        return FAIL_MEMORY(error);
    return BRUME_OK;
}

void pose_list_release(pose_list *list) {
    arena_release(&list->memory);
    free(list->poses.items);
}

static bool exists(const char *path) {
    return file_stamp_of(path).inode != 0;
}

static brume_status read_text(const char *path, pose_text *text, brume_error *error) {
    file_bytes bytes;
    TRY(file_read(path, BRUME_MAX_FILE_SIZE, &bytes, error));
    *text = (pose_text){path, (char *)bytes.data, bytes.size};
    return BRUME_OK;
}

static brume_status refuse_binary(const char *path, brume_error *error) {
    return FAIL(
        error, BRUME_ERROR_UNSUPPORTED,
        "%s: this COLMAP model is binary; write it as text with 'colmap model_converter --output_type TXT'",
        path);
}

/* The file that lists the poses, when `path` is its folder or another file of its model. */
static brume_status find_main_file(arena *memory, const char *path, const char **found, brume_error *error) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const bool is_sibling = strcmp(name, "cameras.txt") == 0 || strcmp(name, "points3D.txt") == 0;
    const char *folder = arena_adopt(memory, is_sibling ? path_folder(path) : strdup(path));
    const char *names[] = {".", "images.txt", "transforms.json", "images.bin"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!folder || !(names[i] = arena_adopt(memory, path_join(folder, names[i]))))
            return FAIL_MEMORY(error);
    const bool is_folder = *path && exists(names[0]);
    *found = !is_folder ? folder : is_sibling || exists(names[1]) ? names[1] : names[2];
    if (path_has_extension(*found, ".bin") || (is_folder && !exists(*found) && exists(names[3])))
        return refuse_binary(path, error);
    if (is_folder && !is_sibling && !exists(*found))
        return FAIL_INVALID(error, "%s: this folder has neither a transforms.json nor an images.txt", path);
    return BRUME_OK;
}

static bool is_json(const pose_text *text) {
    const char first = text->data[strspn(text->data, UTF8_MARK " \t\r\n")];
    return first == '{' || first == '[' || path_has_extension(text->path, ".json");
}

static brume_status read_files(const char *path, pose_list *list, pose_text texts[2], brume_error *error) {
    TRY(find_main_file(&list->memory, path, &path, error));
    TRY(read_text(path, &texts[0], error));
    if (is_json(&texts[0]))
        return nerf_read(texts[0], list, error);
    const char *folder = arena_adopt(&list->memory, path_folder(path));
    const char *cameras = folder ? arena_adopt(&list->memory, path_join(folder, "cameras.txt")) : NULL;
    if (!cameras)
        return FAIL_MEMORY(error);
    if (!exists(cameras))
        return FAIL_INVALID(
            error, "%s: this is not JSON, and as a COLMAP images.txt it needs a cameras.txt beside it", path);
    TRY(read_text(cameras, &texts[1], error));
    return colmap_read(texts[1], texts[0], list, error);
}

brume_status brume_camera_poses_read(const char *path, brume_camera_poses *poses, brume_error *error) {
    REQUIRE(poses, error);
    *poses = (brume_camera_poses){0};
    REQUIRE(path, error);
    pose_list *list = calloc(1, sizeof *list);
    if (!list)
        return FAIL_MEMORY(error);
    pose_text texts[2] = {0};
    brume_status status = read_files(path, list, texts, error);
    free(texts[0].data);
    free(texts[1].data);
    if (status == BRUME_OK && list->poses.count == 0)
        status = FAIL_INVALID(error, "%s: it lists no poses", texts[0].path);
    *poses = (brume_camera_poses){
        list->poses.items, list->poses.count, {texts[0].path, texts[1].path}, .internal = list};
    if (status != BRUME_OK)
        brume_camera_poses_release(poses);
    return status;
}

void brume_camera_poses_release(brume_camera_poses *poses) {
    if (!poses)
        return;
    if (poses->internal)
        pose_list_release(poses->internal);
    free(poses->internal);
    *poses = (brume_camera_poses){0};
}

brume_status brume_camera_set_pose(brume_camera *camera, const brume_camera_pose *pose, int32_t width,
                                   int32_t height, brume_error *error) {
    REQUIRE(camera, error);
    REQUIRE(pose, error);
    TRY(CHECK_RESERVED(pose, "pose", error));
    if (pose->fault)
        return FAIL_INVALID(error, "%s", pose->fault);
    TRY(brume_camera_set_matrix(camera, pose->matrix, pose->axes, error));

    const double size[2] = {width, height};
    double scale[2], focal[2];
    for (int axis = 0; axis < 2; axis++) {
        const int known = pose->size[axis] > 0 ? axis : 1 - axis;
        scale[axis] = pose->size[known] > 0 ? size[known] / pose->size[known] : 1;
        focal[axis] = pose->focal[axis];
        if (focal[axis] == 0 && pose->focal[1 - axis] == 0 && pose->fov[axis] > 0)
            focal[axis] = size[axis] / scale[axis] / 2 / tan_degrees(pose->fov[axis] / 2);
    }
    if (focal[0] == 0 && focal[1] == 0)
        return BRUME_OK;
    camera->projection = BRUME_PROJECTION_INTRINSICS;
    for (int axis = 0; axis < 2; axis++) { /* a picture scales about its corner, half a pixel from (0, 0) */
        camera->intrinsics[axis] = (focal[axis] != 0 ? focal[axis] : focal[1 - axis]) * scale[axis];
        camera->intrinsics[2 + axis] =
            (isnan(pose->center[axis]) ? size[axis] / 2 : (pose->center[axis] + 0.5) * scale[axis]) - 0.5;
    }
    return BRUME_OK;
}
