#include "fixture.h"

#include <unistd.h>

brume_view ruler_view(void) {
    brume_view view = plain_view();
    view.fog.distance.enabled = true;
    view.fog.distance.end = 100;
    return view;
}

double depth_used(const brume_fog_pass *pass, int x, int y) {
    return (1 - channel_at(&pass->transmittance, x, y, 0)) * 100;
}

brume_fog_pass float_picture(int width, int height, double depth) {
    const brume_fog_pass pass = picture_create(width, height, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB_FLOAT);
    fill_image(&pass.depth, depth);
    return pass;
}

void set_color(const brume_image *image, int x, int y, dvec3 color) {
    set_channel(image, x, y, 0, color.x);
    set_channel(image, x, y, 1, color.y);
    set_channel(image, x, y, 2, color.z);
}

void enter_scratch_folder(void) {
    cr_assert_eq(chdir(scratch_folder()), 0);
}

void expect_run(command_result run, int status, const char *message) {
    cr_expect(run.status == status && strstr(run.err, message), "status %d: %s", run.status, run.err);
}

void write_black(const char *name) {
    write_image(name, (uint8_t[]){0, 0, 0}, 1, 1, BRUME_FORMAT_RGB8);
}

void write_plane(const char *name, float value) {
    write_image(name, &value, 1, 1, BRUME_FORMAT_FLOAT);
}

void expect_value(const char *name, float value) {
    brume_image image = read_depth(name, NULL);
    cr_expect_float_eq(*(float *)image.pixels, value, 1e-4, "%s holds %g", name, *(float *)image.pixels);
    brume_image_free(&image);
}
