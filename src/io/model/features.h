/* The optional libraries that models need. */
#pragma once

#include <stdbool.h>

#ifdef HAVE_ASSIMP
#define ASSIMP_AVAILABLE true
#else
#define ASSIMP_AVAILABLE false
#endif

#ifdef HAVE_DRACO
#define DRACO_AVAILABLE true
#else
#define DRACO_AVAILABLE false
#endif

#define ASSIMP_MISSING "Assimp, and this build lacks it (the meson feature \"assimp\")"
#define DRACO_MISSING "libdraco, and this build lacks it (the meson feature \"draco\")"
