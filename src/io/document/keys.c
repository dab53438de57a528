/* Every key of a scene file. A test holds docs/scene.md to these tables. */
#include "io/document/rules.h"

#include "fog/keys.h"
#include "shape/terrain.h"

#define LARGE 1e9 /* beyond any real setting, and safe to multiply */
#define FAR 1e12  /* the same for coordinates, which are doubles */

/* A row of the table for the struct that RECORD names. */
#define KEY(key_name, field, ...)                                                                            \
    { .name = (key_name), .offset = offsetof(RECORD, field), __VA_ARGS__ }

#define NUMBERS(kind, count, low, high) .type = (kind), .length = (count), .min = (low), .max = (high)
#define INTEGER(low, high) NUMBERS(KEY_INTEGER, 1, low, high)
#define FLOAT(low, high) NUMBERS(KEY_FLOAT, 1, low, high)
#define DOUBLE(low, high) NUMBERS(KEY_DOUBLE, 1, low, high)
#define POSITIVE(kind, high) NUMBERS(kind, 1, 0, high), .flags = KEY_ABOVE_MIN
#define SHARE FLOAT(0, 1)
#define POINT NUMBERS(KEY_DOUBLE, 3, -FAR, FAR)
#define MATRIX NUMBERS(KEY_MATRIX, 16, -FAR, FAR)
#define VELOCITY NUMBERS(KEY_FLOAT, 3, -LARGE, LARGE)
#define DIRECTION(kind) NUMBERS(kind, 3, -LARGE, LARGE), .flags = KEY_NOT_ZERO
#define RANGE(low, high) NUMBERS(KEY_FLOAT, 2, low, high)
#define COLOR NUMBERS(KEY_COLOR, 3, 0, 1)
#define BRIGHT_COLOR NUMBERS(KEY_COLOR, 3, 0, 100)
#define BOOL .type = KEY_BOOL
#define CHOICE(words) .type = KEY_CHOICE, .choices = (words)
#define LIST_OF(item) .type = KEY_RECORDS, .record = &(item)

#define FOG_NUMBER(low, high, words) FLOAT(low, high)
#define FOG_LEVEL(low, high, words) DOUBLE(low, high)
#define FOG_TRIPLE(low, high, words) NUMBERS(KEY_FLOAT, 3, low, high), .flags = KEY_OR_ONE
#define FOG_COLOR(low, high, words) COLOR
#define FOG_HAZE_COLOR(low, high, words) COLOR, .flags = KEY_OR_SKY
#define FOG_CHOICE(low, high, words) CHOICE(words)
#define FOG_ROW(key, name, field, type, low, high, words)                                                    \
    KEY("fog." name, FOG.field, FOG_##type(low, high, words)),

/* All of a brume_noise but its amount, which a volume can blend.
 * NOLINTBEGIN(bugprone-macro-parentheses): `noise` names a field */
#define NOISE_SHAPE(prefix, noise)                                                                           \
    KEY(prefix "size", noise.size, POSITIVE(KEY_FLOAT, LARGE)), KEY(prefix "wind", noise.wind, VELOCITY),    \
        KEY(prefix "seed", noise.seed, INTEGER(0, UINT32_MAX))
/* NOLINTEND(bugprone-macro-parentheses) */

#define RECORD_TYPE(table, start, finish)                                                                    \
    { table, COUNT_OF(table), sizeof(RECORD), start, finish }

static const record_type object_record;

#define RECORD waypoint
static const scene_key waypoint_keys[] = {
    KEY("time", time, DOUBLE(0, LARGE)),
    KEY("position", position, POINT),
    KEY("look_at", look_at, POINT),
    KEY("fov", fov, POSITIVE(KEY_DOUBLE, 179)),
};
static const record_type waypoint_record = RECORD_TYPE(waypoint_keys, NULL, NULL);
#undef RECORD

#define RECORD lamp_settings
static const scene_key lamp_keys[] = {
    KEY("type", light.type, CHOICE("point spot directional")),
    KEY("position", light.position, POINT),
    KEY("direction", light.direction, DIRECTION(KEY_FLOAT)),
    KEY("color", light.color, COLOR),
    KEY("intensity", light.intensity, FLOAT(0, LARGE)),
    KEY("range", light.range, POSITIVE(KEY_FLOAT, INFINITY)),
    KEY("inner_angle", light.inner_angle, FLOAT(0, 90)),
    KEY("outer_angle", light.outer_angle, POSITIVE(KEY_FLOAT, 90)),
    KEY("radius", light.radius, FLOAT(0, LARGE)),
    KEY("shadows", light.shadows, BOOL),
};
static const record_type lamp_record = RECORD_TYPE(lamp_keys, start_lamp, finish_lamp);
#undef RECORD

#define RECORD body_settings
static const scene_key body_keys[] = {
    KEY("box.center", body.center, POINT),
    KEY("box.size", body.size, NUMBERS(KEY_DOUBLE, 3, 0, LARGE), .flags = KEY_ABOVE_MIN | KEY_OR_ONE),
    KEY("rotation", rotation, NUMBERS(KEY_DOUBLE, 3, -LARGE, LARGE), .needs = "box"),
    KEY("sphere.center", body.center, POINT),
    KEY("sphere.radius", body.radius, POSITIVE(KEY_DOUBLE, LARGE)),
    KEY("density", body.density, FLOAT(-LARGE, LARGE)),
    KEY("edge", body.edge, FLOAT(0, LARGE)),
    KEY("color", body.color, COLOR),
    KEY("noise.amount", body.noise.amount, SHARE),
    NOISE_SHAPE("noise.", body.noise),
};
static const record_type body_record = RECORD_TYPE(body_keys, start_body, finish_body);
#undef RECORD

#define RECORD volume_settings
#define FOG volume.fog
static const scene_key volume_keys[] = {
    KEY("box.center", volume.center, POINT),
    KEY("box.size", volume.size, NUMBERS(KEY_DOUBLE, 3, 0, FAR), .flags = KEY_OR_ONE),
    KEY("sphere.center", volume.center, POINT),
    KEY("sphere.radius", volume.radius, DOUBLE(0, FAR)),
    KEY("priority", volume.priority, DOUBLE(-LARGE, LARGE)),
    KEY("weight", volume.weight, DOUBLE(0, 1)),
    KEY("blend_distance", volume.blend_distance, DOUBLE(0, FAR)),
    {"fog.distance.cubemap", .type = KEY_UNBLENDED},
    {"fog.distance.cubemap_size", .type = KEY_UNBLENDED},
    {"fog.distance.blur", .type = KEY_UNBLENDED},
    {"fog.atmosphere.blur", .type = KEY_UNBLENDED},
    {"fog.atmosphere.bodies", .type = KEY_UNBLENDED},
    {"fog.atmosphere.noise.size", .type = KEY_UNBLENDED},
    {"fog.atmosphere.noise.wind", .type = KEY_UNBLENDED},
    {"fog.atmosphere.noise.seed", .type = KEY_UNBLENDED},
    KEY("fog.atmosphere.visibility", visibility, FLOAT(1e-6, INFINITY)),
    FOG_KEYS(FOG_ROW) LIT_FOG_KEYS(FOG_ROW)};
static const record_type volume_record = RECORD_TYPE(volume_keys, start_volume, finish_volume);
#undef FOG
#undef RECORD

#define RECORD scatter_settings
static const scene_key scatter_keys[] = {
    KEY("object", object, .type = KEY_RECORD, .record = &object_record),
    KEY("count", options.count, INTEGER(0, BRUME_MAX_INSTANCES)),
    KEY("seed", options.seed, INTEGER(0, INT32_MAX)),
    KEY("x", options.x, RANGE(-INFINITY, INFINITY)),
    KEY("y", y, RANGE(-INFINITY, INFINITY)),
    KEY("z", options.z, RANGE(-INFINITY, INFINITY)),
    KEY("height", options.height, RANGE(-INFINITY, INFINITY)),
    KEY("slope", options.slope, RANGE(0, 90)),
    KEY("scale", options.scale, RANGE(0, LARGE), .flags = KEY_ABOVE_MIN | KEY_OR_ONE),
    KEY("clumping", options.clumping, SHARE),
    KEY("clump_size", options.clump_size, POSITIVE(KEY_FLOAT, LARGE)),
    KEY("align", options.align, SHARE),
    KEY("color_variation", color_variation, SHARE),
};
static const record_type scatter_record = RECORD_TYPE(scatter_keys, start_scatter, finish_scatter);
#undef RECORD

#define RECORD object_settings
static const scene_key object_keys[] = {
    KEY("position", position, POINT),
    KEY("rotation", rotation, NUMBERS(KEY_DOUBLE, 3, -LARGE, LARGE)),
    KEY("scale", scale, NUMBERS(KEY_DOUBLE, 3, -LARGE, LARGE), .flags = KEY_OR_ONE),
    KEY("matrix", matrix, MATRIX),
    KEY("id", id, INTEGER(0, UINT32_MAX)),

    KEY("color", surface.color, NUMBERS(KEY_COLOR, 4, 0, 1)),
    KEY("texture", surface.texture, .type = KEY_FILE),
    KEY("texture_repeat", surface.texture_repeat, RANGE(-1e6, 1e6), .flags = KEY_OR_ONE),
    KEY("texture_filter", surface.texture_filter, CHOICE("linear nearest"), .needs = "texture"),
    KEY("normal_map", surface.normal_map, .type = KEY_FILE),
    KEY("roughness", surface.roughness, SHARE),
    KEY("metallic", surface.metallic, SHARE),
    KEY("translucency", surface.translucency, SHARE),
    KEY("emissive", surface.emissive, BRIGHT_COLOR),
    KEY("emissive_strength", surface.emissive_strength, FLOAT(0, 1e6)),
    KEY("alpha_mode", surface.alpha_mode, CHOICE("opaque mask blend")),
    KEY("double_sided", surface.double_sided, BOOL),
    KEY("unlit", surface.unlit, BOOL),
    KEY("lightmap.image", surface.lightmap, .type = KEY_FILE),
    KEY("lightmap.intensity", surface.lightmap_intensity, FLOAT(0, 1e6), .needs = "lightmap.image"),

    KEY("shape", shape, CHOICE("box sphere cylinder cone plane conifer spruce grass rock")),
    KEY("segments", segments, INTEGER(1, SHAPE_MAX_SEGMENTS), .needs = "shape"),
    KEY("reflect", surface.reflect, BOOL),
    KEY("waves.height", surface.waves.height, FLOAT(0, 1e6)),
    KEY("waves.length", surface.waves.length, POSITIVE(KEY_FLOAT, 1e6)),
    KEY("waves.wind", surface.waves.wind, VELOCITY),

    KEY("mesh", mesh_name, .type = KEY_NAME),

    KEY("model", model, .type = KEY_FILE),
    KEY("z_up", z_up, BOOL, .needs = "model"),
    KEY("scene", scene, .type = KEY_NAME, .needs = "model"),
    KEY("variant", variant, .type = KEY_NAME, .needs = "model"),
    KEY("animation", animation, .type = KEY_NAME, .needs = "model"),
    KEY("time", time, DOUBLE(0, LARGE), .needs = "model"),
    KEY("speed", speed, DOUBLE(0, 1e6), .needs = "model"),
    KEY("loop", loop, BOOL, .needs = "model"),
    KEY("lamps.radius", lamps.radius, FLOAT(0, LARGE)),
    KEY("lamps.shadows", lamps.shadows, BOOL),

    KEY("group", group, LIST_OF(object_record)),

    KEY("terrain.size", terrain.size, RANGE(0, LARGE), .flags = KEY_ABOVE_MIN | KEY_OR_ONE),
    KEY("terrain.height", terrain.height, FLOAT(0, LARGE)),
    KEY("terrain.resolution", terrain.resolution, INTEGER(1, TERRAIN_MAX_RESOLUTION)),
    KEY("terrain.height_map", height_map, .type = KEY_FILE),
    KEY("terrain.seed", terrain.seed, INTEGER(0, INT32_MAX)),
    KEY("terrain.feature_size", terrain.feature_size, POSITIVE(KEY_FLOAT, LARGE)),
    KEY("terrain.roughness", terrain.roughness, SHARE),
    KEY("terrain.ridges", terrain.ridges, SHARE),
    KEY("terrain.erosion", terrain.erosion, SHARE),
    KEY("terrain.valley_depth", terrain.valley_depth, SHARE),
    KEY("terrain.valley_width", terrain.valley_width, POSITIVE(KEY_FLOAT, LARGE)),
    KEY("terrain.border", terrain.border, FLOAT(0, LARGE)),
    KEY("terrain.colors.low", terrain.palette.low, COLOR),
    KEY("terrain.colors.high", terrain.palette.high, COLOR),
    KEY("terrain.colors.rock", terrain.palette.rock, COLOR),
    KEY("terrain.colors.snow", terrain.palette.snow, COLOR),
    KEY("terrain.rock_slope", terrain.palette.rock_slope, FLOAT(0, 90)),
    KEY("terrain.snow_line", terrain.palette.snow_line, FLOAT(0, 2)),
    KEY("scatter", scatter, LIST_OF(scatter_record), .needs = "terrain"),
};
static const record_type object_record = RECORD_TYPE(object_keys, start_object, finish_object);
#undef RECORD

#define RECORD scene_settings
#define FOG view.fog
static const scene_key scene_keys[] = {
    KEY("version", version, INTEGER(1, INT32_MAX)),
    KEY("fps", fps, DOUBLE(0.001, 1e6)),
    KEY("up", view.up, CHOICE("y z")),
    KEY("shading", view.shading, CHOICE("pbr lambert unlit")),
    KEY("objects", objects, LIST_OF(object_record)),
    KEY("volumes", volumes, LIST_OF(volume_record)),
    KEY("studio.floor", studio.floor, BOOL),

    KEY("image.size", size, NUMBERS(KEY_INTEGER, 2, 1, BRUME_MAX_IMAGE_SIZE)),
    KEY("image.samples", view.samples, INTEGER(INT32_MIN, INT32_MAX)),
    KEY("image.exposure", view.exposure, FLOAT(-32, 32)),
    KEY("image.tonemap", view.tonemap, CHOICE("none neutral aces agx")),
    KEY("image.dither", view.dither, BOOL),
    KEY("image.transparent", view.transparent, BOOL),
    KEY("image.passes", view.passes, INTEGER(1, BRUME_MAX_PASSES)),
    KEY("image.bloom.strength", view.bloom, SHARE),
    KEY("image.detail", view.detail, FLOAT(0, 100)),
    KEY("image.depth_at", view.depth_at, CHOICE("nearest center")),

    KEY("camera.position", view.camera.position, POINT),
    KEY("camera.look_at", view.camera.look_at, POINT),
    KEY("camera.up", view.camera.up, DIRECTION(KEY_DOUBLE)),
    KEY("camera.matrix", camera.matrix, MATRIX),
    KEY("camera.axes", camera.axes, CHOICE("opengl opencv")),
    KEY("camera.fov", view.camera.fov, POSITIVE(KEY_DOUBLE, 179)),
    KEY("camera.ortho_height", view.camera.ortho_height, POSITIVE(KEY_DOUBLE, FAR)),
    KEY("camera.intrinsics", view.camera.intrinsics, NUMBERS(KEY_INTRINSICS, 4, -LARGE, LARGE)),
    KEY("camera.orthographic", camera.orthographic, BOOL),
    KEY("camera.near", view.camera.near_plane, DOUBLE(0, FAR)),
    KEY("camera.far", view.camera.far_plane, POSITIVE(KEY_DOUBLE, INFINITY)),
    KEY("camera.aperture", view.camera.aperture, DOUBLE(0, LARGE)),
    KEY("camera.focus", view.camera.focus, POSITIVE(KEY_DOUBLE, FAR)),
    KEY("camera.azimuth", camera.azimuth, DOUBLE(-LARGE, LARGE)),
    KEY("camera.elevation", camera.elevation, DOUBLE(-90, 90)),
    KEY("camera.zoom", camera.zoom, DOUBLE(0.01, 1000)),
    KEY("camera.from_model", camera.from_model, INTEGER(0, INT32_MAX)),
    KEY("camera.turntable", camera.turntable, DOUBLE(-1e6, 1e6)),
    KEY("camera.path", camera.path, LIST_OF(waypoint_record)),
    KEY("camera.ease", camera.ease, BOOL, .needs = "camera.path"),
    KEY("camera.loop", camera.loop, BOOL, .needs = "camera.path"),

    KEY("sky.image", sky_image, .type = KEY_FACES),
    KEY("sky.color", sky.color, BRIGHT_COLOR),
    KEY("sky.rotation", view.sky_rotation, FLOAT(-LARGE, LARGE)),
    KEY("sky.intensity", view.sky_intensity, FLOAT(0, 1e6)),
    KEY("sky.backdrop", view.backdrop.color, BRIGHT_COLOR),
    KEY("sky.backdrop.blur", view.backdrop.blur, FLOAT(0, 180)),
    KEY("sky.zenith", sky.zenith, BRIGHT_COLOR),
    KEY("sky.horizon", sky.horizon, BRIGHT_COLOR),
    KEY("sky.ground", sky.ground, BRIGHT_COLOR),
    KEY("sky.horizon_width", sky.horizon_width, FLOAT(0.1, 80)),
    KEY("sky.glow", sky.glow, BRIGHT_COLOR),
    KEY("sky.glow_width", sky.glow_width, FLOAT(0.1, 160)),
    KEY("sky.sun_color", sky.sun_color, BRIGHT_COLOR),
    KEY("sky.sun_size", sky.sun_size, FLOAT(0, 45)),
    KEY("sky.sun_direction", sky.sun_direction, DIRECTION(KEY_FLOAT)),

    KEY("lights.sun.direction", sun_direction, NUMBERS(KEY_FLOAT, 3, -LARGE, LARGE),
        .flags = KEY_NOT_ZERO | KEY_OR_SKY),
    KEY("lights.sun.color", view.sun.color, COLOR),
    KEY("lights.sun.intensity", view.sun.intensity, FLOAT(0, 1e6)),
    KEY("lights.sun.shadows", view.sun.shadows, BOOL),
    KEY("lights.sun.angle", view.sun.angle, FLOAT(0, 90)),
    KEY("lights.occlusion.radius", view.occlusion.radius, POSITIVE(KEY_FLOAT, INFINITY)),
    KEY("lights.occlusion.strength", view.occlusion.strength, SHARE),
    KEY("lights.ambient", ambient, NUMBERS(KEY_FLOAT, 3, 0, 1e6), .flags = KEY_OR_ONE | KEY_OR_SKY),
    KEY("lights.lamps", lamps, LIST_OF(lamp_record)),

    KEY("fog.distance.cubemap", cubemap, .type = KEY_FACES),
    KEY("fog.distance.cubemap_size", cubemap_size, INTEGER(1, BRUME_MAX_BAKE_SIZE)),
    KEY("fog.distance.blur", cubemap_blur, FLOAT(0, 180)),
    KEY("fog.atmosphere.blur", atmosphere_blur, FLOAT(0, 180)),
    KEY("fog.atmosphere.bodies", bodies, LIST_OF(body_record)),
    NOISE_SHAPE("fog.atmosphere.noise.", view.fog.noise),
    KEY("fog.atmosphere.visibility", visibility, FLOAT(1e-6, INFINITY)),
    FOG_KEYS(FOG_ROW) LIT_FOG_KEYS(FOG_ROW)};
const record_type scene_record = RECORD_TYPE(scene_keys, start_scene, finish_scene);
