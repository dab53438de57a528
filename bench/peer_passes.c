/* Fog as an engine adds it: one shader over the screen, which reads a clear picture and its depth. */
#include "bench/measure.h"
#include "bench/peer.h"

#include <stdlib.h>

#define READS_CLEAR_PICTURE                                                                                  \
    "layout(binding = 0) uniform sampler2D colors;\n"                                                        \
    "layout(binding = 1) uniform sampler2D depths;\n"                                                        \
    "in vec3 ray;\n"                                                                                         \
    "void main() {\n"                                                                                        \
    "    result = texelFetch(colors, ivec2(gl_FragCoord.xy), 0);\n"                                          \
    "    float z = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;\n"

static const char BOTH_FOGS[] = READS_CLEAR_PICTURE "    if (z < 1e9)\n"
                                                    "        result.rgb = fogged(result.rgb, ray * z, z);\n"
                                                    "}\n";

/* The steps span the part of the ray that the shadow map covers, and Jimenez's interleaved gradient noise
 * shifts them. The light of each step is integrated exactly, so only its shadow is an estimate. */
static const char SHAFTS[] =
    "layout(binding = 4) uniform sampler2D shadow_map;\n"
    "uniform vec3 air;\n"
    "uniform float density, g;\n" READS_CLEAR_PICTURE "    vec3 v = normalize(ray);\n"
    "    vec3 eye = vec4(0, 0, 0, 1) * to_shadow, along = vec4(v, 0) * to_shadow;\n"
    "    vec3 exits = (step(0, along) - eye) / along;\n"
    "    float d = min(z, 1e9) * length(ray), stride = min(min(d, exits.x), min(exits.y, exits.z)) / 64;\n"
    "    float jitter = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));\n"
    "    float survival = exp(-density * stride), kept = 1, dark = 0;\n"
    "    vec3 p = eye + along * stride * jitter;\n"
    "    for (int i = 0; i < 64; i++, p += along * stride, kept *= survival)\n"
    "        dark += textureLod(shadow_map, p.xy, 0).r < p.z ? kept : 0;\n"
    "    float t = exp(-density * d), base = 1 + g * g - 2 * g * dot(v, sun_direction);\n"
    "    float phase = (1 - g * g) / (4 * base * sqrt(base));\n"
    "    result.rgb = mix(air, result.rgb, t) + sun * phase * (1 - t - dark * (1 - survival));\n"
    "}\n";

static void upload_image(GLenum unit, const brume_image *image) {
    brume_texture_options plain = brume_texture_defaults();
    plain.min_filter = plain.mag_filter = BRUME_FILTER_NEAREST;
    plain.wrap_u = plain.wrap_v = BRUME_WRAP_CLAMP;
    plain.mip_filter = BRUME_FILTER_NONE;
    plain.image = *image;
    peer_texture(unit, &plain);
}

static GLuint prepare_pass(const peer *gl, const char *fragment) {
    const clear_picture clear = clear_picture_create(gl->work);
    upload_image(UNIT_COLOR, &clear.color);
    upload_image(UNIT_DEPTH, &clear.depth);
    clear_picture_release(&clear);
    return peer_program(gl, "", PEER_SCREEN_VERTEX, fragment);
}

void peer_fog_prepare(const peer *gl) {
    prepare_pass(gl, BOTH_FOGS);
}

/* Brume draws it, outside the timed frames. */
static void upload_shadow_map(const peer *gl) {
    workload from_sun = *gl->work;
    from_sun.width = from_sun.height = SHADOW_MAP_SIZE;
    from_sun.view.camera = gl->sun;
    const clear_picture map = clear_picture_create(&from_sun);
    for (size_t i = 0; i < (size_t)SHADOW_MAP_SIZE * SHADOW_MAP_SIZE; i++)
        ((float *)map.depth.pixels)[i] /= (float)gl->sun.far_plane;
    upload_image(UNIT_SHADOW, &map.depth);
    clear_picture_release(&map);
}

void peer_shafts_prepare(const peer *gl) {
    upload_shadow_map(gl);
    const brume_fog *fog = &gl->work->view.fog;
    const GLuint program = prepare_pass(gl, SHAFTS);
    glUniform3fv(glGetUniformLocation(program, "air"), 1, fog->atmosphere.color);
    glUniform1f(glGetUniformLocation(program, "density"), fog->atmosphere.first.density);
    glUniform1f(glGetUniformLocation(program, "g"), fog->scattering.anisotropy);
}
