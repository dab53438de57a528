#include "tests/shadow/service.h"

#include "shadow/clearance.h"
#include "shadow/shadow_light.h"

service service_open(int32_t width, int32_t height, dvec3 eye, dvec3 look_at) {
    service v = {.studio = studio_open(width, height), .settings.to_sun = {0, 1, 0}};
    v.studio.options.threads = 1;
    studio_add_card(&v.studio, (dvec3){0}, (dvec3){60, 0, 0}, (dvec3){0, 0, -60}, matte(1, 1, 1));
    studio_aim(&v.studio, eye, look_at);
    return v;
}

void service_close(service *v) {
    shadow_reader_release(&v->reader);
    shadow_map_release(&v->map);
    brume_scene_destroy(v->scene);
    brume_context_destroy(v->context);
    studio_close(&v->studio);
}

size_t service_add_lamp(service *v, dvec3 position, float radius) {
    brume_light lamp = brume_light_defaults();
    lamp.type = BRUME_LIGHT_POINT;
    lamp.radius = radius;
    lamp.shadows = true;
    dvec3_store(lamp.position, position);
    cr_assert(LIST_PUSH(&v->studio.lights, lamp));
    return SHADOW_FIRST_LAMP + v->studio.lights.count - 1;
}

void service_start(service *v) {
    const studio *s = &v->studio;
    const brume_scene_options contents = {.instances = s->instances.items,
                                          .instance_count = s->instances.count,
                                          .materials = s->materials.items,
                                          .material_count = s->materials.count,
                                          .lights = s->lights.items,
                                          .light_count = s->lights.count};
    brume_scene_destroy(v->scene);
    brume_context_destroy(v->context);
    cr_assert_eq(brume_context_create(&s->options, &v->context, NULL), BRUME_OK);
    cr_assert_eq(brume_scene_create(&contents, &v->scene, NULL), BRUME_OK);
    camera_frame camera;
    cr_assert_eq(camera_resolve(&s->view.camera, s->width, s->height, &camera, NULL), BRUME_OK);
    cr_assert(shadow_map_start(&v->map, v->context->kernels, v->scene, &camera, &v->settings));
    cr_assert(shadow_reader_start(&v->reader, &v->map));
}

double service_share(service *v, size_t light, dvec3 point, dvec3 normal, float facing) {
    const camera_frame *c = &v->map.camera;
    const dvec3 seen = dvec3_sub(point, c->position);
    const double z = dvec3_dot(seen, c->forward);
    const float x[WIDEST_VECTOR] = {(float)(c->focal_x * dvec3_dot(seen, c->right) / z + c->center_x)},
                y[WIDEST_VECTOR] = {(float)(c->focal_y * dvec3_dot(seen, c->down) / z + c->center_y)},
                depth[WIDEST_VECTOR] = {(float)z}, sides[WIDEST_VECTOR] = {facing};
    const float normals[3 * WIDEST_VECTOR] = {(float)normal.x, [WIDEST_VECTOR] = (float)normal.y,
                                              [2 * WIDEST_VECTOR] = (float)normal.z};
    float share[WIDEST_VECTOR];
    if (!shadow_on_surfaces(&v->reader, light,
                            &(shadow_receivers){x, y, depth, normals, WIDEST_VECTOR, sides, 1, NULL}, share))
        cr_assert_fail("out of memory");
    return share[0];
}

bool service_ask_floor(service *v, size_t light, const float *x, const float *y, int skip, bool as_patch,
                       float shares[SHADOW_BATCH]) {
    float depth[SHADOW_BATCH], facing[SHADOW_BATCH], normals[3 * SHADOW_BATCH] = {0};
    for (int i = 0; i < SHADOW_BATCH; i++) {
        const ray r = studio_ray(&v->studio, x[i], y[i]);
        depth[i] = (float)(-r.origin.y / r.direction.y);
        facing[i] = i % skip != 0;
        normals[SHADOW_BATCH + i] = 1;
    }
    shadow_receivers receivers = {x, y, depth, normals, SHADOW_BATCH, facing, SHADOW_BATCH, NULL};
    flat_patch patch;
    if (as_patch)
        shadow_fit_patch(&v->map, &receivers, &patch);
    cr_assert(shadow_on_surfaces(&v->reader, light, &receivers, shares));
    return receivers.patch && patch_is_clear(&v->map, &v->map.lights[2 * light], &patch);
}

void add_box(studio *s, affine place) {
    brume_material material = matte(1, 1, 1);
    material.double_sided = true;
    for (int face = 0; face < 6; face++) {
        const double side = face % 2 ? -1 : 1;
        studio_add_card(
            s, dvec3_add(affine_column(&place, 3), dvec3_scale(affine_column(&place, face / 2), side)),
            dvec3_scale(affine_column(&place, (face / 2 + 1) % 3), side),
            affine_column(&place, (face / 2 + 2) % 3), material);
    }
}

affine upright_box(dvec3 center, dvec3 extent, double turn_degrees) {
    const double cosine = cos_degrees(turn_degrees), sine = sin_degrees(turn_degrees);
    return (affine){{{cosine * extent.x, 0, sine * extent.z, center.x},
                     {0, extent.y, 0, center.y},
                     {-sine * extent.x, 0, cosine * extent.z, center.z}}};
}
