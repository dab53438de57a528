/* Renders a scene made in memory: a row of pyramids that fades into the sky.
 *
 *     cc render_scene.c $(pkg-config --cflags --libs brume-io) -o render_scene && ./render_scene out.png
 */
#include <brume/io.h>
#include <stdio.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
    PYRAMIDS = 12
};

static brume_status create_pyramid(brume_mesh **mesh, brume_error *error) {
    static const float corners[] = {0, 3, 0, -2, 0, 2, 2, 0, 2, 2, 0, -2, -2, 0, -2};
    static const uint32_t faces[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = 5;
    options.positions.data = corners;
    options.triangle_count = 4;
    options.indices = faces;
    return brume_mesh_create(&options, mesh, error);
}

static brume_status create_row(const brume_mesh *mesh, brume_scene **scene, brume_error *error) {
    brume_material sandstone = brume_material_defaults();
    sandstone.color[0] = 0.6F;
    sandstone.color[1] = 0.3F;
    sandstone.color[2] = 0.1F;

    brume_instance instances[PYRAMIDS];
    for (int i = 0; i < PYRAMIDS; i++) {
        instances[i] = brume_instance_defaults();
        instances[i].mesh = mesh;
        instances[i].transform[0][3] = -4 + 3.5 * i;
        instances[i].transform[1][3] = -2;
        instances[i].transform[2][3] = -10 - 5.0 * i;
    }

    brume_scene_options options = brume_scene_defaults();
    options.instances = instances;
    options.instance_count = PYRAMIDS;
    options.materials = &sandstone;
    options.material_count = 1;
    return brume_scene_create(&options, scene, error);
}

int main(int argc, char **argv) {
    static uint8_t pixels[HEIGHT][WIDTH][3];
    brume_target target = brume_target_defaults();
    target.color = brume_image_packed(pixels, WIDTH, HEIGHT, BRUME_FORMAT_RGB8);

    brume_view view = brume_view_defaults();
    view.fog.distance.enabled = true;
    view.fog.distance.start = 10;
    view.fog.distance.end = 70;

    brume_context *context = NULL;
    brume_mesh *mesh = NULL;
    brume_scene *scene = NULL;
    brume_error error;
    const bool failed =
        brume_context_create(NULL, &context, &error) || create_pyramid(&mesh, &error) ||
        create_row(mesh, &scene, &error) || brume_render(context, scene, &view, &target, &error) ||
        brume_image_write(context, argc > 1 ? argv[1] : "pyramids.png", &target.color, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    brume_scene_destroy(scene);
    brume_mesh_destroy(mesh);
    brume_context_destroy(context);
    return failed;
}
