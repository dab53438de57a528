#include <brume/fog_pass.h>

static const brume_noise DEFAULT_NOISE = {.amount = 0.7F, .size = 20, .seed = 1};

brume_fog brume_fog_defaults(void) {
    return (brume_fog){
        .distance = {.end = 50, .color = {1, 1, 1}, .sky_share = 1, .density = 0.01F, .opacity = 1},
        .height = {.color = {1, 1, 1}, .opacity = 1, .sky = 1},
        .atmosphere = {.first.density = 0.01F,
                       .extinction = {1, 1, 1},
                       .color = {1, 1, 1},
                       .sky_share = 1,
                       .glow_exponent = 8,
                       .opacity = 1,
                       .sky = 1},
        .sky_distance = 1000,
        .scattering = {.sun = 1, .lamps = 1, .anisotropy = 0.5F, .reach = 100},
        .noise = DEFAULT_NOISE,
    };
}

brume_body brume_body_defaults(void) {
    return (brume_body){.density = 0.1F,
                        .size = {1, 1, 1},
                        .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                        .radius = 0.5,
                        .color = {1, 1, 1},
                        .noise = DEFAULT_NOISE};
}

brume_volume brume_volume_defaults(void) {
    return (brume_volume){.size = {1, 1, 1}, .radius = 0.5, .weight = 1, .fog = brume_fog_defaults()};
}

brume_fog_pass brume_fog_pass_defaults(void) {
    return (brume_fog_pass){.depth_scale = 1};
}
