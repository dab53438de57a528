#include "bench/peer.h"

#include "bench/measure.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Space is the world's, moved so that the camera is at the origin. Row 0 is on top, as in Brume. */
static const char SHARED[] = "uniform vec3 right, down, forward, sun_direction, sun, ambient;\n"
                             "uniform vec4 projection;\n"
                             "uniform mat3x4 to_shadow;\n";

static const char FOG[] =
    "layout(binding = 3) uniform samplerCube haze;\n"
    "uniform vec3 mist;\n"
    "uniform vec4 ramps;\n"
    "out vec4 result;\n"
    "vec3 cube(samplerCube faces, vec3 v) { return texture(faces, vec3(v.xy, -v.z)).rgb; }\n"
    "vec3 fogged(vec3 color, vec3 offset, float z) {\n"
    "    vec2 t = clamp(vec2(z, offset.y) * ramps.xy + ramps.zw, 0, 1);\n"
    "    return mix(mix(mist, color, t.y * t.y * (3 - 2 * t.y)), cube(haze, offset), t.x);\n"
    "}\n";

const char PEER_SCREEN_VERTEX[] =
    "out vec3 ray;\n"
    "void main() {\n"
    "    vec2 p = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1;\n"
    "    ray = forward + right * p.x / projection.x + down * p.y / projection.y;\n"
    "    gl_Position = vec4(p, 1, 1);\n"
    "}\n";

static void open_context(int32_t threads) {
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    setenv("LP_NUM_THREADS", count, true);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("GALLIUM_DRIVER", "llvmpipe", true);

    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLContext context = NULL;
    if (eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API))
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        errx(1, "cannot start OpenGL 4.5 on llvmpipe: EGL error %#x", (unsigned)eglGetError());
    if (!strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        errx(1, "OpenGL runs on %s, not on llvmpipe", glGetString(GL_RENDERER));
}

/* Leaves it bound. */
static GLuint create_frame_buffer(const workload *work, int32_t samples) {
    const GLenum parts[2][2] = {{GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8},
                                {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F}};
    GLuint frame_buffer = 0, buffers[2];
    glCreateFramebuffers(1, &frame_buffer);
    glBindFramebuffer(GL_FRAMEBUFFER, frame_buffer);
    glCreateRenderbuffers(2, buffers);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        glNamedRenderbufferStorageMultisample(buffers[i], samples > 1 ? samples : 0, parts[i][1], work->width,
                                              work->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, parts[i][0], GL_RENDERBUFFER, buffers[i]);
    }
    return frame_buffer;
}

static void upload_cubemap(GLenum unit, const brume_image *strip) {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &texture);
    glTextureStorage2D(texture, 1, GL_SRGB8_ALPHA8, strip->width, strip->width);
    glTextureSubImage3D(texture, 0, 0, 0, 0, strip->width, strip->width, 6, GL_RGBA, GL_UNSIGNED_BYTE,
                        strip->pixels);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glBindTextureUnit(unit, texture);
}

static brume_camera sun_camera(const workload *work) {
    const brume_scene_summary scene = brume_scene_summarize(work->scene);
    const dvec3 middle = dvec3_scale(dvec3_add(dvec3_from(scene.min), dvec3_from(scene.max)), 0.5),
                toward = dvec3_normalize(dvec3_from_floats(work->view.sun.direction));
    brume_camera camera = brume_camera_defaults();
    camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    camera.ortho_height = camera.far_plane = 2 * dvec3_length(dvec3_sub(dvec3_from(scene.max), middle));
    dvec3_store(camera.position, dvec3_add(middle, dvec3_scale(toward, camera.far_plane / 2)));
    dvec3_store(camera.look_at, middle);
    return camera;
}

peer peer_open(const workload *work, int32_t threads) {
    peer gl = {.work = work, .sun = sun_camera(work)};
    MUST(camera_resolve(&work->view.camera, work->width, work->height, &gl.camera, &error));
    open_context(threads);
    gl.shown = create_frame_buffer(work, 1);
    gl.drawn = work->view.samples > 1 ? create_frame_buffer(work, work->view.samples) : gl.shown;
    glViewport(0, 0, work->width, work->height);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    GLuint no_vertices = 0;
    glCreateVertexArrays(1, &no_vertices);
    glBindVertexArray(no_vertices);
    upload_cubemap(UNIT_SKY, &work->sky_faces);
    upload_cubemap(UNIT_HAZE, &work->haze_faces);
    upload_cubemap(UNIT_AMBIENT, &work->ambient_faces);
    return gl;
}

brume_image peer_picture(const peer *gl) {
    const brume_image picture = new_image(gl->work->width, gl->work->height, BRUME_FORMAT_RGBA8);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gl->shown);
    glReadPixels(0, 0, picture.width, picture.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
    const GLenum fault = glGetError();
    if (fault != GL_NO_ERROR)
        errx(1, "OpenGL error %#x", fault);
    return picture;
}

static void add_stage(GLuint program, GLenum stage, const char *defines, const char *source) {
    const char *parts[] = {"#version 450\n", defines, SHARED, stage == GL_FRAGMENT_SHADER ? FOG : "", source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1024];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        errx(1, "%s", log);
    }
    glAttachShader(program, shader);
}

static void set_vector(GLuint program, const char *name, dvec3 v) {
    glUniform3f(glGetUniformLocation(program, name), (float)v.x, (float)v.y, (float)v.z);
}

static void set_view(GLuint program, const camera_frame *camera, const brume_view *view) {
    set_vector(program, "right", camera->right);
    set_vector(program, "down", camera->down);
    set_vector(program, "forward", camera->forward);
    set_vector(program, "sun_direction", dvec3_normalize(dvec3_from_floats(view->sun.direction)));
    set_vector(program, "sun", dvec3_scale(dvec3_from_floats(view->sun.color), view->sun.intensity));
    set_vector(program, "ambient", dvec3_from_floats(view->ambient));
    set_vector(program, "mist", dvec3_from_floats(view->fog.height.color));

    const double near = camera->near_plane, far = camera->far_plane;
    glUniform4f(glGetUniformLocation(program, "projection"), (float)(2 * camera->focal_x / camera->width),
                (float)(2 * camera->focal_y / camera->height), (float)((far + near) / (far - near)),
                (float)(-2 * far * near / (far - near)));

    const brume_fog *fog = &view->fog;
    const float per_depth = 1 / (fog->distance.end - fog->distance.start);
    const float per_height = (float)(1 / (fog->height.max - fog->height.min));
    glUniform4f(glGetUniformLocation(program, "ramps"), per_depth, per_height,
                -fog->distance.start * per_depth, (float)(camera->position.y - fog->height.min) * per_height);
}

static void set_shadow_space(GLuint program, const peer *gl) {
    camera_frame sun;
    MUST(camera_resolve(&gl->sun, 1, 1, &sun, &error));
    const dvec3 axes[3] = {dvec3_scale(sun.right, sun.focal_x), dvec3_scale(sun.down, sun.focal_y),
                           dvec3_scale(sun.forward, 1 / gl->sun.far_plane)};
    float rows[3][4];
    for (int k = 0; k < 3; k++) {
        dvec3_store_floats(rows[k], axes[k]);
        rows[k][3] =
            (float)(dvec3_dot(axes[k], dvec3_sub(gl->camera.position, sun.position)) + (k < 2) * 0.5);
    }
    glUniformMatrix3x4fv(glGetUniformLocation(program, "to_shadow"), 1, GL_FALSE, (const float *)rows);
}

GLuint peer_program(const peer *gl, const char *defines, const char *vertex, const char *fragment) {
    const GLuint program = glCreateProgram();
    add_stage(program, GL_VERTEX_SHADER, defines, vertex);
    add_stage(program, GL_FRAGMENT_SHADER, defines, fragment);
    glLinkProgram(program);
    glUseProgram(program);
    set_view(program, &gl->camera, &gl->work->view);
    set_shadow_space(program, gl);
    return program;
}

GLuint peer_texture(GLenum unit, const brume_texture_options *options) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    static const GLint filters[3][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                        {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                        {GL_LINEAR, GL_NEAREST}};
    const brume_image *image = &options->image;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    if (image->format == BRUME_FORMAT_FLOAT)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, image->width, image->height, 0, GL_RED, GL_FLOAT,
                     image->pixels);
    else
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image->width, image->height, 0,
                     image->format == BRUME_FORMAT_RGB8 ? GL_RGB : GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    if (options->mip_filter != BRUME_FILTER_NONE)
        glGenerateMipmap(GL_TEXTURE_2D);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, wraps[options->wrap_u]);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, wraps[options->wrap_v]);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, filters[options->mip_filter][options->min_filter]);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filters[BRUME_FILTER_NONE][options->mag_filter]);
    return texture;
}
