/* The formulas are those of the glTF 2.0 specification, appendix C. */
#include "io/model/animation.h"

#include "core/numeric.h"

#include <stdlib.h>

affine placement_matrix(const placement *place) {
    const double *t = place->of[PROPERTY_TRANSLATION], *q = place->of[PROPERTY_ROTATION],
                 *s = place->of[PROPERTY_SCALE];
    const double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
    const double k = norm > 0 ? 2 / norm : 0; /* normalizes the quaternion */
    return (affine){
        {{(1 - k * (y * y + z * z)) * s[0], k * (x * y - z * w) * s[1], k * (x * z + y * w) * s[2], t[0]},
         {k * (x * y + z * w) * s[0], (1 - k * (x * x + z * z)) * s[1], k * (y * z - x * w) * s[2], t[1]},
         {k * (x * z - y * w) * s[0], k * (y * z + x * w) * s[1], (1 - k * (x * x + y * y)) * s[2], t[2]}}};
}

/* The last key at or before `time`, or else the first. Times are floats in the file, so they are compared as
 * floats: a frame at 0.1 s must land on the key at 0.1 s. */
static size_t find_key(const model_channel *channel, double time) {
    size_t low = 0, high = channel->key_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(channel->times[middle] <= (float)time ? &low : &high) = middle;
    }
    return low;
}

/* The shares of two quaternions that turn evenly from one to the other, the short way round. */
static void slerp_shares(const float *from, const float *to, double t, double shares[2]) {
    double dot = 0;
    for (int i = 0; i < 4; i++)
        dot += (double)from[i] * to[i];
    const double cosine = fabs(dot);
    if (cosine < 0.99999) {
        const double sine = sqrt(1 - cosine * cosine), angle = atan2_degrees(sine, cosine);
        shares[0] = sin_degrees(angle * (1 - t)) / sine;
        shares[1] = sin_degrees(angle * t) / sine;
    }
    shares[1] = dot < 0 ? -shares[1] : shares[1];
}

static void sample(const model_channel *channel, double time, double *values) {
    const bool cubic = channel->curve == INTERPOLATION_CUBIC;
    const size_t key = find_key(channel, time), width = channel->width;
    const float *from = channel->values + (cubic ? 3 * key + 1 : key) * width;
    if (channel->curve == INTERPOLATION_STEP || key + 1 == channel->key_count ||
        time <= channel->times[key]) {
        for (size_t i = 0; i < width; i++)
            values[i] = from[i];
        return;
    }
    const float *to = from + (cubic ? 3 : 1) * width;
    const double span = (double)channel->times[key + 1] - channel->times[key],
                 t = (time - channel->times[key]) / span;
    const double eased = cubic ? t * t * (3 - 2 * t) : t;
    double shares[2] = {1 - eased, eased};
    if (!cubic && channel->property == PROPERTY_ROTATION)
        slerp_shares(from, to, t, shares);
    for (size_t i = 0; i < width; i++) {
        values[i] = shares[0] * from[i] + shares[1] * to[i];
        if (cubic) /* the outgoing tangent of one key and the incoming one of the next lie between the values
                    */
            values[i] += span * t * (1 - t) * ((1 - t) * from[width + i] - t * from[2 * width + i]);
    }
}

static void play(const brume_model *source, size_t index, const brume_pose_options *moment, placement *places,
                 double *weights) {
    const model_animation *animation = &source->animations[index];
    const double duration = source->animation_durations[index];
    double time = CLAMP(moment->time, -1e30, 1e30);
    if (moment->loop && duration > 0 && (time < 0 || (float)time > (float)duration))
        time -= duration * floor(time / duration);
    for (size_t i = 0; i < animation->channel_count; i++) {
        const model_channel *channel = &animation->channels[i];
        sample(channel, time,
               channel->property == PROPERTY_WEIGHTS ? weights + source->nodes[channel->node].first_weight
                                                     : places[channel->node].of[channel->property]);
    }
}

static bool is_within_reach(affine transform) {
    for (int cell = 0; cell < 12; cell++)
        if (!(fabs(transform.rows[cell / 4][cell % 4]) <= 1e15))
            return false;
    return true;
}

static brume_status chain_transforms(const brume_model *source, const placement *places, affine *worlds,
                                     brume_error *error) {
    for (size_t i = 0; i < source->node_count; i++) {
        const int32_t index = source->node_order[i];
        const model_node *node = &source->nodes[index];
        const affine local = node->matrix ? *node->matrix : placement_matrix(&places[index]);
        worlds[index] = affine_multiply(node->parent == NONE ? &source->root : &worlds[node->parent], &local);
        bool reachable = is_within_reach(worlds[index]);
        for (size_t copy = 0; node->copies && copy < node->copy_count; copy++)
            reachable = reachable && is_within_reach(node_copy_transform(node, &worlds[index], copy));
        if (!reachable)
            return FAIL_INVALID(error, "nodes[%d]: its transform is NaN or beyond 1e15", index);
    }
    return BRUME_OK;
}

brume_status node_states_create(const brume_model *source, const brume_pose_options *moment,
                                node_states *states, brume_error *error) {
    *states = (node_states){allocate(source->node_count, sizeof(affine)),
                            allocate(source->weights.count, sizeof(double))};
    placement *places = allocate(source->node_count, sizeof *places);
    brume_status status = states->worlds && states->weights && places ? BRUME_OK : FAIL_MEMORY(error);
    if (status == BRUME_OK) {
        for (size_t i = 0; i < source->node_count; i++)
            places[i] = source->nodes[i].rest;
        for (size_t i = 0; i < source->weights.count; i++)
            states->weights[i] = source->weights.items[i];
        for (size_t i = 0; i < source->animation_count; i++)
            if (moment->animation == BRUME_ANIMATION_AUTO ? source->animations[i].automatic
                                                          : moment->animation == (int32_t)i)
                play(source, i, moment, places, states->weights);
        status = chain_transforms(source, places, states->worlds, error);
    }
    free(places);
    return status;
}

void node_states_release(node_states *states) {
    free(states->worlds);
    free(states->weights);
}

void animations_choose_automatic(draft *work) {
    brume_model *result = work->result;
    uint8_t *driven = draft_scratch(work, result->node_count, sizeof *driven); /* a bit for each property */
    for (size_t index = 0; driven && index < result->animation_count; index++) {
        model_animation *animation = &result->animations[index];
        const model_channel *channels = animation->channels;
        animation->automatic = true;
        for (size_t i = 0; i < animation->channel_count; i++)
            if (driven[channels[i].node] >> channels[i].property & 1)
                animation->automatic = false;
        for (size_t i = 0; animation->automatic && i < animation->channel_count; i++)
            driven[channels[i].node] |= (uint8_t)(1 << channels[i].property);
    }
}
