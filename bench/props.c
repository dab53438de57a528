#include "bench/props.h"

#include "bench/measure.h"
#include "core/numeric.h"

#include <stdlib.h>
#include <string.h>

brume_texture *create_speckles(void) {
    enum {
        SIZE = 512
    };
    brume_texture_options options = brume_texture_defaults();
    options.image = new_image(SIZE, SIZE, BRUME_FORMAT_RGBA8);
    uint8_t(*texels)[4] = options.image.pixels;
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        uint32_t grey = 160;
        for (uint32_t scale = 1; scale <= 64; scale *= 8) {
            const uint32_t cell = (i / SIZE / scale * SIZE + i % SIZE / scale + scale) * 2654435761U;
            grey += (cell ^ cell >> 15) * 2246822519U >> 27;
        }
        memset(texels[i], (int)grey, 3);
        texels[i][3] = 255;
    }
    brume_texture *texture = NULL;
    MUST(brume_texture_create(&options, &texture, &error));
    free(options.image.pixels);
    return texture;
}

brume_mesh *create_tree(uint32_t segments) {
    enum {
        TIERS = 5
    };
    typedef struct vertex {
        float position[3], normal[3], uv[2];
    } vertex;
    const uint32_t per_tier = segments + 2; /* a rim that closes on itself, then the tip */
    vertex *vertices = must_allocate(TIERS * per_tier, sizeof *vertices);
    uint32_t(*triangles)[3] = must_allocate(TIERS * segments, sizeof *triangles);
    for (uint32_t tier = 0; tier < TIERS; tier++) {
        const float radius = 2.6F - 0.42F * (float)tier, bottom = 1.6F * (float)tier;
        const uint32_t first = tier * per_tier, tip = first + segments + 1;
        for (uint32_t i = 0; i <= segments; i++) {
            const double angle = 360.0 * i / segments;
            const float x = (float)sin_degrees(angle), z = (float)cos_degrees(angle);
            vertices[first + i] =
                (vertex){{radius * x, bottom, radius * z}, {0.8F * x, 0.6F, 0.8F * z}, {x, z}};
        }
        vertices[tip] = (vertex){.position = {0, bottom + 3.6F, 0}, .normal = {0, 1, 0}};
        for (uint32_t i = 0; i < segments; i++)
            memcpy(triangles[tier * segments + i], (uint32_t[]){first + i, first + i + 1, tip},
                   sizeof *triangles);
    }
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = TIERS * per_tier;
    options.positions = (brume_attribute){vertices->position, sizeof *vertices};
    options.normals = (brume_attribute){vertices->normal, sizeof *vertices};
    options.uvs[0] = (brume_attribute){vertices->uv, sizeof *vertices};
    options.triangle_count = TIERS * segments;
    options.indices = *triangles;
    brume_mesh *mesh = NULL;
    MUST(brume_mesh_create(&options, &mesh, &error));
    free(vertices);
    free(triangles);
    return mesh;
}
