/* The sums here are not fused: they run whenever a sky is made, and a portable fused multiply-add is a call
 * for each lane. */
#include "kernels/sky/sphere.h"

#include "kernels/kernels.h"
#include "kernels/sky/cubemap_lookup.h"

INLINE void weigh_vector(face_tile *tile, int first, float limit) {
    const float half = (float)tile->resolution * 0.5F;
    const vf s = vf_from_int(vi_tile_x(first) + tile->x) + (0.5F - half);
    const vf t = vf_from_int(vi_tile_y(first) + tile->y) + (0.5F - half);
    const vf square = half * half + s * s + t * t;
    vf_store(tile->solid_angle + first, half / (square * vf_sqrt(square)));

    float *plane = (float *)tile->color + first;
    const vf3 color = vf3_load(plane, TILE_PLANE);
    const vf brightness = vf_max(vf_max(color.x, color.y), vf_max(color.z, vf_set(limit)));
    if (vm_any(vf_lt(vf_set(limit), brightness)))
        vf3_store(plane, TILE_PLANE, vf3_scale(color, limit / brightness));
}

static void weigh(face_tile *tile, float limit) {
    for (int y = 0; y < tile->height; y += BLOCK_SIZE)
        for (int x = 0; x < tile->width; x += BLOCK_SIZE)
            for (int lane = 0; lane < BLOCK_PIXELS; lane += LANES)
                weigh_vector(tile, tile_index(x, y) + lane, limit);
}

static void lookup(const cubemap_texels *cube, const vector_batch *directions, vector_batch *colors) {
    for (int first = 0; first < BATCH_SIZE; first += LANES) {
        const vf3 direction = vf3_load((const float *)directions + first, BATCH_SIZE);
        vf3_store((float *)colors + first, BATCH_SIZE, cubemap_lookup(cube, direction));
    }
}

/* exp(-angle^2 / (2 sigma^2)), from s, the squared chord. The angle squared is the start of the series of
 * (2 asin(chord / 2))^2, with one high term for its tail, and e^-x is 1 / e^(x / 8) squared three times. */
INLINE vf gaussian_weight(vf s, float sigma) {
    const vf s2 = s * s, s4 = s2 * s2;
    const vf angle_squared = s + s2 * (1 / 12.0F + s * (1 / 90.0F)) + s4 * (1 / 450.0F + s4 * 2.6e-5F);
    const vf x = vf_min(angle_squared * (1 / (16 * sigma * sigma)), vf_set(8));
    vf weight = 1 / (1 + x + x * x * (0.5F + x * (1 / 6.0F + x * (1 / 24.0F))));
    weight *= weight;
    weight *= weight;
    return weight * weight;
}

/* D(h) * n.l with the normal and the eye on the mirror direction, as in Karis, "Real Shading in Unreal
 * Engine 4". There n.l is 1 - s / 2, and (n.h)^2 is 1 - s / 4. */
INLINE vf ggx_weight(vf s, float alpha) {
    const vf denominator = alpha * alpha + s * ((1 - alpha * alpha) * 0.25F);
    return vf_max(1 - s * 0.5F, vf_set(0)) / (denominator * denominator);
}

INLINE void gather(const vector_batch *directions, float width, const sphere_cell *const *runs, size_t count,
                   sphere_sums *sums, bool is_gaussian) {
    for (int first = 0; first < BATCH_SIZE; first += LANES) {
        const vf3 direction = vf3_load((const float *)directions + first, BATCH_SIZE);
        vf3 light = vf3_load((const float *)&sums->light + first, BATCH_SIZE);
        vf total = vf_load(sums->weight + first);
        for (size_t run = 0; run < count; run++) {
            UNROLL
            for (int member = 0; member < 4; member++) {
                const sphere_cell *cell = &runs[run][member];
                const vf3 chord = vf3_sub(direction, vf3_set(cell->direction));
                const vf s = chord.x * chord.x + chord.y * chord.y + chord.z * chord.z;
                const vf weight = is_gaussian ? gaussian_weight(s, width) : ggx_weight(s, width);
                light = vf3_add(light, vf3_scale(vf3_set(cell->light), weight));
                total += weight * cell->solid_angle;
            }
        }
        vf3_store((float *)&sums->light + first, BATCH_SIZE, light);
        vf_store(sums->weight + first, total);
    }
}

static void gaussian(const vector_batch *directions, float width, const sphere_cell *const *runs,
                     size_t count, sphere_sums *sums) {
    gather(directions, width, runs, count, sums, true);
}

static void ggx(const vector_batch *directions, float width, const sphere_cell *const *runs, size_t count,
                sphere_sums *sums) {
    gather(directions, width, runs, count, sums, false);
}

const sphere_kernels FOR_ISA(sphere_kernels) = {
    .weigh = weigh, .lookup = lookup, .gaussian = gaussian, .ggx = ggx};
