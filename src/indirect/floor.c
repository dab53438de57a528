#include "indirect/floor.h"

#include "core/memory.h"
#include "core/numeric.h"

/* Each tap is this many times as far as the one before. */
#define TAP_GROWTH 1.32

enum {
    RIM = 4 /* texels with no shadow around the map */
};

static void make_taps(floor_tap taps[FLOOR_TAPS], double angle, double jitter) {
    const double across = cos_degrees(angle), down = sin_degrees(angle);
    double near = 1e-3, far = 0.7 * power(TAP_GROWTH, jitter);
    for (int i = 0; i < FLOOR_TAPS; i++) {
        const double middle = (near + far) / 2;
        taps[i] = (floor_tap){(int32_t)round(middle * across), (int32_t)round(middle * down),
                              (float)(near * near), (float)(far * far)};
        near = far;
        far = MAX(far * TAP_GROWTH, far + 1);
    }
}

floor_shadow *floor_shadow_create(void) {
    floor_shadow *f = allocate_zeroed(1, sizeof *f);
    const int count = FLOOR_DIRECTIONS * FLOOR_PHASES;
    for (int i = 0; f && i < count; i++)
        make_taps(f->map.taps[i % FLOOR_PHASES][i / FLOOR_PHASES], 360 * (i + 0.5) / count,
                  fmod(i * 0.618034, 1));
    return f;
}

/* Looks along `sense` times up, from `distance` before the floor. */
static raster_view side_view(const floor_shadow *f, double sense, double distance, raster_detail detail) {
    raster_view view = {.center_x = 0.5F,
                        .center_y = 0.5F,
                        .far_plane = INFINITY,
                        .width = FLOOR_SIZE,
                        .height = FLOOR_SIZE,
                        .samples = 1,
                        .orthographic = true,
                        .for_shadows = true,
                        .detail = detail};
    dvec3_store(view.axes[0], upright_to_world(f->up, (dvec3){1 / f->texel, 0, 0}));
    dvec3_store(view.axes[1], upright_to_world(f->up, (dvec3){0, 0, 1 / f->texel}));
    dvec3_store(view.axes[2], upright_to_world(f->up, (dvec3){0, sense, 0}));
    dvec3_store(view.position,
                upright_to_world(f->up, dvec3_sub(f->corner, (dvec3){0, sense * distance, 0})));
    return view;
}

bool floor_shadow_start(floor_shadow *f, const brume_view *view, box bounds, raster_detail detail) {
    if (box_is_empty(bounds))
        return false;
    const dvec3 center = world_to_upright(view->up, box_center(bounds));
    const dvec3 extent = dvec3_abs(world_to_upright(view->up, box_extent(bounds)));
    const double wide = MAX(extent.x, extent.z), top = center.y + extent.y - view->floor.height;
    if (!(top > 0 && wide > 0))
        return false;
    f->up = view->up;
    f->margin = MIN(top, 2 * wide) + 0.2 * wide;
    f->texel = 2 * (wide + f->margin) / (FLOOR_SIZE - 2 * RIM);
    const double middle = (FLOOR_SIZE - 1) / 2.0, reach[2] = {extent.x / f->texel, extent.z / f->texel};
    f->corner = (dvec3){center.x - middle * f->texel, view->floor.height, center.z - middle * f->texel};
    for (int axis = 0; axis < 2; axis++) {
        f->map.first[axis] = (int32_t)floor(middle - reach[axis]);
        f->map.last[axis] = (int32_t)ceil(middle + reach[axis]);
    }
    f->views[0] = side_view(f, 1, 2 * extent.y - top + f->texel, detail);
    f->views[1] = side_view(f, -1, top + f->texel, detail);
    return true;
}

void floor_shadow_put_depth(floor_shadow *f, const raster_view *side, int32_t x, int32_t y,
                            const float *depth) {
    const bool from_below = side == &f->views[0];
    const double eye = world_to_upright(f->up, dvec3_from(side->position)).y - f->corner.y;
    const float start = (float)(eye / f->texel), rise = (float)((from_below ? 1 : -1) / f->texel);
    float(*heights)[FLOOR_STRIDE] = from_below ? f->map.lowest : f->map.highest;
    for (int32_t row = 0; row < TILE_SIZE; row++) {
        for (int32_t column = 0; column < TILE_SIZE; column++) {
            const float seen = depth[tile_index(column, row)];
            heights[y + row + 1][x + column] = seen < INFINITY ? CLAMP(start + rise * seen, 0, 1e9F) : 0;
        }
    }
}

static void find_row(void *user, size_t y, int32_t worker) {
    (void)worker;
    floor_shadow *f = user;
    f->kernels->floor->find_hidden(&f->map, (int32_t)y, f->hidden[y]);
}

/* 1 under the scene, and falling smoothly to 0 at the margin. */
static float fade(const floor_shadow *f, int32_t x, int32_t y) {
    const floor_map *map = &f->map;
    const int32_t across = x - CLAMP(x, map->first[0], map->last[0]);
    const int32_t down = y - CLAMP(y, map->first[1], map->last[1]);
    const float per_texel = (float)(f->texel / f->margin);
    const float inside = MAX(1 - (float)(across * across + down * down) * per_texel * per_texel, 0);
    return inside * inside * inside;
}

/* Going down, the blur spans each set of directions once. */
void floor_shadow_finish(floor_shadow *f, brume_context *context, float darkest) {
    f->kernels = context->kernels;
    pool_run(context->pool, FLOOR_SIZE, find_row, f);
    float(*hidden)[FLOOR_SIZE] = f->hidden;
    for (int32_t y = 2; y < FLOOR_SIZE - 2; y++) {
        float row[FLOOR_SIZE];
        for (int32_t x = 0; x < FLOOR_SIZE; x++)
            row[x] = (hidden[y - 2][x] + hidden[y + 2][x]) / 2 + hidden[y - 1][x] + hidden[y][x] +
                     hidden[y + 1][x];
        for (int32_t x = 2; x < FLOOR_SIZE - 2; x++)
            f->map.shadow[y + 1][x] = ((row[x - 2] + row[x + 2]) / 2 + row[x - 1] + row[x] + row[x + 1]) *
                                      (darkest / 16) * fade(f, x, y);
    }
}

floor_view floor_shadow_view(const floor_shadow *f, const camera_frame *camera) {
    const camera_frame upright = camera_upright(camera, f->up);
    floor_view view = {
        .map = &f->map, .rays = camera_rays(&upright), .texels_per_metre = (float)(1 / f->texel)};
    dvec3_store_floats(view.eye, dvec3_scale(dvec3_sub(upright.position, f->corner), 1 / f->texel));
    return view;
}
