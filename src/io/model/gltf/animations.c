/* Animations: their channels and samplers. */
#include "io/model/gltf/fields.h"

#include "core/numeric.h"

#include <string.h>

/* False for what the core format does not drive, such as a pointer from an extension. */
static bool read_target(gltf *file, const json_t *source, model_channel *channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    const json_t *target =
        field_require(file, source, "target") ? field_object(file, source, "target") : NULL;
    if (!field_target(file, target, "node", "nodes", &channel->node) ||
        !field_require(file, target, "path") || strcmp(field_text(file, target, "path", ""), "pointer") == 0)
        return false;
    const model_node *node = &file->work->result->nodes[channel->node];
    channel->property = (node_property)field_choice(file, target, "path", paths);
    channel->width = channel->property == PROPERTY_WEIGHTS    ? node->weight_count
                     : channel->property == PROPERTY_ROTATION ? 4
                                                              : 3;
    if (node->matrix && channel->property != PROPERTY_WEIGHTS)
        field_fail(file, target, "node", "nodes[%d] has a matrix, so it cannot be animated", channel->node);
    return channel->width > 0;
}

static void read_sampler(gltf *file, const json_t *sampler, model_channel *channel) {
    channel->curve = (interpolation)field_choice(
        file, sampler, "interpolation", (const char *const[]){"LINEAR", "STEP", "CUBICSPLINE", NULL});
    if (!field_require(file, sampler, "input") || !field_require(file, sampler, "output"))
        return;
    const bool weights = channel->property == PROPERTY_WEIGHTS;
    size_t count = 0;
    channel->times = gltf_floats(file, sampler, "input", SCALAR, &channel->key_count);
    channel->values = gltf_floats(file, sampler, "output", weights ? SCALAR : 1u << channel->width, &count);
    const size_t needed =
        channel->key_count * (channel->curve == INTERPOLATION_CUBIC ? 3 : 1) * (weights ? channel->width : 1);
    if (count != needed)
        field_fail(file, sampler, "output", "has %zu elements, but its keys need %zu", count, needed);
    if (!draft_spend(file->work, channel->key_count, 1))
        return;
    for (size_t i = 1; i < channel->key_count; i++)
        if (channel->times[i] < channel->times[i - 1])
            field_fail(file, sampler, "input", "the times must rise, but key %zu is before key %zu", i,
                       i - 1);
}

static void read_animation(gltf *file, const json_t *source, model_animation *animation, double *duration) {
    const json_t *list = field_array(file, source, "channels"),
                 *samplers = field_array(file, source, "samplers");
    model_channel *channels = draft_keep(file->work, json_array_size(list), sizeof *channels);
    animation->channels = channels;
    FOR_EACH_OBJECT(file, list, i, entry) {
        model_channel channel = {0};
        if (!read_target(file, entry, &channel) || !field_require(file, entry, "sampler"))
            continue;
        read_sampler(file, item_object(file, samplers, field_index(file, entry, "sampler", samplers)),
                     &channel);
        if (!draft_spend(file->work, channel.width, sizeof(double)))
            return;
        *duration = MAX(channel.times[channel.key_count - 1], *duration);
        channels[animation->channel_count++] = channel;
    }
}

void gltf_read_animations(gltf *file) {
    brume_model *result = file->work->result;
    const json_t *sources = field_array(file, file->root, "animations");
    result->animation_count = json_array_size(sources);
    result->animations = draft_keep(file->work, result->animation_count, sizeof *result->animations);
    result->animation_names = (const char **)draft_keep(file->work, result->animation_count, sizeof(char *));
    result->animation_durations = draft_keep(file->work, result->animation_count, sizeof(double));
    FOR_EACH_OBJECT(file, sources, i, source) {
        result->animation_names[i] = gltf_name(file, source);
        read_animation(file, source, &result->animations[i], &result->animation_durations[i]);
    }
}
