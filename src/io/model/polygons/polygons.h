/* What the formats other than glTF have in common: polygons whose corners each name a position, a UV, a
 * normal and a colour. A reader fills the lists, and polygons_convert makes a draft's geometry of them. */
#pragma once

#include "io/model/draft.h"

#define ABSENT UINT32_MAX /* in place of an index */

typedef struct corner {
    uint32_t position, uv, normal, color;
} corner;

/* One corner makes a point, and two a line. */
typedef struct polygon {
    uint32_t first, count; /* of the corners */
    int32_t batch;
    uint32_t smoothing; /* faces with no normals share them where this is the same, unless it is 0 */
} polygon;

/* The polygons of one object that have one material. */
typedef struct polygon_batch {
    int32_t object, material;
} polygon_batch;

typedef struct polygon_object {
    const char *name;  /* lives as long as the model */
    uint32_t space;    /* objects that are placed alike share a number */
    model_part *parts; /* from polygons_convert */
    size_t part_count;
} polygon_object;

typedef struct uv_value {
    float of[2]; /* V runs upward */
} uv_value;

typedef struct normal_value {
    float of[3];
} normal_value;

typedef struct color_value {
    float of[4]; /* sRGB and alpha, from 0 to 1 */
} color_value;

/* All zeros but `work` is the empty mesh. */
typedef struct polygon_mesh {
    draft *work;
    LIST(dvec3) positions;
    LIST(uv_value) uvs, second_uvs; /* the second is empty, or as long as the first */
    LIST(normal_value) normals;
    LIST(color_value) colors;
    LIST(corner) corners; /* the reader has checked their indices */
    LIST(polygon) polygons;
    LIST(polygon_batch) batches;
    LIST(polygon_object) objects;
    LIST(draft_material) materials; /* the draft gets a variation of one for each way in which it is used */
} polygon_mesh;

/* Appends to one of a mesh's lists. False after any failure. */
#define POLYGONS_PUSH(mesh, list, ...) draft_allocated((mesh)->work, LIST_PUSH(&(mesh)->list, __VA_ARGS__))

/* Makes a polygon of the last `count` corners. */
static inline void polygons_close(polygon_mesh *mesh, size_t count, int32_t batch, uint32_t smoothing) {
    if (mesh->corners.count > 4 * (size_t)BRUME_MAX_TRIANGLES)
        DRAFT_FAIL(mesh->work, BRUME_ERROR_LIMIT, "the model has more triangles than the limit of %d",
                   BRUME_MAX_TRIANGLES);
    if (draft_ok(mesh->work))
        POLYGONS_PUSH(mesh, polygons,
                      (polygon){(uint32_t)(mesh->corners.count - count), (uint32_t)count, batch, smoothing});
}

/* Each of these three gives an index, or NONE after any failure. `name` is copied. */
int32_t polygons_add_object(polygon_mesh *mesh, const char *name, size_t length);
int32_t polygons_add_material(polygon_mesh *mesh, const draft_material *material);
int32_t polygons_find_batch(polygon_mesh *mesh, int32_t object, int32_t material); /* makes it if need be */

/* Shows every position as a point, with the normal and the colour of the same index if all have one. */
void polygons_add_cloud(polygon_mesh *mesh, int32_t batch);

/* Brings the colours from `first` on into 0..1. Files run up to 1, 255 or 65535, and do not say which. */
void polygons_scale_colors(polygon_mesh *mesh, size_t first, bool integers);

/* Gives each object its parts. */
void polygons_convert(polygon_mesh *mesh);

/* Converts the mesh, gives each object a node of its own, and releases the mesh. */
void polygons_finish(polygon_mesh *mesh);

void polygons_release(polygon_mesh *mesh);
