#include "shade/shader.h"

#include <stdlib.h>
#include <string.h>

enum {
    NO_RECORD = -1,
    MOST_RECORDS = TILE_PLANE
};

bool shader_start(shader *s, const kernel_set *kernels, const lighting *light, shadow_map *shadows) {
    s->kernels = kernels;
    s->light = light;
    s->shadows = shadows;
    s->triangles = 0;
    if (!s->records)
        s->records = allocate(MOST_RECORDS, sizeof *s->records);
    return s->records && (!light->shadows || shadow_reader_start(&s->shadow_reader, shadows));
}

void shader_release(shader *s) {
    shadow_reader_release(&s->shadow_reader);
    free(s->records);
    free(s->record_offsets.items);
}

void shader_begin_tile(shader *s) {
    s->record_offsets.count = 0;
    s->record_count = 0;
}

/* Gives each listed triangle a record, unless an earlier layer has, and points the fragments at them. */
static bool make_records(shader *s, const rasterizer *r) {
    fragment_list *f = &s->fragments;
    if (s->record_count + f->distinct_count > MOST_RECORDS)
        shader_begin_tile(s);
    const size_t unknown = r->id_count - s->record_offsets.count;
    if (!LIST_RESERVE(&s->record_offsets, unknown))
        return false;
    uint32_t *offsets = s->record_offsets.items;
    memset(offsets + s->record_offsets.count, NO_RECORD, unknown * sizeof *offsets);
    s->record_offsets.count = r->id_count;

    int fresh = 0;
    const uint32_t first = (uint32_t)s->record_count;
    for (int i = 0, count = f->distinct_count; i < count; i++) {
        const uint32_t id = f->distinct[i], known = offsets[id];
        const uint32_t next = (first + (uint32_t)fresh) * sizeof(triangle_record);
        offsets[id] = MIN(known, next);
        f->distinct[fresh] = id;
        fresh += known == (uint32_t)NO_RECORD;
    }
    s->kernels->record->build(&r->tile, f->distinct, fresh, s->light->model, s->light->shadows,
                              s->records + s->record_count);
    s->kernels->layer->translate(f, offsets);
    s->record_count += fresh;
    s->triangles += (uint64_t)fresh;
    return true;
}

/* Leaves the fragments' colours packed at the front of the layer. */
static bool shade_fragments(shader *s, const visibility *tile, bool blended, tile_layer *layer) {
    const surface_job job = {tile, s->records, s->light->model, s->light->shadows, blended};
    surface_batch *batch = &s->batch;
    for (int first = 0; first < s->fragments.count; first += BATCH) {
        batch->color = layer->color[0] + first;
        batch->alpha = layer->alpha + first;
        batch->depth = layer->depth + first;
        batch->records = s->fragments.ids + first;
        batch->places = s->fragments.places + first;
        batch->count = MIN(s->fragments.count - first, BATCH);
        s->kernels->surface->evaluate(&job, batch);
        if (s->light->shadows && !shadow_map_read(s->shadows, &s->shadow_reader, batch))
            return false;
        s->kernels->light->shade(s->light, batch);
    }
    return true;
}

bool shader_paint(shader *s, const rasterizer *r, const surface_plane *plane, bool blended,
                  tile_layer *layer) {
    s->kernels->layer->list(plane, &s->fragments);
    if (s->fragments.count > 0 && !(make_records(s, r) && shade_fragments(s, &r->tile, blended, layer)))
        return false;
    s->kernels->layer->spread(plane, s->fragments.count, blended, layer);
    return true;
}
