#include "kernels/raster/impostor_setup.h"

#include "kernels/raster/coordinate.h"

typedef struct cube {
    vf3 center, axes[3];
} cube;

/* X, Y or Z, with its gradient along the cube's own axes. */
INLINE coordinate over_cube(const cube *c, const float (*matrix)[4], int axis) {
    const vf3 g = {vf_set(matrix[0][axis]), vf_set(matrix[1][axis]), vf_set(matrix[2][axis])};
    return (coordinate){vf3_dot(g, c->center) + matrix[3][axis],
                        {vf3_dot(g, c->axes[0]), vf3_dot(g, c->axes[1]), vf3_dot(g, c->axes[2])}};
}

INLINE vf least_of(coordinate c) {
    return c.center - (vf_abs(c.gradient.x) + vf_abs(c.gradient.y) + vf_abs(c.gradient.z));
}

/* The least anywhere in each ball. See raster_detail. */
INLINE vf allowed_error(const raster_detail *detail, const bvh_node *leaf, vf3 center, vf radius) {
    float to_origin[3], forward[3];
    for (int i = 0; i < 3; i++) {
        to_origin[i] = (float)(leaf->origin[i] - detail->eye[i]);
        forward[i] = (float)detail->forward[i];
    }
    const vf3 to_center = vf3_add(center, vf3_set(to_origin));
    const vf distance = vf3_length(to_center),
             cosine = vf_max(vf3_dot(to_center, vf3_set(forward)) - radius, vf_set(0)) / (distance + radius);
    return vf_fma(vf_max(distance - radius, vf_set(0)) * detail->per_metre,
                  vf_max(cosine * cosine, vf_set(detail->in_corners)), vf_set(detail->constant));
}

/* The first that is fine enough. */
INLINE vi choose_level(vf coarseness, vf allowed) {
    vi level = vi_set(0);
    UNROLL
    for (int i = 0; i < IMPOSTOR_LEVELS; i++)
        level = vi_select(vf_le(coarseness, allowed * IMPOSTOR_FINENESS[i]), level, vi_set(i + 1));
    return level;
}

/* c / z, to the first order. */
INLINE coordinate divide(coordinate c, coordinate z, vf per_z) {
    const vf ratio = c.center * per_z;
    return (coordinate){ratio, vf3_scale(vf3_fma(z.gradient, -ratio, c.gradient), per_z)};
}

/* The axis that each ray is most nearly along. */
typedef struct major_axis {
    vm is_y, is_z; /* the second counts first */
} major_axis;

INLINE vf pick(major_axis axis, vf x, vf y, vf z) {
    return vf_select(axis.is_z, z, vf_select(axis.is_y, y, x));
}

/* Makes that axis x. */
INLINE vf3 turn(major_axis axis, vf3 v) {
    return (vf3){pick(axis, v.x, v.y, v.z), pick(axis, v.y, v.z, v.x), pick(axis, v.z, v.x, v.y)};
}

INLINE vf cell_of(vf slope, vf cells) {
    return vf_floor(vf_min(vf_max((slope + 1) * cells * 0.5F, vf_set(0)), cells - 1));
}

unsigned FOR_ISA(aim_impostors)(const visibility *tile, const float (*matrix)[4], const bvh_node *leaf,
                                const impostor_subjects *subjects, unsigned lanes, impostor_batch *batch) {
    const raster_view *view = tile->view;
    unsigned aimed = 0;
    for (int first = 0; lanes >> first; first += LANES) {
        const cube c = {vf3_load(subjects->center[0] + first, BVH_WIDTH),
                        {vf3_load(subjects->axes[0][0] + first, BVH_WIDTH),
                         vf3_load(subjects->axes[1][0] + first, BVH_WIDTH),
                         vf3_load(subjects->axes[2][0] + first, BVH_WIDTH)}};
        const coordinate z = over_cube(&c, matrix, 2);
        coordinate x = over_cube(&c, matrix, 0), y = over_cube(&c, matrix, 1),
                   key = {-z.center, vf3_scale(z.gradient, vf_set(-1))};
        const vf radius = vf_load(subjects->radius + first), front = least_of(z);
        vf allowed = allowed_error(&view->detail, leaf, c.center, radius);
        vm is_whole = vf_lt(vf_set(view->near_plane), front);
        if (view->clipped)
            is_whole = vm_and(is_whole, vf_lt(vf_set(0), least_of(past_plane(tile->clip_plane, x, y, z))));
        if (!view->orthographic) {
            const vf per_z = 1 / z.center;
            allowed -= radius * radius / (front + front); /* for taking its rays as parallel */
            x = divide(x, z, per_z);
            y = divide(y, z, per_z);
            key = divide((coordinate){.center = vf_set(1)}, z, per_z);
        }
        const vi level = choose_level(vf_load(subjects->coarseness + first), allowed);
        const vf3 exact = vf3_scale(vf3_load(subjects->shares[0] + first, BVH_WIDTH),
                                    (vf)vi_lookup16(IMPOSTOR_FINENESS, level)),
                  all_cells = {-vf_floor(-exact.x), -vf_floor(-exact.y), -vf_floor(-exact.z)};
        vi_store(batch->levels + first, level);

        /* The direction that moves nothing on the screen. */
        const vf3 any_ray = vf3_cross(x.gradient, y.gradient);
        const major_axis axis = {vf_lt(vf_abs(any_ray.x), vf_abs(any_ray.y)),
                                 vf_lt(vf_max(vf_abs(any_ray.x), vf_abs(any_ray.y)), vf_abs(any_ray.z))};
        const vf3 along = turn(axis, any_ray), ray = vf3_scale(along, 1 / along.x),
                  cells = turn(axis, all_cells), per_x = turn(axis, x.gradient),
                  per_y = turn(axis, y.gradient), per_key = turn(axis, key.gradient);
        const vf rise = vf3_dot(ray, per_key), along_x = all_cells.y * all_cells.z,
                 pair = pick(axis, vf_set(0), along_x, along_x + all_cells.z * all_cells.x) +
                        cell_of(ray.z, cells.z) * cells.y + cell_of(ray.y, cells.y);
        const vi number = vi_truncate(pair + pair + vf_select(vf_lt(vf_set(0), rise), vf_set(1), vf_set(0)));
        vi_store(batch->numbers + first, number);
        const vm is_fine = vi_lt(level, vi_load(subjects->level_count + first)),
                 has_area = vf_lt(vf_set(1e-12F), vf_abs(along.x));
        aimed |= vm_bits(vm_and(is_whole, vm_and(is_fine, has_area))) << first;

        vf3_store(batch->center[0] + first, BVH_WIDTH,
                  (vf3){x.center + (view->center_x - 0.5F - (float)tile->x),
                        y.center + (view->center_y - 0.5F - (float)tile->y), key.center});
        vf3_store(batch->steps[0][0] + first, BVH_WIDTH,
                  vf3_scale((vf3){per_x.y, per_y.y, per_key.y}, 2 / cells.y));
        vf3_store(batch->steps[1][0] + first, BVH_WIDTH,
                  vf3_scale((vf3){per_x.z, per_y.z, per_key.z}, 2 / cells.z));
        vf_store(batch->key_per_height + first, vf_abs(rise) * (2.0F / (IMPOSTOR_TOP - 1)));
    }
    return aimed & lanes;
}

/* A plane on the screen, by its value at an impostor's centre. */
typedef struct plane {
    vf per_x, per_y, at_center;
} plane;

INLINE void store_plane(screen_planes *to, int first, plane p, vf3 center) {
    vf_store(to->per_x + first, p.per_x);
    vf_store(to->per_y + first, p.per_y);
    vf_store(to->base + first, vf_fma(p.per_x, -center.x, vf_fma(p.per_y, -center.y, p.at_center)));
}

INLINE vf change_within(plane p, float pixels) {
    return (vf_abs(p.per_x) + vf_abs(p.per_y)) * pixels;
}

/* Without a ceiling, its squares still bound the pixels, as they then cover all that a sample can reach. */
INLINE plane in_squares(plane texels, vf size, vf reach) {
    const vf scale = (float)CEILING_SIDE / (size - 2 + reach + reach);
    return (plane){texels.per_x * scale, texels.per_y * scale,
                   vf_fma(texels.at_center - 1 + reach, scale, vf_set(1))};
}

/* Whether any pixel is within `reach` of `middle`. The first and the last go in bytes 0 and 2. */
INLINE vm pixel_range(vf middle, vf reach, int32_t size, vu *range) {
    const vi first = vi_truncate(vf_clamp(middle - reach + 0.999F, 0, (float)size)),
             end = vi_truncate(vf_clamp(middle + reach + 1, 0, (float)size));
    *range = (vu)first | (vu)(end - 1) << 16;
    return vi_lt(first, end);
}

INLINE plane plane_fma(plane p, vf scale, plane base) {
    return (plane){vf_fma(p.per_x, scale, base.per_x), vf_fma(p.per_y, scale, base.per_y),
                   vf_fma(p.at_center, scale, base.at_center)};
}

void FOR_ISA(place_impostors)(const visibility *tile, impostor_batch *batch, unsigned lanes) {
    const raster_view *view = tile->view;
    const float spread = view->samples > 1 ? 0.375F : 0; /* from a pixel's centre to its samples */
    for (int sample = 0; sample < MOST_SAMPLES; sample++) {
        batch->to_sample[0][sample] = (float)sample_x(view, sample) / 8;
        batch->to_sample[1][sample] = (float)sample_y(view, sample) / 8;
    }
    batch->has_ceiling = batch->in_tile = 0;
    for (int first = 0; lanes >> first; first += LANES) {
        vf frame[4], roof[4];
        vf_load_spaced_quads(&batch->frames[first], sizeof(impostor_frame), frame);
        vf_load_spaced_quads(batch->frames[first].roof, sizeof(impostor_frame), roof);
        const vf left = frame[0], top = frame[1], width = frame[2], height = frame[3],
                 per_height = vf_load(batch->key_per_height + first);
        const vf3 center = vf3_load(batch->center[0] + first, BVH_WIDTH),
                  u = vf3_load(batch->steps[0][0] + first, BVH_WIDTH),
                  v = vf3_load(batch->steps[1][0] + first, BVH_WIDTH);
        const vf per_area = 1 / (u.x * v.y - u.y * v.x);
        const plane column = {v.y * per_area, -v.x * per_area, -left},
                    row = {-u.y * per_area, u.x * per_area, -top};
        plane key = {column.per_x * u.z + row.per_x * v.z, column.per_y * u.z + row.per_y * v.z,
                     vf_fma(per_height, vf_set(-(IMPOSTOR_TOP + 1) / 2.0F), center.z)};
        store_plane(&batch->column, first, column, center);
        store_plane(&batch->row, first, row, center);
        store_plane(&batch->key, first, key, center);
        vf_store(batch->width + first, width);
        vf_store(batch->height + first, height);

        plane bound = plane_fma(column, roof[0] * per_height, plane_fma(row, roof[1] * per_height, key));
        bound.at_center +=
            roof[2] * per_height + (bound.per_x + bound.per_y) * 1.5F + change_within(bound, 1.5F + spread);
        store_plane(&batch->roof, first, bound, center);

        const vf across = change_within(column, spread), down = change_within(row, spread),
                 reach = vf_set(CEILING_REACH);
        key.at_center += change_within(key, spread);
        store_plane(&batch->ceiling_column, first, in_squares(column, width, vf_max(across, reach)), center);
        store_plane(&batch->ceiling_row, first, in_squares(row, height, vf_max(down, reach)), center);
        store_plane(&batch->ceiling_key, first, key, center);
        batch->has_ceiling |= vm_bits(vf_le(vf_max(across, down), reach)) << first;

        const vf half_width = width * 0.5F, half_height = height * 0.5F;
        const vf3 middle = vf3_fma(u, left + half_width, vf3_fma(v, top + half_height, center));
        const vf reach_x = vf_abs(u.x) * (half_width - 1) + vf_abs(v.x) * (half_height - 1) + spread,
                 reach_y = vf_abs(u.y) * (half_width - 1) + vf_abs(v.y) * (half_height - 1) + spread;
        vu columns, rows;
        const vm in_tile = vm_and(pixel_range(middle.x, reach_x, tile->width, &columns),
                                  pixel_range(middle.y, reach_y, tile->height, &rows));
        vi_store(batch->rects + first, (vi)(columns | rows << 8));
        batch->in_tile |= vm_bits(in_tile) << first & lanes;
    }
}
