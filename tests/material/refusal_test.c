#include "tests/render/studio.h"

#include <string.h>

static void expect_refusal(const brume_material *material, const char *cause) {
    const brume_scene_options options = {.materials = material, .material_count = 1};
    brume_scene *scene = NULL;
    brume_error error = {0};
    cr_expect_neq(brume_scene_create(&options, &scene, &error), BRUME_OK, "%s is not checked", cause);
    cr_expect(strstr(error.message, cause), "'%s' does not name %s", error.message, cause);
    brume_scene_destroy(scene);
}

Test(material_refusal, names_the_factor_that_is_out_of_range) {
    brume_material_extensions more = brume_material_extensions_defaults();
    brume_material material = brume_material_defaults();
    material.extensions = &more;
    material.waves.height = 1;
    const struct {
        const char *name;
        float *value, wrong;
    } cases[] = {
        {"translucency", &material.translucency, 1.5F},
        {"waves.height", &material.waves.height, -1},
        {"waves.length", &material.waves.length, 0},
        {"waves.wind", &material.waves.wind[2], INFINITY},
        {"ior", &more.ior, 0.5F},
        {"specular", &more.specular, 2},
        {"specular_color", &more.specular_color[2], -1},
        {"transmission", &more.transmission, 2},
        {"clearcoat", &more.clearcoat, -1},
        {"clearcoat_roughness", &more.clearcoat_roughness, 2},
        {"sheen_color", &more.sheen_color[1], 2},
        {"sheen_roughness", &more.sheen_roughness, 2},
        {"transform", &more.sheen_roughness_map.transform[1][2], INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const float right = *cases[i].value;
        *cases[i].value = cases[i].wrong;
        expect_refusal(&material, cases[i].name);
        *cases[i].value = NAN;
        expect_refusal(&material, cases[i].name);
        *cases[i].value = right;
    }
    more.clearcoat_map.reserved[2] = 1;
    expect_refusal(&material, "reserved");
    more = brume_material_extensions_defaults();
    more.reserved[63] = 1;
    expect_refusal(&material, "reserved");
}
