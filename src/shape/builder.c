#include "shape/builder.h"

#include "core/error.h"

#include <stdlib.h>

uint32_t builder_vertex(mesh_builder *builder, dvec3 position, dvec3 normal, dvec3 color) {
    colored_vertex vertex = {.color[3] = 1};
    dvec3_store_floats(vertex.position, position);
    dvec3_store_floats(vertex.normal, dvec3_normalize(normal));
    dvec3_store_floats(vertex.color, color);
    builder->is_out_of_memory |= !LIST_PUSH(&builder->vertices, vertex);
    return (uint32_t)builder->vertices.count - 1;
}

void builder_triangle(mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    builder->is_out_of_memory |= !LIST_PUSH(&builder->indices, a) || !LIST_PUSH(&builder->indices, b) ||
                                 !LIST_PUSH(&builder->indices, c);
}

brume_status builder_finish(mesh_builder *builder, brume_mesh **mesh, brume_error *error) {
    brume_status status = builder->is_out_of_memory ? FAIL_MEMORY(error) : BRUME_OK;
    if (status == BRUME_OK) {
        const colored_vertex *vertices = builder->vertices.items;
        brume_mesh_options options = brume_mesh_defaults();
        options.vertex_count = builder->vertices.count;
        options.positions = (brume_attribute){vertices->position, sizeof *vertices};
        options.normals = (brume_attribute){vertices->normal, sizeof *vertices};
        options.colors = (brume_attribute){vertices->color, sizeof *vertices};
        options.triangle_count = builder->indices.count / 3;
        options.indices = builder->indices.items;
        status = brume_mesh_create(&options, mesh, error);
    }
    free(builder->vertices.items);
    free(builder->indices.items);
    return status;
}
