#include "io/model/polygons/polygons.h"

#include "core/numeric.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int32_t polygons_add_object(polygon_mesh *mesh, const char *name, size_t length) {
    const polygon_object object = {.name = draft_keep_name(mesh->work, name, length)};
    return DRAFT_PUSH(mesh->work, &mesh->objects, object);
}

int32_t polygons_add_material(polygon_mesh *mesh, const draft_material *material) {
    return draft_spend(mesh->work, 2, sizeof *material) ? DRAFT_PUSH(mesh->work, &mesh->materials, *material)
                                                        : NONE;
}

int32_t polygons_find_batch(polygon_mesh *mesh, int32_t object, int32_t material) {
    char key[40];
    snprintf(key, sizeof key, "batch %d %d", object, material);
    const draft_link earlier = draft_recall(mesh->work, key);
    if (earlier.known)
        return earlier.index;
    return draft_remember(mesh->work, key,
                          DRAFT_PUSH(mesh->work, &mesh->batches, (polygon_batch){object, material}));
}

void polygons_add_cloud(polygon_mesh *mesh, int32_t batch) {
    const size_t count = mesh->positions.count;
    for (uint32_t i = 0; i < count && draft_ok(mesh->work); i++) {
        POLYGONS_PUSH(mesh, corners,
                      (corner){i, ABSENT, mesh->normals.count == count ? i : ABSENT,
                               mesh->colors.count == count ? i : ABSENT});
        polygons_close(mesh, 1, batch, 0);
    }
}

static float full_scale(float highest, bool integers) {
    return highest > 256 ? 65535 : highest > 2 || integers ? 255 : 1;
}

void polygons_scale_colors(polygon_mesh *mesh, size_t first, bool integers) {
    float brightest = 0, most_opaque = 0;
    for (size_t i = first; i < mesh->colors.count; i++) {
        const float *color = mesh->colors.items[i].of;
        brightest = MAX(MAX(MAX(color[0], color[1]), color[2]), brightest);
        most_opaque = MAX(color[3], most_opaque);
    }
    const float color_scale = full_scale(brightest, integers), alpha_scale = full_scale(most_opaque, false);
    for (size_t i = first; i < mesh->colors.count; i++) {
        float *color = mesh->colors.items[i].of;
        for (int channel = 0; channel < 3; channel++)
            color[channel] = CLAMP(color[channel] / color_scale, 0.0f, 1.0f);
        /* An alpha that is 0 throughout was never set, and NaN stands for none. */
        color[3] = most_opaque > 0 && color[3] >= 0 ? MIN(color[3] / alpha_scale, 1.0f) : 1;
    }
}

void polygons_finish(polygon_mesh *mesh) {
    draft *work = mesh->work;
    polygons_convert(mesh);
    size_t count = 0;
    for (size_t i = 0; i < mesh->objects.count; i++)
        count += mesh->objects.items[i].part_count > 0;
    work->result->mesh_count = count;
    if (draft_make_nodes(work, count)) {
        model_node *node = work->result->nodes;
        for (const polygon_object *object = mesh->objects.items; node < work->result->nodes + count; object++)
            if (object->part_count > 0) {
                node->name = object->name;
                node->parts = object->parts;
                node++->part_count = object->part_count;
            }
    }
    polygons_release(mesh);
}

void polygons_release(polygon_mesh *mesh) {
    free(mesh->positions.items);
    free(mesh->uvs.items);
    free(mesh->second_uvs.items);
    free(mesh->normals.items);
    free(mesh->colors.items);
    free(mesh->corners.items);
    free(mesh->polygons.items);
    free(mesh->batches.items);
    free(mesh->objects.items);
    free(mesh->materials.items);
    *mesh = (polygon_mesh){.work = mesh->work};
}
