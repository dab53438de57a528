#include "kernels/air/density.h"
#include "kernels/kernels.h"

static void sample(const medium *air, const float to_sun[3], const float *x, const float *y,
                   const float *depth, int count, float *density, float *sun_depth) {
    const pixel_rays rays = air->rays;
    if (!sun_depth && !medium_is_shaped(air)) {
        for (int at = 0; at < count; at += LANES)
            vf_store(density + at,
                     layers_at(air, ray_point(&rays, vf_load(x + at), vf_load(y + at), vf_load(depth + at))));
        return;
    }
    for (int at = 0; at < count; at += LANES) {
        const vf3 p = ray_point(&rays, vf_load(x + at), vf_load(y + at), vf_load(depth + at));
        vf clearing;
        const vf smooth = vf_max(unclamped_density(air, p, 0, &clearing), vf_set(0));
        if (density)
            vf_store(density + at, smooth * noise_at(&air->noise, p, 0));
        if (sun_depth)
            vf_store(sun_depth + at, depth_toward(air, &p, to_sun, smooth) * air->shadowing);
    }
}

const medium_kernels FOR_ISA(medium_kernels) = {sample};
