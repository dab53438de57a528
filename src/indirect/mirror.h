/* A flat mirror's picture: the camera that sees it, and its blurs. */
#pragma once

#include "core/context.h"
#include "core/memory.h"
#include "kernels/indirect/mirror.h"
#include "scene/camera.h"
#include "scene/mirrors.h"

/* All zeros is ready for use. */
typedef struct mirror {
    mirror_picture picture;
    camera_frame camera; /* mirrored, and cut down to where the mirror may be seen */
    double plane[4];     /* what it shows is where plane . (p, 1) > 0, which is the frame's camera's side */
    scratch_memory room;
} mirror;

void mirror_release(mirror *m);

/* Places the camera for a mirror. False when the frame's camera cannot see it. */
bool mirror_aim(mirror *m, const camera_frame *camera, const mirror_plane *plane);

/* Then makes room for the picture. False when memory runs out. */
bool mirror_make_room(mirror *m);

/* Once each of its tiles has been put there. */
void mirror_blur(mirror *m, brume_context *context);
