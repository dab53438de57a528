/* OBJ, PLY, STL and FBX: from Assimp's scene to a draft. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"

#include <assimp/cimport.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PARTS_PER_MESH = 3 /* its points, lines and triangles */
};

typedef struct converted_mesh {
    model_part parts[PARTS_PER_MESH];
    size_t part_count;
} converted_mesh;

typedef struct queued_node {
    const struct aiNode *node;
    int32_t parent;
} queued_node;

/* Scanners and painting tools write them sRGB-encoded. Their alpha is too often junk to use. */
static const stream *import_colors(draft *work, const struct aiMesh *mesh) {
    stream *colors =
        import_floats(work, "colours", mesh->mColors[0], mesh->mNumVertices, 3, sizeof(struct aiColor4D));
    if (!colors)
        return NULL;
    float table[256], *values = (void *)colors->data, brightest = 0;
    for (int code = 0; code < 256; code++)
        table[code] = brume_srgb_to_linear((float)code / 255);
    for (size_t i = 0; i < 3 * colors->count; i++)
        brightest = MAX(values[i], brightest);
    const float scale = brightest > 2 ? 1 : 255; /* some write floats up to 255 */
    for (size_t i = 0; i < 3 * colors->count; i++)
        values[i] = table[(int)(CLAMP(values[i] * scale, 0.0f, 255.0f) + 0.5f)];
    return colors;
}

/* Many files fill the normals with zeros, and an STL's only repeat its faces'. Either way faces are flat. */
static bool has_useful_normals(const draft *work, const struct aiMesh *mesh) {
    for (unsigned i = 0; mesh->mNormals && i < mesh->mNumVertices; i++)
        if (mesh->mNormals[i].x != 0 || mesh->mNormals[i].y != 0 || mesh->mNormals[i].z != 0)
            return !path_has_extension(work->path, ".stl");
    return false;
}

static void convert_mesh(draft *work, const struct aiMesh *mesh, int32_t material, converted_mesh *result) {
    static const primitive_mode modes[PARTS_PER_MESH] = {MODE_POINTS, MODE_LINES, MODE_TRIANGLES};
    const size_t count = mesh->mNumVertices, stride = sizeof(struct aiVector3D);
    geometry_source source = {0};
    source.attributes.of[ATTRIBUTE_POSITION] =
        import_floats(work, "positions", mesh->mVertices, count, 3, stride);
    if (has_useful_normals(work, mesh))
        source.attributes.of[ATTRIBUTE_NORMAL] =
            import_floats(work, "normals", mesh->mNormals, count, 3, stride);
    source.attributes.of[ATTRIBUTE_COLOR] = import_colors(work, mesh);
    for (int set = 0; set < 2; set++)
        source.attributes.of[ATTRIBUTE_UV0 + set] =
            import_floats(work, "UVs", mesh->mTextureCoords[set], count, 2, stride);
    for (unsigned corners = 1; corners <= PARTS_PER_MESH; corners++) {
        source.mode = modes[corners - 1];
        source.indices = import_faces(work, mesh, corners);
        const bool point_cloud = corners == 1 && mesh->mNumFaces == 0;
        const int32_t shape = source.indices || point_cloud ? draft_add_geometry(work, &source) : NONE;
        if (shape != NONE)
            result->parts[result->part_count++] =
                (model_part){shape, draft_material_for(work, shape, material)};
    }
}

static converted_mesh *convert_meshes(draft *work, const struct aiScene *scene) {
    converted_mesh *meshes = draft_scratch(work, scene->mNumMeshes, sizeof *meshes);
    /* Each without and with vertex colours: one more than its index in the draft, or 0 until it is needed. */
    int32_t(*materials)[2] = draft_scratch(work, scene->mNumMaterials, sizeof *materials);
    for (unsigned i = 0; i < scene->mNumMeshes && draft_ok(work); i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        if (mesh->mMaterialIndex >= scene->mNumMaterials) {
            DRAFT_FAIL(work, BRUME_ERROR_INVALID, "mesh %u has no material", i);
            break;
        }
        const bool colored = mesh->mColors[0];
        int32_t *material = &materials[mesh->mMaterialIndex][colored];
        if (*material == 0)
            *material = 1 + import_material(work, scene, scene->mMaterials[mesh->mMaterialIndex], colored);
        convert_mesh(work, mesh, *material - 1, &meshes[i]);
    }
    work->result->mesh_count = scene->mNumMeshes;
    return meshes;
}

static void convert_node(draft *work, const struct aiNode *source, const converted_mesh *meshes,
                         model_node *node) {
    affine *matrix = draft_keep(work, 1, sizeof *matrix);
    model_part *parts = draft_keep(work, source->mNumMeshes, PARTS_PER_MESH * sizeof *parts);
    if (!matrix || !parts)
        return;
    const struct aiMatrix4x4 *m = &source->mTransformation;
    *matrix =
        (affine){{{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
    node->matrix = matrix;
    node->parts = parts;
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        for (size_t part = 0;
             source->mMeshes[i] < work->result->mesh_count && part < meshes[source->mMeshes[i]].part_count;
             part++)
            parts[node->part_count++] = meshes[source->mMeshes[i]].parts[part];
}

static void convert_nodes(draft *work, const struct aiScene *scene, const converted_mesh *meshes) {
    LIST(queued_node) queue = {0};
    if (scene->mRootNode)
        DRAFT_PUSH(work, &queue, (queued_node){scene->mRootNode, NONE});
    for (size_t next = 0; next < queue.count && queue.count <= MODEL_MAX_NODES; next++)
        for (unsigned i = 0; i < queue.items[next].node->mNumChildren; i++) {
            const queued_node child = {queue.items[next].node->mChildren[i], (int32_t)next};
            DRAFT_PUSH(work, &queue, child);
        }
    const bool made = draft_make_nodes(work, queue.count);
    for (size_t i = 0; made && i < queue.count; i++) {
        work->result->nodes[i].parent = queue.items[i].parent;
        convert_node(work, queue.items[i].node, meshes, &work->result->nodes[i]);
    }
    free(queue.items);
}

static double metadata_number(const struct aiMetadata *metadata, const char *key, double fallback) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT || entry->mType == AI_DOUBLE)
            return entry->mType == AI_FLOAT ? *(const float *)entry->mData : *(const double *)entry->mData;
    }
    return fallback;
}

/* FBX states its up axis, and its unit in centimetres. */
static void apply_axes_and_unit(const struct aiScene *scene, brume_model *result) {
    if (metadata_number(scene->mMetaData, "UpAxis", 1) == 2)
        result->root = Z_UP_TO_Y_UP;
    const double metres = metadata_number(scene->mMetaData, "UnitScaleFactor", 100) / 100;
    for (int i = 0; metres > 0 && i < 9; i++)
        result->root.rows[i / 3][i % 3] *= metres;
}

void assimp_read(draft *work, file_bytes file) {
    /* Assimp looks for other files beside the name that it is given, so that has no folder. */
    char name[32];
    snprintf(name, sizeof name, "model%.4s", brume_model_file_format(work->result->format)->extensions);
    if (bytes_start_with(file.data, file.size, UTF8_MARK))
        file = (file_bytes){file.data + 3, file.size - 3};
    if (work->result->format == FORMAT_PLY)
        ply_check(work, file);
    if (work->result->format == FORMAT_STL)
        stl_check(work, file);
    const struct aiScene *scene = import_scene(work, name, file);
    if (!scene)
        return;
    work->result->scene_count = 1;
    apply_axes_and_unit(scene, work->result);
    convert_nodes(work, scene, convert_meshes(work, scene));
    if (scene->mNumAnimations > 0)
        draft_warn(work, "its animation is left out; convert it to glTF to play that");
    if (work->geometries.count == 0)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the file holds no geometry");
    aiReleaseImport(scene);
}
