/* A smooth flight through waypoints. */
#pragma once

#include "io/document/settings.h"

/* Sets the position, look_at and fov at `time` seconds. The path has at least one waypoint. */
void follow_path(const camera_settings *settings, double time, brume_camera *camera);
