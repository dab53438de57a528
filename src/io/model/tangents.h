/* Tangents as MikkTSpace defines them, which is what normal maps are baked against (Mikkelsen, "Simulation
 * of Wrinkled Surfaces Revisited", 2008). */
#pragma once

#include "core/numeric.h"
#include "io/model/geometry.h"

/* For triangles that have normals and `uvs`. A vertex on the seam of a mirrored map is split in two. False
 * when memory runs out. */
bool tangents_generate(geometry *shape, vertex_attribute uvs);

/* In radians, between two unit vectors, to within 1e-4 and with the same bits everywhere. It weighs a face's
 * share of a vertex, so that the result does not depend on how polygons are cut. */
static inline double corner_angle(dvec3 a, dvec3 b) {
    /* Abramowitz and Stegun, 4.4.45 */
    const double cosine = dvec3_dot(a, b), x = MIN(fabs(cosine), 1);
    const double acute = sqrt(1 - x) * (1.5707288 + x * (-0.2121144 + x * (0.0742610 - x * 0.0187293)));
    return cosine < 0 ? PI - acute : acute;
}
