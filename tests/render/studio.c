#include "tests/render/studio.h"

#include <stdlib.h>
#include <string.h>

studio studio_open(int32_t width, int32_t height) {
    studio s = {.view = brume_view_defaults(),
                .options = brume_context_defaults(),
                .width = width,
                .height = height,
                .seed = 1};
    s.options.threads = 2;
    s.view.shading = BRUME_SHADING_UNLIT;
    s.view.samples = 1;
    s.view.sun.shadows = s.view.ambient_from_sky = false;
    s.color = allocate((size_t)width * height, sizeof *s.color);
    s.depth = allocate((size_t)width * height, sizeof *s.depth);

    brume_sky_options black = brume_sky_defaults();
    black.kind = BRUME_SKY_COLOR;
    memset(black.color, 0, sizeof black.color);
    brume_context *context = NULL;
    cr_assert_eq(brume_context_create(&s.options, &context, NULL), BRUME_OK);
    cr_assert_eq(brume_sky_create(context, &black, &s.sky, NULL), BRUME_OK);
    brume_context_destroy(context);
    s.view.sky = s.sky;
    return s;
}

void studio_close(studio *s) {
    for (size_t i = 0; i < s->meshes.count; i++)
        brume_mesh_destroy(s->meshes.items[i]);
    for (size_t i = 0; i < s->textures.count; i++)
        brume_texture_destroy(s->textures.items[i]);
    brume_sky_destroy(s->sky);
    void *const blocks[] = {s->instances.items, s->materials.items, s->lights.items, s->meshes.items,
                            s->textures.items,  s->triangles.items, s->color,        s->depth};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

double studio_random(studio *s, double low, double high) {
    s->seed = s->seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(s->seed >> 40) / (1 << 24);
}

dvec3 studio_random_point(studio *s, double reach) {
    double point[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = studio_random(s, -reach, reach);
    return dvec3_from(point);
}

void studio_aim(studio *s, dvec3 position, dvec3 look_at) {
    dvec3_store(s->view.camera.position, position);
    dvec3_store(s->view.camera.look_at, look_at);
}

brume_material matte(float red, float green, float blue) {
    brume_material material = brume_material_defaults();
    memcpy(material.color, (float[]){red, green, blue}, sizeof(float[3]));
    return material;
}

vertex vertex_at(dvec3 position) {
    vertex v = {.color = {1, 1, 1, 1}};
    dvec3_store_floats(v.position, position);
    return v;
}

void studio_add(studio *s, const vertex *vertices, size_t triangles, brume_material material,
                affine transform) {
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = triangles * 3;
    options.triangle_count = triangles;
    options.positions = (brume_attribute){vertices->position, sizeof *vertices};
    if (dvec3_length(dvec3_from_floats(vertices->normal)) > 0)
        options.normals = (brume_attribute){vertices->normal, sizeof *vertices};
    if (vertices->tangent[3] != 0)
        options.tangents = (brume_attribute){vertices->tangent, sizeof *vertices};
    options.uvs[0] = (brume_attribute){vertices->uv, sizeof *vertices};
    options.uvs[1] = (brume_attribute){vertices->second_uv, sizeof *vertices};
    options.colors = (brume_attribute){vertices->color, sizeof *vertices};
    brume_mesh *mesh = NULL;
    cr_assert_eq(brume_mesh_create(&options, &mesh, NULL), BRUME_OK);

    brume_instance instance = {.mesh = mesh, .material = (uint32_t)s->materials.count};
    memcpy(instance.transform, transform.rows, sizeof instance.transform);
    cr_assert(LIST_PUSH(&s->meshes, mesh) && LIST_PUSH(&s->instances, instance) &&
              LIST_PUSH(&s->materials, material));
    cr_assert(LIST_RESERVE(&s->triangles, triangles));
    for (size_t i = 0; i < triangles; i++) {
        world_triangle *t = &s->triangles.items[s->triangles.count++];
        t->material = instance.material;
        for (size_t k = 0; k < 3; k++)
            t->corners[affine_determinant(&transform) < 0 ? 2 - k : k] =
                affine_point(&transform, dvec3_from_floats(vertices[i * 3 + k].position));
    }
}

static void make_card(dvec3 center, dvec3 right, dvec3 up, vertex vertices[6]) {
    static const float uvs[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    for (int i = 0; i < 6; i++) {
        const float u = uvs[i][0], v = uvs[i][1];
        vertices[i] = vertex_at(
            dvec3_add(center, dvec3_add(dvec3_scale(right, u * 2 - 1), dvec3_scale(up, 1 - v * 2))));
        memcpy(vertices[i].uv, uvs[i], sizeof uvs[i]);
        memcpy(vertices[i].second_uv, (float[]){1 - u, v}, sizeof uvs[i]);
    }
}

void studio_add_card(studio *s, dvec3 center, dvec3 right, dvec3 up, brume_material material) {
    vertex vertices[6];
    make_card(center, right, up, vertices);
    studio_add(s, vertices, 2, material, AFFINE_IDENTITY);
}

static vertex on_ball(double longitude, double latitude) {
    const double level = cos_degrees(latitude);
    return vertex_at(
        (dvec3){level * sin_degrees(longitude), sin_degrees(latitude), level * cos_degrees(longitude)});
}

void studio_add_ball(studio *s, dvec3 center, double radius, brume_material material) {
    enum {
        STEP = 10,
        CELLS = 360 / STEP * 180 / STEP
    };
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    vertex *vertices = allocate((size_t)CELLS * 6, sizeof *vertices), *next = vertices;
    for (int latitude = -90; latitude < 90; latitude += STEP)
        for (int longitude = 0; longitude < 360; longitude += STEP)
            for (int i = 0; i < 6; i++)
                *next++ = on_ball(longitude + corners[i][0] * STEP, latitude + corners[i][1] * STEP);
    studio_add(s, vertices, (size_t)CELLS * 2, material,
               (affine){{{radius, 0, 0, center.x}, {0, radius, 0, center.y}, {0, 0, radius, center.z}}});
    free(vertices);
}

void studio_add_box(studio *s, dvec3 center, dvec3 extent, brume_material material) {
    const dvec3 axes[3] = {{extent.x, 0, 0}, {0, extent.y, 0}, {0, 0, extent.z}};
    vertex vertices[36], *next = vertices;
    for (int axis = 0; axis < 3; axis++)
        for (int sign = -1; sign <= 1; sign += 2, next += 6)
            make_card(dvec3_add(center, dvec3_scale(axes[axis], sign)),
                      dvec3_scale(axes[(axis + 1) % 3], sign), axes[(axis + 2) % 3], next);
    studio_add(s, vertices, 12, material, AFFINE_IDENTITY);
}

void studio_fill_view(studio *s, double depth, brume_material material) {
    s->view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s->view.camera.ortho_height = s->height;
    studio_add_card(s, (dvec3){0, 0, -depth}, (dvec3){s->width / 2.0, 0, 0}, (dvec3){0, s->height / 2.0, 0},
                    material);
}

const brume_texture *studio_texture(studio *s, brume_texture_options options, const void *texels,
                                    int32_t width, int32_t height) {
    options.image = brume_image_packed((void *)texels, width, height, BRUME_FORMAT_RGBA8);
    brume_texture *texture = NULL;
    cr_assert_eq(brume_texture_create(&options, &texture, NULL), BRUME_OK);
    cr_assert(LIST_PUSH(&s->textures, texture));
    return texture;
}

void studio_render_into(studio *s, const brume_target *target) {
    const brume_scene_options contents = {.instances = s->instances.items,
                                          .instance_count = s->instances.count,
                                          .materials = s->materials.items,
                                          .material_count = s->materials.count,
                                          .lights = s->lights.items,
                                          .light_count = s->lights.count};
    brume_context *context = NULL;
    brume_scene *scene = NULL;
    brume_error error = {0};
    cr_assert_eq(brume_context_create(&s->options, &context, &error), BRUME_OK, "%s", error.message);
    cr_assert_eq(brume_scene_create(&contents, &scene, &error), BRUME_OK, "%s", error.message);
    cr_assert_eq(brume_render(context, scene, &s->view, target, &error), BRUME_OK, "%s", error.message);
    brume_scene_destroy(scene);
    brume_context_destroy(context);
}

void studio_render(studio *s) {
    const brume_target target = {
        .color = brume_image_packed(s->color, s->width, s->height, BRUME_FORMAT_RGBA_FLOAT),
        .depth = brume_image_packed(s->depth, s->width, s->height, BRUME_FORMAT_FLOAT),
        .stats = &s->stats};
    studio_render_into(s, &target);
}

void expect_same_everywhere(studio *s, const char *what) {
    const brume_context_options given = s->options;
    const size_t pixels = (size_t)s->width * s->height, color_bytes = pixels * sizeof *s->color,
                 depth_bytes = pixels * sizeof *s->depth;
    s->options.threads = 1;
    studio_render(s);
    void *color = memcpy(allocate(color_bytes, 1), s->color, color_bytes),
         *depth = memcpy(allocate(depth_bytes, 1), s->depth, depth_bytes);
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++) {
        if (!brume_isa_available(isa))
            continue;
        s->options.isa = isa;
        s->options.threads = 2 + (int32_t)isa;
        studio_render(s);
        cr_expect_arr_eq(s->color, color, color_bytes, "%s: the colour differs on %s", what,
                         brume_isa_name(isa));
        cr_expect_arr_eq(s->depth, depth, depth_bytes, "%s: the depth differs on %s", what,
                         brume_isa_name(isa));
    }
    free(color);
    free(depth);
    s->options = given;
}

const float *studio_pixel(const studio *s, int32_t x, int32_t y) {
    return s->color[y * s->width + x];
}

void expect_pixel(const studio *s, int32_t x, int32_t y, dvec3 color, double tolerance) {
    const float *got = studio_pixel(s, x, y);
    const dvec3 miss = dvec3_abs(dvec3_sub(dvec3_from_floats(got), color));
    if (!(miss.x <= tolerance && miss.y <= tolerance && miss.z <= tolerance))
        cr_assert_fail("pixel (%d, %d) is (%g, %g, %g), not (%g, %g, %g)", x, y, got[0], got[1], got[2],
                       color.x, color.y, color.z);
}

ray studio_ray(const studio *s, double x, double y) {
    const brume_camera *camera = &s->view.camera;
    const dvec3 eye = dvec3_from(camera->position),
                forward = dvec3_normalize(dvec3_sub(dvec3_from(camera->look_at), eye));
    const dvec3 right = dvec3_normalize(dvec3_cross(forward, dvec3_from(camera->up))),
                up = dvec3_cross(right, forward);
    const dvec3 side =
        dvec3_add(dvec3_scale(right, (x - s->width / 2.0) / s->height), dvec3_scale(up, 0.5 - y / s->height));
    if (camera->projection == BRUME_PROJECTION_ORTHOGRAPHIC)
        return (ray){dvec3_add(eye, dvec3_scale(side, camera->ortho_height)), forward};
    return (ray){eye, dvec3_add(forward, dvec3_scale(side, 2 * tan(camera->fov * PI / 360)))};
}

/* Moller and Trumbore (1997). */
hit studio_trace(const studio *s, ray r, double from, double to, bool cull_backs) {
    hit nearest = {.distance = to};
    for (const world_triangle *t = s->triangles.items; t && t < s->triangles.items + s->triangles.count;
         t++) {
        const dvec3 first = dvec3_sub(t->corners[1], t->corners[0]),
                    second = dvec3_sub(t->corners[2], t->corners[0]);
        const dvec3 offset = dvec3_sub(r.origin, t->corners[0]), p = dvec3_cross(r.direction, second);
        const double determinant = dvec3_dot(first, p), u = dvec3_dot(offset, p) / determinant;
        if (u < 0 || u > 1 ||
            (determinant < 0 && cull_backs && !s->materials.items[t->material].double_sided))
            continue;
        const dvec3 q = dvec3_cross(offset, first);
        const double v = dvec3_dot(r.direction, q) / determinant,
                     distance = dvec3_dot(second, q) / determinant;
        if (v >= 0 && u + v <= 1 && distance >= from && distance < nearest.distance)
            nearest = (hit){t, distance, dvec3_add(r.origin, dvec3_scale(r.direction, distance))};
    }
    return nearest;
}
