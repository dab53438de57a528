/* Fogs an engine's own buffers in place: BGRA with padded rows, and the depth buffer as the GPU left it.
 *
 *     cc fog_buffers.c $(pkg-config --cflags --libs brume) -o fog_buffers && ./fog_buffers
 */
#include <brume/brume.h>
#include <stdio.h>

enum {
    WIDTH = 300,
    HEIGHT = 200,
    PITCH = 320
};

static const float NEAR = 0.5F, FAR = 500;
static uint8_t color[HEIGHT][PITCH][4];
static float depth[HEIGHT][PITCH];

/* Stands in for the engine: a black wall, 50 m away. */
static void draw_frame(void) {
    const float z = 50;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            color[y][x][3] = 255;
            depth[y][x] = FAR * (z - NEAR) / (z * (FAR - NEAR));
        }
    }
}

int main(void) {
    draw_frame();

    brume_view view = brume_view_defaults();
    view.camera.near_plane = NEAR;
    view.camera.far_plane = FAR;
    view.dither = false;
    view.fog.distance.enabled = true;
    view.fog.distance.end = 100;
    view.fog.distance.sky_share = 0; /* plain white fog; or give view.sky, and fog takes its colours */

    brume_fog_pass pass = brume_fog_pass_defaults();
    pass.color = pass.output = (brume_image){color, sizeof color[0], WIDTH, HEIGHT, BRUME_FORMAT_BGRA8};
    pass.depth = (brume_image){depth, sizeof depth[0], WIDTH, HEIGHT, BRUME_FORMAT_FLOAT};
    pass.depth_kind = BRUME_DEPTH_NDC;

    brume_context *context = NULL;
    brume_error error;
    const bool failed =
        brume_context_create(NULL, &context, &error) || brume_fog_image(context, &view, &pass, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("Half of white is code %d\n", color[HEIGHT / 2][WIDTH / 2][0]);

    brume_context_destroy(context);
    return failed;
}
