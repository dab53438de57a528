/* Colours and textures, which the format calls properties. */
#include "io/model/3mf/reader.h"

#include "io/model/phong.h"
#include "io/model/search.h"
#include "io/model/text.h"

#include <stdio.h>
#include <string.h>

enum {
    KEY_SIZE = 48
};

static void resource_key(char key[KEY_SIZE], const char *kind, int32_t part, uint32_t id) {
    snprintf(key, KEY_SIZE, "%s %d %u", kind, part, id);
}

void resource_add(threemf_reader *reader, const char *kind, const xml_element *element, int32_t index) {
    char key[KEY_SIZE];
    resource_key(key, kind, reader->part, attribute_index(reader->mesh.work, element, "id"));
    draft_remember(reader->mesh.work, key, index);
}

int32_t resource_find(const threemf_reader *reader, const char *kind, int32_t part, uint32_t id) {
    char key[KEY_SIZE];
    resource_key(key, kind, part, id);
    const draft_link link = draft_recall(reader->mesh.work, key);
    return link.known ? link.index : NONE;
}

static int32_t find_image(threemf_reader *reader, const char *path) {
    draft *work = reader->mesh.work;
    const int32_t part = package_find(&reader->zip, path);
    if (part == NONE) {
        draft_warn(work, "the texture \"%s\" is left out: the archive lacks it", path);
        return NONE;
    }
    const file_bytes bytes = package_read(&reader->zip, part);
    return draft_ok(work) ? search_embedded_image(work, path, bytes.data, bytes.size) : NONE;
}

static brume_wrap read_wrap(const xml_element *element, const char *name) {
    const char *style = xml_attribute(element, name);
    return !style || strcmp(style, "wrap") == 0 ? BRUME_WRAP_REPEAT
           : strcmp(style, "mirror") == 0       ? BRUME_WRAP_MIRROR
                                                : BRUME_WRAP_CLAMP;
}

static void read_texture(threemf_reader *reader, const xml_element *element) {
    const char *path = xml_attribute(element, "path");
    phong_material source = phong_defaults();
    phong_map *map = &source.maps[PHONG_DIFFUSE];
    source.name = draft_keep_text(reader->mesh.work, path ? path : "");
    map->layer.image = find_image(reader, source.name);
    map->wrap[0] = read_wrap(element, "tilestyleu");
    map->wrap[1] = read_wrap(element, "tilestylev");
    const draft_material material = phong_convert(reader->mesh.work, &source);
    resource_add(reader, "texture", element, polygons_add_material(&reader->mesh, &material));
}

static void add_group(threemf_reader *reader, const xml_element *element, property_group group) {
    resource_add(reader, "group", element, DRAFT_PUSH(reader->mesh.work, &reader->groups, group));
    reader->last_group.id = ABSENT;
}

static void start_uvs(threemf_reader *reader, const xml_element *element) {
    const uint32_t id = attribute_index(reader->mesh.work, element, "texid");
    const int32_t material = resource_find(reader, "texture", reader->part, id);
    if (material == NONE)
        DRAFT_FAIL(reader->mesh.work, BRUME_ERROR_INVALID, "there is no texture %u", id);
    add_group(reader, element, (property_group){(uint32_t)reader->mesh.uvs.count, 0, true, material});
}

/* Counts one more in the latest group, if that is of this kind. */
static bool extend_group(threemf_reader *reader, bool holds_uvs) {
    property_group *group = reader->groups.count ? &reader->groups.items[reader->groups.count - 1] : NULL;
    return group && group->holds_uvs == holds_uvs && ++group->count;
}

bool resources_visit(threemf_reader *reader, const xml_element *element) {
    polygon_mesh *mesh = &reader->mesh;
    const char *name = element->name;
    if (strcmp(name, "texture2d") == 0) {
        read_texture(reader, element);
    } else if (strcmp(name, "texture2dgroup") == 0) {
        start_uvs(reader, element);
    } else if (strcmp(name, "basematerials") == 0 || strcmp(name, "colorgroup") == 0) {
        add_group(reader, element, (property_group){.first = (uint32_t)mesh->colors.count});
    } else if (strcmp(name, "tex2coord") == 0 && extend_group(reader, true)) {
        const uv_value uv = {{narrow(attribute_number(mesh->work, element, "u")),
                              narrow(attribute_number(mesh->work, element, "v"))}};
        POLYGONS_PUSH(mesh, uvs, uv);
    } else if ((strcmp(name, "base") == 0 || strcmp(name, "color") == 0) && extend_group(reader, false)) {
        POLYGONS_PUSH(mesh, colors,
                      attribute_color(mesh->work, element, name[0] == 'b' ? "displaycolor" : "color"));
    } else {
        return false;
    }
    return true;
}

static const property_group *find_group(threemf_reader *reader, uint32_t id) {
    if (reader->last_group.id != id) {
        reader->last_group.id = id;
        reader->last_group.index = resource_find(reader, "group", reader->part, id);
        if (reader->last_group.index == NONE)
            draft_warn(reader->mesh.work,
                       "some colours are left out, as they are mixed, layered or not defined");
    }
    return reader->last_group.index == NONE ? NULL : &reader->groups.items[reader->last_group.index];
}

int32_t resources_paint(threemf_reader *reader, const xml_element *triangle, corner corners[3]) {
    draft *work = reader->mesh.work;
    const bool own = xml_attribute(triangle, "p1");
    const uint32_t id =
        own ? attribute_index_or(work, triangle, "pid", reader->object.group_id) : reader->object.group_id;
    const property_group *group = id == ABSENT ? NULL : find_group(reader, id);
    if (!group)
        return PLAIN_MATERIAL;
    static const char *const names[] = {"p1", "p2", "p3"};
    const uint32_t first = attribute_index_or(work, triangle, "p1", reader->object.property);
    for (int i = 0; i < 3; i++) {
        const uint32_t index = own ? attribute_index_or(work, triangle, names[i], first) : first;
        if (index >= group->count)
            DRAFT_FAIL(work, BRUME_ERROR_INVALID, "property %u is out of range, as resource %u has %u", index,
                       id, group->count);
        *(group->holds_uvs ? &corners[i].uv : &corners[i].color) = group->first + index;
    }
    return group->material;
}
