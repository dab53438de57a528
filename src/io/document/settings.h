/* What a scene file says, read and checked. Nothing here has touched another file yet. */
#pragma once

#include "io/document/schema.h"
#include "shape/scatter.h"
#include "shape/shape.h"

typedef struct waypoint {
    const node *source;
    double time;
    double position[3], look_at[3];
    double fov;
} waypoint;

/* With no room for the word "default", whether a key was given is asked of the source. */
typedef struct camera_settings {
    double matrix[16];
    brume_axes axes;
    bool has_matrix; /* and no later override displaced it */
    double azimuth, elevation, zoom;
    bool orthographic;
    int32_t from_model;
    double turntable; /* seconds a turn, or 0 */
    RECORDS(waypoint) path;
    bool ease, loop;
} camera_settings;

typedef struct lamp_settings {
    const node *source;
    brume_light light;
} lamp_settings;

typedef struct body_settings {
    const node *source;
    brume_body body;
    double rotation[3];
} body_settings;

typedef struct volume_settings {
    const node *source;
    brume_volume volume;
    float visibility;
} volume_settings;

typedef struct surface_settings {
    float color[4], emissive[3];
    float emissive_strength, roughness, metallic, translucency;
    brume_alpha_mode alpha_mode;
    bool double_sided, unlit, reflect;
    brume_waves waves;
    const node *texture, *lightmap, *normal_map;
    float texture_repeat[2];
    brume_filter texture_filter;
    float lightmap_intensity;
} surface_settings;

typedef enum object_kind {
    OBJECT_MODEL,
    OBJECT_SHAPE,
    OBJECT_TERRAIN,
    OBJECT_GROUP,
    OBJECT_MESH,
} object_kind;

typedef struct object_settings object_settings;

typedef struct scatter_settings {
    const node *source;
    object_settings *object;
    scatter_options options;
    float y[2]; /* stands for options.z under `up: z` */
    float color_variation;
    affine *placements; /* once loaded */
} scatter_settings;

struct object_settings {
    const node *source;
    object_kind kind;
    uint32_t id;
    double position[3], rotation[3], scale[3];
    double matrix[16];
    bool has_matrix;
    surface_settings surface;

    const node *model;
    const char *scene, *variant, *animation;
    double time, speed;
    bool loop, z_up;
    brume_light lamps; /* its radius and shadows */

    const char *mesh_name;

    shape_kind shape;
    int32_t segments;

    terrain_options terrain;
    const node *height_map;
    RECORDS(scatter_settings) scatter;

    RECORDS(object_settings) group;

    /* Once loaded. They belong to the document's assets. */
    const struct asset *geometry, *texture, *lightmap, *normal_map;
    const brume_mesh *mesh; /* this one to the program */
    int32_t animation_index;
};

typedef struct studio_settings {
    bool enabled;
    bool has_sky; /* the scene is lit by the studio's own */
    bool meters;  /* a dark subject gets more light */
    bool floor;
} studio_settings;

typedef struct scene_settings {
    const node *source;
    bool is_bare_model;
    size_t override_count;

    int32_t version;
    int32_t size[2];
    double fps;
    brume_view view; /* with no sky, cubemaps or volumes yet */
    camera_settings camera;
    studio_settings studio;

    brume_sky_options sky;
    const node *sky_image;
    float sun_direction[4]; /* a direction, then 1 to use the sky's sun in its place */
    float ambient[4];       /* a level, then 1 to use the sky in its place */
    RECORDS(lamp_settings) lamps;

    RECORDS(object_settings) objects;

    const node *cubemap;
    int32_t cubemap_size;
    float cubemap_blur, visibility;
    float atmosphere_blur;
    RECORDS(body_settings) bodies;
    RECORDS(volume_settings) volumes;
} scene_settings;

/* The keys of the whole file, from which every other table can be reached. */
extern const record_type scene_record;

static inline bool scene_has(const scene_settings *scene, const char *key) {
    return node_find(scene->source, key) != NULL;
}

static inline bool reads_albedo_only(const scene_settings *scene) {
    return scene->view.shading != BRUME_SHADING_PBR;
}

static inline bool atmosphere_may_use_haze(const scene_settings *scene) {
    return scene->view.fog.atmosphere.sky_share > 0 || scene->volumes.count > 0;
}
