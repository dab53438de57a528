#include "sky/tree.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "sky/average.h"
#include "sky/source.h"

#include <cglm/vec3.h>
#include <stdlib.h>

typedef struct tree_builder {
    sphere_cell *cells;
    cubemap_texels leaves;
} tree_builder;

static size_t first_child(size_t cell) {
    return CUBE_FACES + 4 * cell;
}

/* Fills in the cell that covers `span` leaves each way from (x, y), and all below it. */
static void build_cell(const tree_builder *builder, size_t index, int face, int32_t x, int32_t y,
                       int32_t span) {
    sphere_cell cell = {0};
    if (span == 1) {
        const int32_t size = builder->leaves.size;
        dvec3_store_floats(cell.direction, cube_direction(face, size, x, y));
        const float distance = glm_vec3_norm(cell.direction);
        cell.solid_angle = 4 * (float)size / (distance * distance * distance);
        glm_vec3_scale(cubemap_texel(&builder->leaves, face, x, y), cell.solid_angle, cell.light);
    }
    for (int quarter = 0; span > 1 && quarter < 4; quarter++) {
        const size_t child_index = first_child(index) + (size_t)quarter;
        build_cell(builder, child_index, face, x + quarter % 2 * span / 2, y + quarter / 2 * span / 2,
                   span / 2);
        sphere_cell *child = &builder->cells[child_index];
        glm_vec3_muladds(child->direction, child->solid_angle, cell.direction);
        glm_vec3_add(cell.light, child->light, cell.light);
        cell.solid_angle += child->solid_angle;
    }
    glm_vec3_scale(cell.direction, 1 / glm_vec3_norm(cell.direction), cell.direction);
    builder->cells[index] = cell;
}

static void build_face(void *user, size_t face, int32_t worker) {
    (void)worker;
    const tree_builder *builder = user;
    build_cell(builder, face, (int)face, 0, 0, builder->leaves.size);
}

brume_status tree_create(brume_context *context, const sky_source *source, float limit, int32_t size,
                         sphere_tree *tree, brume_error *error) {
    tree_builder builder;
    TRY(source_average(context, source, size, source_detail(source), limit, &builder.leaves, error));
    builder.cells = allocate(tree_level_start(2 * size), sizeof *builder.cells);
    if (builder.cells)
        brume_parallel_for(context, CUBE_FACES, build_face, &builder);
    free(builder.leaves.rgb);
    *tree = (sphere_tree){builder.cells, size};
    return tree->cells ? BRUME_OK : FAIL_MEMORY(error);
}

typedef struct tree_walk {
    sphere_cell *cells;
    sphere_lobe lobe;
    const vector_batch *directions;
    vec3 center; /* of a ball that holds the directions */
    float radius;
    const sphere_cell *chosen[256];
    size_t count;
    sphere_sums sums;
} tree_walk;

static void gather_chosen(tree_walk *walk) {
    walk->lobe.gather(walk->directions, walk->lobe.width, walk->chosen, walk->count, &walk->sums);
    walk->count = 0;
}

/* From the centre to the middle of a cell, at most `width` across, that leaves a gap to every direction. */
static float squared_distance_for(const tree_walk *walk, float gap, float width) {
    const float distance = gap + walk->radius + 0.75F * width;
    return distance * distance;
}

/* Skips each cell, takes its four children, or looks closer. The cells are at most `width` across. */
static void visit(tree_walk *walk, size_t first, size_t count, float width) {
    const sphere_lobe *lobe = &walk->lobe;
    const float too_far = squared_distance_for(walk, lobe->reach, width);
    const float too_near =
        width / 2 <= lobe->finest ? 0 : squared_distance_for(walk, width / 2 / lobe->growth, width);
    for (size_t index = first; index < first + count; index++) {
        const float squared_distance = glm_vec3_distance2(walk->cells[index].direction, walk->center);
        if (squared_distance < MIN(too_near, too_far)) {
            visit(walk, first_child(index), 4, width / 2);
            continue;
        }
        walk->chosen[walk->count] = &walk->cells[first_child(index)];
        walk->count += squared_distance < too_far;
        if (walk->count == COUNT_OF(walk->chosen))
            gather_chosen(walk);
    }
}

void tree_filter(const sphere_tree *tree, const sphere_lobe *lobe, const vector_batch *directions,
                 vector_batch *colors) {
    tree_walk walk = {.cells = tree->cells, .lobe = *lobe, .directions = directions};
    walk.lobe.finest = MAX(lobe->finest, 2 / (float)tree->size);
    for (int axis = 0; axis < 3; axis++)
        for (int at = 0; at < BATCH_SIZE; at++)
            walk.center[axis] += directions->planes[axis][at] / BATCH_SIZE;
    for (int at = 0; at < BATCH_SIZE; at++) {
        vec3 direction = {directions->planes[0][at], directions->planes[1][at], directions->planes[2][at]};
        const float distance = glm_vec3_distance(direction, walk.center);
        walk.radius = MAX(walk.radius, distance);
    }

    visit(&walk, 0, CUBE_FACES, 2);
    gather_chosen(&walk);
    for (int channel = 0; channel < 3; channel++)
        for (int at = 0; at < BATCH_SIZE; at++)
            colors->planes[channel][at] = walk.sums.light.planes[channel][at] / walk.sums.weight[at];
}
