/* A small glTF model: a red unit cube, with its vertices in a file of their own, "box.bin". */
#pragma once

/* `nodes` is the text of glTF nodes, of which the first is the scene's root; mesh 0 is the cube. `more` holds
 * further members of the file, each followed by a comma. An animation can use accessor 2, the times 0 and 1,
 * and accessor 3, a move from the origin to x = 4. Returns the path. */
const char *write_box_model(const char *name, const char *nodes, const char *more);

#define PLAIN_BOX "{\"mesh\": 0}"
#define SLIDING_ANIMATION(node)                                                                              \
    "\"animations\": [{\"name\": \"slide\", \"samplers\": [{\"input\": 2, \"output\": 3}], \"channels\": "   \
    "[{\"sampler\": 0, \"target\": {\"node\": " #node ", \"path\": \"translation\"}}]}],"
