/* From Assimp's scene to a draft. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"
#include "io/model/polygons/polygons.h"

#include <assimp/cimport.h>
#include <stdlib.h>
#include <string.h>

typedef struct conversion {
    const struct aiScene *scene;
    bool from_blender;
    polygon_mesh mesh;
    LIST(imported_node) nodes;
    int32_t *objects, *materials; /* for each of Assimp's, one more than its index in the mesh, or 0 */
} conversion;

/* Assimp 6 keeps the numbers of COLLADA's sets, which 3ds Max counts from 1. */
static const struct aiVector3D *first_uvs(const struct aiMesh *source) {
    for (int set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS; set++)
        if (source->mTextureCoords[set])
            return source->mTextureCoords[set];
    return NULL;
}

static void add_vertices(polygon_mesh *mesh, const struct aiMesh *source) {
    const size_t first_color = mesh->colors.count;
    const struct aiVector3D *uvs = first_uvs(source),
                            *second = source->mTextureCoords[1] ? source->mTextureCoords[1] : uvs;
    for (unsigned i = 0; i < source->mNumVertices && draft_ok(mesh->work); i++) {
        const struct aiVector3D *point = &source->mVertices[i];
        POLYGONS_PUSH(mesh, positions, (dvec3){point->x, point->y, point->z});
        if (source->mNormals)
            POLYGONS_PUSH(
                mesh, normals,
                (normal_value){{source->mNormals[i].x, source->mNormals[i].y, source->mNormals[i].z}});
        if (uvs) {
            POLYGONS_PUSH(mesh, uvs, (uv_value){{uvs[i].x, uvs[i].y}});
            POLYGONS_PUSH(mesh, second_uvs, (uv_value){{second[i].x, second[i].y}});
        }
        /* Games keep all sorts of things in its alpha. */
        if (source->mColors[0])
            POLYGONS_PUSH(mesh, colors,
                          (color_value){{source->mColors[0][i].r, source->mColors[0][i].g,
                                         source->mColors[0][i].b, 1}});
    }
    polygons_scale_colors(mesh, first_color, false);
}

static void add_faces(polygon_mesh *mesh, const struct aiMesh *source, int32_t batch) {
    const corner first = {(uint32_t)mesh->positions.count, (uint32_t)mesh->uvs.count,
                          (uint32_t)mesh->normals.count, (uint32_t)mesh->colors.count};
    add_vertices(mesh, source);
    for (unsigned i = 0; i < source->mNumFaces && draft_ok(mesh->work); i++) {
        const struct aiFace *face = &source->mFaces[i];
        for (unsigned k = 0; k < face->mNumIndices; k++) {
            const uint32_t index = face->mIndices[k];
            if (index >= source->mNumVertices)
                DRAFT_FAIL(mesh->work, BRUME_ERROR_INVALID,
                           "face %u: index %u is out of range, as there are %u vertices", i, index,
                           source->mNumVertices);
            POLYGONS_PUSH(mesh, corners,
                          (corner){first.position + index,
                                   first.uv < mesh->uvs.count ? first.uv + index : ABSENT,
                                   source->mNormals ? first.normal + index : ABSENT,
                                   source->mColors[0] ? first.color + index : ABSENT});
        }
        if (face->mNumIndices > 0)
            polygons_close(mesh, face->mNumIndices, batch, 0);
    }
}

/* Assimp has only floats, so what a survey's digits lose there cannot be had back. */
static void check_precision(draft *work, const struct aiMesh *source) {
    float reach = 0, size = 0;
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        const struct aiVector3D *a = &source->mVertices[0], *b = &source->mVertices[i];
        reach = MAX(fabsf(b->x) + fabsf(b->y) + fabsf(b->z), reach);
        size = MAX(fabsf(b->x - a->x) + fabsf(b->y - a->y) + fabsf(b->z - a->z), size);
    }
    if (reach > 1e5f && reach > 1e4f * size)
        draft_warn(work, "the last digits of its large coordinates are left out; OBJ and PLY keep them");
}

static void add_mesh(conversion *job, unsigned index, uint32_t space) {
    polygon_mesh *mesh = &job->mesh;
    const struct aiMesh *source = job->scene->mMeshes[index];
    if (source->mMaterialIndex >= job->scene->mNumMaterials || (source->mNumVertices && !source->mVertices)) {
        DRAFT_FAIL(mesh->work, BRUME_ERROR_INVALID, "mesh %u lacks its material or its positions", index);
        return;
    }
    int32_t *material = &job->materials[source->mMaterialIndex];
    if (*material == 0) {
        const draft_material converted = import_material(
            mesh->work, job->scene, job->scene->mMaterials[source->mMaterialIndex], job->from_blender);
        *material = 1 + polygons_add_material(mesh, &converted);
    }
    const int32_t object = DRAFT_PUSH(mesh->work, &mesh->objects, (polygon_object){.space = space});
    job->objects[index] = 1 + object;
    add_faces(mesh, source, DRAFT_PUSH(mesh->work, &mesh->batches, (polygon_batch){object, *material - 1}));
    check_precision(mesh->work, source);
    if (source->mNumAnimMeshes > 0)
        draft_warn(mesh->work, "its blend shapes are left out; convert it to glTF for those");
}

static void list_nodes(conversion *job) {
    draft *work = job->mesh.work;
    if (job->scene->mRootNode)
        DRAFT_PUSH(work, &job->nodes, (imported_node){job->scene->mRootNode, NONE, false});
    for (size_t next = 0; next < job->nodes.count && job->nodes.count <= MODEL_MAX_NODES; next++)
        for (unsigned i = 0; i < job->nodes.items[next].source->mNumChildren; i++) {
            const imported_node child = {job->nodes.items[next].source->mChildren[i], (int32_t)next, false};
            DRAFT_PUSH(work, &job->nodes, child);
        }
    hidden_mark(work, job->nodes.items, job->nodes.count);
}

static affine convert_matrix(const struct aiMatrix4x4 *m) {
    return (affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

/* A node that does not move shares its parent's space, so twin faces are found among such siblings too. */
static void add_meshes(conversion *job) {
    draft *work = job->mesh.work;
    uint32_t *spaces = draft_scratch(work, job->nodes.count, sizeof *spaces);
    size_t hidden = 0;
    for (size_t i = 0; i < job->nodes.count && draft_ok(work); i++) {
        const imported_node *node = &job->nodes.items[i];
        const affine matrix = convert_matrix(&node->source->mTransformation);
        bool still = node->parent != NONE;
        for (int k = 0; k < 12; k++)
            still = still && matrix.rows[k / 4][k % 4] == (k / 4 == k % 4);
        spaces[i] = still ? spaces[node->parent] : (uint32_t)i;
        hidden += node->hidden ? node->source->mNumMeshes : 0;
        for (unsigned k = 0; !node->hidden && k < node->source->mNumMeshes; k++)
            if (node->source->mMeshes[k] < job->scene->mNumMeshes && !job->objects[node->source->mMeshes[k]])
                add_mesh(job, node->source->mMeshes[k], spaces[i]);
    }
    if (hidden > 0 && job->mesh.polygons.count == 0)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the file marks all of its meshes as hidden");
}

static const polygon_object *node_object(const conversion *job, const imported_node *node, unsigned index) {
    static const polygon_object nothing;
    const unsigned mesh = node->source->mMeshes[index];
    return node->hidden || mesh >= job->scene->mNumMeshes ? &nothing
                                                          : &job->mesh.objects.items[job->objects[mesh] - 1];
}

static void convert_node(const conversion *job, const imported_node *source, model_node *node) {
    draft *work = job->mesh.work;
    size_t count = 0;
    for (unsigned i = 0; i < source->source->mNumMeshes; i++)
        count += node_object(job, source, i)->part_count;
    affine *matrix = draft_keep(work, 1, sizeof *matrix);
    model_part *parts = draft_keep(work, count, sizeof *parts);
    if (!matrix || !parts)
        return;
    /* Later versions of Assimp put their own idea of an FBX's axes and unit into the root. */
    const bool fbx_root = source->parent == NONE && work->result->format == FORMAT_FBX;
    *matrix = fbx_root ? fbx_axes_and_unit(job->scene) : convert_matrix(&source->source->mTransformation);
    node->name = draft_keep_name(work, source->source->mName.data, strlen(source->source->mName.data));
    node->parent = source->parent;
    node->matrix = matrix;
    node->parts = parts;
    for (unsigned i = 0; i < source->source->mNumMeshes; i++)
        for (size_t k = 0; k < node_object(job, source, i)->part_count; k++)
            parts[node->part_count++] = node_object(job, source, i)->parts[k];
    if (source->parent == NONE && !(matrix->rows[1][1] > 0.5 * dvec3_length(affine_column(matrix, 1))))
        work->result->root = AFFINE_IDENTITY; /* the file has turned itself upright, so z_up must not */
}

static void warn_of_the_rest(draft *work, const struct aiScene *scene) {
    const char *const kinds[] = {scene->mNumAnimations ? "animations" : NULL,
                                 scene->mNumLights ? "lamps" : NULL, scene->mNumCameras ? "cameras" : NULL};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i])
            draft_warn(work, "its %s are left out; convert it to glTF for those", kinds[i]);
}

void assimp_read(draft *work, file_bytes file) {
    const bool fbx = work->result->format == FORMAT_FBX;
    if (bytes_start_with(file.data, file.size, UTF8_MARK))
        file = (file_bytes){file.data + strlen(UTF8_MARK), file.size - strlen(UTF8_MARK)};
    (fbx ? fbx_survey : collada_survey)(work, text_of_file(file));
    conversion job = {.scene = import_scene(work, fbx ? fbx_prepare(work, file) : file),
                      .from_blender =
                          fbx && memmem(file.data, MIN(file.size, 4096), "Blender", strlen("Blender")),
                      .mesh.work = work};
    if (!job.scene)
        return;
    job.objects = draft_scratch(work, job.scene->mNumMeshes, sizeof *job.objects);
    job.materials = draft_scratch(work, job.scene->mNumMaterials, sizeof *job.materials);
    list_nodes(&job);
    add_meshes(&job);
    polygons_convert(&job.mesh);
    work->result->mesh_count = job.scene->mNumMeshes;
    if (draft_make_nodes(work, job.nodes.count))
        for (size_t i = 0; i < job.nodes.count; i++)
            convert_node(&job, &job.nodes.items[i], &work->result->nodes[i]);
    warn_of_the_rest(work, job.scene);
    polygons_release(&job.mesh);
    free(job.nodes.items);
    aiReleaseImport(job.scene);
}
