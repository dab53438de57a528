/* What `brume info FILE` prints. */
#include "io/document/describe.h"

#include "core/arguments.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void print_point(FILE *out, const char *label, const double point[3]) {
    fprintf(out, "%-12s[%.7g, %.7g, %.7g]\n", label, point[0] + 0.0, point[1] + 0.0,
            point[2] + 0.0); /* no -0 */
}

bool find_bounds(const brume_scene *scene, double low[3], double high[3]) {
    for (int axis = 0; axis < 3; axis++) { /* the summary's box is loose around turned objects */
        double direction[3] = {0}, point[3];
        direction[axis] = 1;
        brume_scene_outermost(scene, direction, point);
        high[axis] = point[axis];
        direction[axis] = -1;
        brume_scene_outermost(scene, direction, point);
        low[axis] = point[axis];
    }
    return brume_scene_summarize(scene).triangles > 0;
}

const char *sky_name(const scene_settings *settings) {
    static const char *const skies[] = {"procedural", "flat colour", "image"};
    return settings->studio.has_sky ? "studio" : skies[settings->sky.kind];
}

static void print_bounds(FILE *out, const brume_scene *scene) {
    double low[3], high[3];
    if (!find_bounds(scene, low, high))
        return;
    print_point(out, "bounds min:", low);
    print_point(out, "bounds max:", high);
    print_point(out, "size:", (double[]){high[0] - low[0], high[1] - low[1], high[2] - low[2]});
}

static void print_camera(FILE *out, const brume_document *document, const brume_document_summary *summary) {
    static const char *const kinds[] = {"fixed", "on a path", "the model's own", "framed automatically"};
    const brume_camera camera = brume_document_view(document, 0, summary->width, summary->height).camera;
    fprintf(out, "camera:     %s\n", kinds[document->rig.kind]);
    print_point(out, "  position:", camera.position);
    print_point(out, "  look_at:", camera.look_at);
    if (camera.projection == BRUME_PROJECTION_PERSPECTIVE)
        fprintf(out, "  fov:      %.7g\n", camera.fov);
    if (camera.projection == BRUME_PROJECTION_ORTHOGRAPHIC)
        fprintf(out, "  ortho_height: %.7g\n", camera.ortho_height);
}

static void print_name(FILE *out, const char *name) {
    char line[1024];
    snprintf(line, sizeof line, "%s", name);
    fputs(replace_controls(line), out);
}

static void print_model(FILE *out, const asset *item) {
    const brume_model_summary model = brume_model_summarize(item->model);
    fputs("model:      ", out);
    print_name(out, asset_path(item, 0));
    fprintf(out, "\n  scenes: %zu, nodes: %zu, meshes: %zu, materials: %zu, textures: %zu\n",
            model.scene_count, model.node_count, model.file_mesh_count, model.material_count,
            model.texture_count);
    for (size_t i = 0; i < model.animation_count; i++) {
        fprintf(out, "  animation %zu: \"", i);
        print_name(out, model.animation_names[i]);
        fprintf(out, "\", %.4g s\n", model.animation_durations[i]);
    }
    for (size_t i = 0; i < model.variant_count; i++) {
        fprintf(out, "  variant %zu: \"", i);
        print_name(out, model.variant_names[i]);
        fputs("\"\n", out);
    }
}

static void print_document(FILE *out, const brume_document *document) {
    const brume_scene_summary scene = brume_scene_summarize(document->staged->first.scene);
    const brume_document_summary summary = brume_document_summarize(document);
    const brume_fog *fog = &document->view.fog;
    fprintf(out, "triangles:  %" PRIu64 "\ninstances:  %" PRIu64 "\n", scene.triangles, scene.instances);
    fprintf(out, "lights:     %zu\ncameras:    %zu\n", document->staged->first.light_count,
            document->staged->first.cameras.count);
    print_bounds(out, document->staged->first.scene);
    fprintf(out, "image:      %" PRId32 "x%" PRId32 "\n", summary.width, summary.height);
    fprintf(out, "frames:     0:%" PRId32 " (%.4g s at %.6g fps)\n", summary.frame_count - 1,
            summary.duration, summary.fps);
    fprintf(out, "sky:        %s\n", sky_name(&document->settings));
    fprintf(out, "fog:       %s%s%s%s\n", fog->distance.enabled ? " distance" : "",
            fog->height.enabled ? " height" : "", fog->atmosphere.enabled ? " atmosphere" : "",
            fog->distance.enabled || fog->height.enabled || fog->atmosphere.enabled ? "" : " none");
    fprintf(out, "volumes:    %zu\n", document->view.volume_count);
    print_camera(out, document, &summary);
    for (size_t i = 0; i < document->staged->store->assets.count; i++)
        if (document->staged->store->assets.items[i]->model)
            print_model(out, document->staged->store->assets.items[i]);
}

brume_status brume_document_describe(const brume_document *document, char **text, brume_error *error) {
    REQUIRE(text, error);
    *text = NULL;
    REQUIRE(document, error);
    size_t size;
    FILE *out = open_memstream(text, &size);
    if (!out)
        return FAIL_MEMORY(error);
    print_document(out, document);
    const bool failed = ferror(out);
    if (fclose(out) == 0 && !failed && *text)
        return BRUME_OK;
    free(*text);
    *text = NULL;
    return FAIL_MEMORY(error);
}
