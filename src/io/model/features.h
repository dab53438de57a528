/* The optional libraries that models need. */
#pragma once

#include <stdbool.h>

#ifdef HAVE_ASSIMP
#define ASSIMP_AVAILABLE true
#define ASSIMP_LISTED ", FBX, COLLADA"
#else
#define ASSIMP_AVAILABLE false
#define ASSIMP_LISTED ""
#endif

#ifdef HAVE_DRACO
#define DRACO_AVAILABLE true
#define DRACO_LISTED "Draco glTF, "
#else
#define DRACO_AVAILABLE false
#define DRACO_LISTED ""
#endif

#ifdef HAVE_3MF
#define THREEMF_AVAILABLE true
#define THREEMF_LISTED ", 3MF"
#else
#define THREEMF_AVAILABLE false
#define THREEMF_LISTED ""
#endif

#define THREEMF_MISSING "minizip and Expat, and this build lacks them (the meson feature \"3mf\")"
#define ASSIMP_MISSING "Assimp, and this build lacks it (the meson feature \"assimp\")"
#define DRACO_MISSING "libdraco, and this build lacks it (the meson feature \"draco\")"
