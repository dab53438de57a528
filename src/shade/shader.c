#include "shade/shader.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_RECORDS = TILE_PIXELS * 3 / 2 /* a whole layer and some earlier ones, in less than a huge page */
};

bool shader_begin_frame(shader *s, const shading *frame) {
    s->frame = *frame;
    s->triangles = 0;
    s->shadow_reader.drawing_ms = 0;
    illuminator_start(&s->illuminator, &s->frame, &s->shadow_reader);
    if (!s->records)
        s->records = allocate(MOST_RECORDS + WIDEST_VECTOR, sizeof *s->records);
    return s->records &&
           (!shading_reads_shadows(frame) || shadow_reader_start(&s->shadow_reader, frame->shadows));
}

void shader_release(shader *s) {
    shadow_reader_release(&s->shadow_reader);
    free(s->records);
    free(s->tints);
    free(s->record_offsets.items);
}

static void forget_records(shader *s) {
    s->record_offsets.count = 0;
    s->record_count = 0;
    s->records_have = 0;
}

void shader_begin_tile(shader *s) {
    forget_records(s);
    s->tile_has_glass = false;
}

/* Gives each listed triangle a record, unless an earlier layer has, and points the fragments at them. */
static bool make_records(shader *s, const rasterizer *r, const surface_job *job) {
    fragment_list *f = &s->fragments;
    if (s->record_count + f->count > MOST_RECORDS)
        forget_records(s);
    const size_t ids = (size_t)padded_count((int)MAX(r->id_count, FEWEST_OFFSETS)),
                 unknown = ids - s->record_offsets.count;
    if (!LIST_RESERVE(&s->record_offsets, unknown))
        return false;
    uint32_t *offsets = s->record_offsets.items;
    memset(offsets + s->record_offsets.count, NO_RECORD, unknown * sizeof *offsets);
    s->record_offsets.count = ids;

    const kernel_set *kernels = s->frame.kernels;
    const int fresh = kernels->layer->assign_records(f, offsets, r->id_count,
                                                     (uint32_t)s->record_count * sizeof(triangle_record));
    s->records_have |=
        kernels->record->build(&r->tile, f->fresh, fresh, job->model, s->records + s->record_count);
    s->record_count += fresh;
    s->triangles += (uint64_t)fresh;
    return true;
}

static bool store_normals(illuminator *il, surface_batch *batch) {
    il->frame->kernels->light->orient(il->frame->light, batch, &il->incident);
    for (ptrdiff_t axis = 0; axis < 3; axis++)
        memcpy(batch->color + axis * TILE_PLANE, batch->normal[axis], (size_t)batch->count * sizeof(float));
    return true;
}

/* Of a batch with glass, which starts at fragment `first`. */
static bool keep_tints(shader *s, int first) {
    if (!s->tints)
        s->tints = allocate_zeroed(1, sizeof *s->tints);
    if (!s->tints)
        return false;
    for (int channel = 0; channel < 3; channel++) {
        float *own = s->tints->own.color[channel];
        for (int i = 0; !s->layer_has_glass && i < s->fragments.count; i++)
            own[i] = 1;
        memcpy(own + first, s->batch.tint[channel], (size_t)s->batch.count * sizeof *own);
    }
    s->layer_has_glass = true;
    return true;
}

typedef bool batch_colorer(illuminator *il, surface_batch *batch);

/* Colours the fragments, packed at the front of the layer. With no `color`, they get only their depths. */
static bool paint(shader *s, const rasterizer *r, const surface_plane *plane, surface_job *job,
                  batch_colorer *color, tile_layer *layer) {
    const kernel_set *kernels = s->frame.kernels;
    kernels->layer->list(plane, &s->fragments);
    if (s->fragments.count > 0 && !make_records(s, r, job))
        return false;
    job->records_have = s->records_have;
    surface_batch *batch = &s->batch;
    s->layer_has_glass = false;
    for (int first = 0; first < s->fragments.count; first += BATCH) {
        batch->color = layer->color[0] + first;
        batch->alpha = layer->alpha + first;
        batch->depth = layer->depth + first;
        batch->records = s->fragments.ids + first;
        batch->places = s->fragments.places + first;
        batch->count = MIN(s->fragments.count - first, BATCH);
        (color ? kernels->surface->evaluate : kernels->surface->place)(job, batch);
        if (color && !color(&s->illuminator, batch))
            return false;
        if (job->blended && batch->features & FEATURE_TRANSMISSION && !keep_tints(s, first))
            return false;
    }
    return true;
}

bool shader_paint(shader *s, const rasterizer *r, const surface_plane *plane, bool blended,
                  tile_layer *layer) {
    const lighting *light = s->frame.light;
    surface_job job = {
        &r->tile,          s->records, &light->waves, light->model, shading_reads_shadows(&s->frame),
        .blended = blended};
    return paint(s, r, plane, &job, illuminate, layer);
}

void shader_spread(shader *s, const surface_plane *plane, bool blended, tile_layer *layer) {
    const layer_kernels *kernels = s->frame.kernels->layer;
    kernels->spread(plane, s->fragments.count, blended, layer);
    if (s->layer_has_glass)
        kernels->spread(plane, s->fragments.count, false, &s->tints->own);
}

void shader_tint(shader *s, const composite *sum, const surface_plane *plane, tile_layer *layer) {
    const tint_kernels *kernels = s->frame.kernels->tint;
    if (s->layer_has_glass && !s->tile_has_glass)
        kernels->start(s->tints, sum->samples);
    s->tile_has_glass |= s->layer_has_glass;
    if (s->tile_has_glass)
        kernels->apply(s->tints, s->layer_has_glass, sum, plane, layer);
}

/* With records of its own, as they depend on the shading model. */
static bool paint_apart(shader *s, const rasterizer *r, const surface_plane *plane, shading_model model,
                        batch_colorer *color, tile_layer *layer) {
    surface_job job = {&r->tile, s->records, &s->frame.light->waves, .model = model};
    forget_records(s);
    const bool painted = paint(s, r, plane, &job, color, layer);
    forget_records(s);
    if (painted)
        shader_spread(s, plane, false, layer);
    return painted;
}

bool shader_normals(shader *s, const rasterizer *r, const surface_plane *plane, tile_layer *layer) {
    return paint_apart(s, r, plane, SHADING_PBR, store_normals, layer);
}

bool shader_depth(shader *s, const rasterizer *r, const surface_plane *plane, tile_layer *layer) {
    return paint_apart(s, r, plane, SHADING_UNLIT, NULL, layer);
}
