#include "raster/portrait.h"

#include "raster/ceiling.h"
#include "scene/mesh.h"
#include "scene/meshlet.h"

#include <cglm/vec2.h>
#include <stdlib.h>

enum {
    FARTHEST = 3 /* the box runs from a depth of 1 to this */
};

/* What an impostor's number stands for. */
typedef struct ray_cell {
    int axis;      /* that the rays run most nearly along */
    bool backward; /* against it */
    int32_t at[2]; /* of their slopes */
} ray_cell;

static ray_cell rays_of(const crowd_level *level, int32_t number) {
    int axis = 0;
    for (; number >= impostors_along(level->cells, axis); axis++)
        number -= impostors_along(level->cells, axis);
    const int32_t across = (int32_t)level->cells[(axis + 1) % 3];
    return (ray_cell){axis, number % 2, {number / 2 % across, number / 2 / across}};
}

/* In the mesh's space. The middle of the box is at (0, 0). */
static raster_view view_along(const crowd *c, const crowd_level *level, const ray_cell *rays) {
    raster_view view = {.orthographic = true, .samples = 1, .far_plane = FARTHEST + 1};
    const int along = rays->axis;
    const double sign = rays->backward ? -1 : 1;
    for (int i = 0; i < 2; i++) {
        const int axis = (along + 1 + i) % 3;
        const double half = level->cells[axis] / 2.0, slope = (rays->at[i] + 0.5) / half - 1;
        view.axes[i][axis] = half / c->extent[axis];
        view.axes[i][along] = -slope * half / c->extent[along];
        /* The box's own edges run through the centres of texels. Ties must not all go one way. */
        const double nudge = (rays->at[i] % 2 ? 1 : -1) / (128 * half);
        view.position[axis] = c->center[axis] + (nudge - 2 * sign * slope) * c->extent[axis];
    }
    view.axes[2][along] = sign / c->extent[along];
    view.position[along] = c->center[along] - 2 * sign * c->extent[along];
    return view;
}

/* Every texel whose centre the mesh may cover, and a border. */
static impostor_frame frame_mesh(const brume_mesh *mesh, const raster_view *view) {
    box seen = BOX_EMPTY;
    for (const meshlet *m = mesh->meshlets; m < mesh->meshlets + mesh->meshlet_count; m++) {
        for (int i = 0; i < m->vertex_count; i++) {
            const dvec3 p = dvec3_sub(meshlet_position(m, i), dvec3_from(view->position));
            seen = box_include(seen, (dvec3){dvec3_dot(p, dvec3_from(view->axes[0])),
                                             dvec3_dot(p, dvec3_from(view->axes[1])), 0});
        }
    }
    const float left = (float)round(seen.low.x) - 1, top = (float)round(seen.low.y) - 1;
    return (impostor_frame){.left = left,
                            .top = top,
                            .width = (float)round(seen.high.x) + 1 - left,
                            .height = (float)round(seen.high.y) + 1 - top};
}

static impostor *make_empty(impostor_frame frame) {
    const size_t texels = (size_t)IMPOSTOR_INDEX(0, ((int32_t)frame.height + 7) & -8, (int32_t)frame.width);
    impostor *made = allocate_zeroed(1, offsetof(impostor, heights) + texels * (1 + sizeof *made->texels));
    if (made) {
        made->frame = frame;
        made->texels = (void *)(made->heights + texels);
    }
    return made;
}

/* A triangle in the studio's tile. */
typedef struct seen_triangle {
    uint16_t source;
    vec2 corner;
    vec2 gradients[2]; /* of the weights of vertices 1 and 2, out of 255 */
} seen_triangle;

static seen_triangle find_triangle(const visibility *tile, const brume_mesh *mesh, uint32_t source) {
    const float(*matrix)[4] = draw_of_source(tile, source)->matrix;
    const meshlet *m = draw_of_source(tile, source)->meshlet;
    vec2 at[3], a, b;
    for (int k = 0; k < 3; k++) {
        float p[3];
        dvec3_store_floats(p, meshlet_position(m, meshlet_corner(m, source & SOURCE_TRIANGLE_MASK, k)));
        for (int i = 0; i < 2; i++)
            at[k][i] = matrix[0][i] * p[0] + matrix[1][i] * p[1] + matrix[2][i] * p[2] + matrix[3][i];
    }
    glm_vec2_sub(at[1], at[0], a);
    glm_vec2_sub(at[2], at[0], b);
    const float area = glm_vec2_cross(a, b), scale = fabsf(area) > 1e-9F ? UINT8_MAX / area : 0;
    return (seen_triangle){
        (uint16_t)((m - mesh->meshlets) << SOURCE_DRAW_SHIFT | (uint8_t)source),
        {at[0][0] + tile->view->center_x - (float)tile->x, at[0][1] + tile->view->center_y - (float)tile->y},
        {{b[1] * scale, -b[0] * scale}, {-a[1] * scale, a[0] * scale}}};
}

static impostor_texel texel_at(seen_triangle *t, int x, int y) {
    vec2 offset = {(float)x + 0.5F - t->corner[0], (float)y + 0.5F - t->corner[1]};
    const float first = glm_vec2_dot(t->gradients[0], offset) + 0.5F,
                second = glm_vec2_dot(t->gradients[1], offset) + 0.5F;
    return (impostor_texel){
        t->source, (uint16_t)((int)CLAMP(first, 0, UINT8_MAX) | (int)CLAMP(second, 0, UINT8_MAX) << 8)};
}

static bool keep_tile(const rasterizer *studio, const brume_mesh *mesh, impostor *made) {
    const visibility *tile = &studio->tile;
    seen_triangle *triangles = allocate(studio->id_count, sizeof *triangles);
    if (!triangles)
        return false;
    for (uint32_t id = 1; id < studio->id_count; id++)
        triangles[id] = find_triangle(tile, mesh, tile->sources[id]);
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            const uint32_t id = tile->surface[tile_index(x, y)] & ID_MASK;
            if (!id)
                continue;
            const float height =
                (FARTHEST + tile->depth[tile_index(x, y)]) * ((IMPOSTOR_TOP - 1) / 2.0F) + 1.5F;
            const int32_t at = IMPOSTOR_INDEX(tile->x + x + 1, tile->y + y + 1, (int32_t)made->frame.width);
            made->heights[at] = (uint8_t)CLAMP(height, 1, IMPOSTOR_TOP);
            made->texels[at] = texel_at(&triangles[id], x, y);
        }
    }
    free(triangles);
    return true;
}

/* Draws a scene of the sitter alone. */
static bool sit(const rasterizer *r, const crowd *c, instance_data *sitter, raster_view view,
                impostor *made) {
    bvh_node root = {.count = 1, .is_leaf = true};
    for (int axis = 0; axis < 3; axis++) {
        root.center[axis][0] = c->center[axis];
        root.extent[axis][0] = c->extent[axis];
    }
    const brume_scene scene = {.instances = {sitter, 1, 1}, .nodes = &root, .materials = r->scene->materials};
    view.center_x = -made->frame.left - 1;
    view.center_y = -made->frame.top - 1;
    view.width = (int32_t)made->frame.width - 2;
    view.height = (int32_t)made->frame.height - 2;
    for (int32_t y = 0; y < view.height; y += TILE_SIZE) {
        for (int32_t x = 0; x < view.width; x += TILE_SIZE) {
            if (!rasterizer_draw(r->studio, r->kernels, &scene, &view, x, y) ||
                (!rasterizer_is_empty(r->studio) && !keep_tile(r->studio, sitter->mesh, made)))
                return false;
        }
    }
    return true;
}

static impostor *make(rasterizer *r, const crowd *c, const crowd_level *level, int32_t number,
                      bool two_sided) {
    const ray_cell rays = rays_of(level, number);
    const raster_view view = view_along(c, level, &rays);
    instance_data sitter = *c->first;
    memcpy(sitter.transform, AFFINE_IDENTITY.rows, sizeof sitter.transform);
    sitter.mirrored = rays.backward; /* as the view is */
    sitter.double_sided = two_sided;
    if (!r->studio)
        r->studio = allocate_zeroed(1, sizeof *r->studio);
    impostor *made = r->studio ? make_empty(frame_mesh(sitter.mesh, &view)) : NULL;
    if (!made || !sit(r, c, &sitter, view, made)) {
        free(made);
        return NULL;
    }
    ceiling_fit(made);
    return made;
}

/* Threads that meet at an empty place all make the same thing, so the first to finish fills it. */
static void *publish(_Atomic(void *) *place, void *made) {
    void *found = NULL;
    if (atomic_compare_exchange_strong(place, &found, made))
        return made;
    free(made);
    return found;
}

const impostor *portrait_find(rasterizer *r, const crowd *c, crowd_level *level, int32_t number,
                              bool two_sided) {
    _Atomic(void *) *slots = level->slots[two_sided];
    if (!slots)
        slots = publish(&level->slots[two_sided], allocate_zeroed((size_t)level->count, sizeof *slots));
    if (!slots)
        return NULL;
    const impostor *found = slots[number];
    return found ? found : publish(&slots[number], make(r, c, level, number, two_sided));
}
