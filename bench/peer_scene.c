/* A forward renderer as a game engine would write it: instances culled to the frustum and drawn front to
 * back, one instanced call and one specialized shader for each mesh and material, fog in that shader, and the
 * sky last. The default look adds four samples, and one shadow map of what is in view. */
#include "bench/capture.h"
#include "bench/measure.h"
#include "bench/peer.h"
#include "core/numeric.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>

static const char VERTEX[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 vertex_normal;\n"
    "layout(location = 2) in vec4 vertex_color;\n"
    "layout(location = 3) in vec2 vertex_uv;\n"
    "layout(location = 4) in mat3x4 transform;\n"
    "layout(location = 7) in mat3 normal_transform;\n"
    "uniform mat2x3 uv_transform;\n"
    "out vec3 offset, normal;\n"
    "out vec4 tint;\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "    offset = vec4(position, 1) * transform;\n"
    "    normal = normal_transform * vertex_normal;\n"
    "    tint = vertex_color;\n"
    "    uv = vec3(vertex_uv, 1) * uv_transform;\n"
    "    float z = dot(offset, forward);\n"
    "    vec2 p = vec2(dot(offset, right), dot(offset, down));\n"
    "    gl_Position = vec4(p * projection.xy, z * projection.z + projection.w, z);\n"
    "}\n";

static const char SHADOW_VERTEX[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 4) in mat3x4 transform;\n"
    "void main() { gl_Position = vec4(vec4(vec4(position, 1) * transform, 1) * to_shadow * 2 - 1, 1); }\n";

static const char FRAGMENT[] =
    "layout(binding = 0) uniform sampler2D colors;\n"
    "uniform vec4 color;\n"
    "uniform float cutoff;\n"
    "in vec3 offset, normal;\n"
    "in vec4 tint;\n"
    "in vec2 uv;\n"
    "layout(binding = 4) uniform sampler2DShadow shadow_map;\n"
    "layout(binding = 5) uniform samplerCube sky_light;\n"
    "uniform float roughness;\n"
    "vec3 pbr(vec3 albedo, vec3 n) {\n"
    "    vec3 v = -normalize(offset), h = normalize(v + sun_direction);\n"
    "    float nl = max(dot(n, sun_direction), 0), nv = abs(dot(n, v)), nh = dot(n, h);\n"
    "    float a = roughness * roughness, d = a / (nh * nh * (a * a - 1) + 1);\n"
    "    float ggx = d * d * 0.5 / (mix(2 * nl * nv, nl + nv, a) + 1e-6);\n"
    "    float fresnel = 0.04 + 0.96 * pow(1 - dot(v, h), 5);\n"
    "    float lit = nl * texture(shadow_map, vec4(offset, 1) * to_shadow);\n"
    "    return mix(albedo, vec3(ggx), fresnel) * sun * lit + mix(albedo, vec3(1), 0.03) * cube(sky_light, "
    "n);\n"
    "}\n"
    "void main() {\n"
    "    vec4 albedo = color;\n"
    "    if (COLORED) albedo *= tint;\n"
    "    if (TEXTURED) albedo *= texture(colors, uv);\n"
    "    if (MASKED && albedo.a < cutoff) discard;\n"
    "    vec3 n = SMOOTH ? normal : cross(dFdy(offset), dFdx(offset));\n"
    "    if (SMOOTH && DOUBLE_SIDED && !gl_FrontFacing) n = -n;\n"
    "    vec3 light = ambient + sun * max(dot(normalize(n), sun_direction), 0);\n"
    "    vec3 lit = PBR ? pbr(albedo.rgb, normalize(n)) : albedo.rgb * light;\n"
    "    result = vec4(fogged(lit, offset, dot(offset, forward)), 1);\n"
    "}\n";

static const char SKY_FRAGMENT[] = "layout(binding = 2) uniform samplerCube sky;\n"
                                   "in vec3 ray;\n"
                                   "void main() { result = vec4(cube(sky, ray), 1); }\n";

typedef struct placement {
    float transform[3][4], normal_transform[3][3];
    double distance;
    const brume_instance *instance;
    bool mirrored;
} placement;

typedef struct batch {
    GLuint program, texture, vertex_array;
    GLsizei index_count, instance_count;
    bool mirrored, double_sided;
} batch;

struct peer_scene {
    const peer *gl;
    LIST(batch) batches;
    GLuint *programs,
        *textures; /* for each material; programs come in four kinds, by the mesh's attributes */
    GLuint sky_program, shadow_program, shadow_buffer;
};

static bool outside_frustum(const camera_frame *camera, dvec3 center, const dvec3 axes[3]) {
    const dvec3 across = dvec3_scale(camera->forward, camera->center_x / camera->focal_x);
    const dvec3 along = dvec3_scale(camera->forward, camera->center_y / camera->focal_y);
    const dvec3 inward[] = {dvec3_add(across, camera->right), dvec3_sub(across, camera->right),
                            dvec3_add(along, camera->down), dvec3_sub(along, camera->down), camera->forward};
    for (size_t i = 0; i < COUNT_OF(inward); i++) {
        double reach = dvec3_dot(inward[i], center);
        for (int axis = 0; axis < 3; axis++)
            reach += fabs(dvec3_dot(inward[i], axes[axis]));
        if (reach < 0)
            return true;
    }
    return false;
}

/* False when the instance is out of view. */
static bool place(const camera_frame *camera, const brume_instance *instance, placement *placed) {
    affine transform;
    const double eye[3] = {camera->position.x, camera->position.y, camera->position.z};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            transform.rows[row][column] = instance->transform[row][column] - (column == 3 ? eye[row] : 0);
            placed->transform[row][column] = (float)transform.rows[row][column];
        }
    }
    const captured_mesh *mesh = captured_mesh_of(instance->mesh);
    const double determinant = affine_determinant(&transform);
    dvec3 axes[3];
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = dvec3_scale(affine_column(&transform, axis), (mesh->max[axis] - mesh->min[axis]) / 2);
        const dvec3 cofactor =
            dvec3_cross(affine_column(&transform, (axis + 1) % 3), affine_column(&transform, (axis + 2) % 3));
        dvec3_store_floats(placed->normal_transform[axis], dvec3_scale(cofactor, 1 / determinant));
    }
    const dvec3 middle =
        dvec3_scale(dvec3_add(dvec3_from_floats(mesh->min), dvec3_from_floats(mesh->max)), 0.5);
    const dvec3 center = affine_point(&transform, middle);
    placed->distance = dvec3_length(center);
    placed->instance = instance;
    placed->mirrored = determinant < 0;
    return !outside_frustum(camera, center, axes);
}

static int nearest_first(const void *a, const void *b) {
    const double left = ((const placement *)a)->distance, right = ((const placement *)b)->distance;
    return (left > right) - (left < right);
}

static GLuint create_program(const peer *gl, const brume_material *material, const captured_mesh *mesh) {
    char defines[256];
    snprintf(defines, sizeof defines,
             "const bool COLORED = bool(%d), SMOOTH = bool(%d), TEXTURED = bool(%d), MASKED = bool(%d), "
             "DOUBLE_SIDED = bool(%d), PBR = bool(%d);\n",
             mesh->has_colors, mesh->has_normals, material->color_map.texture != NULL,
             material->alpha_mode == BRUME_ALPHA_MASK, material->double_sided,
             gl->work->view.shading == BRUME_SHADING_PBR);
    const GLuint program = peer_program(gl, defines, VERTEX, FRAGMENT);
    glUniform4fv(glGetUniformLocation(program, "color"), 1, material->color);
    glUniform1f(glGetUniformLocation(program, "roughness"), material->roughness);
    glUniform1f(glGetUniformLocation(program, "cutoff"), material->alpha_cutoff);
    glUniformMatrix2x3fv(glGetUniformLocation(program, "uv_transform"), 1, GL_FALSE,
                         (const float *)material->color_map.transform);
    return program;
}

static GLuint create_buffer(const void *bytes, size_t size) {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static void add_attribute(GLuint array, GLuint location, GLuint binding, GLint floats, size_t offset) {
    glEnableVertexArrayAttrib(array, location);
    glVertexArrayAttribBinding(array, location, binding);
    glVertexArrayAttribFormat(array, location, floats, GL_FLOAT, GL_FALSE, (GLuint)offset);
}

static GLuint create_vertex_array(const captured_mesh *mesh, bool second_uvs, const placement *placements,
                                  size_t count) {
    GLuint array = 0;
    glCreateVertexArrays(1, &array);
    uint32_t *indices = must_allocate(mesh->index_count, sizeof *indices);
    meshopt_optimizeVertexCache(indices, mesh->indices, mesh->index_count, mesh->vertex_count);
    glVertexArrayElementBuffer(array, create_buffer(indices, mesh->index_count * sizeof *indices));
    free(indices);

    const GLuint vertices = create_buffer(mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    glVertexArrayVertexBuffer(array, 0, vertices, 0, sizeof *mesh->vertices);
    add_attribute(array, 0, 0, 3, offsetof(captured_vertex, position));
    add_attribute(array, 1, 0, 3, offsetof(captured_vertex, normal));
    add_attribute(array, 2, 0, 4, offsetof(captured_vertex, color));
    add_attribute(array, 3, 0, 2, offsetof(captured_vertex, uvs) + second_uvs * sizeof(float[2]));

    glVertexArrayVertexBuffer(array, 1, create_buffer(placements, count * sizeof *placements), 0,
                              sizeof *placements);
    glVertexArrayBindingDivisor(array, 1, 1);
    for (GLuint i = 0; i < 3; i++) {
        add_attribute(array, 4 + i, 1, 4, offsetof(placement, transform) + i * sizeof(float[4]));
        add_attribute(array, 7 + i, 1, 3, offsetof(placement, normal_transform) + i * sizeof(float[3]));
    }
    return array;
}

static void add_batch(const peer *gl, peer_scene *scene, const placement *placements, size_t count) {
    const brume_instance *instance = placements->instance;
    const brume_material *material = &gl->work->materials.items[instance->material];
    const captured_mesh *mesh = captured_mesh_of(instance->mesh);
    GLuint *program = &scene->programs[instance->material * 4 + mesh->has_colors * 2U + mesh->has_normals];
    if (!*program)
        *program = create_program(gl, material, mesh);
    GLuint *texture = &scene->textures[instance->material];
    if (!*texture && material->color_map.texture)
        *texture = peer_texture(UNIT_COLOR, captured_texture_of(material->color_map.texture));

    const bool second_uvs = material->color_map.uv_set == 1 && mesh->has_second_uvs;
    const batch added = {
        .program = *program,
        .texture = *texture,
        .vertex_array = create_vertex_array(mesh, second_uvs, placements, count),
        .index_count = (GLsizei)mesh->index_count,
        .instance_count = (GLsizei)count,
        .mirrored = placements->mirrored,
        .double_sided = material->double_sided,
    };
    if (!LIST_PUSH(&scene->batches, added))
        errx(1, "out of memory");
}

static bool drawn_together(const placement *a, const placement *b) {
    return a->instance->mesh == b->instance->mesh && a->instance->material == b->instance->material &&
           a->mirrored == b->mirrored;
}

static void create_shadow_map(peer_scene *scene) {
    GLuint map = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &map);
    glTextureStorage2D(map, 1, GL_DEPTH_COMPONENT32F, SHADOW_MAP_SIZE, SHADOW_MAP_SIZE);
    glTextureParameteri(map, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(map, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTextureUnit(UNIT_SHADOW, map);
    glCreateFramebuffers(1, &scene->shadow_buffer);
    glNamedFramebufferTexture(scene->shadow_buffer, GL_DEPTH_ATTACHMENT, map, 0);
    glNamedFramebufferDrawBuffer(scene->shadow_buffer, GL_NONE);
    glPolygonOffset(1.5F, 64);
    scene->shadow_program = peer_program(scene->gl, "", SHADOW_VERTEX, "void main() {}\n");
}

peer_scene *peer_scene_create(const peer *gl) {
    const workload *work = gl->work;
    peer_scene *scene = must_allocate(1, sizeof *scene);
    scene->programs = must_allocate(work->materials.count * 4, sizeof *scene->programs);
    scene->textures = must_allocate(work->materials.count, sizeof *scene->textures);
    scene->gl = gl;
    if (work->view.sun.shadows)
        create_shadow_map(scene);
    scene->sky_program = peer_program(gl, "", PEER_SCREEN_VERTEX, SKY_FRAGMENT);

    placement *waiting = must_allocate(work->instances.count, sizeof *waiting);
    placement *alike = must_allocate(work->instances.count, sizeof *alike);
    size_t count = 0;
    for (size_t i = 0; i < work->instances.count; i++)
        count += place(&gl->camera, &work->instances.items[i], &waiting[count]);
    qsort(waiting, count, sizeof *waiting, nearest_first);
    while (count > 0) {
        const placement nearest = waiting[0];
        size_t taken = 0, left = 0;
        for (size_t i = 0; i < count; i++)
            *(drawn_together(&nearest, &waiting[i]) ? &alike[taken++] : &waiting[left++]) = waiting[i];
        add_batch(gl, scene, alike, taken);
        count = left;
    }
    free(waiting);
    free(alike);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    return scene;
}

/* `program` replaces the batches' own, unless it is 0. */
static void draw_batches(const peer_scene *scene, GLuint frame_buffer, GLsizei width, GLsizei height,
                         GLuint program) {
    glBindFramebuffer(GL_FRAMEBUFFER, frame_buffer);
    glViewport(0, 0, width, height);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (size_t i = 0; i < scene->batches.count; i++) {
        const batch *next = &scene->batches.items[i];
        (next->double_sided ? glDisable : glEnable)(GL_CULL_FACE);
        glFrontFace(next->mirrored ? GL_CCW : GL_CW); /* the picture is upside down, for OpenGL */
        glUseProgram(program ? program : next->program);
        glBindTextureUnit(UNIT_COLOR, next->texture);
        glBindVertexArray(next->vertex_array);
        glDrawElementsInstanced(GL_TRIANGLES, next->index_count, GL_UNSIGNED_INT, NULL, next->instance_count);
    }
}

void peer_scene_draw(const peer_scene *scene) {
    const peer *gl = scene->gl;
    const GLsizei width = gl->work->width, height = gl->work->height;
    if (scene->shadow_program) {
        glEnable(GL_POLYGON_OFFSET_FILL);
        draw_batches(scene, scene->shadow_buffer, SHADOW_MAP_SIZE, SHADOW_MAP_SIZE, scene->shadow_program);
        glDisable(GL_POLYGON_OFFSET_FILL);
    }
    draw_batches(scene, gl->drawn, width, height, 0);
    glDisable(GL_CULL_FACE);
    glUseProgram(scene->sky_program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (gl->drawn != gl->shown)
        glBlitNamedFramebuffer(gl->drawn, gl->shown, 0, 0, width, height, 0, 0, width, height,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
}
