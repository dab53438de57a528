#include <brume/view.h>

brume_view brume_view_defaults(void) {
    return (brume_view){
        .camera = brume_camera_defaults(),
        .sky_intensity = 1,
        .sun = {.direction = {-0.35F, 0.75F, 0.56F}, .color = {1, 1, 1}, .intensity = 1, .shadows = true},
        .ambient_from_sky = true,
        .ambient = {0.3F, 0.3F, 0.3F},
        .fog = brume_fog_defaults(),
        .samples = 4,
        .dither = true,
    };
}
