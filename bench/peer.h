/* llvmpipe, drawing what Brume draws. Its frames hold no upload, culling, sorting or read-back. */
#pragma once

#include "bench/workload.h"
#include "scene/camera.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

/* An OpenGL context with a frame buffer of the workload's size. It lasts as long as the process. */
typedef struct peer {
    const workload *work;
    camera_frame camera;
    brume_camera sun;    /* sees the whole scene, for a shadow map */
    GLuint drawn, shown; /* frame buffers, which differ when there are four samples */
} peer;

/* Texture units. */
enum {
    UNIT_COLOR,
    UNIT_DEPTH,
    UNIT_SKY,
    UNIT_HAZE,
    UNIT_SHADOW,
    UNIT_AMBIENT
};

enum {
    SHADOW_MAP_SIZE = 2048
};

peer peer_open(const workload *work, int32_t threads);

/* The last frame, as RGBA8 to free(). */
brume_image peer_picture(const peer *gl);

/* Links a program and leaves it in use. Both stages see `defines`, the camera, the sun and `to_shadow`, which
 * takes a point into the unit cube of the shadow map; the fragment stage
 * also has `fogged(color, offset from the camera, planar depth)`. */
GLuint peer_program(const peer *gl, const char *defines, const char *vertex, const char *fragment);

/* A vertex stage for one triangle over the screen, at the far plane. It gives each pixel's `ray`. */
extern const char PEER_SCREEN_VERTEX[];

/* Makes a texture and leaves it bound to `unit`. */
GLuint peer_texture(GLenum unit, const brume_texture_options *options);

/* Each leaves a program in use, so that drawing three vertices makes the frame. */
void peer_fog_prepare(const peer *gl);
void peer_shafts_prepare(const peer *gl);

/* The workload's meshes and textures must have been captured. */
typedef struct peer_scene peer_scene;

peer_scene *peer_scene_create(const peer *gl);
void peer_scene_draw(const peer_scene *scene);
