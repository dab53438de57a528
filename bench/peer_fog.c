#include "bench/peer.h"

static const char FRAGMENT[] = "layout(binding = 0) uniform sampler2D colors;\n"
                               "layout(binding = 1) uniform sampler2D depths;\n"
                               "in vec3 ray;\n"
                               "void main() {\n"
                               "    result = texelFetch(colors, ivec2(gl_FragCoord.xy), 0);\n"
                               "    float z = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;\n"
                               "    if (z < 1e9)\n"
                               "        result.rgb = fogged(result.rgb, ray * z, z);\n"
                               "}\n";

void peer_fog_prepare(const peer *gl, const brume_image *color, const brume_image *depth) {
    brume_texture_options plain = brume_texture_defaults();
    plain.min_filter = plain.mag_filter = BRUME_FILTER_NEAREST;
    plain.mip_filter = BRUME_FILTER_NONE;
    plain.image = *color;
    peer_texture(UNIT_COLOR, &plain);
    plain.image = *depth;
    peer_texture(UNIT_DEPTH, &plain);
    peer_program(gl, "", PEER_SCREEN_VERTEX, FRAGMENT);
}

void peer_fog_frame(void *unused) {
    (void)unused;
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
}
