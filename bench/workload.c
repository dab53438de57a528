#include "bench/workload.h"

#include "bench/measure.h"
#include "core/numeric.h"
#include "shape/scatter.h"
#include "shape/shape.h"

#include <stdlib.h>
#include <string.h>

#define VALLEY_SIZE 2000
#define ROOT_OF_TEN 3.1623

enum {
    GROUND,
    FOLIAGE
};

static brume_image bake_faces(brume_context *context, const brume_sky *sky, int32_t size, float blur) {
    const brume_image faces = new_image(size, 6 * size, BRUME_FORMAT_RGBA8);
    brume_cubemap *baked = NULL;
    MUST(brume_cubemap_bake(context, sky, size, blur, &baked, &error));
    MUST(brume_cubemap_write(context, baked, &faces, &error));
    brume_cubemap_destroy(baked);
    return faces;
}

/* Both renderers read the sky and the haze from the same 8-bit cubemaps. */
static void add_sky(brume_context *context, workload *work) {
    brume_sky_options options = brume_sky_defaults();
    brume_sky *procedural = NULL;
    MUST(brume_sky_create(context, &options, &procedural, &error));
    work->sky_faces = bake_faces(context, procedural, 256, 0);
    work->haze_faces =
        bake_faces(context, procedural, BRUME_DEFAULT_CUBEMAP_SIZE, BRUME_DEFAULT_CUBEMAP_BLUR);
    brume_sky_destroy(procedural);

    options.kind = BRUME_SKY_IMAGE;
    options.images = &work->sky_faces;
    options.image_count = 1;
    MUST(brume_sky_create(context, &options, &work->sky, &error));
    MUST(brume_cubemap_create(context, &work->haze_faces, 1, &work->haze, &error));
    work->view.sky = work->sky;
    work->view.fog.haze = work->haze;
}

static workload *start_workload(brume_context *context) {
    workload *work = must_allocate(1, sizeof *work);
    work->width = 1920;
    work->height = 1080;
    work->view = brume_view_defaults();
    work->view.shading = BRUME_SHADING_LAMBERT;
    work->view.samples = 1;
    work->view.sun.shadows = work->view.ambient_from_sky = work->view.dither = false;
    work->view.fog.distance.enabled = work->view.fog.height.enabled = true;
    memcpy(work->view.fog.height.color, (float[]){0.48F, 0.46F, 0.52F}, sizeof(float[3]));
    add_sky(context, work);
    return work;
}

static void add_material(workload *work, const brume_material *material) {
    if (!LIST_PUSH(&work->materials, *material))
        errx(1, "out of memory");
}

static void add_instance(workload *work, const brume_mesh *mesh, uint32_t material, const affine *transform) {
    brume_instance instance = brume_instance_defaults();
    instance.mesh = mesh;
    instance.material = material;
    memcpy(instance.transform, transform->rows, sizeof instance.transform);
    if (!LIST_PUSH(&work->instances, instance))
        errx(1, "out of memory");
}

static void create_scene(workload *work) {
    brume_scene_options options = brume_scene_defaults();
    options.instances = work->instances.items;
    options.instance_count = work->instances.count;
    options.materials = work->materials.items;
    options.material_count = work->materials.count;
    MUST(brume_scene_create(&options, &work->scene, &error));
}

/* Grey speckles at three scales. */
static brume_texture *create_speckles(void) {
    enum {
        SIZE = 512
    };
    brume_texture_options options = brume_texture_defaults();
    options.image = new_image(SIZE, SIZE, BRUME_FORMAT_RGBA8);
    uint8_t(*texels)[4] = options.image.pixels;
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        uint32_t grey = 160;
        for (uint32_t scale = 1; scale <= 64; scale *= 8) {
            const uint32_t cell = (i / SIZE / scale * SIZE + i % SIZE / scale + scale) * 2654435761U;
            grey += (cell ^ cell >> 15) * 2246822519U >> 27;
        }
        memset(texels[i], (int)grey, 3);
        texels[i][3] = 255;
    }
    brume_texture *texture = NULL;
    MUST(brume_texture_create(&options, &texture, &error));
    free(options.image.pixels);
    return texture;
}

/* A fir of five cones, 10 m tall. */
static brume_mesh *create_tree(uint32_t segments) {
    enum {
        TIERS = 5
    };
    typedef struct vertex {
        float position[3], normal[3], uv[2];
    } vertex;
    const uint32_t per_tier = segments + 2; /* a rim that closes on itself, then the tip */
    vertex *vertices = must_allocate(TIERS * per_tier, sizeof *vertices);
    uint32_t(*triangles)[3] = must_allocate(TIERS * segments, sizeof *triangles);
    for (uint32_t tier = 0; tier < TIERS; tier++) {
        const float radius = 2.6F - 0.42F * (float)tier, bottom = 1.6F * (float)tier;
        const uint32_t first = tier * per_tier, tip = first + segments + 1;
        for (uint32_t i = 0; i <= segments; i++) {
            const double angle = 360.0 * i / segments;
            const float x = (float)sin_degrees(angle), z = (float)cos_degrees(angle);
            vertices[first + i] =
                (vertex){{radius * x, bottom, radius * z}, {0.8F * x, 0.6F, 0.8F * z}, {x, z}};
        }
        vertices[tip] = (vertex){.position = {0, bottom + 3.6F, 0}, .normal = {0, 1, 0}};
        for (uint32_t i = 0; i < segments; i++)
            memcpy(triangles[tier * segments + i], (uint32_t[]){first + i, first + i + 1, tip},
                   sizeof *triangles);
    }
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = TIERS * per_tier;
    options.positions = (brume_attribute){vertices->position, sizeof *vertices};
    options.normals = (brume_attribute){vertices->normal, sizeof *vertices};
    options.uvs[0] = (brume_attribute){vertices->uv, sizeof *vertices};
    options.triangle_count = TIERS * segments;
    options.indices = *triangles;
    brume_mesh *mesh = NULL;
    MUST(brume_mesh_create(&options, &mesh, &error));
    free(vertices);
    free(triangles);
    return mesh;
}

static void add_valley_materials(workload *work) {
    work->texture = create_speckles();
    brume_material ground = brume_material_defaults();
    ground.color_map.texture = work->texture;
    brume_material foliage = ground;
    ground.color_map.transform[0][0] = ground.color_map.transform[1][1] = VALLEY_SIZE / 25.0F;
    memcpy(foliage.color, (float[]){0.06F, 0.2F, 0.07F}, sizeof(float[3]));
    add_material(work, &ground);
    add_material(work, &foliage);
}

static void add_landscape(brume_context *context, workload *work, const valley_options *options) {
    terrain_options land = terrain_defaults();
    land.size[0] = land.size[1] = VALLEY_SIZE;
    land.height = 220;
    land.valley_depth = 0.9F;
    land.valley_width = 900;
    land.resolution = (int32_t)(648 * (options->more_triangles ? ROOT_OF_TEN : 1));
    MUST(terrain_create(context, &land, &work->ground, &error));

    scatter_options forest = scatter_defaults();
    forest.count = options->more_trees ? 80000 : 8000;
    affine *placements = NULL;
    MUST(scatter_place(context, work->ground, &forest, &placements, &error));
    work->tree = create_tree(options->more_triangles ? 240 : 24);

    for (int copy = 0; copy < (options->more_behind ? 10 : 1); copy++) {
        affine shift = AFFINE_IDENTITY;
        shift.rows[2][3] = copy * VALLEY_SIZE;
        for (size_t i = 0; i < terrain_patch_count(work->ground); i++)
            add_instance(work, terrain_patch(work->ground, i), GROUND, &shift);
        for (int32_t i = 0; i < forest.count; i++) {
            const affine placement = affine_multiply(&shift, &placements[i]);
            add_instance(work, work->tree, FOLIAGE, &placement);
        }
    }
    free(placements);
}

workload *workload_valley(valley_options options) {
    brume_context *context = new_context(BRUME_ISA_BEST, brume_context_defaults().threads);
    workload *work = start_workload(context);
    add_valley_materials(work);
    if (!options.empty)
        add_landscape(context, work, &options);
    if (options.wall) {
        MUST(shape_create(SHAPE_BOX, 1, &work->wall, &error));
        add_instance(work, work->wall, FOLIAGE, &(affine){{{60, 0, 0, 0}, {0, 60, 0, 90}, {0, 0, 1, 940}}});
    }
    if (options.more_pixels) {
        work->width = (int32_t)(work->width * ROOT_OF_TEN);
        work->height = (int32_t)(work->height * ROOT_OF_TEN);
    }
    create_scene(work);
    brume_context_destroy(context);

    brume_view *view = &work->view;
    dvec3_store(view->camera.position, (dvec3){0, 90, 960});
    dvec3_store(view->camera.look_at, (dvec3){0, 40, 0});
    view->camera.fov = 55;
    view->camera.near_plane = 1;
    view->camera.far_plane = 3000;
    view->fog.distance.start = 100;
    view->fog.distance.end = 2200;
    view->fog.height.min = -10;
    view->fog.height.max = 45;
    return work;
}

/* From the side of the longer axis, so near that the model runs out of the frame. */
static void aim_close_up(workload *work) {
    const brume_scene_summary summary = brume_scene_summarize(work->scene);
    const dvec3 min = dvec3_from(summary.min), size = dvec3_sub(dvec3_from(summary.max), min);
    const dvec3 target = dvec3_add(min, (dvec3){size.x / 2, size.y * 0.3, size.z / 2});
    const dvec3 side = size.x > size.z ? (dvec3){0.4, 0.3, 0.87} : (dvec3){0.87, 0.3, 0.4};
    const double reach = dvec3_length(size);
    brume_view *view = &work->view;
    dvec3_store(view->camera.look_at, target);
    dvec3_store(view->camera.position, dvec3_add(target, dvec3_scale(side, 0.3 * reach)));
    view->camera.fov = 50;
    view->camera.near_plane = reach / 200;
    view->camera.far_plane = reach * 4;
    view->fog.distance.start = (float)(0.15 * reach);
    view->fog.distance.end = (float)(1.5 * reach);
    view->fog.height.min = min.y - 0.1 * size.y;
    view->fog.height.max = min.y + 0.2 * size.y;
}

workload *workload_close_up(const char *model_path) {
    brume_context *context = new_context(BRUME_ISA_BEST, brume_context_defaults().threads);
    workload *work = start_workload(context);
    MUST(brume_model_load(context, &(brume_model_options){.path = model_path}, &work->model, &error));
    MUST(brume_model_pose(context, work->model, &(brume_pose_options){.animation = BRUME_ANIMATION_NONE},
                          &work->pose, &error));
    brume_context_destroy(context);

    const brume_model_summary contents = brume_model_summarize(work->model);
    for (size_t i = 0; i < contents.material_count; i++) {
        brume_material material = contents.materials[i];
        if (material.alpha_mode == BRUME_ALPHA_BLEND) /* the peer does not sort triangles */
            material.alpha_mode = BRUME_ALPHA_MASK;
        add_material(work, &material);
    }
    for (size_t i = 0; i < work->pose.instance_count; i++)
        if (!LIST_PUSH(&work->instances, work->pose.instances[i]))
            errx(1, "out of memory");
    create_scene(work);
    aim_close_up(work);
    return work;
}

void workload_destroy(workload *work) {
    brume_scene_destroy(work->scene);
    brume_pose_release(&work->pose);
    brume_model_destroy(work->model);
    terrain_destroy(work->ground);
    brume_mesh_destroy(work->tree);
    brume_mesh_destroy(work->wall);
    brume_texture_destroy(work->texture);
    brume_cubemap_destroy(work->haze);
    brume_sky_destroy(work->sky);
    free(work->sky_faces.pixels);
    free(work->haze_faces.pixels);
    free(work->instances.items);
    free(work->materials.items);
    free(work);
}
