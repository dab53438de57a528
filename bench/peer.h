/* llvmpipe, drawing what Brume draws. Its frames hold no upload, culling, sorting or read-back. */
#pragma once

#include "bench/workload.h"
#include "scene/camera.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

/* An OpenGL context with a frame buffer of the workload's size. Only one may exist at a time, and every
 * OpenGL object goes with it. */
typedef struct peer {
    void *display, *context;
    const workload *work;
    camera_frame camera;
} peer;

/* Texture units. */
enum {
    UNIT_COLOR,
    UNIT_DEPTH,
    UNIT_SKY,
    UNIT_HAZE
};

peer peer_open(const workload *work, int32_t threads);
void peer_close(const peer *gl);

/* The last frame, as RGBA8 to free(). */
brume_image peer_picture(const peer *gl);

/* Links a program and leaves it in use. Both stages see `defines`, the camera and the sun; the fragment stage
 * also has `fogged(color, offset from the camera, planar depth)`. */
GLuint peer_program(const peer *gl, const char *defines, const char *vertex, const char *fragment);

/* A vertex stage for one triangle over the screen, at the far plane. It gives each pixel's `ray`. */
extern const char PEER_SCREEN_VERTEX[];

/* Makes a texture and leaves it bound to `unit`. */
GLuint peer_texture(GLenum unit, const brume_texture_options *options);

/* Both fogs in one full-screen shader. The frame takes no state. */
void peer_fog_prepare(const peer *gl, const brume_image *color, const brume_image *depth);
void peer_fog_frame(void *unused);

/* The workload's meshes and textures must have been captured. */
typedef struct peer_scene peer_scene;

peer_scene *peer_scene_create(const peer *gl);
void peer_scene_frame(void *state);
void peer_scene_destroy(peer_scene *scene);
