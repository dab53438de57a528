/* What the two descriptions of a document share. */
#pragma once

#include "io/document/document.h"

/* The tight box around a scene. False when it is empty. */
bool find_bounds(const brume_scene *scene, double low[3], double high[3]);

const char *sky_name(const scene_settings *settings);
