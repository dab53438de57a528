#include "kernels/air/path.h"

#include "kernels/air/slices.h"
#include "kernels/kernels.h"
#include "kernels/strip.h"

/* A value that is linear across the tile. */
typedef struct tile_ramp {
    float first, per_x, per_y;
} tile_ramp;

INLINE float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The `side` of kernels/rays.h along a vector. */
INLINE tile_ramp side_along(const froxels *table, const float vector[3]) {
    const pixel_rays *rays = &table->air->rays;
    const float per_x = dot(rays->per_x, vector), per_y = dot(rays->per_y, vector);
    return (tile_ramp){per_x * ((float)table->left + 0.5F - rays->center_x) +
                           per_y * ((float)table->top + 0.5F - rays->center_y),
                       per_x, per_y};
}

/* The same for an air_ray's direction. */
INLINE tile_ramp direction_along(const froxels *table, const float vector[3]) {
    tile_ramp ramp = table->air->rays.orthographic ? (tile_ramp){0} : side_along(table, vector);
    ramp.first += dot(table->air->rays.forward, vector);
    return ramp;
}

INLINE vf ramp_at(tile_ramp ramp, vi place) {
    return vf_fma(vf_from_int(place & 255), vf_set(ramp.per_x),
                  vf_fma(vf_from_int(place >> 16), vf_set(ramp.per_y), vf_set(ramp.first)));
}

INLINE air_ray pixel_ray(const froxels *table, vi place) {
    return air_ray_at(table->air, vf_from_int(place & 255) + ((float)table->left + 0.5F),
                      vf_from_int(place >> 16) + ((float)table->top + 0.5F));
}

/* What the steps over one strip hand on. See air_ray. */
typedef struct path_strip {
    alignas(64) float z[STRIP_PIXELS]; /* 0 for a pixel that does not count */
    float first[STRIP_PIXELS], length[STRIP_PIXELS];
    size_t start, blocks;
} path_strip;

STEP vf find_cells(const froxels *restrict table, const pixel_choice *restrict choice,
                   air_pixels *restrict pixels, path_strip *restrict strip, vf deepest) {
    const vi last = vi_pair((int16_t)(table->width - 1), (int16_t)(table->height - 1));
    FOR_EACH_IN_STRIP(in_strip, IN_BLOCKS, strip->blocks) {
        const int at = (int)(strip->start + in_strip);
        vi place = vi_tile_x(at) | vi_tile_y(at) << 16;
        vm counts = vm_first(choice->places ? choice->count - at : LANES);
        if (choice->places)
            place = vi_select(
                counts,
                vi_pack16(vi_load(choice->places + at) & 255, vi_load(choice->places + at) >> 8 & 255),
                vi_set(0));
        else if (choice->covered)
            counts = vi_nonzero(vi_load(choice->covered + at));
        counts = vm_and(counts, vi_eq(vi_min16(place, last), place));
        const vf z = vf_select(counts, vf_clamp(vf_load(pixels->depth + at), 0, AIR_ENDLESS), vf_set(0));
        const vf cell = vf_select(counts, table->is_needed ? cell_at_depth(table->slices, z) : vf_set(0),
                                  vf_set(NO_CELL));
        vi_store(pixels->place + at, vi_min16(place, last));
        vf_store(pixels->cell + at, cell);
        vf_store(strip->z + in_strip, z);
        deepest = vf_max(deepest, cell);
    }
    return deepest;
}

STEP void measure_rays(const froxels *restrict table, air_pixels *restrict pixels,
                       path_strip *restrict strip) {
    FOR_EACH_IN_STRIP(in_strip, IN_BLOCKS, strip->blocks) {
        const size_t at = strip->start + in_strip;
        const air_ray ray = pixel_ray(table, vi_load(pixels->place + at));
        vf_store(strip->first + in_strip, ray.first);
        vf_store(strip->length + in_strip, ray.length);
        vf_store(pixels->inverse_length + at, ray.inverse_length);
        vf_store(pixels->tau + at, vf_at_least(vf_load(strip->z + in_strip) - ray.first, 0) *
                                       table->air->even_density * ray.length);
    }
}

/* Most rays start at the eye, where they all have one density. */
INLINE void add_layer_as(const froxels *table, const air_layer *layer, air_pixels *pixels,
                         const path_strip *strip, bool from_eye) {
    const tile_ramp slopes = direction_along(table, layer->gradient),
                    origins =
                        table->air->rays.orthographic ? side_along(table, layer->gradient) : (tile_ramp){0};
    FOR_EACH_IN_STRIP(in_strip, IN_BLOCKS, strip->blocks) {
        const size_t at = strip->start + in_strip;
        const vi place = vi_load(pixels->place + at);
        const vf first = vf_load(strip->first + in_strip), slope = ramp_at(slopes, place);
        const vf log_density = from_eye ? vf_set(layer->log_density)
                                        : vf_fma(slope, first, ramp_at(origins, place) + layer->log_density);
        vf unused;
        const vf sum = layer_up_to(layer_along(log_density, slope),
                                   vf_at_least(vf_load(strip->z + in_strip) - first, 0), &unused);
        vf_store(pixels->tau + at, vf_fma(vf_clamp(sum, 0, AIR_ENDLESS), vf_load(strip->length + in_strip),
                                          vf_load(pixels->tau + at)));
    }
}

STEP void add_layer(const froxels *restrict table, const air_layer *restrict layer,
                    air_pixels *restrict pixels, const path_strip *restrict strip) {
    const medium *air = table->air;
    if (!air->rays.orthographic && !air->mirrored && air->start == 0)
        add_layer_as(table, layer, pixels, strip, true);
    else
        add_layer_as(table, layer, pixels, strip, false);
}

STEP void add_body(const froxels *restrict table, const air_body *restrict body, air_pixels *restrict pixels,
                   const path_strip *restrict strip) {
    FOR_EACH_IN_STRIP(in_strip, IN_BLOCKS, strip->blocks) {
        const size_t at = strip->start + in_strip;
        const vf z = vf_load(strip->z + in_strip);
        if (!vm_any(vf_lt(vf_set(body->front), z)))
            continue;
        const air_ray ray = pixel_ray(table, vi_load(pixels->place + at));
        const vf sum = plain_body_integral(body, &ray, ray.first, vf_max(z, ray.first));
        vf_store(pixels->tau + at, vf_fma(sum, ray.length, vf_load(pixels->tau + at)));
    }
}

static void locate(const froxels *table, const pixel_choice *choice, air_pixels *pixels) {
    const medium *air = table->air;
    vf deepest = vf_set(NO_CELL);
    path_strip strip;
    FOR_EACH_STRIP(row) {
        strip.start = row * STRIP_PIXELS;
        strip.blocks = pixels->blocks.rows[row];
        if (!strip.blocks)
            continue;
        deepest = find_cells(table, choice, pixels, &strip, deepest);
        measure_rays(table, pixels, &strip);
        for (int i = 0; i < air->layer_count; i++)
            add_layer(table, &air->layers[i], pixels, &strip);
        FOR_EACH_BODY(number, table->bodies & air->plain_bodies)
            add_body(table, &air->bodies[number], pixels, &strip);
    }
    pixels->packed = choice->places;
    pixels->deepest = NO_CELL;
    for (int lane = 0; lane < LANES; lane++)
        pixels->deepest = deepest[lane] > pixels->deepest ? deepest[lane] : pixels->deepest;
}

static void scatter(const froxels *restrict table, const air_pixels *restrict pixels,
                    const float to_light[restrict 3], const float color[restrict 3],
                    const float *restrict shares, float out[restrict 3][TILE_PLANE]) {
    const medium air = *table->air;
    const tile_ramp toward = direction_along(table, to_light);
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const vm sky = is_sky(pixels->depth + at);
        const vf cosine = ramp_at(toward, vi_load(pixels->place + at)) * vf_load(pixels->inverse_length + at);
        const vf strength = phase(air.anisotropy, vf_min(cosine, vf_set(1))) *
                            vf_select(sky, vf_set(air.sky_opacity), vf_set(air.opacity));
        vf amount = vf_set(0);
        UNROLL
        for (ptrdiff_t c = 0; c < 3; c++) {
            if (c < air.channels) {
                amount = (1 - survival(vf_load(pixels->tau + at) * air.extinction[c])) * strength;
                if (shares)
                    amount *= vf_load(shares + c * TILE_PLANE + at);
            }
            vf_store(out[c] + at, vf_fma(amount, vf_set(color[c]), vf_load(out[c] + at)));
        }
    }
}

const path_kernels FOR_ISA(path_kernels) = {locate, scatter};
