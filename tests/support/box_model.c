#include "support/box_model.h"

#include "support/scratch.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

const char *write_box_model(const char *name, const char *nodes, const char *more) {
    struct {
        float corners[8][3];
        uint16_t indices[36];
        float times[2], moves[2][3];
    } data = {.indices = {1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2, 2, 6, 7, 2, 7, 3,
                          0, 1, 5, 0, 5, 4, 4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1},
              .times = {0, 1},
              .moves = {{0, 0, 0}, {4, 0, 0}}};
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            data.corners[corner][axis] = corner >> axis & 1 ? 0.5F : -0.5F;
    scratch_write("box.bin", &data, sizeof data);

    char text[4096];
    snprintf(text, sizeof text,
             "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [%s], %s"
             "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1, "
             "\"material\": 0}]}],"
             "\"materials\": [{\"pbrMetallicRoughness\": {\"baseColorFactor\": [0.8, 0, 0, 1], "
             "\"metallicFactor\": 0}}],"
             "\"buffers\": [{\"uri\": \"%s\", \"byteLength\": 200}],"
             "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 200}], \"accessors\": ["
             "{\"bufferView\": 0, \"componentType\": 5126, \"count\": 8, \"type\": \"VEC3\"},"
             "{\"bufferView\": 0, \"byteOffset\": 96, \"componentType\": 5123, \"count\": 36, \"type\": "
             "\"SCALAR\"},"
             "{\"bufferView\": 0, \"byteOffset\": 168, \"componentType\": 5126, \"count\": 2, \"type\": "
             "\"SCALAR\"},"
             "{\"bufferView\": 0, \"byteOffset\": 176, \"componentType\": 5126, \"count\": 2, \"type\": "
             "\"VEC3\"}]}",
             nodes, more, strchr(name, '/') ? "../box.bin" : "box.bin");
    return scratch_text(name, text);
}
