#include "bench/capture.h"

#include "bench/measure.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

__typeof__(brume_mesh_create) __real_brume_mesh_create, __wrap_brume_mesh_create;
__typeof__(brume_texture_create) __real_brume_texture_create, __wrap_brume_texture_create;

typedef struct record {
    struct record *older;
    const void *handle;
    captured_mesh mesh;
    brume_texture_options texture;
} record;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static record *newest;
static bool capturing;

void capture_start(void) {
    capturing = true;
}

static record *add_record(const void *handle) {
    record *added = must_allocate(1, sizeof *added);
    added->handle = handle;
    pthread_mutex_lock(&lock);
    added->older = newest;
    newest = added;
    pthread_mutex_unlock(&lock);
    return added;
}

static const record *find_record(const void *handle) {
    for (const record *next = newest; next; next = next->older)
        if (next->handle == handle)
            return next;
    errx(1, "a mesh or texture was not captured");
}

const captured_mesh *captured_mesh_of(const brume_mesh *mesh) {
    return &find_record(mesh)->mesh;
}

const brume_texture_options *captured_texture_of(const brume_texture *texture) {
    const brume_texture_options *options = &find_record(texture)->texture;
    if (options->image.format != BRUME_FORMAT_RGBA8 && options->image.format != BRUME_FORMAT_RGB8)
        errx(1, "only 8-bit textures can be compared");
    return options;
}

static void copy_attribute(float *to, size_t size, const brume_attribute *from, size_t vertex) {
    if (from->data)
        memcpy(to, (const char *)from->data + vertex * (from->stride ? from->stride : size), size);
}

static captured_mesh copy_mesh(const brume_mesh_options *from) {
    captured_mesh mesh = {
        .vertices = must_allocate(from->vertex_count, sizeof *mesh.vertices),
        .indices = must_allocate(from->triangle_count * 3, sizeof *mesh.indices),
        .vertex_count = from->vertex_count,
        .index_count = from->triangle_count * 3,
        .min = {INFINITY, INFINITY, INFINITY},
        .max = {-INFINITY, -INFINITY, -INFINITY},
        .has_normals = from->normals.data,
        .has_colors = from->colors.data,
        .has_second_uvs = from->uvs[1].data,
    };
    for (size_t i = 0; i < mesh.index_count; i++)
        mesh.indices[i] = from->indices ? from->indices[i] : (uint32_t)i;
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        captured_vertex *vertex = &mesh.vertices[i];
        copy_attribute(vertex->position, sizeof vertex->position, &from->positions, i);
        copy_attribute(vertex->normal, sizeof vertex->normal, &from->normals, i);
        copy_attribute(vertex->color, sizeof vertex->color, &from->colors, i);
        for (int set = 0; set < 2; set++)
            copy_attribute(vertex->uvs[set], sizeof vertex->uvs[set], &from->uvs[set], i);
        for (int axis = 0; axis < 3; axis++) {
            mesh.min[axis] = fminf(mesh.min[axis], vertex->position[axis]);
            mesh.max[axis] = fmaxf(mesh.max[axis], vertex->position[axis]);
        }
    }
    return mesh;
}

brume_status __wrap_brume_mesh_create(const brume_mesh_options *options, brume_mesh **mesh,
                                      brume_error *error) {
    const brume_status status = __real_brume_mesh_create(options, mesh, error);
    if (status == BRUME_OK && capturing)
        add_record(*mesh)->mesh = copy_mesh(options);
    return status;
}

brume_status __wrap_brume_texture_create(const brume_texture_options *options, brume_texture **texture,
                                         brume_error *error) {
    const brume_status status = __real_brume_texture_create(options, texture, error);
    if (status != BRUME_OK || !capturing)
        return status;
    const brume_image *from = &options->image;
    brume_texture_options *copy = &add_record(*texture)->texture;
    *copy = *options;
    copy->image = new_image(from->width, from->height, from->format);
    for (int32_t y = 0; y < from->height; y++)
        memcpy((char *)copy->image.pixels + y * copy->image.stride,
               (const char *)from->pixels + y * from->stride, (size_t)copy->image.stride);
    return status;
}
