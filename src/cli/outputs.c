#include "cli/outputs.h"

#include "cli/frame_name.h"
#include "cli/options.h"
#include "cli/paths.h"
#include "cli/report.h"
#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool outputs_include(const outputs *files, output_kind kind) {
    return files->paths[kind] || (kind == OUTPUT_COLOR && files->streams);
}

bool outputs_quantize_depth(const outputs *files) {
    const char *path = files->paths[OUTPUT_DEPTH];
    return path && brume_image_file_format_of(path) == brume_image_file_format_of(".png");
}

const char *output_path(const outputs *files, output_kind kind, int32_t frame, char name[PATH_MAX]) {
    if (!files->paths[kind] || !files->numbered)
        return files->paths[kind];
    name_frame(files->paths[kind], frame, files->poses ? files->poses->items[frame].name : NULL, name);
    return name;
}

static brume_image_content content_of(const outputs *files, output_kind kind) {
    switch (kind) {
    case OUTPUT_DEPTH: return outputs_quantize_depth(files) ? BRUME_CONTENT_INTEGER : BRUME_CONTENT_DEPTH;
    case OUTPUT_IDS: return BRUME_CONTENT_INTEGER;
    case OUTPUT_NORMALS: return BRUME_CONTENT_NORMAL;
    default: return files->has_alpha ? BRUME_CONTENT_COLOR_ALPHA : BRUME_CONTENT_COLOR;
    }
}

brume_status output_format(const outputs *files, output_kind kind, brume_format *format, brume_error *error) {
    const char *path = files->paths[kind] ? files->paths[kind] : files->stream_as;
    *format = files->has_alpha ? BRUME_FORMAT_RGBA8 : BRUME_FORMAT_RGB8;
    if (*path)
        TRY(brume_image_output_format(path, content_of(files, kind), format, error));
    if (kind == OUTPUT_DEPTH)
        *format = BRUME_FORMAT_FLOAT;
    return BRUME_OK;
}

/* A file that is to be written. */
typedef struct claim {
    file_key key;
    char *path;
    int32_t frame;
} claim;

typedef LIST(claim) claim_list;

static int compare_claims(const void *left, const void *right) {
    return compare_file_keys(&((const claim *)left)->key, &((const claim *)right)->key);
}

/* Trying to write each file would take too long, so only some are tried; the rest need just a folder. */
static int add_claim(claim_list *claims, const char *path, int32_t frame, bool is_tried) {
    char *copy = LIST_RESERVE(claims, 1) ? strdup(path) : NULL;
    if (!copy)
        return report_failure("out of memory");
    claim *made = &claims->items[claims->count++];
    *made = (claim){.path = copy, .frame = frame};
    const bool has_folder = find_file_key(copy, &made->key);
    brume_error error;
    return (is_tried || !has_folder) && brume_file_check(path, &error) != BRUME_OK ? report_error(&error)
                                                                                   : KEEP_GOING;
}

static int refuse_twins(claim_list *claims) {
    if (claims->count > 1)
        qsort(claims->items, claims->count, sizeof *claims->items, compare_claims);
    for (size_t i = 1; i < claims->count; i++) {
        const claim *a = &claims->items[i - 1], *b = &claims->items[i];
        if (compare_claims(a, b) != 0)
            continue;
        if (a->frame == b->frame)
            return report_failure("%s: two outputs would go to this one file", b->path);
        return report_failure("%s: two outputs would go to this one file, in frames %d and %d", b->path,
                              a->frame, b->frame);
    }
    return KEEP_GOING;
}

int outputs_check(const outputs *files, int32_t first, int32_t last, const char *other_path) {
    brume_error error;
    brume_format format;
    for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++)
        if (outputs_include(files, kind) && output_format(files, kind, &format, &error) != BRUME_OK)
            return report_error(&error);
    claim_list claims = {0};
    int status = other_path ? add_claim(&claims, other_path, first, true) : KEEP_GOING;
    for (int32_t frame = first; frame <= last; frame++) {
        for (output_kind kind = 0; kind < OUTPUT_COUNT && status == KEEP_GOING; kind++) {
            char name[PATH_MAX];
            if (files->paths[kind])
                status = add_claim(&claims, output_path(files, kind, frame, name), frame, frame == first);
        }
    }
    if (status == KEEP_GOING)
        status = refuse_twins(&claims);
    for (size_t i = 0; i < claims.count; i++)
        free(claims.items[i].path);
    free(claims.items);
    return status;
}

/* In place. 0 is kept for what has no depth, so the nearest surface is 1. */
static size_t quantize_depth(brume_image *depth, double scale) {
    size_t too_far = 0;
    char *pixel = depth->pixels;
    for (size_t i = 0; i < (size_t)depth->width * (size_t)depth->height; i++, pixel += sizeof(float)) {
        float metres;
        memcpy(&metres, pixel, sizeof metres);
        const double steps = fmax(round(metres / scale), 1);
        const uint32_t stored = steps <= UINT16_MAX ? (uint32_t)steps : 0;
        too_far += stored == 0 && isfinite(metres);
        memcpy(pixel, &stored, sizeof stored);
    }
    depth->format = BRUME_FORMAT_UINT32;
    return too_far;
}

brume_status outputs_write(const outputs *files, brume_context *context,
                           const brume_image images[OUTPUT_COUNT], int32_t frame, size_t *too_far,
                           brume_error *error) {
    for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++) {
        char name[PATH_MAX];
        brume_image image = images[kind];
        if (kind == OUTPUT_DEPTH && outputs_quantize_depth(files))
            *too_far += quantize_depth(&image, files->depth_scale);
        if (files->paths[kind])
            TRY(brume_image_write_as(context, output_path(files, kind, frame, name), &image,
                                     content_of(files, kind), error));
    }
    return BRUME_OK;
}

brume_status outputs_encode(const outputs *files, brume_context *context, const brume_image *color,
                            void **bytes, size_t *size, brume_error *error) {
    *bytes = NULL;
    *size = (size_t)color->stride * (size_t)color->height;
    if (!*files->stream_as)
        return BRUME_OK;
    return brume_image_encode(context, files->stream_as, color, content_of(files, OUTPUT_COLOR), bytes, size,
                              error);
}
