#include "kernels/air/outline.h"

#include "kernels/air/reading.h"
#include "kernels/kernels.h"

/* In transmittance. */
static const float MOST_ERROR = 0.03F;

INLINE chord cross(const air_body *body, const air_ray *ray, vf z) {
    const air_ray local = ray_in_body(body, ray);
    return clip_to_body(body, &local, (chord){ray->first, z}, body->edge / 2);
}

/* Of the bodies alone. One that clears the air has an outline too. */
STEP vf transmittance(const medium *air, body_set bodies, vf x, vf y, vf z) {
    const air_ray ray = air_ray_at(air, x, y);
    vf sum = vf_set(0);
    FOR_EACH_BODY(number, bodies) {
        const air_body *body = &air->bodies[number];
        const chord c = cross(body, &ray, z);
        sum = vf_fma(vf_max(c.to - c.from, vf_set(0)), vf_set(fabsf(body->density)), sum);
    }
    return survival(sum * ray.length);
}

static void narrow(const froxels *restrict table, body_set bodies, block_set *restrict blocks) {
    float kept[LATTICE_RAYS];
    for (int at = 0; at < table->ray_count; at += LANES)
        vf_store(kept + at, transmittance(table->air, bodies, vf_load(table->x + at), vf_load(table->y + at),
                                          vf_set(AIR_ENDLESS)));
    const block_set inside = block_set_covering(table->width, table->height);
    block_set left = {0};
    for (int block = 0; block < TILE_BLOCKS; block++) {
        if (!block_set_has(blocks, block) || !block_set_has(&inside, block))
            continue;
        const float *top = kept + first_ray_of(table, block), *bottom = top + table->side;
        block_set_add(&left, block, fabsf(top[0] - bottom[1]) + fabsf(top[1] - bottom[0]) > 2 * MOST_ERROR);
    }
    *blocks = left;
}

/* Where a ray is one optical depth into some body, if that is before `z`. Deeper fog would hide how
 * differently the rays began. */
INLINE vf telling_depth(const medium *air, body_set bodies, vf x, vf y, vf z) {
    const air_ray ray = air_ray_at(air, x, y);
    FOR_EACH_BODY(number, bodies) {
        const air_body *body = &air->bodies[number];
        const chord c = cross(body, &ray, z);
        const vf deep = vf_fma(ray.inverse_length, vf_set(1 / (fabsf(body->density) + 1e-18F)), c.from);
        z = vf_select(vf_lt(deep, c.to), deep, z);
    }
    return z;
}

static int list(const froxels *restrict table, body_set bodies, const air_pixels *restrict pixels,
                const block_set *restrict blocks, int32_t *restrict listed) {
    const float spacing = (float)(1 << table->shift);
    int count = 0;
    FOR_EACH_VECTOR_OF(at, blocks) {
        const vi place = vi_load(pixels->place + at);
        const reading r = reading_by_slice(table, place, vf_set(0));
        const vf x = vf_from_int(place & 255) + ((float)table->left + 0.5F),
                 y = vf_from_int(place >> 16) + ((float)table->top + 0.5F),
                 z = telling_depth(table->air, bodies, x, y,
                                   vf_clamp(vf_load(pixels->depth + at), 0, AIR_ENDLESS));
        vf corners[4];
        for (int k = 0; k < 4; k++)
            corners[k] = transmittance(table->air, bodies, x + ((k & 1 ? 1.0F : 0) - r.across) * spacing,
                                       y + ((k & 2 ? 1.0F : 0) - r.down) * spacing, z);
        const vf error = transmittance(table->air, bodies, x, y, z) - between_rays(&r, corners);
        const vm wrong =
            vm_and(vf_lt(vf_set(MOST_ERROR), vf_abs(error)), vf_le(vf_set(0), vf_load(pixels->cell + at)));
        count = vi_append(listed, count, wrong, vi_lane_index() + at);
    }
    return count;
}

const outline_kernels FOR_ISA(outline_kernels) = {narrow, list};
