/* A flat mirror's picture: the camera that sees it, and its blurs. */
#pragma once

#include "core/context.h"
#include "core/memory.h"
#include "kernels/indirect/mirror.h"
#include "scene/box.h"
#include "scene/camera.h"

/* All zeros is ready for use. */
typedef struct mirror {
    mirror_picture picture;
    camera_frame camera; /* mirrored, and cut down to where the mirror may be seen */
    double plane[4];     /* what it shows is where plane . (p, 1) > 0, which is the frame's camera's side */
    scratch_memory room;
} mirror;

void mirror_release(mirror *m);

/* Places the camera for a mirror within `bounds`, in the plane normal . p + offset = 0. False when the frame
 * cannot show it. */
bool mirror_aim(mirror *m, const camera_frame *camera, dvec3 normal, double offset, box bounds);

/* Then makes room for the picture. False when memory runs out. */
bool mirror_make_room(mirror *m);

/* The sharp picture, for the tiles to fill. Its alpha is the leverage. */
brume_image mirror_image(const mirror *m);
void mirror_blur(mirror *m, brume_context *context);
