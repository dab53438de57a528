/* A COLMAP text model: cameras.txt has the lenses, and images.txt the world-to-camera poses. */
#include "io/document/poses/reader.h"

#include "core/error.h"
#include "core/platform.h"
#include "core/space.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

typedef struct lens {
    double id;
    brume_camera_pose pose; /* with no matrix */
} lens;

typedef LIST(lens) lens_list;

typedef struct line_reader {
    char *next; /* NULL at the end */
    size_t number;
} line_reader;

brume_status find_lens_model(const char *name, const lens_model **found, brume_error *error) {
    static const lens_model models[] = {
        {"SIMPLE_PINHOLE", 1, 0}, {"PINHOLE", 2, 0}, {"SIMPLE_RADIAL", 1, 1},
        {"RADIAL", 1, 2},         {"OPENCV", 2, 4},  {"FULL_OPENCV", 2, 8},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (strcmp(name, models[i].name) == 0) {
            *found = &models[i];
            return BRUME_OK;
        }
    }
    return FAIL(
        error, BRUME_ERROR_UNSUPPORTED,
        "the camera model '%.40s' is none of SIMPLE_PINHOLE, PINHOLE, SIMPLE_RADIAL, RADIAL, OPENCV and "
        "FULL_OPENCV, which are rendered as pinholes",
        name);
}

static brume_status start_lines(pose_text text, line_reader *lines, brume_error *error) {
    if (strlen(text.data) != text.size)
        return FAIL_INVALID(
            error, "%s: it holds zero bytes, so it is binary or UTF-16, and not text in UTF-8", text.path);
    const bool is_marked = bytes_start_with((const uint8_t *)text.data, text.size, UTF8_MARK);
    *lines = (line_reader){.next = text.data + (is_marked ? strlen(UTF8_MARK) : 0)};
    return BRUME_OK;
}

/* The next line that is not a comment, without the blanks around it; or NULL. */
static char *read_line(line_reader *lines) {
    while (lines->next) {
        char *line = lines->next + strspn(lines->next, BLANKS), *end = line + strcspn(line, "\r\n");
        lines->next = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
        lines->number++;
        while (end > line && strchr(BLANKS, end[-1]))
            end--;
        *end = '\0';
        if (*line != '#')
            return line;
    }
    return NULL;
}

static char *take_word(char **line) {
    char *word = *line, *end = word + strcspn(word, BLANKS);
    *line = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

static brume_status take_numbers(char **line, const char *what, double *numbers, int count,
                                 brume_error *error) {
    for (int i = 0; i < count; i++) {
        char *word = take_word(line), *end;
        numbers[i] = platform_strtod(word, &end);
        if (!*word)
            return FAIL_INVALID(error, "the line ends before all of its %s", what);
        if (*end || !(fabs(numbers[i]) <= 1e12))
            return FAIL_INVALID(error, "'%.40s' in its %s is not a finite number%s", word, what,
                                strchr(word, ',') ? " with a decimal point and no comma" : "");
    }
    return BRUME_OK;
}

/* CAMERA_ID is read, and MODEL WIDTH HEIGHT PARAMS[] follow. */
static brume_status read_lens(char *line, brume_camera_pose *pose, brume_error *error) {
    const lens_model *model;
    double size[2], center[2], distortion[8];
    TRY(find_lens_model(take_word(&line), &model, error));
    TRY(take_numbers(&line, "WIDTH and HEIGHT", size, 2, error));
    TRY(take_numbers(&line, "PARAMS", pose->focal, model->focal_count, error));
    TRY(take_numbers(&line, "PARAMS", center, 2, error));
    TRY(take_numbers(&line, "PARAMS", distortion, model->distortion_count, error));
    if (*line && *line != '#')
        return FAIL_INVALID(error, "it has more PARAMS than %s takes", model->name);
    pose->focal[1] = pose->focal[model->focal_count - 1];
    for (int axis = 0; axis < 2; axis++) {
        if (size[axis] < 1 || size[axis] > 1e6 || size[axis] != floor(size[axis]) || pose->focal[axis] <= 0)
            return FAIL_INVALID(error, "its size must be whole pixels, and its focal length above 0");
        pose->size[axis] = (int32_t)size[axis];
        pose->center[axis] = center[axis] - 0.5;
    }
    for (int i = 0; i < model->distortion_count; i++)
        pose->distorts |= distortion[i] != 0;
    return BRUME_OK;
}

static int compare_lenses(const void *left, const void *right) {
    const lens *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* A bad lens fails only the poses that use it. */
static brume_status read_lenses(pose_text text, arena *memory, lens_list *lenses, brume_error *error) {
    line_reader lines;
    TRY(start_lines(text, &lines, error));
    for (char *line; (line = read_line(&lines));) {
        if (!*line)
            continue;
        lens made = {.pose = pose_blank(BRUME_AXES_OPENCV)};
        brume_error fault;
        if (take_numbers(&line, "CAMERA_ID", &made.id, 1, &fault) != BRUME_OK)
            return FAIL_INVALID(error, "%s:%zu: %s", text.path, lines.number, fault.message);
        if (lenses->count == BRUME_MAX_CAMERA_POSES)
            return FAIL(error, BRUME_ERROR_LIMIT, "%s: the cameras pass the limit of %d", text.path,
                        BRUME_MAX_CAMERA_POSES);
        if (read_lens(line, &made.pose, &fault) != BRUME_OK) {
            error_prefix(&fault, "%s:%zu", text.path, lines.number);
            if (!(made.pose.fault = arena_adopt(memory, strdup(fault.message))))
                return FAIL_MEMORY(error);
        }
        if (!LIST_PUSH(lenses, made))
            return FAIL_MEMORY(error);
    }
    if (lenses->count == 0)
        return FAIL_INVALID(error, "%s: it lists no cameras", text.path);
    qsort(lenses->items, lenses->count, sizeof *lenses->items, compare_lenses);
    for (size_t i = 1; i < lenses->count; i++)
        if (lenses->items[i].id == lenses->items[i - 1].id)
            return FAIL_INVALID(error, "%s: it lists camera %.15g twice", text.path, lenses->items[i].id);
    return BRUME_OK;
}

/* The inverse of x -> q x + t. The rows of q's matrix are the camera's axes in the world. */
static brume_status invert_pose(const double q[4], dvec3 t, double matrix[16], brume_error *error) {
    const double w = q[0], x = q[1], y = q[2], z = q[3], square = w * w + x * x + y * y + z * z;
    if (square < 1e-12)
        return FAIL_INVALID(error, "its quaternion is zero");
    const double s = 2 / square;
    const dvec3 rows[3] = {
        {1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
        {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
        {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)},
    };
    for (size_t row = 0; row < 3; row++) {
        dvec3_store(matrix + 4 * row, rows[row]);
        matrix[4 * row + 3] = -dvec3_dot(rows[row], t);
    }
    matrix[15] = 1;
    return BRUME_OK;
}

/* IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME */
static brume_status read_image(char *line, const lens_list *lenses, brume_camera_pose *pose,
                               brume_error *error) {
    double numbers[9];
    TRY(take_numbers(&line, "IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID", numbers, 9, error));
    const lens wanted = {.id = numbers[8]};
    const lens *found = bsearch(&wanted, lenses->items, lenses->count, sizeof wanted, compare_lenses);
    if (!found)
        return FAIL_INVALID(error, "cameras.txt has no camera %.15g", wanted.id);
    if (found->pose.fault)
        return FAIL_INVALID(error, "%s", found->pose.fault);
    *pose = found->pose;
    pose->name = line;
    return invert_pose(numbers + 1, dvec3_from(numbers + 5), pose->matrix, error);
}

/* Each image's second line has triples of numbers, or nothing. Files written by hand often lack it. */
static bool lists_points(const char *line) {
    size_t words = 0;
    for (const char *at = line; *at; words++) {
        at += strcspn(at, BLANKS);
        at += strspn(at, BLANKS);
    }
    return words % 3 == 0 && !line[strspn(line, BLANKS "0123456789+-.eE")];
}

static brume_status read_images(pose_text text, const lens_list *lenses, pose_list *list,
                                brume_error *error) {
    line_reader lines;
    TRY(start_lines(text, &lines, error));
    bool expects_points = false;
    for (char *line; (line = read_line(&lines));) {
        if (!*line)
            continue;
        expects_points = !(expects_points && lists_points(line));
        if (!expects_points)
            continue;
        brume_camera_pose pose = pose_blank(BRUME_AXES_OPENCV);
        brume_error fault;
        const bool is_good = read_image(line, lenses, &pose, &fault) == BRUME_OK;
        if (!is_good)
            error_prefix(&fault, "%s:%zu: pose %zu", text.path, lines.number, list->poses.count);
        TRY(pose_list_add(list, pose, is_good ? NULL : &fault, error));
    }
    return BRUME_OK;
}

brume_status colmap_read(pose_text cameras, pose_text images, pose_list *list, brume_error *error) {
    lens_list lenses = {0};
    brume_status status = read_lenses(cameras, &list->memory, &lenses, error);
    if (status == BRUME_OK)
        status = read_images(images, &lenses, list, error);
    free(lenses.items);
    return status;
}
