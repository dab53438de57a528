/* Brume renders 3D scenes, and fogs images that have depth, on the CPU.
 *
 * Space is right-handed with +Y up, in metres and degrees. Float colours are linear.
 *
 * Start every struct that has a `reserved` field from its defaults function, and leave that field alone:
 * later versions put new settings there, so old programs keep running. Anything but zeros there is an error.
 *
 * The library has no global state, and never prints or aborts. Textures, meshes, scenes, skies and cubemaps
 * never change once made, so threads may share them. A create function that fails stores NULL, and every
 * destroy function accepts NULL. Where a pointer is not said to be optional, NULL is an error; a function
 * with no status then does nothing, and returns zeros. */
#ifndef BRUME_H
#define BRUME_H

#include "base.h"
#include "camera.h"
#include "fog.h"
#include "fog_pass.h"
#include "render.h"
#include "scene.h"
#include "sky.h"
#include "view.h"

#endif
