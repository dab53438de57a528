#include "io/model/obj/mtl.h"

#include "core/numeric.h"
#include "io/model/obj/statement.h"
#include "io/model/phong.h"
#include "io/model/search.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_FILES = 4096,
    NAME_SIZE = 1024,
};

/* The loose key serves where the two files disagree on case, or on spaces and underscores. */
static void entry_key(char key[DRAFT_KEY_SIZE], text name, bool loose) {
    snprintf(key, DRAFT_KEY_SIZE, "newmtl %d %.*s", loose, (int)MIN(text_length(name), NAME_SIZE), name.at);
    if (!loose)
        return;
    text_lower(key);
    for (char *space = key; (space = strchr(space, ' '));)
        *space = '_';
}

/* Of two that share a name, the first counts, as the format says. */
static void list_entries(draft *work, mtl_library *library, mtl_file file) {
    text rest = file.whole;
    const size_t before = library->entries.count;
    bool has_statements = false;
    for (statement next; statement_take(work, &rest, &next);) {
        has_statements = has_statements || *next.keyword.at != '#';
        if (!has_statements && text_is(text_take_word(&(text){next.rest.at, next.rest.end}), "blender"))
            file.from_blender = true;
        if (!text_is(next.keyword, "newmtl") || !draft_spend(work, 4, sizeof(mtl_entry)))
            continue;
        const int32_t index = DRAFT_PUSH(work, &library->entries, (mtl_entry){file, rest});
        for (int loose = 0; loose < 2; loose++) {
            char key[DRAFT_KEY_SIZE];
            entry_key(key, statement_name(next.rest), loose);
            if (!draft_recall(work, key).known)
                draft_remember(work, key, index);
        }
    }
    if (has_statements && library->entries.count == before)
        draft_warn(work, "\"%s\" is left out: it has no newmtl line, so it is not a material library",
                   file.name);
}

static void add_file(draft *work, mtl_library *library, const char *name, const found_file *found) {
    char key[DRAFT_KEY_SIZE];
    snprintf(key, sizeof key, "library %s", found->path);
    if (draft_recall(work, key).known)
        return;
    draft_remember(work, key, NONE);
    if (library->file_count++ == MAX_FILES)
        DRAFT_FAIL(work, BRUME_ERROR_LIMIT, "the model names more material files than the limit of %d",
                   MAX_FILES);
    const file_bytes bytes = draft_decode_text(work, folder_read(work, found->path));
    const char *folder = draft_adopt(work, path_folder(folder_relative(work, found->path)));
    if (draft_ok(work))
        list_entries(
            work, library,
            (mtl_file){text_of_file(bytes), draft_keep_name(work, name, strlen(name)), folder, false});
}

static bool try_name(draft *work, mtl_library *library, text name, bool must_exist) {
    char written[NAME_SIZE], key[DRAFT_KEY_SIZE];
    snprintf(written, sizeof written, "%.*s", (int)MIN(text_length(name), NAME_SIZE), name.at);
    snprintf(key, sizeof key, "mtllib %d %s", must_exist, written);
    const draft_link earlier = draft_recall(work, key);
    if (earlier.known || !written[0])
        return earlier.index == 1;
    const found_file found = search_file(work, "", written);
    if (found.outcome == LOOKUP_FOUND) {
        add_file(work, library, written, &found);
    } else if (must_exist) {
        draft_warn(work, "the material library \"%s\" is left out: %s",
                   draft_keep_name(work, written, strlen(written)), found.reason.message);
        library->incomplete = true;
    }
    return draft_remember(work, key, found.outcome == LOOKUP_FOUND) == 1;
}

/* Spaces part the names, but may be within one too. So a name runs to the next word that ends in .mtl. */
void mtl_open(draft *work, mtl_library *library, text names) {
    text rest = statement_name(names);
    if (try_name(work, library, rest, false))
        return;
    const char *start = rest.at;
    for (text word; draft_ok(work) && text_length(word = text_take_word(&rest)) > 0;) {
        word.end -= word.end[-1] == '"';
        if (rest.at < rest.end && (text_length(word) < 4 || !text_is((text){word.end - 4, word.end}, ".mtl")))
            continue;
        try_name(work, library, statement_name((text){start, rest.at}), true);
        start = rest.at;
    }
}

void mtl_open_namesake(draft *work, mtl_library *library) {
    const char *slash = strrchr(work->path, '/'), *stem = slash ? slash + 1 : work->path;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s.mtl", (int)(path_extension(stem) - stem), stem);
    if (library->file_count == 0 && try_name(work, library, text_of(name), false) && library->incomplete)
        draft_warn(work, "\"%s\" is used in its place", name);
}

draft_material mtl_material(draft *work, const mtl_library *library, text name) {
    phong_material plain = phong_defaults();
    plain.name = draft_keep_name(work, name.at, text_length(name));
    for (int loose = 0; loose < 2 && draft_ok(work); loose++) {
        char key[DRAFT_KEY_SIZE];
        entry_key(key, name, loose);
        const draft_link entry = draft_recall(work, key);
        if (entry.known)
            return mtl_read_entry(work, &library->entries.items[entry.index], plain.name);
    }
    if (!library->incomplete && plain.name[0] && !text_is_any(name, "(null) none default"))
        draft_warn(work, "the material \"%s\" is left out: %s", plain.name,
                   library->file_count ? "no library defines it" : "no mtllib line names a library");
    return phong_convert(work, &plain);
}
