#include "bench/workload.h"

#include "bench/measure.h"
#include "bench/props.h"
#include "shape/noise.h"
#include "shape/scatter.h"
#include "shape/shape.h"

#include <stdlib.h>
#include <string.h>

#define VALLEY_SIZE 2000
#define ROOT_OF_TEN 3.1623

enum {
    GROUND,
    FOLIAGE,
    BARK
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
    work->ambient_faces = bake_faces(context, procedural, 8, 40);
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
    MUST(brume_scene_create(&options, &work->own_scene, &error));
    work->scene = work->own_scene;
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
        MUST(shape_create(SHAPE_BOX, 1, &work->box, &error));
        add_instance(work, work->box, FOLIAGE, &(affine){{{60, 0, 0, 0}, {0, 60, 0, 90}, {0, 0, 1, 940}}});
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

static workload *create_close_up(brume_context *context, const char *model_path) {
    workload *work = start_workload(context);
    brume_model_options file = brume_model_defaults();
    file.path = model_path;
    MUST(brume_model_load(context, &file, &work->model, &error));
    MUST(brume_model_pose(context, work->model, NULL, &work->pose, &error));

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

static workload *with_default_look(workload *work) {
    const brume_view plain = work->view;
    work->view = brume_view_defaults();
    work->view.camera = plain.camera;
    work->view.sky = plain.sky;
    work->view.fog = plain.fog;
    return work;
}

static void plant_spruces(brume_context *context, workload *work) {
    scatter_options forest = scatter_defaults();
    forest.count = 400;
    forest.z[1] = 62;
    affine *placements = NULL;
    MUST(scatter_place(context, work->ground, &forest, &placements, &error));
    MUST(shape_create(SHAPE_SPRUCE, shape_default_segments(SHAPE_SPRUCE), &work->tree, &error));
    MUST(shape_create_trunk(&work->trunk, &error));
    for (int32_t i = 0; i < forest.count; i++) {
        const affine placement =
            affine_multiply(&placements[i], &(affine){{{6, 0, 0, 0}, {0, 15, 0, 7.5}, {0, 0, 6, 0}}});
        add_instance(work, work->tree, FOLIAGE, &placement);
        add_instance(work, work->trunk, BARK, &placement);
    }
    free(placements);
}

static workload *create_forest(brume_context *context) {
    workload *work = with_default_look(start_workload(context));
    brume_material materials[] = {brume_material_defaults(), shape_material(SHAPE_SPRUCE), shape_bark()};
    materials[GROUND].color_map.texture = work->texture = create_speckles();
    materials[GROUND].color_map.transform[0][0] = materials[GROUND].color_map.transform[1][1] = 20;
    materials[FOLIAGE].translucency = 0; /* which the peer lacks */
    for (size_t i = 0; i < COUNT_OF(materials); i++)
        add_material(work, &materials[i]);
    terrain_options land = terrain_defaults();
    land.size[0] = land.size[1] = 160;
    land.height = 4;
    land.resolution = 128;
    land.palette.snow_line = 2;
    MUST(terrain_create(context, &land, &work->ground, &error));
    for (size_t i = 0; i < terrain_patch_count(work->ground); i++)
        add_instance(work, terrain_patch(work->ground, i), GROUND, &AFFINE_IDENTITY);
    plant_spruces(context, work);
    create_scene(work);

    brume_view *view = &work->view;
    const double eye = terrain_sample(work->ground, 0, 75).height + 3;
    dvec3_store(view->camera.position, (dvec3){0, eye, 75});
    dvec3_store(view->camera.look_at, (dvec3){0, eye + 10, 0});
    view->camera.fov = 50;
    view->camera.near_plane = 0.2;
    view->camera.far_plane = 500;
    view->fog.distance.end = 300;
    view->fog.height.min = -10;
    view->fog.height.max = 4;
    return work;
}

static void add_box(workload *work, dvec3 at, dvec3 size) {
    add_instance(work, work->box, 0,
                 &(affine){{{size.x, 0, 0, at.x}, {0, size.y, 0, at.y}, {0, 0, size.z, at.z}}});
}

/* Posts under a broken roof, with the sun in view. They are black, so that the picture is the fog alone. */
static workload *create_grove(brume_context *context) {
    workload *work = start_workload(context);
    brume_material black = brume_material_defaults();
    memset(black.color, 0, sizeof(float[3]));
    add_material(work, &black);
    MUST(shape_create(SHAPE_BOX, 1, &work->box, &error));
    add_box(work, (dvec3){0, -0.5, 0}, (dvec3){80, 1, 80});
    for (uint32_t i = 0; i < 700; i++) {
        double draws[5];
        for (uint32_t k = 0; k < COUNT_OF(draws); k++)
            draws[k] = noise_unit(1, i, k);
        const double x = 76 * draws[0] - 38, z = 76 * draws[1] - 38;
        if (i < 100)
            add_box(work, (dvec3){x, 6, z}, (dvec3){0.2 + 0.5 * draws[2], 12, 0.2 + 0.5 * draws[3]});
        else
            add_box(work, (dvec3){x, 8 + 4 * draws[4], z},
                    (dvec3){0.3 + 4 * draws[2], 0.2, 0.3 + 4 * draws[3]});
    }
    create_scene(work);

    brume_view *view = &work->view;
    dvec3_store(view->camera.position, (dvec3){0, 1.7, 30});
    dvec3_store(view->camera.look_at, (dvec3){0, 6, 0});
    view->shading = BRUME_SHADING_UNLIT;
    view->sun = (brume_sun){{0.45F, 0.5F, -1}, {1, 0.8F, 0.55F}, .intensity = 1, .shadows = true};
    view->fog = brume_fog_defaults();
    view->fog.atmosphere.enabled = view->fog.scattering.enabled = true;
    view->fog.atmosphere.first.density = 0.03F;
    view->fog.atmosphere.sky_share = 0;
    memcpy(view->fog.atmosphere.color, (float[]){0.02F, 0.03F, 0.045F}, sizeof(float[3]));
    return work;
}

workload *workload_create(const bench_options *options, contest which) {
    brume_context *context = new_context(BRUME_ISA_BEST, brume_context_defaults().threads);
    workload *work = which == CONTEST_MODEL    ? create_close_up(context, options->model)
                     : which == CONTEST_FOREST ? create_forest(context)
                     : which == CONTEST_SHAFTS ? create_grove(context)
                                               : workload_valley((valley_options){0});
    brume_context_destroy(context);
    return which == CONTEST_LOOK ? with_default_look(work) : work;
}

void workload_destroy(workload *work) {
    brume_scene_destroy(work->own_scene);
    brume_pose_release(&work->pose);
    brume_model_destroy(work->model);
    terrain_destroy(work->ground);
    brume_mesh_destroy(work->tree);
    brume_mesh_destroy(work->trunk);
    brume_mesh_destroy(work->box);
    brume_texture_destroy(work->texture);
    brume_cubemap_destroy(work->haze);
    brume_sky_destroy(work->sky);
    free(work->sky_faces.pixels);
    free(work->haze_faces.pixels);
    free(work->ambient_faces.pixels);
    free(work->instances.items);
    free(work->materials.items);
    free(work);
}
