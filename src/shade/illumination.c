#include "shade/illumination.h"

#include <string.h>

_Static_assert(MOST_LAMPS == BRUME_MAX_LIGHTS && (int)BATCH <= (int)SHADOW_BATCH,
               "the kernels' arrays are too short");

bool shading_reads_shadows(const shading *frame) {
    return frame->light->shadows || (frame->occlusion && frame->occlusion->from_shadows);
}

static void bound_lamps(const lighting *light, lamp_bounds *bounds) {
    static const lamp padding;
    bounds->count = light->model == SHADING_PBR ? (int)light->lamp_count : 0;
    for (int i = 0; i < padded_count(bounds->count); i++) {
        const lamp *l = i < bounds->count ? &light->lamps[i] : &padding;
        for (int axis = 0; axis < 3; axis++) {
            bounds->center[axis][i] = l->position[axis];
            bounds->axis[axis][i] = l->direction[axis];
        }
        const bool endless = l->directional || l->inverse_range_squared == 0;
        bounds->squared_radius[i] = l == &padding ? -1
                                    : endless     ? INFINITY
                                                  : 1.001F / l->inverse_range_squared;
        const float cosine = bounds->cosine[i] =
            l->cone_scale > 0 ? MAX(lamp_outer_cosine(l) - 2e-5F, -1) : -1;
        bounds->sine[i] = sqrtf(1 - cosine * cosine);
    }
}

void illuminator_start(illuminator *il, const shading *frame, shadow_reader *shadows) {
    il->frame = frame;
    il->shadows = shadows;
    const lighting *light = frame->light;
    bound_lamps(light, &il->bounds);
    const air_dimming dimming = air_stage_dimming(frame->air);
    incident_light *in = &il->incident;
    in->has_sun_visibility = light->shadows && light->sun_shadows;
    in->has_sky_visibility = frame->occlusion;
    in->has_density = dimming.lamps && il->bounds.count > 0;
    in->has_sun_optical_depth = dimming.sun;
    memcpy(in->extinction, dimming.extinction, sizeof in->extinction);
    in->is_grey = in->extinction[0] == in->extinction[1] && in->extinction[0] == in->extinction[2];
}

static bool add_lamps(illuminator *il, const surface_batch *batch, shadow_receivers receivers) {
    const lighting *light = il->frame->light;
    const lamps_kernels *kernels = il->frame->kernels->lamps;
    incident_light *in = &il->incident;
    kernels->find(light, &il->bounds, batch, in, &il->lamps);
    in->has_lamp_light = il->lamps.count > 0;
    if (in->has_density && in->has_lamp_light)
        air_on_surfaces(il->frame->air, batch->x, batch->y, batch->depth, batch->count, in->density, NULL);
    receivers.facing = il->facing;
    for (int i = 0; i < il->lamps.count; i++) {
        const size_t number = (size_t)il->lamps.numbers[i];
        const lamp *l = &light->lamps[number];
        if (!light->shadows || !l->shadows) {
            kernels->add(l, NULL, batch, in);
        } else if (kernels->face(l, batch, in, il->facing)) {
            if (!shadow_on_surfaces(il->shadows, SHADOW_FIRST_LAMP + number, &receivers, il->visibility))
                return false;
            kernels->add(l, il->visibility, batch, in);
        }
    }
    return true;
}

static void add_mirror(illuminator *il, const mirror *m, const surface_batch *batch) {
    const kernel_set *kernels = il->frame->kernels;
    const float plane[4] = {(float)m->plane[0], (float)m->plane[1], (float)m->plane[2], m->picture.distance};
    mirror_fragments *found = &il->mirrored;
    if (!kernels->light->find_mirror(il->frame->light, plane, batch, &il->incident, found))
        return;
    const mirror_rays rays = {batch->x,         batch->y,    found->direction[0],
                              batch->roughness, BATCH_PLANE, batch->count};
    kernels->mirror->sample(&m->picture, &rays, found->color[0]);
    kernels->light->reflect_mirror(found, batch->count, &il->incident);
}

static bool find_incident_light(illuminator *il, surface_batch *batch) {
    const lighting *light = il->frame->light;
    const light_kernels *kernels = il->frame->kernels->light;
    incident_light *in = &il->incident;
    in->has_lamp_light = false;
    kernels->orient(light, batch, in);
    shadow_receivers receivers = {batch->x,    batch->y,       batch->depth, batch->face_normal[0],
                                  BATCH_PLANE, in->sun_facing, batch->count, NULL};
    flat_patch patch;
    if (shading_reads_shadows(il->frame))
        shadow_fit_patch(il->frame->shadows, &receivers, &patch);
    if (in->has_sun_visibility &&
        !shadow_on_surfaces(il->shadows, SHADOW_SUN, &receivers, in->sun_visibility))
        return false;
    if (in->has_sky_visibility &&
        !occlusion_on_surfaces(il->frame->occlusion, il->shadows, &receivers, in->sky_visibility))
        return false;
    if (in->has_sun_optical_depth)
        air_on_surfaces(il->frame->air, batch->x, batch->y, batch->depth, batch->count, NULL,
                        in->sun_optical_depth);
    if (il->bounds.count > 0 && !add_lamps(il, batch, receivers))
        return false;
    if (batch->features & FEATURE_GLOSS)
        kernels->reflect_sky(light, batch, in);
    for (size_t i = 0; batch->features & FEATURE_MIRROR && i < il->frame->mirror_count; i++)
        add_mirror(il, &il->frame->mirrors[i], batch);
    return true;
}

bool illuminate(illuminator *il, surface_batch *batch) {
    if (!batch->is_unlit && !find_incident_light(il, batch))
        return false;
    il->frame->kernels->light->shade(il->frame->light, batch, &il->incident);
    return true;
}
