#include "shade/illumination.h"

_Static_assert(MOST_LAMPS == BRUME_MAX_LIGHTS && (int)BATCH <= (int)SHADOW_BATCH,
               "the kernels' arrays are too short");

bool shading_reads_shadows(const shading *frame) {
    return frame->light->shadows;
}

static void bound_lamps(const lighting *light, lamp_bounds *bounds) {
    bounds->count = light->model == SHADING_PBR ? (int)light->lamp_count : 0;
    for (int i = 0; i < padded_count(bounds->count); i++) {
        const lamp *l = i < bounds->count ? &light->lamps[i] : NULL;
        for (int axis = 0; axis < 3; axis++)
            bounds->center[axis][i] = l ? l->position[axis] : 0;
        const bool endless = l && (l->directional || l->inverse_range_squared == 0);
        bounds->squared_radius[i] = !l ? -1 : endless ? INFINITY : 1.001F / l->inverse_range_squared;
    }
}

void illuminator_start(illuminator *il, const shading *frame, shadow_reader *shadows) {
    il->frame = frame;
    il->shadows = shadows;
    il->incident.has_sun_visibility = frame->light->shadows && frame->light->sun_shadows;
    bound_lamps(frame->light, &il->bounds);
}

static shadow_receivers receivers_of(const surface_batch *batch, const float *facing) {
    return (shadow_receivers){batch->x,    batch->y, batch->depth, batch->face_normal[0],
                              BATCH_PLANE, facing,   batch->count};
}

/* Those with no shadows go all at once, and the others one at a time. */
static bool add_lamps(illuminator *il, const surface_batch *batch) {
    const lighting *light = il->frame->light;
    const lamps_kernels *kernels = il->frame->kernels->lamps;
    incident_light *in = &il->incident;
    kernels->find(light, &il->bounds, batch, in, &il->lamps);
    int32_t *numbers = il->lamps.numbers;
    int plain = 0;
    for (int i = 0; i < il->lamps.count; i++) {
        const int32_t number = numbers[i];
        if (!light->shadows || !light->lamps[number].shadows) {
            numbers[plain++] = number;
        } else if (kernels->face(&light->lamps[number], batch, in, il->facing)) {
            const shadow_receivers receivers = receivers_of(batch, il->facing);
            if (!shadow_on_surfaces(il->shadows, SHADOW_FIRST_LAMP + (size_t)number, &receivers,
                                    il->visibility))
                return false;
            kernels->add(light, &number, 1, il->visibility, batch, in);
        }
    }
    if (plain > 0)
        kernels->add(light, numbers, plain, NULL, batch, in);
    in->has_lamp_light = il->lamps.count > 0;
    return true;
}

bool illuminate(illuminator *il, surface_batch *batch) {
    const lighting *light = il->frame->light;
    const light_kernels *kernels = il->frame->kernels->light;
    incident_light *in = &il->incident;
    in->has_lamp_light = false;
    if (light->model != SHADING_UNLIT)
        kernels->orient(light, batch, in);
    const shadow_receivers receivers = receivers_of(batch, in->sun_facing);
    if (in->has_sun_visibility &&
        !shadow_on_surfaces(il->shadows, SHADOW_SUN, &receivers, in->sun_visibility))
        return false;
    if (il->bounds.count > 0 && !add_lamps(il, batch))
        return false;
    if (light->model == SHADING_PBR)
        kernels->reflect_sky(light, batch, in);
    kernels->shade(light, batch, in);
    return true;
}
