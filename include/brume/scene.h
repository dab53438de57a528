/* What there is to see: textures, meshes, materials, lamps and their placement. Include <brume/brume.h>. */
#ifndef BRUME_SCENE_H
#define BRUME_SCENE_H

#include "base.h"

#define BRUME_MAX_TRIANGLES 100000000          /* and vertices, in one mesh */
#define BRUME_MAX_INSTANCES 10000000           /* in one scene */
#define BRUME_MAX_SCENE_TRIANGLES 100000000000 /* in one scene, with each instance counted */
#define BRUME_MAX_LIGHTS 1024
#define BRUME_MAX_SHADOWED_LIGHTS 64 /* of those, with `shadows` */
#define BRUME_MAX_MIRRORS 8          /* distinct planes with `reflect`, in one scene */
#define BRUME_MAX_FACTOR 1e9F        /* the size of any factor of a material */
#define BRUME_MAX_COORDINATE 1e15    /* the size of any number of a vertex or a transform */

typedef enum brume_wrap {
    BRUME_WRAP_REPEAT = 0,
    BRUME_WRAP_CLAMP = 1,
    BRUME_WRAP_MIRROR = 2,
} brume_wrap;

typedef enum brume_filter {
    BRUME_FILTER_LINEAR = 0,
    BRUME_FILTER_NEAREST = 1,
    BRUME_FILTER_NONE = 2, /* for mip_filter alone: no mipmaps */
} brume_filter;

typedef struct brume_texture_options {
    brume_image image;                               /* any colour format; floats are clamped to 0..1 */
    brume_wrap wrap_u, wrap_v;                       /* default repeat */
    brume_filter mag_filter, min_filter, mip_filter; /* default linear, which is trilinear */
    bool is_data; /* the bytes are plain numbers, as in a normal map, and not sRGB; default false */
    uint64_t reserved[8];
} brume_texture_options;

BRUME_API brume_texture_options brume_texture_defaults(void);

/* An image with its mipmaps and sampler. UV (0, 0) is its top left corner. The pixels are copied. */
typedef struct brume_texture brume_texture;

BRUME_API brume_status brume_texture_create(const brume_texture_options *options, brume_texture **texture,
                                            brume_error *error);
BRUME_API void brume_texture_destroy(brume_texture *texture);

/* Floats for each vertex. An optional attribute is absent when `data` is NULL. */
typedef struct brume_attribute {
    const float *data;
    size_t stride; /* bytes from one vertex to the next, or 0 when they are packed */
} brume_attribute;

typedef struct brume_mesh_options {
    size_t vertex_count;
    brume_attribute positions; /* x y z, in metres */
    brume_attribute normals;   /* x y z; without them, faces are flat */
    brume_attribute tangents;  /* x y z and handedness, as in glTF; without them, they follow the UVs */
    brume_attribute colors;    /* r g b a, linear */
    brume_attribute uvs[2];    /* u v */
    size_t triangle_count;
    const uint32_t *indices; /* three a triangle, counter-clockwise; NULL takes the vertices in order */

    /* Optional. Its threads share the work on a large mesh, so this call must not be inside one of its tasks.
     */
    brume_context *context;
    /* Optional: a mesh made from the same indices and vertex count, such as a skin's rest pose. Its split
     * into meshlets is used again, which is several times quicker. It is read during the call alone. */
    const struct brume_mesh *topology;
    uint64_t reserved[6];
} brume_mesh_options;

BRUME_API brume_mesh_options brume_mesh_defaults(void);

/* Triangles, copied and prepared for rendering. */
typedef struct brume_mesh brume_mesh;

BRUME_API brume_status brume_mesh_create(const brume_mesh_options *options, brume_mesh **mesh,
                                         brume_error *error);
BRUME_API void brume_mesh_destroy(brume_mesh *mesh);

/* A texture as a material uses it. */
typedef struct brume_map {
    const brume_texture *texture; /* default NULL: none */
    int32_t uv_set;               /* 0 (default) or 1; a mesh with one set uses that */
    float transform[2][3];        /* rows, applied to (u, v, 1); default identity */
    uint32_t reserved[3];
} brume_map;

typedef enum brume_alpha_mode {
    BRUME_ALPHA_OPAQUE = 0,
    BRUME_ALPHA_MASK = 1,
    BRUME_ALPHA_BLEND = 2,
} brume_alpha_mode;

/* glTF's KHR_materials_ior, _specular, _transmission, _clearcoat and _sheen, for BRUME_SHADING_PBR. Each map
 * multiplies its factor. The defaults change nothing, and cost nothing. */
typedef struct brume_material_extensions {
    float ior;                    /* at least 1, default 1.5; 0 stands for infinity, as in glTF */
    float specular;               /* the strength of a non-metal's reflection; 0..1, default 1 */
    float specular_color[3];      /* tints it head on; default white; may exceed 1 */
    float transmission;           /* thin glass, which does not refract; 0..1, default 0 */
    float clearcoat;              /* 0..1, default 0 */
    float clearcoat_roughness;    /* 0..1, default 0 */
    float clearcoat_normal_scale; /* default 1 */
    float sheen_color[3];         /* 0..1, default black */
    float sheen_roughness;        /* 0..1, default 0 */

    brume_map specular_map; /* alpha */
    brume_map specular_color_map;
    brume_map transmission_map;        /* data: red */
    brume_map clearcoat_map;           /* data: red */
    brume_map clearcoat_roughness_map; /* data: green */
    brume_map clearcoat_normal_map;    /* data: tangent space; without it, the coat has the mesh's normals */
    brume_map sheen_color_map;
    brume_map sheen_roughness_map; /* alpha */
    uint64_t reserved[64];
} brume_material_extensions;

BRUME_API brume_material_extensions brume_material_extensions_defaults(void);

/* Ripples on level water, fixed in the world. They bend normals under BRUME_SHADING_PBR, and move no vertex.
 */
typedef struct brume_waves {
    float height;  /* metres from trough to crest; default 0: no waves */
    float length;  /* metres between the crests of the longest; default 2 */
    float wind[3]; /* their velocity in metres a second; shorter ones are slower; default (1, 0, 0) */
} brume_waves;

/* glTF's metal-roughness material, and a lightmap. Each map multiplies its factor. */
typedef struct brume_material {
    float color[4];           /* default opaque white */
    float emissive[3];        /* default black; may exceed 1 */
    float metallic;           /* 0..1, default 0 */
    float roughness;          /* 0..1, default 0.8 */
    float normal_scale;       /* default 1 */
    float occlusion_strength; /* 0..1, default 1 */
    float lightmap_intensity; /* default 1 */
    float alpha_cutoff;       /* for BRUME_ALPHA_MASK; default 0.5 */
    brume_alpha_mode alpha_mode;
    bool double_sided; /* default false */
    bool unlit;        /* shows its albedo under any shading; default false */
    brume_map color_map;
    brume_map metal_rough_map; /* data: roughness in green, metallic in blue */
    brume_map normal_map;      /* data: tangent space */
    brume_map occlusion_map;   /* data: red */
    brume_map emissive_map;
    brume_map lightmap; /* multiplies the albedo; its uv_set defaults to 1 */

    const brume_material_extensions *extensions; /* default NULL: their defaults; a scene copies them */
    float translucency; /* the share of the light on its back that shows through; 0..1, default 0 */
    brume_waves waves;
    bool reflect; /* mirrors the scene, and not the sky alone; for flat meshes; default false */
    uint64_t reserved[27];
} brume_material;

BRUME_API brume_material brume_material_defaults(void);

typedef struct brume_instance {
    const brume_mesh *mesh;
    double transform[3][4]; /* rows, applied to (x, y, z, 1); default identity */
    uint32_t material;      /* index into the scene's materials */
    uint32_t id;            /* what a picture of ids shows for it; default 0, as for nothing */
    uint32_t reserved[4];
} brume_instance;

BRUME_API brume_instance brume_instance_defaults(void);

typedef enum brume_light_type {
    BRUME_LIGHT_POINT = 0,
    BRUME_LIGHT_SPOT = 1,
    BRUME_LIGHT_DIRECTIONAL = 2,
} brume_light_type;

/* A punctual light, as in glTF. It lights surfaces under BRUME_SHADING_PBR alone. */
typedef struct brume_light {
    double position[3];
    float direction[3]; /* in which it shines; default (0, 0, -1) */
    float color[3];     /* default white */
    float intensity;    /* on the sun's scale, at 1 m: 1 (default) makes a matte white surface white */
    float range;        /* metres at which it has faded out; default infinity */
    float inner_angle, outer_angle; /* of a spot, in degrees from its axis; default 0 and 45 */
    brume_light_type type;
    uint32_t padding; /* never read, since old programs may leave anything in it */
    float radius;     /* metres; widens its penumbras, and nothing within it casts a shadow; default 0.05 */
    bool shadows;     /* default false */
    uint64_t reserved[3];
} brume_light;

BRUME_API brume_light brume_light_defaults(void);

typedef struct brume_scene_options {
    const brume_instance *instances;
    size_t instance_count;
    const brume_material *materials;
    size_t material_count;
    const brume_light *lights;
    size_t light_count;
    uint64_t reserved[8];
} brume_scene_options;

BRUME_API brume_scene_options brume_scene_defaults(void);

/* Placed meshes. The arrays are copied, but meshes and textures are borrowed and must outlive the scene.
 * A scene is cheap beside its meshes: to move things, make another. */
typedef struct brume_scene brume_scene;

BRUME_API brume_status brume_scene_create(const brume_scene_options *options, brume_scene **scene,
                                          brume_error *error);
BRUME_API void brume_scene_destroy(brume_scene *scene);

typedef struct brume_scene_summary {
    double min[3], max[3]; /* a box around everything; all zero when there are no triangles */
    uint64_t triangles;    /* each instance counted */
    uint64_t instances;
    uint64_t reserved[8];
} brume_scene_summary;

BRUME_API brume_scene_summary brume_scene_summarize(const brume_scene *scene);

/* Finds the vertex that lies farthest along `direction`, or the origin when there is none. A few of these
 * frame a scene more tightly than its box does. */
BRUME_API void brume_scene_outermost(const brume_scene *scene, const double direction[3], double point[3]);

#endif
