/* Finding what stands on a wide, flat ground, so that a camera can frame it and not the ground. */
#pragma once

#include "io/document/framing.h"

/* `shown` holds the scene. Shrinks it to what rises from its ground, if that is small beside the ground. */
brume_status subject_leave_ground(subject *shown, brume_context *context, const brume_scene *scene,
                                  brume_error *error);
