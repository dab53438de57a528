#include "io/model/search.h"

#include "core/numeric.h"
#include "io/image/codecs.h"
#include "io/model/text.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <uriparser/Uri.h>

enum {
    PATH_SIZE = 1024,
    LONGEST_END = 4, /* in folders and a name */
    HEAD_SIZE = 256, /* which tells an image's format */
};

static void entry_key(char key[DRAFT_KEY_SIZE], const char *folder, const char *name, size_t length) {
    const int start = snprintf(key, DRAFT_KEY_SIZE, "entry %s/", folder);
    snprintf(key + start, DRAFT_KEY_SIZE - (size_t)start, "%.*s", (int)length, name);
    text_lower(key + start);
}

/* Each folder is listed once. Of names that differ only in case, the first in order wins. */
static void list_folder(draft *work, const char *folder) {
    char key[DRAFT_KEY_SIZE];
    entry_key(key, folder, "", 0);
    if (draft_recall(work, key).known)
        return;
    draft_remember(work, key, NONE);
    DIR *listing = folder_open(work, folder);
    for (const struct dirent *entry; listing && draft_ok(work) && (entry = readdir(listing));) {
        entry_key(key, folder, entry->d_name, strlen(entry->d_name));
        const draft_link rival = draft_recall(work, key);
        if (rival.known && strcmp(work->folder_entries.items[rival.index], entry->d_name) < 0)
            continue;
        const char *name = draft_adopt(work, strdup(entry->d_name));
        draft_remember(work, key, DRAFT_PUSH(work, &work->folder_entries, name));
    }
    if (listing)
        closedir(listing);
}

/* Appends each part of `path` to `found` as it is spelled on the disk. False if one is not there. */
static bool follow_in_any_case(draft *work, const char *path, char found[PATH_SIZE]) {
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 0 || (length == 1 && *path == '.'))
            continue;
        char key[DRAFT_KEY_SIZE];
        list_folder(work, found);
        entry_key(key, found, path, length);
        const draft_link entry = draft_recall(work, key);
        const size_t used = strlen(found);
        if (!entry.known || !draft_ok(work) ||
            (size_t)snprintf(found + used, PATH_SIZE - used, "/%s",
                             work->folder_entries.items[entry.index]) >= PATH_SIZE - used)
            return false;
    }
    return true;
}

static bool try_end(draft *work, const char *base, const char *end, found_file *file) {
    const char *const places[][2] = {{base, ""},      {"", ""},    {base, "textures"}, {"", "textures"},
                                     {"", "texture"}, {"", "tex"}, {"", "images"},     {"", "maps"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char path[PATH_SIZE] = ".";
        if (!follow_in_any_case(work, places[i][0], path) || !follow_in_any_case(work, places[i][1], path) ||
            !follow_in_any_case(work, end, path))
            continue;
        const found_file nearby = folder_find(work, path);
        if (nearby.outcome == LOOKUP_FOUND) {
            *file = nearby;
            return true;
        }
    }
    return false;
}

static bool try_ends(draft *work, const char *base, const char *name, found_file *file) {
    size_t parts = 1;
    for (const char *at = name; *at; at++)
        parts += *at == '/';
    for (const char *end = name; parts > 0; parts--, end += strcspn(end, "/") + 1)
        if (parts <= LONGEST_END && try_end(work, base, end, file))
            return true;
    return false;
}

found_file search_file(draft *work, const char *base, const char *name) {
    char written[PATH_SIZE], joined[2 * PATH_SIZE];
    snprintf(written, sizeof written, "%s", name);
    for (char *slash = written; (slash = strchr(slash, '\\'));)
        *slash = '/';
    const bool absolute = written[0] == '/' || !base[0];
    snprintf(joined, sizeof joined, "%.1000s%s%s", absolute ? "" : base, absolute ? "" : "/", written);
    found_file file = folder_find(work, joined);
    if (file.outcome == LOOKUP_FOUND || try_ends(work, base, written, &file))
        return file;
    const char *recoded = draft_keep_name(work, written, strlen(written));
    if (strcmp(recoded, written) != 0 && try_ends(work, base, recoded, &file))
        return file;
    if (strchr(written, '%')) {
        uriUnescapeInPlaceExA(written, URI_FALSE, URI_BR_DONT_TOUCH);
        try_ends(work, base, written, &file);
    }
    return file;
}

/* Decoding the start of a file that no codec takes says what it is. */
static bool check_format(draft *work, const char *name, const uint8_t *bytes, size_t size) {
    const image_codec *codec = codec_for_bytes(bytes, size);
    if (codec && codec->format.available)
        return true;
    brume_image unused;
    brume_error reason = {0};
    image_decode_as(&(encoded_image){.bytes = bytes, .size = size}, raster_to_color, &unused, NULL, &reason);
    draft_warn(work, "the texture \"%s\" is left out: %s", name, reason.message);
    return false;
}

static int32_t add_image_file(draft *work, const char *base, const char *name) {
    const found_file file = search_file(work, base, name);
    const char *shown = draft_keep_name(work, name, strlen(name));
    FILE *opened = file.outcome == LOOKUP_FOUND ? fopen(file.path, "rbe") : NULL;
    if (opened) {
        uint8_t head[HEAD_SIZE];
        const size_t size = fread(head, 1, sizeof head, opened);
        fclose(opened);
        if (!check_format(work, shown, head, size))
            return NONE;
    }
    return folder_add_image(work, shown, &file);
}

int32_t search_image(draft *work, const char *base, const char *name) {
    char key[DRAFT_KEY_SIZE];
    snprintf(key, sizeof key, "image %s\n%s", base, name);
    const draft_link earlier = draft_recall(work, key);
    return earlier.known ? earlier.index : draft_remember(work, key, add_image_file(work, base, name));
}

int32_t search_embedded_image(draft *work, const char *name, const uint8_t *bytes, size_t size) {
    const char *shown = draft_keep_name(work, name, strlen(name));
    return check_format(work, shown, bytes, size)
               ? draft_add_image(work, (draft_image){.name = shown, .bytes = bytes, .size = size})
               : NONE;
}
