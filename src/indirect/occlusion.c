#include "indirect/occlusion.h"

#include "core/numeric.h"

#include <stdlib.h>
#include <string.h>

/* The default radius, as a share of the view's height at the mean depth of what it shows. */
#define DEFAULT_RADIUS 0.2

/* How far past each side of the frame the map sees, as a share of its shorter side. */
#define MARGIN 0.18

void occlusion_release(occlusion *o) {
    free(o->room.bytes);
}

static int32_t longest_tap(const occlusion_map *map) {
    return MAX(map->width, map->height) * 3 / 4;
}

/* Neighbours in the square differ most in direction, and in how far their taps are. */
static occlusion_slice make_slice(int32_t x, int32_t y, int32_t longest) {
    static const int bayer[OCCLUSION_PHASES][OCCLUSION_PHASES] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    const int count = OCCLUSION_PHASES * OCCLUSION_PHASES, rank = bayer[y][x];
    const double angle = 180 * (rank + 0.5) / count, across = cos_degrees(angle), down = sin_degrees(angle);
    occlusion_slice slice = {.direction = {(float)across, (float)down}};
    const double half_step = sqrtf(TAP_GROWTH);
    double distance = 1.5 * power(TAP_GROWTH, (rank * 7 % count + 0.5) / count);
    while (distance * half_step < longest && slice.count < OCCLUSION_TAPS) {
        for (int sense = 0; sense < 2; sense++) {
            const double signed_distance = sense ? -distance * half_step : distance;
            const double tap_x = round(signed_distance * across), tap_y = round(signed_distance * down);
            slice.taps[sense][slice.count] =
                (struct occlusion_tap){(int32_t)tap_x, (int32_t)tap_y, (float)fabs(signed_distance)};
        }
        slice.count++;
        distance *= TAP_GROWTH;
    }
    return slice;
}

static size_t row_size(const occlusion_map *map) {
    return (size_t)map->run_stride * OCCLUSION_PHASES;
}

static void mark_outside(float *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        from[i] = OCCLUSION_OUTSIDE;
}

/* Returns the first row of a plane that has `margin` texels more on each side, and is outside the picture for
 * two rows beyond that. */
static float *take_plane(const occlusion_map *map, int32_t margin, float **room) {
    const size_t row = row_size(map), rows = (size_t)map->height + 2 * (size_t)margin;
    mark_outside(*room, 3 * row);
    float *plane = *room + 3 * row;
    mark_outside(plane + rows * row, 2 * row);
    *room = plane + (rows + 2) * row;
    return plane + (size_t)margin * row + margin / OCCLUSION_PHASES;
}

/* The spare rows have one more in front, and the result has one more below. */
static bool make_room(occlusion *o, int32_t threads) {
    occlusion_map *map = &o->map;
    const size_t row = row_size(map), plane = row * ((size_t)map->height + 5),
                 wide_plane = plane + 2 * row * (size_t)map->margin;
    const size_t spare = row * ((size_t)threads + 1),
                 result = (size_t)map->result_stride * ((size_t)map->height + 1);
    float *room = scratch_reserve(&o->room, 3 * plane + 4 * wide_plane + spare + result, sizeof *room);
    if (!room)
        return false;
    map->front = take_plane(map, map->margin, &room);
    map->back = take_plane(map, map->margin, &room);
    map->slope[0] = take_plane(map, map->margin, &room);
    map->slope[1] = take_plane(map, map->margin, &room);
    map->depth = take_plane(map, 0, &room);
    map->rough = take_plane(map, 0, &room);
    map->smooth = take_plane(map, 0, &room);
    memset(room, 0, spare * sizeof *room);
    o->spare_rows = room + row;
    map->result = (uint32_t *)(room + spare);
    memset(map->result + result - map->result_stride, 0, (size_t)map->result_stride * sizeof *map->result);
    return true;
}

int32_t occlusion_pixels_per_texel(const camera_frame *camera) {
    return MAX((MIN(camera->width, camera->height) - 200) / 220, 1);
}

bool occlusion_start_map(occlusion *o, const brume_context *context, const camera_frame *camera,
                         int32_t pixels_per_texel) {
    o->kernels = context->kernels;
    o->camera = camera_reduced(camera, pixels_per_texel);
    o->surface_count = o->depth_bits = 0;
    occlusion_map *map = &o->map;
    *map = (occlusion_map){
        .width = o->camera.width,
        .height = o->camera.height,
        .run = padded_count((o->camera.width + OCCLUSION_PHASES - 1) / OCCLUSION_PHASES),
        .texels_per_pixel = 1 / (float)pixels_per_texel,
        .center = {(float)o->camera.center_x, (float)o->camera.center_y},
        .inverse_focal = {(float)(1 / o->camera.focal_x), (float)(1 / o->camera.focal_y)},
        .orthographic = camera->orthographic,
    };
    map->blur_step = MIN(MIN(map->width, map->height) / 110, 3);
    map->margin = (int32_t)(MIN(map->width, map->height) * MARGIN) / OCCLUSION_PHASES * OCCLUSION_PHASES;
    o->camera.width += 2 * map->margin;
    o->camera.height += 2 * map->margin;
    o->camera.center_x += map->margin;
    o->camera.center_y += map->margin;
    map->run_stride =
        map->run + padded_count((longest_tap(map) + map->margin) / OCCLUSION_PHASES + 2) + WIDEST_VECTOR;
    map->result_stride = map->run * OCCLUSION_PHASES + WIDEST_VECTOR;
    for (int32_t y = 0; y < OCCLUSION_PHASES; y++)
        for (int32_t x = 0; x < OCCLUSION_PHASES; x++)
            map->slices[y][x] = make_slice(x, y, longest_tap(map));
    return make_room(o, context->threads);
}

/* From the column `x` of a row, to the next run's column `first`. */
static void mark_gaps(const occlusion_map *map, float *plane, int32_t x, int32_t y, int32_t first) {
    for (int32_t phase = 0; phase < OCCLUSION_PHASES; phase++)
        mark_outside(plane + occlusion_index(map, x + phase, y),
                     (size_t)(map->run_stride - (x - first) / OCCLUSION_PHASES));
}

void occlusion_put_fronts(occlusion *o, int32_t x, int32_t y, const float *depth) {
    const occlusion_map *map = &o->map;
    o->kernels->survey->put(map, x - map->margin, y - map->margin, depth, map->front);
    for (int32_t row = y; x + TILE_SIZE >= o->camera.width && row < MIN(y + TILE_SIZE, o->camera.height);
         row++)
        mark_gaps(map, map->front, x + TILE_SIZE - map->margin, row - map->margin, -map->margin);
}

void occlusion_put_backs(occlusion *o, int32_t x, int32_t y, const float *depth) {
    o->kernels->survey->put(&o->map, x - o->map.margin, y - o->map.margin, depth, o->map.back);
}

static void survey_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    occlusion *o = user;
    const occlusion_map *map = &o->map;
    const int32_t y = (int32_t)index - map->margin;
    o->kernels->survey->find_slopes(map, y);
    if (y < 0 || y >= map->height)
        return;
    const depth_census census = o->kernels->survey->crop(map, y);
    o->surface_count += census.count;
    o->depth_bits += census.bits;
    mark_gaps(map, map->depth, map->run * OCCLUSION_PHASES, y, 0);
    memset(map->result + (ptrdiff_t)(y + 1) * map->result_stride - WIDEST_VECTOR, 0,
           WIDEST_VECTOR * sizeof *map->result);
}

void occlusion_survey(occlusion *o, brume_context *context) {
    pool_run(context->pool, (size_t)o->camera.height, survey_row, o);
}

/* A float's bits are close to its logarithm, so their mean is a geometric one, which a far horizon does not
 * swamp. It moves smoothly with the camera, and integers sum to the same in any order. */
float occlusion_default_radius(const occlusion *o) {
    float depth = 1;
    if (!o->camera.orthographic && o->surface_count > 0) {
        const uint32_t word = (uint32_t)(o->depth_bits / o->surface_count);
        memcpy(&depth, &word, sizeof depth);
    }
    return (float)(DEFAULT_RADIUS * depth * o->map.height / o->camera.focal_y);
}

static float *spare_row(const occlusion *o, int32_t worker) {
    return o->spare_rows + (size_t)worker * row_size(&o->map);
}

static void estimate_row(void *user, size_t y, int32_t worker) {
    const occlusion *o = user;
    o->kernels->horizon->search(&o->map, (int32_t)y, spare_row(o, worker));
    o->kernels->occlusion->blur_across(&o->map, (int32_t)y, spare_row(o, worker));
}

static void blur_row(void *user, size_t y, int32_t worker) {
    const occlusion *o = user;
    o->kernels->occlusion->blur_down(&o->map, (int32_t)y, spare_row(o, worker));
}

static void resolve_row(void *user, size_t y, int32_t worker) {
    (void)worker;
    const occlusion *o = user;
    o->kernels->occlusion->resolve(&o->map, (int32_t)y);
}

void occlusion_estimate(occlusion *o, brume_context *context, brume_occlusion settings) {
    o->from_shadows = false;
    o->map.strength = settings.strength;
    o->map.radius = MIN(settings.radius, 1e12F);
    pool_run(context->pool, (size_t)o->map.height, estimate_row, o);
    pool_run(context->pool, (size_t)o->map.height, blur_row, o);
    pool_run(context->pool, (size_t)o->map.height, resolve_row, o);
}

void occlusion_use_shadows(occlusion *o, const kernel_set *kernels, float strength, sky_lines lines) {
    o->kernels = kernels;
    o->from_shadows = true;
    o->map.strength = strength;
    o->lines = lines;
}

bool occlusion_on_surfaces(const occlusion *o, shadow_reader *reader, const shadow_receivers *surfaces,
                           float *factor) {
    const occlusion_kernels *kernels = o->kernels->occlusion;
    if (!o->from_shadows) {
        kernels->look_up(&o->map, surfaces, factor);
        return true;
    }
    alignas(64) float facing[2][SHADOW_BATCH], light[2][SHADOW_BATCH];
    kernels->face(&o->lines, surfaces, facing[0], facing[1]);
    for (int sense = 0; sense < 2; sense++) {
        shadow_receivers receivers = *surfaces;
        receivers.facing = facing[sense];
        if (!shadow_on_surfaces(reader, sense ? SHADOW_SKY_BEHIND : SHADOW_SKY, &receivers, light[sense]))
            return false;
    }
    kernels->weigh(&o->lines, o->map.strength, surfaces, light[0], light[1], factor);
    return true;
}
