/* The linker routes each mesh and texture that is created through here. So llvmpipe gets just what Brume
 * got, whichever loader made it. */
#pragma once

#include <brume/brume.h>

typedef struct captured_vertex {
    float position[3], normal[3], color[4], uvs[2][2];
} captured_vertex;

typedef struct captured_mesh {
    captured_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
    float min[3], max[3];
    bool has_normals, has_colors, has_second_uvs;
} captured_mesh;

/* Copies are made from here on. */
void capture_start(void);

const captured_mesh *captured_mesh_of(const brume_mesh *mesh);

/* Its image is packed, and has 8-bit channels. */
const brume_texture_options *captured_texture_of(const brume_texture *texture);
