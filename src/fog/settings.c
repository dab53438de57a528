#include "fog/settings.h"

#include "core/arguments.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "core/space.h"
#include "fog/keys.h"

#include <stdlib.h>

static const fog_key keys[] = {FOG_KEYS(FOG_KEY_ROW) LIT_FOG_KEYS(FOG_KEY_ROW)};

/* A part of the fog, whose keys are consecutive. */
typedef struct fog_part {
    size_t enabled; /* its offset */
    brume_fog_key first, last;
    uint64_t strengths; /* the keys that make it nothing when they are 0 */
} fog_part;

#define KEY(name) BRUME_FOG_KEY_##name
#define BIT(name) BRUME_FOG_KEY_BIT(KEY(name))
static const fog_part parts[] = {
    {offsetof(brume_fog, distance.enabled), KEY(DISTANCE_START), KEY(DISTANCE_DISSOLVE),
     BIT(DISTANCE_OPACITY)},
    {offsetof(brume_fog, height.enabled), KEY(HEIGHT_MIN), KEY(HEIGHT_SKY), BIT(HEIGHT_OPACITY)},
    {offsetof(brume_fog, atmosphere.enabled), KEY(ATMOSPHERE_DENSITY), KEY(NOISE_AMOUNT),
     BIT(ATMOSPHERE_OPACITY)},
    {offsetof(brume_fog, scattering.enabled), KEY(SCATTERING_SUN), KEY(SCATTERING_REACH),
     BIT(SCATTERING_SUN) | BIT(SCATTERING_LAMPS) | BIT(SCATTERING_SHADOWING)},
    {offsetof(brume_fog, noise.enabled), KEY(NOISE_AMOUNT), KEY(NOISE_AMOUNT), BIT(NOISE_AMOUNT)},
};

static bool has_part(const brume_fog *fog, const fog_part *part) {
    return *(const bool *)((const char *)fog + part->enabled);
}

static const void *value_of(const brume_fog *fog, size_t key) {
    return (const char *)fog + keys[key].offset;
}

static void *place_of(brume_fog *fog, size_t key) {
    return (char *)fog + keys[key].offset;
}

/* `named` without the keys of parts that are off. */
static uint64_t keys_in_force(const brume_fog *fog, uint64_t named) {
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!has_part(fog, &parts[i]))
            named &= ~(BRUME_FOG_KEY_BIT(parts[i].last + 1) - BRUME_FOG_KEY_BIT(parts[i].first));
    return named;
}

static brume_status check_range(const char *name, double value, double lowest, double highest,
                                brume_error *error) {
    if (!(value >= lowest && value <= highest))
        return FAIL_INVALID(error, "fog.%s is %g, but must be from %g to %g", name, value, lowest, highest);
    return BRUME_OK;
}

static brume_status check_key(const fog_key *key, const void *field, brume_error *error) {
    if (key->type == FOG_TYPE_CHOICE)
        return check_range(key->name, *(const int *)field, key->lowest, key->highest, error);
    if (key->type == FOG_TYPE_LEVEL)
        return check_range(key->name, *(const double *)field, key->lowest, key->highest, error);
    const float *value = field;
    for (int k = 0; k < (key->type == FOG_TYPE_NUMBER ? 1 : 3); k++)
        TRY(check_range(key->name, value[k], key->lowest, key->highest, error));
    if (key->type == FOG_TYPE_HAZE_COLOR && !(value[3] >= 0 && value[3] <= 1))
        return FAIL_INVALID(error, "fog.%s has a sky_share of %g, but it must be from 0 to 1", key->name,
                            value[3]);
    return BRUME_OK;
}

static brume_status check_keys(const brume_fog *fog, uint64_t named, brume_error *error) {
    for (size_t key = 0; key < COUNT_OF(keys); key++)
        if (named & BRUME_FOG_KEY_BIT(key))
            TRY(check_key(&keys[key], value_of(fog, key), error));
    return BRUME_OK;
}

static brume_status check_reserved_fields(const brume_fog *fog, brume_error *error) {
    TRY(CHECK_RESERVED(fog, "fog", error));
    TRY(CHECK_RESERVED(&fog->distance, "fog.distance", error));
    TRY(CHECK_RESERVED(&fog->height, "fog.height", error));
    TRY(CHECK_RESERVED(&fog->atmosphere, "fog.atmosphere", error));
    TRY(CHECK_RESERVED(&fog->scattering, "fog.scattering", error));
    return CHECK_RESERVED(&fog->noise, "fog.noise", error);
}

static brume_status check_volume(const brume_volume *volume, brume_error *error) {
    TRY(CHECK_RESERVED(volume, "volume", error));
    TRY(check_reserved_fields(&volume->fog, error));
    if ((unsigned)volume->shape > BRUME_VOLUME_SPHERE)
        return FAIL_INVALID(error, "shape %d is not a shape", (int)volume->shape);
    if (!doubles_are_finite(volume->center, 3) || !isfinite(volume->priority))
        return FAIL_INVALID(error, "center and priority must be finite");
    if (!(volume->size[0] >= 0 && volume->size[1] >= 0 && volume->size[2] >= 0 && volume->radius >= 0 &&
          volume->blend_distance >= 0))
        return FAIL_INVALID(error, "size, radius and blend_distance must be at least 0");
    if (!(volume->weight >= 0 && volume->weight <= 1))
        return FAIL_INVALID(error, "weight is %g, but must be from 0 to 1", volume->weight);
    return check_keys(&volume->fog, keys_in_force(&volume->fog, volume->keys), error);
}

static double distance_outside(const brume_volume *volume, dvec3 point) {
    const dvec3 offset = dvec3_sub(point, dvec3_from(volume->center));
    if (volume->shape == BRUME_VOLUME_SPHERE)
        return MAX(dvec3_length(offset) - volume->radius, 0);
    const dvec3 past = dvec3_sub(dvec3_abs(offset), dvec3_scale(dvec3_from(volume->size), 0.5));
    return dvec3_length((dvec3){MAX(past.x, 0), MAX(past.y, 0), MAX(past.z, 0)});
}

static double influence(const brume_volume *volume, const brume_camera *camera) {
    const double outside =
        volume->shape == BRUME_VOLUME_GLOBAL ? 0 : distance_outside(volume, dvec3_from(camera->position));
    if (outside == 0)
        return volume->weight;
    const double share = outside / volume->blend_distance;
    return share < 1 ? volume->weight * (1 - share * share) : 0;
}

static double mix(double a, double b, double t) {
    return a * (1 - t) + b * t;
}

static void move_color(float *color, const float *target, double t) {
    for (int k = 0; k < 3; k++)
        color[k] = (float)srgb_to_linear(mix(linear_to_srgb(color[k]), linear_to_srgb(target[k]), t));
}

static void move_key(fog_key_type type, void *field, const void *goal, double t) {
    float *value = field;
    const float *target = goal;
    switch (type) {
    case FOG_TYPE_CHOICE: *(int *)field = *(const int *)goal; break;
    case FOG_TYPE_LEVEL: *(double *)field = mix(*(double *)field, *(const double *)goal, t); break;
    case FOG_TYPE_COLOR: move_color(value, target, t); break;
    case FOG_TYPE_HAZE_COLOR: {
        /* Each side's flat colour counts only as far as that side is flat. */
        const double flat = mix(1 - value[3], 1 - target[3], t);
        if (flat > 0)
            move_color(value, target, t * (1 - target[3]) / flat);
        value[3] = (float)(1 - flat);
        break;
    }
    case FOG_TYPE_NUMBER:
    case FOG_TYPE_TRIPLE:
        for (int k = 0; k < (type == FOG_TYPE_NUMBER ? 1 : 3); k++)
            value[k] = (float)mix(value[k], target[k], t);
    }
}

/* The fog so far. A part that the view lacks fades in: each of its strengths goes from 0 toward `full`,
 * unless a volume names it. */
typedef struct blend_state {
    brume_fog fog;
    float full[COUNT_OF(keys)];
} blend_state;

static void fade_in(blend_state *state, const fog_part *part, const brume_volume *volume, double t) {
    bool *enabled = (bool *)((char *)&state->fog + part->enabled);
    for (size_t key = part->first; key <= part->last; key++) {
        if (!(part->strengths & BRUME_FOG_KEY_BIT(key)))
            continue;
        float *strength = place_of(&state->fog, key);
        if (!*enabled) {
            state->full[key] = *strength;
            *strength = 0;
        }
        if (volume->keys & BRUME_FOG_KEY_BIT(key))
            move_key(FOG_TYPE_NUMBER, &state->full[key], value_of(&volume->fog, key), t);
        else
            move_key(FOG_TYPE_NUMBER, strength, &state->full[key], t);
    }
    *enabled = true;
}

static void apply_volume(blend_state *state, const brume_view *view, const brume_volume *volume) {
    const double t = influence(volume, &view->camera);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (has_part(&volume->fog, &parts[i]) && !has_part(&view->fog, &parts[i]))
            fade_in(state, &parts[i], volume, t);
    const uint64_t named = keys_in_force(&volume->fog, volume->keys);
    for (size_t key = 0; key < COUNT_OF(keys); key++)
        if (named & BRUME_FOG_KEY_BIT(key))
            move_key(keys[key].type, place_of(&state->fog, key), value_of(&volume->fog, key), t);
}

static int by_priority(const void *left, const void *right) {
    const brume_volume *a = *(const brume_volume *const *)left, *b = *(const brume_volume *const *)right;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return (a > b) - (a < b);
}

static brume_status apply_volumes(const brume_view *view, brume_fog *fog, brume_error *error) {
    const size_t size = sizeof(const brume_volume *);
    const brume_volume **near = allocate(view->volume_count, size);
    if (!near)
        return FAIL_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < view->volume_count; i++)
        if (influence(&view->volumes[i], &view->camera) > 0)
            near[count++] = &view->volumes[i];
    qsort(near, count, size, by_priority);
    blend_state state = {.fog = view->fog};
    for (size_t i = 0; i < count; i++)
        apply_volume(&state, view, near[i]);
    free(near);
    *fog = state.fog;
    return BRUME_OK;
}

brume_status fog_settings_resolve(const brume_view *view, brume_fog *fog, brume_error *error) {
    *fog = view->fog;
    TRY(check_reserved_fields(fog, error));
    TRY(check_keys(fog, keys_in_force(fog, UINT64_MAX), error));
    const brume_distance_fog *distance = &fog->distance;
    if (distance->enabled && distance->curve <= BRUME_FOG_CURVE_SMOOTH && distance->end <= distance->start)
        return FAIL_INVALID(error, "fog.distance.end (%g) must exceed fog.distance.start (%g)", distance->end,
                            distance->start);
    if (view->volume_count == 0)
        return BRUME_OK;
    if (!view->volumes)
        return FAIL_INVALID(error, "volumes is NULL, but volume_count is %zu", view->volume_count);
    for (size_t i = 0; i < view->volume_count; i++) {
        if (check_volume(&view->volumes[i], error) != BRUME_OK) {
            error_prefix(error, "volumes[%zu]", i);
            return BRUME_ERROR_INVALID;
        }
    }
    TRY(apply_volumes(view, fog, error));
    return check_keys(fog, keys_in_force(fog, UINT64_MAX), error); /* for the parts that came on */
}
