/* The statements of one material: those of Wavefront's specification, and the later ones for PBR. */
#include "core/numeric.h"
#include "io/model/obj/mtl.h"
#include "io/model/obj/statement.h"
#include "io/model/phong.h"
#include "io/model/search.h"

#include <stdio.h>

/* Numbers that are not given are NaN. */
typedef struct mtl_reader {
    draft *work;
    const mtl_file *file;
    phong_material result;
    float ambient[3], filter[3], dissolve, transparency, exponent, metallic, model, anisotropy, unused;
    phong_map ambient_map, displacement_map;
} mtl_reader;

static void leave_out(const mtl_reader *reader, const statement *line, const char *why) {
    const text whole = text_trim((text){line->keyword.at, line->rest.end});
    draft_warn(reader->work, "%s: \"%.*s\" in the material \"%s\" is left out: %s", reader->file->name,
               TEXT_SHOWN(whole), reader->result.name, why);
}

/* Leaves the floats alone past the numbers that there are. */
static size_t take_floats(text *rest, float *values, size_t most) {
    double numbers[3];
    const size_t count = statement_numbers(rest, numbers, most);
    for (size_t i = 0; i < count; i++)
        values[i] = narrow(numbers[i]);
    return count;
}

/* Takes the next word if it is one of `choices`. */
static bool accept(text *rest, const char *choices) {
    text after = *rest;
    if (!text_is_any(text_take_word(&after), choices))
        return false;
    *rest = after;
    return true;
}

static void read_color(const mtl_reader *reader, const statement *line, float color[3]) {
    static const float from_xyz[3][3] = {
        {3.2406f, -1.5372f, -0.4986f}, {-0.9689f, 1.8758f, 0.0415f}, {0.0557f, -0.2040f, 1.0570f}};
    text rest = line->rest;
    const bool xyz = accept(&rest, "xyz");
    float given[3];
    const size_t count = take_floats(&rest, given, 3);
    if (count != 1 && count != 3) {
        leave_out(reader, line,
                  accept(&rest, "spectral") ? "spectra are not supported" : "it needs three numbers");
        return;
    }
    if (count == 1)
        given[1] = given[2] = given[0];
    for (int i = 0; i < 3; i++)
        color[i] = xyz ? from_xyz[i][0] * given[0] + from_xyz[i][1] * given[1] + from_xyz[i][2] * given[2]
                       : given[i];
}

static void read_number(const mtl_reader *reader, const statement *line, float *value) {
    text rest = line->rest;
    if (accept(&rest, "-halo"))
        draft_warn(reader->work, "%s: -halo is left out, so opacity is even", reader->file->name);
    if (take_floats(&rest, value, 1) == 0)
        leave_out(reader, line, "it needs a number");
}

static void read_channel(text *rest, phong_map *map) {
    static const char *const names[] = {[CHANNEL_RED] = "r",
                                        [CHANNEL_GREEN] = "g",
                                        [CHANNEL_BLUE] = "b",
                                        [CHANNEL_ALPHA] = "m a",
                                        [CHANNEL_LUMINANCE] = "l z"};
    for (layer_channel channel = 0; channel < COUNT_OF(names); channel++)
        if (accept(rest, names[channel])) {
            map->layer.channel = channel;
            return;
        }
}

/* False when no option comes next. The last few only tune a renderer's filtering. */
static bool take_option(const mtl_reader *reader, text *rest, phong_map *map) {
    float values[3] = {0};
    if (accept(rest, "-s")) {
        values[0] = values[1] = 1;
        take_floats(rest, values, 3);
        map->mapping.transform[0][0] = values[0];
        map->mapping.transform[1][1] = values[1];
    } else if (accept(rest, "-o")) {
        take_floats(rest, values, 3);
        map->mapping.transform[0][2] = values[0];
        map->mapping.transform[1][2] = values[1];
    } else if (accept(rest, "-mm")) {
        take_floats(rest, &map->layer.bias, 1);
        take_floats(rest, &map->layer.gain, 1);
    } else if (accept(rest, "-bm")) {
        take_floats(rest, &map->strength, 1);
    } else if (accept(rest, "-clamp")) {
        map->wrap[0] = map->wrap[1] = accept(rest, "off 0 false") ? BRUME_WRAP_REPEAT : BRUME_WRAP_CLAMP;
        accept(rest, "on 1 true");
    } else if (accept(rest, "-imfchan")) {
        read_channel(rest, map);
    } else if (accept(rest, "-t")) {
        take_floats(rest, values, 3);
        if (values[0] != 0 || values[1] != 0)
            draft_warn(reader->work, "%s: the turbulence of -t is left out", reader->file->name);
    } else if (accept(rest, "-blendu -blendv -cc -boost -texres -type -colorspace")) {
        text_take_word(rest);
    } else {
        return false;
    }
    return true;
}

/* The name may hold spaces, and some programs put the options after it. */
static text take_file_name(const mtl_reader *reader, text rest, phong_map *map) {
    while (take_option(reader, &rest, map))
        ;
    const char *start = rest.at;
    while (text_length(text_take_word(&rest)) > 0) {
        text after = rest;
        phong_map changed = *map;
        while (take_option(reader, &after, &changed))
            ;
        if (after.at != rest.at && statement_ends(&after)) {
            *map = changed;
            break;
        }
        rest.at = after.at;
    }
    return statement_name((text){start, rest.at});
}

static void read_map(const mtl_reader *reader, const statement *line, phong_map *map) {
    const text name = take_file_name(reader, line->rest, map);
    if (text_length(name) == 0 || text_is(name, ".")) /* as Blender writes for an image with no file */
        return;
    char written[1024];
    snprintf(written, sizeof written, "%.*s", (int)MIN(text_length(name), sizeof written), name.at);
    map->named = true;
    map->layer.image = search_image(reader->work, reader->file->folder, written);
}

/* Three maps in one image, in the order of its channels. */
static void read_packed_maps(mtl_reader *reader, const statement *line, const phong_slot slots[3]) {
    for (layer_channel channel = CHANNEL_RED; channel <= CHANNEL_BLUE; channel++) {
        read_map(reader, line, &reader->result.maps[slots[channel]]);
        reader->result.maps[slots[channel]].layer.channel = channel;
    }
}

static phong_map *find_map(mtl_reader *reader, text keyword) {
    static const char *const keywords[PHONG_SLOT_COUNT] = {[PHONG_DIFFUSE] = "map_kd",
                                                           [PHONG_OPACITY] = "map_d map_opacity map_tr",
                                                           [PHONG_SPECULAR] = "map_ks",
                                                           [PHONG_SHININESS] = "map_ns",
                                                           [PHONG_ROUGHNESS] = "map_pr",
                                                           [PHONG_METALLIC] = "map_pm",
                                                           [PHONG_NORMAL] = "norm map_norm map_normal map_kn",
                                                           [PHONG_BUMP] = "bump map_bump",
                                                           [PHONG_OCCLUSION] = "map_ao",
                                                           [PHONG_EMISSIVE] = "map_ke map_emissive",
                                                           [PHONG_SHEEN] = "map_ps",
                                                           [PHONG_CLEARCOAT] = "map_pc",
                                                           [PHONG_CLEARCOAT_ROUGHNESS] = "map_pcr"};
    phong_map *maps = reader->result.maps;
    if (reader->file->from_blender && text_is_any(keyword, "map_ns map_refl refl"))
        return &maps[text_is(keyword, "map_ns") ? PHONG_ROUGHNESS : PHONG_METALLIC];
    for (phong_slot slot = 0; slot < PHONG_SLOT_COUNT; slot++)
        if (text_is_any(keyword, keywords[slot]))
            return &maps[slot];
    return text_is(keyword, "map_ka")              ? &reader->ambient_map
           : text_is_any(keyword, "disp map_disp") ? &reader->displacement_map
                                                   : NULL;
}

static bool read_factor(mtl_reader *reader, const statement *line) {
    phong_material *result = &reader->result;
    const struct {
        const char *keywords;
        float *value;
        bool is_color;
    } factors[] = {
        {"kd", result->diffuse, true},
        {"ks", result->specular, true},
        {"ka", reader->ambient, true},
        {"ke", result->emissive, true},
        {"tf kt", reader->filter, true},
        {"ns", &reader->exponent, false},
        {"d", &reader->dissolve, false},
        {"tr", &reader->transparency, false},
        {"ni", &result->ior, false},
        {"illum", &reader->model, false},
        {"pr", &result->roughness, false},
        {"pm", &reader->metallic, false},
        {"ps", &result->sheen, false},
        {"pc", &result->clearcoat, false},
        {"aniso", &reader->anisotropy, false},
        {"pcr", &result->clearcoat_roughness, false},
        {"anisor sharpness km", &reader->unused, false},
    };
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        if (text_is_any(line->keyword, factors[i].keywords)) {
            (factors[i].is_color ? read_color : read_number)(reader, line, factors[i].value);
            return true;
        }
    return false;
}

static void read_statement(mtl_reader *reader, const statement *line) {
    if (*line->keyword.at == '#' || read_factor(reader, line) || text_is(line->keyword, "map_aat"))
        return;
    phong_map *map = find_map(reader, line->keyword);
    if (map)
        read_map(reader, line, map);
    else if (text_is(line->keyword, "map_orm"))
        read_packed_maps(reader, line,
                         (const phong_slot[]){PHONG_OCCLUSION, PHONG_ROUGHNESS, PHONG_METALLIC});
    else if (text_is(line->keyword, "map_rma"))
        read_packed_maps(reader, line,
                         (const phong_slot[]){PHONG_ROUGHNESS, PHONG_METALLIC, PHONG_OCCLUSION});
    else if (text_is_any(line->keyword, "refl map_refl"))
        leave_out(reader, line, "surfaces reflect the scene's sky");
    else
        leave_out(reader, line,
                  text_is(line->keyword, "decal") ? "decals are not supported"
                                                  : "it is not a statement of MTL");
}

static float brightest(const float color[3]) {
    return MAX(MAX(color[0], color[1]), color[2]);
}

/* Blender writes its own roughness as Ns, its metalness as Ka and its transmission as Tf. */
static void interpret_blender(mtl_reader *reader) {
    phong_material *result = &reader->result;
    if (result->roughness < 0 && reader->exponent >= 0)
        result->roughness = 1 - sqrtf(MIN(reader->exponent / 1000, 1.0f));
    if (isnan(reader->metallic) && (reader->model == 3 || reader->model == 6) && reader->ambient[0] >= 0)
        result->metallic = reader->ambient[0];
    if (reader->filter[0] > 0)
        result->transmission = reader->filter[0];
}

/* Ray tracers' mirrors and glass have next to no diffuse colour. Maya writes its opacity as Tf. */
static void interpret_model(mtl_reader *reader) {
    phong_material *result = &reader->result;
    const bool dark = brightest(result->diffuse) <= 0.1f && !result->maps[PHONG_DIFFUSE].named;
    const float model = reader->model,
                filter = (reader->filter[0] + reader->filter[1] + reader->filter[2]) / 3;
    if ((model == 6 || model == 7) && dark && result->ior > 1 && filter >= 0) {
        result->transmission = 1;
        for (int channel = 0; channel < 3; channel++)
            result->diffuse[channel] = filter > 0.3f ? reader->filter[channel] : 1;
    } else if ((model == 3 || model == 5 || model == 8) && dark && isnan(reader->metallic)) {
        result->metallic = metalness_of_specular(result->diffuse, result->specular);
    } else if (model == 4 && isnan(reader->dissolve) && isnan(reader->transparency) && filter > 0) {
        result->opacity = filter;
    }
}

static void interpret_maps(mtl_reader *reader) {
    phong_map *maps = reader->result.maps;
    const phong_map *ambient = &reader->ambient_map, *displacement = &reader->displacement_map;
    if (ambient->named && !maps[PHONG_DIFFUSE].named)
        maps[PHONG_DIFFUSE] = *ambient;
    else if (!maps[PHONG_OCCLUSION].named && ambient->layer.image != maps[PHONG_DIFFUSE].layer.image)
        maps[PHONG_OCCLUSION] = *ambient;
    if (displacement->layer.image == NONE)
        return;
    if (!maps[PHONG_BUMP].named && !maps[PHONG_NORMAL].named)
        maps[PHONG_BUMP] = *displacement;
    draft_warn(reader->work, "%s: the displacement map \"%s\" moves no vertices", reader->file->name,
               reader->work->images.items[displacement->layer.image].name);
}

static void interpret(mtl_reader *reader) {
    phong_material *result = &reader->result;
    result->opacity = !isnan(reader->dissolve)       ? reader->dissolve
                      : !isnan(reader->transparency) ? 1 - reader->transparency
                                                     : 1;
    result->shininess = reader->exponent;
    result->metallic = reader->metallic;
    if (reader->dissolve <= 0 && !result->maps[PHONG_OPACITY].named)
        draft_warn(reader->work, "%s: the material \"%s\" would be invisible with d 0, so it is drawn opaque",
                   reader->file->name, result->name);
    if (reader->anisotropy > 0)
        draft_warn(reader->work, "%s: anisotropy is left out", reader->file->name);
    if (brightest(result->diffuse) > 2) /* some write bytes */
        for (int channel = 0; channel < 3; channel++)
            result->diffuse[channel] =
                brume_srgb_to_linear(CLAMP(result->diffuse[channel] / 255, 0.0f, 1.0f));
    if (reader->model < 2) /* the models with no highlight */
        memset(result->specular, 0, sizeof result->specular);
    interpret_maps(reader);
    (reader->file->from_blender ? interpret_blender : interpret_model)(reader);
}

draft_material mtl_read_entry(draft *work, const mtl_entry *entry, const char *name) {
    mtl_reader reader = {work, &entry->file, phong_defaults(), .ambient = {NAN}, .filter = {NAN}};
    reader.dissolve = reader.transparency = reader.exponent = reader.metallic = reader.model = NAN;
    reader.ambient_map = reader.displacement_map = reader.result.maps[PHONG_DIFFUSE];
    reader.result.name = name;
    text rest = entry->body;
    for (statement line; statement_take(work, &rest, &line) && !text_is(line.keyword, "newmtl");)
        read_statement(&reader, &line);
    /* Many names may lead to one long entry. */
    draft_spend(work, (uint64_t)(rest.at - entry->body.at), 16);
    interpret(&reader);
    return phong_convert(work, &reader.result);
}
