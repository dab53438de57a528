/* Fog that has a shape and scatters light, over a picture. */
#include "fixture.h"

enum {
    WIDTH = 96,
    HEIGHT = 54
};

static const char scene[] =
    "lights:\n"
    "  sun: {direction: [0, 0.6, -0.8], color: '#fff', intensity: 0.3, shadows: true}\n"
    "  lamps: [{position: [2, 1, -12], intensity: 9, radius: 0.5, shadows: true}]\n"
    "camera: {intrinsics: [100, 100, 47.5, 26.5]}\n"
    "fog:\n"
    "  atmosphere:\n"
    "    density: 0.02\n"
    "    color: '#000'\n"
    "    scattering: {anisotropy: 0.4}\n"
    "    bodies: [{sphere: {center: [-2, 0, -16], radius: 5}, density: 0.1, edge: 4}]\n";

static double phase(double cosine) {
    return (1 - 0.4 * 0.4) / (4 * pow(1 + 0.4 * 0.4 - 2 * 0.4 * cosine, 1.5));
}

/* That scene's integral over a grey surface, in small steps. */
static double march(int x, int y, double z, double *survival) {
    const dvec3 end = dvec3_scale((dvec3){(x - 47.5) / 100, (26.5 - y) / 100, -1}, z),
                ray = dvec3_normalize(end);
    const double step = dvec3_length(end) / 400;
    double light = 0;
    *survival = 1;
    for (int i = 0; i < 400; i++) {
        const dvec3 point = dvec3_scale(ray, (i + 0.5) * step),
                    to_lamp = dvec3_sub((dvec3){2, 1, -12}, point);
        const double inside = fmin(fmax(5 - dvec3_length(dvec3_sub(point, (dvec3){-2, 0, -16})), 0) / 4, 1);
        const double sigma = 0.02 + 0.1 * inside * inside * (3 - 2 * inside), r = dvec3_length(to_lamp);
        const double source = 0.3 * phase(dvec3_dot(ray, (dvec3){0, 0.6, -0.8})) +
                              9 * phase(dvec3_dot(ray, to_lamp) / r) * exp(-sigma * r) / pow(fmax(r, 0.5), 2);
        light += *survival * (1 - exp(-sigma * step)) * source;
        *survival *= exp(-sigma * step);
    }
    return *survival * 0.1 + light;
}

static float depth_at(int x, int y) {
    return (x / 8 + y / 8) % 3 ? 30 : 11;
}

static void write_inputs(void) {
    static float colors[HEIGHT][WIDTH], depths[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            colors[y][x] = 0.1F;
            depths[y][x] = depth_at(x, y);
        }
    enter_scratch_folder();
    write_image("c.npy", colors, WIDTH, HEIGHT, BRUME_FORMAT_FLOAT);
    write_image("d.npy", depths, WIDTH, HEIGHT, BRUME_FORMAT_FLOAT);
    scratch_text("scene.yaml", scene);
}

Test(fog_lit, the_sun_a_lamp_and_a_body_match_a_ray_march, .init = write_inputs) {
    expect_run(RUN_BRUME("fog", "c.npy", "d.npy", "-o", "out.npy", "--scene", "scene.yaml", "--transmittance",
                         "t.npy"),
               0, "");
    brume_image out = read_color("out.npy"), shares = read_depth("t.npy", NULL);
    double squares = 0, worst_share = 0;
    int strays = 0;
    for (int y = 0; y < HEIGHT; y += 2)
        for (int x = 0; x < WIDTH; x++) {
            double survival;
            const double apart = reference_code(channel_at(&out, x, y, 1)) -
                                 reference_code(march(x, y, depth_at(x, y), &survival));
            squares += apart * apart;
            strays += fabs(apart) > 3;
            worst_share = fmax(worst_share, fabs(channel_at(&shares, x, y, 0) - survival));
        }
    const double count = WIDTH * HEIGHT / 2.0;
    cr_expect(squares < count && strays < count / 100 && worst_share < 0.01, "RMS %g, %d strays, %g",
              sqrt(squares / count), strays, worst_share);
    brume_image_free(&out);
    brume_image_free(&shares);
}

Test(fog_lit, noise_and_lamps_have_the_same_bits_everywhere) {
    brume_view view = plain_view();
    view.fog.atmosphere.enabled = view.fog.noise.enabled = view.fog.scattering.enabled = true;
    brume_light lamp = brume_light_defaults();
    lamp.position[2] = -6;
    brume_fog_pass pass = picture_create(70, 20, BRUME_FORMAT_RGB8, BRUME_FORMAT_RGB_FLOAT);
    picture_randomize(&pass, 5);
    pass.lights = &lamp;
    pass.light_count = 1;
    pass.edges = BRUME_EDGES_SMOOTH;
    fog_picture_everywhere(&view, &pass);
    picture_destroy(&pass);
}

Test(fog_lit, noise_makes_even_fog_patchy_and_keeps_its_mean) {
    brume_view view = plain_view();
    view.fog.atmosphere.enabled = view.fog.noise.enabled = true;
    view.fog.noise.size = 0.5F;
    view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    const brume_fog_pass pass = picture_create(64, 64, BRUME_FORMAT_RGB8, BRUME_FORMAT_RGB8);
    fill_image(&pass.depth, 1);
    view.fog.atmosphere.first.density = 1;
    fog_picture(&view, &pass);
    double sum = 0, squares = 0;
    for (int i = 0; i < 64 * 64; i++) {
        const double share = channel_at(&pass.transmittance, i % 64, i / 64, 0);
        cr_assert_float_eq(channel_at(&pass.output, i % 64, i / 64, 0), reference_code(1 - share), 0.6);
        sum -= log(share);
        squares += pow(log(share) + 1, 2);
    }
    cr_expect_float_eq(sum / (64 * 64), 1, 0.1);
    cr_expect_gt(sqrt(squares / (64 * 64)), 0.05);
    picture_destroy(&pass);
}
