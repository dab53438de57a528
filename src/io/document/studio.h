/* The defaults that make a product shot. */
#pragma once

#include "io/document/framing.h"
#include "io/document/settings.h"

/* Sets each key of the look that the scene leaves out. */
void studio_apply(scene_settings *settings);

/* A neutral room with a few large soft lights, for a camera near +Z. */
brume_status studio_create_sky(brume_context *context, brume_sky **sky, brume_error *error);

/* Sets what depends on the scene: the floor's height, and the strength of the lights. */
void studio_fit(const scene_settings *settings, const brume_scene *scene, const subject *shown,
                brume_view *view);
