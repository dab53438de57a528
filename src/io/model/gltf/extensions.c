/* What to do about each extension that a file declares. */
#include "io/model/features.h"
#include "io/model/gltf/fields.h"

#include <stdio.h>
#include <string.h>

static bool is_listed(const char *name, const char *const *list) {
    while (*list && strcmp(name, *list) != 0)
        list++;
    return *list;
}

static bool holds_any(const char *name, const char *const *parts) {
    while (*parts && !strstr(name, *parts))
        parts++;
    return *parts;
}

static bool is_read(const char *name) {
    static const char *const names[] = {"EXT_mesh_gpu_instancing",
                                        "EXT_meshopt_compression",
                                        "KHR_lights_punctual",
                                        "KHR_materials_clearcoat",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_ior",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_sheen",
                                        "KHR_materials_specular",
                                        "KHR_materials_transmission",
                                        "KHR_materials_unlit",
                                        "KHR_materials_variants",
                                        "KHR_mesh_quantization",
                                        "KHR_meshopt_compression",
                                        "KHR_node_visibility",
                                        "KHR_texture_transform",
                                        "MSFT_lod", /* whose nodes name the finest level in the usual way */
                                        NULL};
    return is_listed(name, names) || (DRACO_AVAILABLE && strcmp(name, "KHR_draco_mesh_compression") == 0);
}

/* Metadata, physics, sound and behaviour; and other encodings of images, of which each texture warns. */
static bool cannot_show(const char *name) {
    static const char *const parts[] = {"_xmp",
                                        "_metadata",
                                        "_features",
                                        "_feature_",
                                        "_audio",
                                        "_physics",
                                        "_collid",
                                        "_collision",
                                        "_implicit_shapes",
                                        "_interactivity",
                                        "_hoverability",
                                        "_selectability",
                                        "_manifold",
                                        "_texture_basisu",
                                        "_texture_webp",
                                        "_texture_avif",
                                        "_texture_dds",
                                        "_texture_astc",
                                        "_articulations",
                                        "_stk_",
                                        "_hubs_components",
                                        "_spring",
                                        "_packing_",
                                        "VRMC_vrm",
                                        "_bounding",
                                        NULL};
    return holds_any(name, parts);
}

/* Without these, the shape is still right. */
static bool only_refines(const char *name) {
    static const char *const parts[] = {"_materials_", "_material_", "_lights_", "_technique", "_animation_",
                                        "_texture_",   "_outline",   "_blend",   "_splatting", NULL};
    return holds_any(name, parts) || strcmp(name, "VRM") == 0;
}

static const char *extension_name(gltf *file, const json_t *names, size_t index) {
    const char *name = json_string_value(json_array_get(names, index));
    if (!name)
        field_fail(file, names, NULL, "entry %zu must be a string", index);
    return name ? name : "";
}

static void check_list(gltf *file, const json_t *names, bool required, char *ignored, size_t size) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = extension_name(file, names, i);
        const bool draco = strcmp(name, "KHR_draco_mesh_compression") == 0;
        if (is_read(name) || cannot_show(name) || (draco && !required))
            continue;
        if (required && !only_refines(name))
            DRAFT_FAIL(file->work, BRUME_ERROR_UNSUPPORTED, "the required extension %s %s", name,
                       draco ? "needs " DRACO_MISSING : "is not supported");
        const size_t length = strlen(ignored);
        if (!strstr(ignored, name))
            snprintf(ignored + length, size - length, "%s%s", length ? ", " : "", name);
    }
}

void gltf_check_extensions(gltf *file) {
    char ignored[600] = "";
    check_list(file, field_array(file, file->root, "extensionsUsed"), false, ignored, sizeof ignored);
    check_list(file, field_array(file, file->root, "extensionsRequired"), true, ignored, sizeof ignored);
    if (ignored[0])
        draft_warn(file->work, "the picture may differ, as it ignores %s", ignored);
}
