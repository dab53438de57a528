/* The model parts: their objects, and the build that places them. */
#include "io/model/3mf/3mf.h"

#include "core/numeric.h"
#include "io/model/3mf/reader.h"
#include "io/model/phong.h"
#include "io/model/text.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct placed_use {
    const object_use *use;
    int32_t object, parent;
    size_t depth;
} placed_use;

/* Puts a part in line to be read, once. */
static int32_t want_part(threemf_reader *reader, const char *path) {
    draft *work = reader->mesh.work;
    const int32_t part = package_find(&reader->zip, path);
    if (part == NONE)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the archive lacks the model \"%s\"", path);
    char key[32];
    snprintf(key, sizeof key, "wanted %d", part);
    if (!draft_recall(work, key).known)
        draft_remember(work, key, DRAFT_PUSH(work, &reader->parts, part));
    return part;
}

static void visit_relationship(void *user, const xml_element *element) {
    threemf_reader *reader = user;
    const char *type = xml_attribute(element, "Type"), *target = xml_attribute(element, "Target");
    if (type && target && strstr(type, "/3dmodel") && reader->parts.count == 0)
        want_part(reader, target);
}

static void read_unit(threemf_reader *reader, const char *name) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 0.01},
                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_is(text_of(name ? name : "millimeter"), units[i].name))
            reader->unit = units[i].metres;
    if (reader->unit == 0)
        DRAFT_FAIL(reader->mesh.work, BRUME_ERROR_INVALID, "\"%s\" is not a unit that 3MF defines", name);
}

static void start_object(threemf_reader *reader, const xml_element *element) {
    polygon_mesh *mesh = &reader->mesh;
    const char *name = xml_attribute(element, "name"), *type = xml_attribute(element, "type");
    const int32_t index = polygons_add_object(mesh, name, name ? strlen(name) : 0);
    const threemf_object object = {reader->components.count, 0, !type || strcmp(type, "other") != 0};
    if (DRAFT_PUSH(mesh->work, &reader->objects, object) == NONE)
        return;
    mesh->objects.items[index].space = (uint32_t)index;
    resource_add(reader, "object", element, index);
    reader->object.first_vertex = (uint32_t)mesh->positions.count;
    reader->object.group_id = attribute_index_or(mesh->work, element, "pid", ABSENT);
    reader->object.property = attribute_index_or(mesh->work, element, "pindex", 0);
    reader->object.batch = polygons_find_batch(mesh, index, PLAIN_MATERIAL);
}

static void read_vertex(polygon_mesh *mesh, const xml_element *element) {
    static const char *const names[] = {"x", "y", "z"};
    double point[3];
    for (int i = 0; i < 3; i++)
        point[i] = attribute_number(mesh->work, element, names[i]);
    POLYGONS_PUSH(mesh, positions, dvec3_from(point));
}

static void read_triangle(threemf_reader *reader, const xml_element *element) {
    static const char *const names[] = {"v1", "v2", "v3"};
    polygon_mesh *mesh = &reader->mesh;
    const size_t count = mesh->positions.count - reader->object.first_vertex;
    corner corners[3];
    for (int i = 0; i < 3; i++) {
        const uint32_t index = attribute_index(mesh->work, element, names[i]);
        if (index >= count)
            DRAFT_FAIL(mesh->work, BRUME_ERROR_INVALID, "index %u is out of range, as there are %zu vertices",
                       index, count);
        corners[i] = (corner){reader->object.first_vertex + index, ABSENT, ABSENT, ABSENT};
    }
    const int32_t material = resources_paint(reader, element, corners);
    const polygon_batch last = mesh->batches.items[reader->object.batch];
    if (last.material != material)
        reader->object.batch = polygons_find_batch(mesh, last.object, material);
    for (int i = 0; i < 3; i++)
        POLYGONS_PUSH(mesh, corners, corners[i]);
    polygons_close(mesh, 3, reader->object.batch, 0);
    if (xml_attribute(element, "paint_color") || xml_attribute(element, "mmu_segmentation"))
        draft_warn(mesh->work, "the colours that a slicer painted on it are left out");
}

static object_use read_use(threemf_reader *reader, const xml_element *element) {
    const char *path = xml_attribute(element, "path");
    object_use use = {.part = path ? want_part(reader, path) : reader->part};
    use.id = attribute_index(reader->mesh.work, element, "objectid");
    use.transform = attribute_transform(reader->mesh.work, element);
    return use;
}

static void warn_of_extension(draft *work, const char *name) {
    static const char *const extensions[][2] = {
        {"beamlattice", "beam lattices"},
        {"booleanshape", "Boolean shapes"},
        {"displacementmesh", "displacement maps"},
        {"levelset volumedata", "volumes"},
        {"pbspeculardisplayproperties pbmetallicdisplayproperties translucentdisplayproperties "
         "pbspeculartexturedisplayproperties pbmetallictexturedisplayproperties",
         "display properties, such as gloss,"},
    };
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (text_is_any(text_of(name), extensions[i][0]))
            draft_warn(work, "its %s are left out", extensions[i][1]);
}

static void visit_model(void *user, const xml_element *element) {
    threemf_reader *reader = user;
    draft *work = reader->mesh.work;
    const char *name = element->name;
    const bool in_object = reader->object.batch != NONE, in_root = reader->part == reader->parts.items[0];
    if (in_object && strcmp(name, "triangle") == 0) {
        read_triangle(reader, element);
    } else if (in_object && strcmp(name, "vertex") == 0) {
        read_vertex(&reader->mesh, element);
    } else if (in_object && strcmp(name, "component") == 0) {
        const object_use use = read_use(reader, element);
        if (DRAFT_PUSH(work, &reader->components, use) != NONE)
            reader->objects.items[reader->objects.count - 1].use_count++;
    } else if (strcmp(name, "object") == 0) {
        start_object(reader, element);
    } else if (strcmp(name, "slicestack") == 0) { /* whose vertices are of no mesh */
        reader->object.batch = NONE;
    } else if (in_root && strcmp(name, "item") == 0) {
        const object_use use = read_use(reader, element);
        DRAFT_PUSH(work, &reader->items, use);
    } else if (in_root && strcmp(name, "model") == 0) {
        read_unit(reader, xml_attribute(element, "unit"));
    } else if (!resources_visit(reader, element)) {
        warn_of_extension(work, name);
    }
}

/* PrusaSlicer keeps them in the object's own mesh, and says so only in its settings. */
static void visit_settings(void *user, const xml_element *element) {
    const char *key = xml_attribute(element, "key"), *value = xml_attribute(element, "value");
    if (key && value && strcmp(key, "volume_type") == 0 && strcmp(value, "ModelPart") != 0)
        draft_warn(user, "a slicer's volumes of the type %s are drawn as if they were printed", value);
}

static void read_parts(threemf_reader *reader) {
    draft *work = reader->mesh.work;
    const int32_t relationships = package_find(&reader->zip, "_rels/.rels"),
                  settings = package_find(&reader->zip, "Metadata/Slic3r_PE_model.config");
    if (relationships != NONE)
        package_parse(&reader->zip, relationships, visit_relationship, reader);
    if (reader->parts.count == 0)
        want_part(reader, "3D/3dmodel.model");
    for (size_t i = 0; i < reader->parts.count && draft_ok(work); i++) {
        reader->part = reader->parts.items[i];
        reader->object.batch = NONE;
        reader->last_group.id = ABSENT;
        package_parse(&reader->zip, reader->part, visit_model, reader);
    }
    if (settings != NONE)
        package_parse(&reader->zip, settings, visit_settings, work);
}

typedef LIST(placed_use) placed_uses;

static void place(const threemf_reader *reader, const object_use *use, int32_t parent, placed_uses *placed) {
    draft *work = reader->mesh.work;
    const int32_t object = resource_find(reader, "object", use->part, use->id);
    const size_t depth = parent == NONE ? 1 : placed->items[parent].depth + 1;
    if (object == NONE)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "it places object %u, which it does not define", use->id);
    else if (depth > reader->objects.count)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "its objects form a cycle, as components of each other");
    else if (!reader->objects.items[object].is_printed)
        draft_warn(work, "objects that are not for printing, such as a slicer's modifiers, are left out");
    else if (draft_spend(work, 1, sizeof(model_node)))
        DRAFT_PUSH(work, placed, (placed_use){use, object, parent, depth});
}

/* Each use of an object is a node, breadth first. */
static void make_nodes(const threemf_reader *reader) {
    draft *work = reader->mesh.work;
    placed_uses placed = {0};
    for (size_t i = 0; i < reader->items.count; i++)
        place(reader, &reader->items.items[i], NONE, &placed);
    for (size_t next = 0; next < placed.count && placed.count <= MODEL_MAX_NODES && draft_ok(work); next++) {
        const threemf_object *object = &reader->objects.items[placed.items[next].object];
        for (size_t i = 0; i < object->use_count; i++)
            place(reader, &reader->components.items[object->first_use + i], (int32_t)next, &placed);
    }
    affine *matrices =
        draft_make_nodes(work, placed.count) ? draft_keep(work, placed.count, sizeof *matrices) : NULL;
    for (size_t i = 0; matrices && i < placed.count; i++) {
        const polygon_object *object = &reader->mesh.objects.items[placed.items[i].object];
        model_node *node = &work->result->nodes[i];
        matrices[i] = placed.items[i].use->transform;
        node->matrix = &matrices[i];
        node->parent = placed.items[i].parent;
        node->name = object->name;
        node->parts = object->parts;
        node->part_count = object->part_count;
    }
    free(placed.items);
}

void threemf_read(draft *work, file_bytes file) {
    threemf_reader reader = {.mesh.work = work};
    const phong_material plain = phong_defaults();
    const draft_material material = phong_convert(work, &plain);
    polygons_add_material(&reader.mesh, &material);
    package_open(&reader.zip, work, file);
    read_parts(&reader);
    polygons_convert(&reader.mesh);
    make_nodes(&reader);
    for (size_t i = 0; i < reader.mesh.objects.count; i++)
        work->result->mesh_count += reader.mesh.objects.items[i].part_count > 0;
    work->result->root = (affine){{{reader.unit, 0, 0, 0}, {0, 0, reader.unit, 0}, {0, -reader.unit, 0, 0}}};
    polygons_release(&reader.mesh);
    package_close(&reader.zip);
    free(reader.parts.items);
    free(reader.objects.items);
    free(reader.components.items);
    free(reader.items.items);
    free(reader.groups.items);
}
