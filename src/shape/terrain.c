/* Turns a relief into coloured meshes, and answers questions about its surface. */
#include "shape/terrain.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/space.h"
#include "shape/grain.h"
#include "shape/grid.h"
#include "shape/noise.h"
#include "shape/range.h"
#include "shape/relief.h"

#include <stdlib.h>

enum {
    PATCH_CELLS = 16 * GRID_BLOCK,
    HOLLOW_REACH = 3, /* cells over which a hollow is told from a crest */
};

struct terrain {
    relief field;
    brume_mesh **patches;
    size_t patch_count;
    int32_t patches_across;
    brume_texture *grain;
    float grain_strength;
};

typedef struct terrain_vertex {
    float position[3], normal[3], color[4], uv[2];
} terrain_vertex;

typedef struct patch_job {
    const terrain_options *options;
    terrain *ground;
    float rock_cosines[2]; /* of the slopes at which rock starts to show, and is bare */
} patch_job;

terrain_options terrain_defaults(void) {
    return (terrain_options){
        .size = {1000, 1000},
        .height = 200,
        .resolution = 512,
        .seed = 1,
        .feature_size = 400,
        .roughness = 0.5f,
        .ridges = 0.8f,
        .erosion = 0.6f,
        .valley_width = 600,
        .palette = {.low = {0.13f, 0.2f, 0.04f},
                    .high = {0.085f, 0.1f, 0.035f},
                    .rock = {0.2f, 0.175f, 0.155f},
                    .snow = {0.86f, 0.88f, 0.92f},
                    .rock_slope = 38,
                    .snow_line = 0.65f},
    };
}

static brume_status check_options(const terrain_options *options, brume_error *error) {
    const option_range ranges[] = {
        {"size", options->size[0], 1e-3, 1e7},
        {"size", options->size[1], 1e-3, 1e7},
        {"height", options->height, 0, 1e7},
        {"resolution", options->resolution, 1, TERRAIN_MAX_RESOLUTION},
        {"feature_size", options->feature_size, 1e-3, 1e7},
        {"roughness", options->roughness, 0, 1},
        {"ridges", options->ridges, 0, 1},
        {"erosion", options->erosion, 0, 1},
        {"valley_depth", options->valley_depth, 0, 1},
        {"valley_width", options->valley_width, 1e-3, 1e7},
        {"border", options->border, 0, 1e7},
        {"rock_slope", options->palette.rock_slope, 0, 90},
    };
    const brume_image *map = &options->height_map;
    if (map->pixels && (map->format != BRUME_FORMAT_FLOAT || map->width < 1 || map->height < 1))
        return FAIL_INVALID(error, "a height map must have one float channel and at least one pixel");
    return check_ranges(ranges, COUNT_OF(ranges), error);
}

/* From -1 on a sharp crest to 1 in a deep hollow. */
static float hollowness(const relief *field, int32_t column, int32_t row) {
    const float around =
        relief_height(field, column - HOLLOW_REACH, row) + relief_height(field, column + HOLLOW_REACH, row) +
        relief_height(field, column, row - HOLLOW_REACH) + relief_height(field, column, row + HOLLOW_REACH);
    const float span = HOLLOW_REACH * field->size[0] / (float)field->columns;
    const float bend = (around - 4 * relief_height(field, column, row)) / span;
    return CLAMP(bend, -1.0f, 1.0f);
}

/* Soil and snow gather in hollows and leave the crests bare, and noise keeps every border ragged. */
static void paint_vertex(const patch_job *job, float hollow, terrain_vertex *vertex) {
    const terrain_options *options = job->options;
    const terrain_palette *palette = &options->palette;
    const float x = vertex->position[0] / options->feature_size,
                z = vertex->position[2] / options->feature_size;
    const float broad = noise_smooth(~options->seed, 5 * x, 5 * z);
    const float fine = noise_smooth(~options->seed - 1, 24 * x + 18 * z, 24 * z - 18 * x);
    const float level =
        (options->height > 0 ? vertex->position[1] / options->height : 0) + 0.06f * broad + 0.03f * fine;
    const float flatness = vertex->normal[1] + 0.08f * hollow + 0.03f * fine;
    const float high = smooth_step(0.02f, 0.35f, level + 0.1f * broad);
    const float scree = 0.2f * smooth_step(-0.25f, 0, level - palette->snow_line);
    const float rock = smooth_step(job->rock_cosines[0], job->rock_cosines[1], flatness - scree);
    const float cold = MIN(level - palette->snow_line, 0.15f); /* deep snow clings to steeper ground */
    const float snow = smooth_step(-0.015f, 0.015f, cold + 0.1f * hollow) *
                       smooth_step(0.63f, 0.69f, flatness + 0.05f * fine + 0.4f * cold);
    const float shade = 1 - 0.3f * hollow + 0.18f * fine;
    for (int channel = 0; channel < 3; channel++) {
        const float soil = blend(palette->low[channel], palette->high[channel], high);
        const float bare = shade * blend(soil, palette->rock[channel], rock);
        vertex->color[channel] = blend(MIN(bare, 1.0f), palette->snow[channel], snow);
    }
    vertex->color[3] = 1;
}

static terrain_vertex make_vertex(const patch_job *job, int32_t column, int32_t row) {
    const relief *field = &job->ground->field;
    terrain_vertex vertex = {
        .position = {relief_x(field, column), relief_height(field, column, row), relief_z(field, row)},
        .uv = {(float)column / (float)field->columns, (float)row / (float)field->rows}};
    float gradient[2];
    relief_gradient(field, column, row, 1, gradient);
    dvec3_store_floats(vertex.normal, dvec3_normalize((dvec3){-gradient[0], 1, -gradient[1]}));
    paint_vertex(job, hollowness(field, column, row), &vertex);
    return vertex;
}

static brume_status build_patch(void *user, size_t index, brume_error *error) {
    const patch_job *job = user;
    terrain *ground = job->ground;
    const int32_t left = (int32_t)index % ground->patches_across * PATCH_CELLS;
    const int32_t top = (int32_t)index / ground->patches_across * PATCH_CELLS;
    const int32_t columns = MIN(PATCH_CELLS, ground->field.columns - left);
    const int32_t rows = MIN(PATCH_CELLS, ground->field.rows - top);
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = (size_t)(columns + 1) * (size_t)(rows + 1);
    options.triangle_count = 2 * (size_t)columns * (size_t)rows;
    terrain_vertex *vertices = allocate(options.vertex_count, sizeof *vertices);
    uint32_t *indices = allocate(options.triangle_count, 3 * sizeof *indices);
    brume_status status = vertices && indices ? BRUME_OK : FAIL_MEMORY(error);
    if (status == BRUME_OK) {
        for (int32_t row = 0; row <= rows; row++)
            for (int32_t column = 0; column <= columns; column++)
                vertices[row * (columns + 1) + column] = make_vertex(job, left + column, top + row);
        grid_triangulate(columns, rows, indices);
        options.positions = (brume_attribute){vertices->position, sizeof *vertices};
        options.normals = (brume_attribute){vertices->normal, sizeof *vertices};
        options.colors = (brume_attribute){vertices->color, sizeof *vertices};
        options.uvs[0] = (brume_attribute){vertices->uv, sizeof *vertices};
        options.indices = indices;
        status = brume_mesh_create(&options, &ground->patches[index], error);
    }
    free(vertices);
    free(indices);
    return status;
}

static brume_status build_patches(brume_context *context, const terrain_options *options, terrain *ground,
                                  brume_error *error) {
    ground->patches_across = (ground->field.columns + PATCH_CELLS - 1) / PATCH_CELLS;
    const size_t count =
        (size_t)ground->patches_across * (size_t)((ground->field.rows + PATCH_CELLS - 1) / PATCH_CELLS);
    ground->patches = allocate_zeroed(count, sizeof(brume_mesh *));
    if (!ground->patches)
        return FAIL_MEMORY(error);
    ground->patch_count = count;
    const float cosine = (float)cos_degrees(options->palette.rock_slope);
    patch_job job = {options, ground, {cosine + 0.05f, cosine - 0.05f}};
    return parallel_try(context, count, build_patch, &job, error);
}

brume_status terrain_create(brume_context *context, const terrain_options *options, terrain **created,
                            brume_error *error) {
    TRY(check_options(options, error));
    terrain *ground = allocate_zeroed(1, sizeof *ground);
    if (!ground)
        return FAIL_MEMORY(error);
    ground->grain_strength = 1.4f * options->roughness;
    brume_status status = relief_create(context, options, &ground->field, error);
    if (status == BRUME_OK && ground->grain_strength > 0)
        status = grain_create(context, &ground->grain, error);
    if (status == BRUME_OK)
        status = build_patches(context, options, ground, error);
    if (status == BRUME_OK)
        *created = ground;
    else
        terrain_destroy(ground);
    return status;
}

void terrain_destroy(terrain *ground) {
    if (!ground)
        return;
    for (size_t i = 0; i < ground->patch_count; i++)
        brume_mesh_destroy(ground->patches[i]);
    brume_texture_destroy(ground->grain);
    free(ground->patches);
    free(ground->field.heights);
    free(ground);
}

size_t terrain_patch_count(const terrain *ground) {
    return ground->patch_count;
}

const brume_mesh *terrain_patch(const terrain *ground, size_t index) {
    return ground->patches[index];
}

brume_material terrain_material(const terrain *ground) {
    brume_material material = brume_material_defaults();
    material.roughness = 1;
    material.normal_scale = ground->grain_strength;
    /* The bumps take over at the size where the relief stops. They are turned, to hide their lattice. */
    const float across = (float)ground->field.columns / GRAIN_SWELLS;
    const float down = (float)ground->field.rows / GRAIN_SWELLS;
    material.normal_map =
        (brume_map){.texture = ground->grain,
                    .transform = {{0.8f * across, -0.6f * down, 0}, {0.6f * across, 0.8f * down, 0}}};
    return material;
}

double terrain_size(const terrain *ground, int axis) {
    return ground->field.size[axis];
}

terrain_point terrain_sample(const terrain *ground, double x, double z) {
    const relief *field = &ground->field;
    const double u = CLAMP(x / field->size[0] + 0.5, 0, 1) * field->columns;
    const double v = CLAMP(z / field->size[1] + 0.5, 0, 1) * field->rows;
    const int32_t column = MIN((int32_t)u, field->columns - 1), row = MIN((int32_t)v, field->rows - 1);
    /* Work from the right-angled corner of whichever of the cell's triangles holds the point. */
    const int32_t corner = (u - column) + (v - row) > 1;
    const double rise_u =
        (double)relief_height(field, column + 1, row + corner) - relief_height(field, column, row + corner);
    const double rise_v =
        (double)relief_height(field, column + corner, row + 1) - relief_height(field, column + corner, row);
    const dvec3 normal = {-rise_u * field->columns / field->size[0], 1,
                          -rise_v * field->rows / field->size[1]};
    terrain_point point = {.height = relief_height(field, column + corner, row + corner) +
                                     rise_u * (u - column - corner) + rise_v * (v - row - corner),
                           .slope = atan2_degrees(sqrt(normal.x * normal.x + normal.z * normal.z), 1)};
    dvec3_store(point.normal, dvec3_normalize(normal));
    return point;
}
