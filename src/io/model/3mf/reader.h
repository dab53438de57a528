/* What the files that read a 3MF's model parts share. */
#pragma once

#include "io/model/3mf/package.h"
#include "io/model/polygons/polygons.h"

/* The colours or the UVs of one resource, as a range of the mesh's. */
typedef struct property_group {
    uint32_t first, count;
    bool holds_uvs;
    int32_t material;
} property_group;

/* An item of the build, or a component of an object. */
typedef struct object_use {
    int32_t part;
    uint32_t id;
    affine transform;
} object_use;

typedef struct threemf_object {
    size_t first_use, use_count;
    bool is_printed;
} threemf_object;

typedef struct threemf_reader {
    polygon_mesh mesh;
    package zip;
    LIST(int32_t) parts;          /* those with models, in the order in which they were named */
    int32_t part;                 /* that is being read */
    double unit;                  /* in metres */
    LIST(threemf_object) objects; /* in step with the mesh's */
    LIST(object_use) components, items;
    LIST(property_group) groups;

    struct {
        uint32_t first_vertex, group_id, property; /* the last two are the default of its triangles */
        int32_t batch;
    } object; /* that is being read */
    struct {
        uint32_t id;
        int32_t index;
    } last_group; /* that was looked up */
} threemf_reader;

enum {
    PLAIN_MATERIAL = 0
};

/* attributes.c: each fails the draft if the attribute is malformed, or is missing and has no fallback. */
double attribute_number(draft *work, const xml_element *element, const char *name);
uint32_t attribute_index(draft *work, const xml_element *element, const char *name);
uint32_t attribute_index_or(draft *work, const xml_element *element, const char *name, uint32_t fallback);
color_value attribute_color(draft *work, const xml_element *element, const char *name);
affine attribute_transform(draft *work, const xml_element *element);

/* resources.c: ids are unique within a part. `kind` is a word, and an id that has no such resource gives
 * NONE. */
void resource_add(threemf_reader *reader, const char *kind, const xml_element *element, int32_t index);
int32_t resource_find(const threemf_reader *reader, const char *kind, int32_t part, uint32_t id);

/* False if the element is none of those that define colours and textures. */
bool resources_visit(threemf_reader *reader, const xml_element *element);

/* Gives the corners what the triangle's properties say, and returns its material. */
int32_t resources_paint(threemf_reader *reader, const xml_element *triangle, corner corners[3]);
