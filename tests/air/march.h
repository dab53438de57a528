/* Lit fog by a plain float64 ray march of the formulas in docs/fog.md. It shares nothing with the library but
 * the lattices of the noise, which the formulas leave open. */
#pragma once

#include "kernels/air/medium.h"
#include "tests/render/studio.h"

typedef struct marcher {
    const studio *scene;
    medium lattices;
    air_body body_lattices[BRUME_MAX_BODIES];
} marcher;

/* The atmosphere must have a flat colour. */
void marcher_start(marcher *m, const studio *scene);

/* What is seen of a surface of this colour at a planar depth, which is infinite for the sky. */
dvec3 marcher_fog(const marcher *m, ray r, double depth, dvec3 color);

/* The same for the nearest of the scene's surfaces, which must be unlit, or for its black sky. */
dvec3 marcher_see(const marcher *m, ray r);
