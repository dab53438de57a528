#include "io/document/rig.h"

#include "core/error.h"
#include "io/document/camera_path.h"
#include "io/document/ground.h"
#include "io/document/turn.h"

#include <stdlib.h>
#include <string.h>

enum {
    FRAMED_MOMENTS = 12 /* of an animation, all of which must fit one steady camera */
};

static const double FRAMED_FOV = 30;                            /* a portrait lens, which distorts little */
static const double FRAMED_FILL = 0.88, FILL_WITH_FLOOR = 0.82; /* which leaves room for the shadow */
static const double STUDIO_FRONT = 8; /* the azimuth that the studio's lights are set for */

static bool orbits(const scene_settings *settings) {
    return scene_has(settings, "camera.azimuth") || scene_has(settings, "camera.elevation") ||
           settings->camera.turntable != 0;
}

static bool names_a_lens(const scene_settings *settings) {
    return scene_has(settings, "camera.fov") ||
           settings->view.camera.projection != BRUME_PROJECTION_PERSPECTIVE;
}

static rig_kind choose_kind(const scene_settings *settings, const layout *first) {
    if (settings->camera.has_matrix)
        return RIG_FIXED;
    if (scene_has(settings, "camera.from_model") && first->cameras.count > 0)
        return RIG_MODEL;
    if (settings->camera.path.count > 0)
        return RIG_PATH;
    if (scene_has(settings, "camera.position") || brume_scene_summarize(first->scene).triangles == 0 ||
        settings->view.camera.projection == BRUME_PROJECTION_INTRINSICS)
        return RIG_FIXED;
    const bool wants_framing =
        orbits(settings) || scene_has(settings, "camera.look_at") || settings->camera.orthographic;
    return first->cameras.count > 0 && !wants_framing ? RIG_MODEL : RIG_FRAMED;
}

static brume_status include_motion(brume_context *context, const scene_settings *settings, double duration,
                                   subject *shown, brume_error *error) {
    for (int i = 1; i <= FRAMED_MOMENTS && duration > 0; i++) {
        layout later;
        /* Just short of the end, where a loop would already be back at its start. */
        brume_status status =
            layout_create(context, settings, duration * i / (FRAMED_MOMENTS + 1e-3), &later, error);
        if (status == BRUME_OK)
            status = subject_include(shown, context, later.scene, error);
        layout_release(&later);
        TRY(status);
    }
    return BRUME_OK;
}

static brume_status find_subject(brume_context *context, const scene_settings *settings, const layout *first,
                                 camera_rig *rig, brume_error *error) {
    TRY(subject_include(&rig->shown, context, first->scene, error));
    TRY(include_motion(context, settings, first->duration, &rig->shown, error));
    if (rig->leaves_ground && is_quick_to_glimpse(first->scene))
        TRY(subject_leave_ground(&rig->shown, context, first->scene, error));
    return subject_choose_angle(&rig->shown, context, first->scene, error);
}

brume_status rig_create(brume_context *context, const scene_settings *settings, const layout *first,
                        const camera_rig *earlier, camera_rig *rig, brume_error *error) {
    *rig = (camera_rig){choose_kind(settings, first), .shown.up = settings->view.up};
    const node *choice = node_find(settings->source, "camera.from_model");
    if (choice && !settings->camera.has_matrix && (size_t)settings->camera.from_model >= first->cameras.count)
        return FAIL_AT(choice, error, "camera.from_model counts from 0, and the models have %zu cameras",
                       first->cameras.count);
    if ((rig->kind != RIG_FRAMED && !settings->studio.has_sky) ||
        brume_scene_summarize(first->scene).triangles == 0)
        return BRUME_OK;
    rig->leaves_ground =
        settings->studio.enabled && !scene_has(settings, "camera.zoom") && first->duration == 0;
    rig->is_borrowed =
        earlier && earlier->shown.outline.count > 0 && earlier->leaves_ground == rig->leaves_ground;
    if (rig->is_borrowed)
        rig->shown = earlier->shown;
    else
        TRY(find_subject(context, settings, first, rig, error));
    if (!settings->studio.meters || rig->shown.albedo > 0)
        return BRUME_OK;
    return subject_measure_albedo(&rig->shown, context, first->scene, error);
}

void rig_release(camera_rig *rig) {
    if (!rig->is_borrowed)
        free(rig->shown.outline.items);
}

/* The orbit keys replace the angles that are passed in, and the turntable adds to them. */
static framing steer(const scene_settings *settings, double time, double azimuth, double elevation) {
    const camera_settings *keys = &settings->camera;
    const double turn = keys->turntable != 0 ? 360 * fmod(time / keys->turntable, 1) : 0;
    return (framing){.azimuth = (scene_has(settings, "camera.azimuth") ? keys->azimuth : azimuth) + turn,
                     .elevation = scene_has(settings, "camera.elevation") ? keys->elevation : elevation};
}

/* Swings a placed camera around what it looks at. */
static void orbit(const scene_settings *settings, double time, brume_camera *camera) {
    const brume_up up = settings->view.up;
    const dvec3 target = dvec3_from(camera->look_at),
                arm = to_upright(up, dvec3_sub(dvec3_from(camera->position), target));
    const framing to = steer(settings, time, atan2_degrees(arm.x, arm.z),
                             atan2_degrees(arm.y, sqrt(arm.x * arm.x + arm.z * arm.z)));
    const dvec3 swung = dvec3_scale(orbit_direction(to.azimuth, to.elevation), dvec3_length(arm));
    dvec3_store(camera->position, dvec3_add(target, to_world(up, swung)));
    if (!scene_has(settings, "camera.up"))
        dvec3_store(camera->up, to_world(up, orbit_up(to.azimuth, to.elevation)));
}

static void magnify(brume_camera *camera, double zoom) {
    if (zoom == 1)
        return;
    camera->fov = 2 * atan2_degrees(tan_degrees(camera->fov / 2), zoom);
    camera->ortho_height /= zoom;
    camera->intrinsics[0] *= zoom;
    camera->intrinsics[1] *= zoom;
}

/* The lens and clip planes that the file spells out replace the model's. */
static void adopt(const scene_settings *settings, const brume_camera *own, brume_camera *camera) {
    const brume_camera written = *camera;
    *camera = names_a_lens(settings) ? written : *own;
    memcpy(camera->position, own->position, sizeof camera->position);
    memcpy(camera->look_at, own->look_at, sizeof camera->look_at);
    memcpy(camera->up, own->up, sizeof camera->up);
    camera->near_plane = scene_has(settings, "camera.near") ? written.near_plane : own->near_plane;
    camera->far_plane = scene_has(settings, "camera.far") ? written.far_plane : own->far_plane;
    camera->aperture = written.aperture;
    camera->focus = written.focus;
}

/* A picture narrower than the camera's own gains height, so that it loses no width. */
static void keep_width(double made_for, double aspect, brume_camera *camera) {
    if (made_for > aspect)
        magnify(camera, aspect / made_for);
}

/* A sun that nobody placed keeps its angle to the camera, so that every side is shown well lit. */
static void turn_default_light(const scene_settings *settings, double angle, brume_view *view) {
    if (scene_has(settings, "lights.sun.direction") || scene_has(settings, "sky.sun_direction"))
        return;
    const dvec3 sun = to_upright(view->up, dvec3_from_floats(view->sun.direction));
    dvec3_store_floats(view->sun.direction, to_world(view->up, turn_about_y(sun, angle)));
    if (settings->sky.kind == BRUME_SKY_PROCEDURAL && !settings->cubemap)
        view->sky_rotation += (float)angle;
}

static void frame_subject(const subject *shown, const scene_settings *settings, double time, double aspect,
                          brume_view *view) {
    brume_camera *camera = &view->camera;
    const brume_camera written = *camera;
    framing how = steer(settings, time, shown->azimuth, shown->elevation);
    how.aspect = aspect;
    how.fill = settings->studio.floor ? FILL_WITH_FLOOR : FRAMED_FILL;
    how.fill *= fmin(settings->camera.zoom, 1); /* steps back, where a wider lens would distort */
    how.zoom = settings->camera.zoom;
    how.all_around = settings->camera.turntable != 0;
    how.keep_target = scene_has(settings, "camera.look_at");
    if (!scene_has(settings, "camera.fov"))
        camera->fov = FRAMED_FOV;
    subject_frame(shown, &how, camera);
    if (scene_has(settings, "camera.ortho_height"))
        camera->ortho_height = written.ortho_height / fmin(settings->camera.zoom, 1);
    if (scene_has(settings, "camera.up"))
        memcpy(camera->up, written.up, sizeof camera->up);
    magnify(camera, fmax(settings->camera.zoom, 1));
    turn_default_light(settings,
                       settings->studio.has_sky ? how.azimuth - STUDIO_FRONT
                                                : how.azimuth - shown->azimuth + shown->front,
                       view);
}

void rig_aim(const camera_rig *rig, const scene_settings *settings, const layout *now, double time,
             int32_t width, int32_t height, brume_view *view) {
    if (rig->kind == RIG_FRAMED) {
        frame_subject(&rig->shown, settings, time, (double)width / height, view);
        return;
    }
    if (rig->kind == RIG_PATH)
        follow_path(&settings->camera, time, &view->camera);
    if (rig->kind == RIG_MODEL && (size_t)settings->camera.from_model < now->cameras.count) {
        const model_camera *chosen = &now->cameras.items[settings->camera.from_model];
        adopt(settings, &chosen->camera, &view->camera);
        if (settings->is_bare_model && !names_a_lens(settings))
            keep_width(chosen->aspect, (double)width / height, &view->camera);
    }
    if (orbits(settings))
        orbit(settings, time, &view->camera);
    magnify(&view->camera, settings->camera.zoom);
}
