/* A hull joins the mesh's outermost vertices in the directions of a subdivided octahedron. Each is then drawn
 * inward until the two cover as much around it, and takes the colour and normal that fit best there. */
#include "scene/hull.h"

#include "core/memory.h"
#include "scene/portrait.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_CUTS = HULL_COUNT, /* of an edge of the octahedron */
    MOST_VERTICES = 4 * MOST_CUTS * MOST_CUTS + 2,
    MOST_TRIANGLES = 8 * MOST_CUTS * MOST_CUTS,
    LARGEST_MESH = 1 << 16, /* triangles: the portraits of more would hold up a frame */
    FITTING_TURNS = 8,
    NARROWEST_BLUR = 3
};

typedef struct hull_maker {
    indexed_mesh from, hull;
    portrait_view views[PORTRAIT_VIEWS];
    portrait wanted[PORTRAIT_VIEWS], found;
    portrait_pixel pixels[PORTRAIT_PIXELS];

    /* What `hull` points to, and which vertex of `from` each of its own began as. */
    float positions[MOST_VERTICES][3];
    vertex_attributes attributes[MOST_VERTICES];
    const float *attribute_pointers[MOST_VERTICES];
    uint32_t triangles[MOST_TRIANGLES][3], sources[MOST_VERTICES];
} hull_maker;

static bool has_uvs(const indexed_mesh *mesh) {
    bool any = false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const vertex_attributes *own = (const void *)mesh->attributes[vertex];
        any |= own->u != 0 || own->v != 0;
    }
    return any;
}

/* Returns whether most of what they show has a front. */
static bool take_portraits(hull_maker *m) {
    int covered = 0, fronts = 0;
    portrait_aim(&m->from, m->views);
    for (int view = 0; view < PORTRAIT_VIEWS; view++) {
        portrait_rasterize(&m->from, &m->views[view], m->pixels);
        portrait_shade(&m->from, m->pixels, &m->wanted[view]);
        for (int i = 0; i < PORTRAIT_PIXELS; i++) {
            covered += m->pixels[i].triangle != NO_TRIANGLE;
            fronts += m->pixels[i].any_front;
        }
    }
    return fronts > covered * 2 / 3;
}

/* The hull's vertex for a direction, in which the mesh's box is a cube. */
static uint32_t add_outermost(hull_maker *m, dvec3 direction) {
    const dvec3 e = box_extent(m->from.bounds),
                toward = {direction.x * e.y * e.z, direction.y * e.z * e.x, direction.z * e.x * e.y};
    uint32_t best = 0;
    double farthest = -HUGE_VAL;
    for (uint32_t vertex = 0; vertex < m->from.vertex_count; vertex++) {
        const double along = dvec3_dot(vertex_position(&m->from, vertex), toward);
        best = along > farthest ? vertex : best;
        farthest = MAX(along, farthest);
    }
    uint32_t number = 0;
    while (number < m->hull.vertex_count && m->sources[number] != best)
        number++;
    m->hull.vertex_count += number == m->hull.vertex_count;
    m->sources[number] = best;
    m->attribute_pointers[number] = (const float *)&m->attributes[number];
    memcpy(m->positions[number], m->from.positions[best], sizeof m->positions[number]);
    return number;
}

static void add_triangle(hull_maker *m, uint32_t a, uint32_t b, uint32_t c, bool mirrored) {
    if (a != b && b != c && c != a)
        memcpy(m->triangles[m->hull.triangle_count++], (uint32_t[]){a, mirrored ? c : b, mirrored ? b : c},
               sizeof m->triangles[0]);
}

static void add_octant(hull_maker *m, dvec3 signs, int cuts) {
    uint32_t grid[MOST_CUTS + 1][MOST_CUTS + 1];
    for (int x = 0; x <= cuts; x++)
        for (int y = 0; x + y <= cuts; y++)
            grid[x][y] = add_outermost(m, (dvec3){signs.x * x, signs.y * y, signs.z * (cuts - x - y)});
    const bool mirrored = signs.x * signs.y * signs.z < 0;
    for (int x = 0; x < cuts; x++) {
        for (int y = 0; x + y < cuts; y++) {
            add_triangle(m, grid[x][y], grid[x + 1][y], grid[x][y + 1], mirrored);
            if (x + y + 1 < cuts)
                add_triangle(m, grid[x + 1][y], grid[x + 1][y + 1], grid[x][y + 1], mirrored);
        }
    }
}

/* Each pixel that only one of the two covers goes mostly to the vertex that is nearest to it. */
static void blame_vertices(hull_maker *m, int view, double lacking[MOST_VERTICES],
                           double spare[MOST_VERTICES]) {
    dvec3 places[MOST_VERTICES];
    for (uint32_t vertex = 0; vertex < m->hull.vertex_count; vertex++)
        places[vertex] = portrait_project(&m->views[view], vertex_position(&m->hull, vertex));
    portrait_rasterize(&m->hull, &m->views[view], m->pixels);
    for (int i = 0; i < PORTRAIT_PIXELS; i++) {
        const bool wanted = m->wanted[view].pixels[i].cover > 0;
        if (wanted == (m->pixels[i].triangle != NO_TRIANGLE))
            continue;
        const int column = i % PORTRAIT_SIDE, row = i / PORTRAIT_SIDE;
        double weights[MOST_VERTICES], total = 0;
        for (uint32_t vertex = 0; vertex < m->hull.vertex_count; vertex++) {
            const double x = places[vertex].x - column, y = places[vertex].y - row,
                         squared = x * x + y * y + 1;
            total += weights[vertex] = 1 / (squared * squared);
        }
        for (uint32_t vertex = 0; vertex < m->hull.vertex_count; vertex++)
            (wanted ? lacking : spare)[vertex] += weights[vertex] / total;
    }
}

/* Vertices stay between their mean and where they began, and so in every box that holds the mesh. */
static void fit_outline(hull_maker *m) {
    const uint32_t count = m->hull.vertex_count;
    dvec3 middle = {0};
    double reach[MOST_VERTICES];
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        middle = dvec3_add(middle, dvec3_scale(vertex_position(&m->hull, vertex), 1.0 / count));
        reach[vertex] = 1;
    }
    for (int turn = 0; turn < FITTING_TURNS; turn++) {
        double lacking[MOST_VERTICES] = {0}, spare[MOST_VERTICES] = {0};
        for (int view = 0; view < PORTRAIT_VIEWS; view++)
            blame_vertices(m, view, lacking, spare);
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            const double balance = (lacking[vertex] - spare[vertex]) / (lacking[vertex] + spare[vertex] + 1);
            reach[vertex] = MIN(reach[vertex] * (1 + 0.12 * balance), 1);
            const dvec3 outward = dvec3_sub(vertex_position(&m->from, m->sources[vertex]), middle);
            dvec3_store_floats(m->positions[vertex], dvec3_add(middle, dvec3_scale(outward, reach[vertex])));
        }
    }
}

/* Adds what each pixel that both cover lacks to the corners of its triangle. */
static void share_residuals(hull_maker *m, int view, appearance sums[MOST_VERTICES]) {
    /* Level views count most, as far things are mostly seen that way. */
    const float level = (float)(1 - m->views[view].to_eye.y * m->views[view].to_eye.y);
    portrait_rasterize(&m->hull, &m->views[view], m->pixels);
    portrait_shade(&m->hull, m->pixels, &m->found);
    for (int i = 0; i < PORTRAIT_PIXELS; i++) {
        const appearance *wanted = &m->wanted[view].pixels[i], *found = &m->found.pixels[i];
        for (int k = 0; k < 3 && wanted->cover > 0 && found->cover > 0; k++) {
            appearance *sum = &sums[m->triangles[m->pixels[i].triangle][k]];
            const float weight = m->pixels[i].weights[k] * level;
            sum->cover += weight;
            for (int axis = 0; axis < 3; axis++) {
                sum->color[axis] += (wanted->color[axis] - found->color[axis]) * weight;
                sum->normal[axis] += (wanted->normal[axis] - found->normal[axis]) * weight;
            }
        }
    }
}

/* By least squares. A plain mean of the normals around a trunk would point up it. */
static void fit_attributes(hull_maker *m) {
    memset(m->attributes, 0, sizeof m->attributes);
    for (int turn = 0; turn < FITTING_TURNS / 2; turn++) {
        appearance sums[MOST_VERTICES] = {0};
        for (int view = 0; view < PORTRAIT_VIEWS; view++)
            share_residuals(m, view, sums);
        for (uint32_t vertex = 0; vertex < m->hull.vertex_count; vertex++) {
            vertex_attributes *own = &m->attributes[vertex];
            const float scale = 1 / MAX(sums[vertex].cover, 1e-9F);
            for (int axis = 0; axis < 3; axis++) {
                own->color[axis] = MAX(own->color[axis] + sums[vertex].color[axis] * scale, 0);
                own->normal[axis] += sums[vertex].normal[axis] * scale * 2;
            }
        }
    }
}

static double measure_error(hull_maker *m) {
    int width = NARROWEST_BLUR;
    for (int view = 0; view < PORTRAIT_VIEWS; view++) {
        portrait_rasterize(&m->hull, &m->views[view], m->pixels);
        portrait_shade(&m->hull, m->pixels, &m->found);
        width = portrait_blur_to_match(&m->wanted[view], &m->found, width);
    }
    return width * m->views->pixel / 2;
}

/* It leaves `made` empty if that would save little. */
static bool make_hull(hull_maker *m, int cuts, mesh_hull *made) {
    m->hull = (indexed_mesh){m->positions, m->attribute_pointers, m->triangles, .has_normals = true};
    for (int i = 0; i < 8; i++)
        add_octant(m, (dvec3){i & 1 ? -1 : 1, i & 2 ? -1 : 1, i & 4 ? -1 : 1}, cuts);
    if (m->hull.triangle_count == 0 || m->hull.triangle_count > m->from.triangle_count / 2)
        return true;
    fit_outline(m);
    fit_attributes(m);
    const brume_mesh_options options = {.vertex_count = m->hull.vertex_count,
                                        .positions = {m->positions[0], 0},
                                        .normals = {m->attributes->normal, sizeof *m->attributes},
                                        .colors = {m->attributes->color, sizeof *m->attributes},
                                        .triangle_count = m->hull.triangle_count,
                                        .indices = m->triangles[0]};
    *made =
        (mesh_hull){mesh_build(&options, &(mesh_survey){m->from.bounds, 1, 0}, (dvec3){0}), measure_error(m)};
    return made->mesh;
}

bool hulls_make(brume_mesh *mesh) {
    if (mesh->triangle_count > LARGEST_MESH || mesh->meshlets->vertex_quads > QUAD_V_COLOR + 1)
        return true;
    hull_maker *m = allocate(1, sizeof *m);
    if (!m)
        return false;
    bool fits = indexed_mesh_read(mesh, &m->from);
    const bool suits = fits && !has_uvs(&m->from) && take_portraits(m);
    for (int i = 0; suits && fits && i < HULL_COUNT; i++)
        fits = mesh->hulls[i].mesh || make_hull(m, i + 1, &mesh->hulls[i]);
    indexed_mesh_release(&m->from);
    free(m);
    return fits;
}
