#include "io/model/3mf/package.h"

#include "core/numeric.h"
#include "io/model/text.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>
#include <unzip.h>
#include <uriparser/Uri.h>

enum {
    NAME_SIZE = 1024,
    CHUNK_SIZE = 1 << 16,
    ENCRYPTED = 1, /* among an entry's flags */
};

typedef struct package_entry {
    const char *name;
    unz64_file_pos place;
    uint64_t size;
    bool encrypted;
} package_entry;

typedef struct xml_walk {
    draft *work;
    void (*visit)(void *user, const xml_element *element);
    void *user;
    XML_Parser parser;
} xml_walk;

/* minizip reads memory through these. */

static void *open_bytes(void *zip, const void *name, int mode) {
    (void)name;
    (void)mode;
    return zip;
}

static unsigned long read_bytes(void *unused, void *handle, void *to, unsigned long wanted) {
    (void)unused;
    package *zip = handle;
    const size_t size = MIN(wanted, zip->file.size - zip->position);
    memcpy(to, zip->file.data + zip->position, size);
    zip->position += size;
    return size;
}

static ZPOS64_T tell_position(void *unused, void *handle) {
    (void)unused;
    return ((package *)handle)->position;
}

static long seek(void *unused, void *handle, ZPOS64_T offset, int origin) {
    (void)unused;
    package *zip = handle;
    offset += origin == ZLIB_FILEFUNC_SEEK_CUR   ? zip->position
              : origin == ZLIB_FILEFUNC_SEEK_END ? zip->file.size
                                                 : 0;
    if (offset > zip->file.size)
        return -1;
    zip->position = offset;
    return 0;
}

static int succeed(void *unused, void *handle) {
    (void)unused;
    (void)handle;
    return 0;
}

static void part_key(char key[DRAFT_KEY_SIZE], const char *name) {
    snprintf(key, DRAFT_KEY_SIZE, "part %s", name + (name[0] == '/'));
    uriUnescapeInPlaceExA(key, URI_FALSE, URI_BR_DONT_TOUCH);
    text_lower(key);
}

static bool add_entry(package *zip) {
    char name[NAME_SIZE] = "", key[DRAFT_KEY_SIZE];
    unz_file_info64 facts;
    package_entry entry = {0};
    if (unzGetCurrentFileInfo64(zip->archive, &facts, name, sizeof name - 1, NULL, 0, NULL, 0) != UNZ_OK ||
        unzGetFilePos64(zip->archive, &entry.place) != UNZ_OK)
        return false;
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    entry.name = draft_keep_name(zip->work, name, strlen(name));
    entry.size = facts.uncompressed_size;
    entry.encrypted = facts.flag & ENCRYPTED;
    part_key(key, name);
    return draft_remember(zip->work, key, DRAFT_PUSH(zip->work, &zip->entries, entry)) != NONE;
}

void package_open(package *zip, draft *work, file_bytes file) {
    *zip = (package){.work = work, .file = file};
    zlib_filefunc64_def calls = {.zopen64_file = open_bytes,
                                 .zread_file = read_bytes,
                                 .ztell64_file = tell_position,
                                 .zseek64_file = seek,
                                 .zclose_file = succeed,
                                 .zerror_file = succeed,
                                 .opaque = zip};
    if (!bytes_start_with(file.data, file.size, "PK"))
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "it is not a zip archive, so it is not a 3MF file");
    else if (!(zip->archive = unzOpen2_64("", &calls)))
        DRAFT_FAIL(work, BRUME_ERROR_INVALID,
                   "the file is truncated or damaged: its zip archive has no directory");
    if (!zip->archive)
        return;
    int outcome = unzGoToFirstFile(zip->archive);
    while (outcome == UNZ_OK && add_entry(zip))
        outcome = unzGoToNextFile(zip->archive);
    if (outcome != UNZ_END_OF_LIST_OF_FILE)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the directory of its zip archive is damaged");
}

void package_close(package *zip) {
    if (zip->archive)
        unzClose(zip->archive);
    free(zip->entries.items);
}

int32_t package_find(const package *zip, const char *name) {
    char key[DRAFT_KEY_SIZE];
    part_key(key, name);
    const draft_link part = draft_recall(zip->work, key);
    return part.known ? part.index : NONE;
}

static bool start_part(package *zip, package_entry *entry) {
    if (entry->encrypted)
        DRAFT_FAIL(zip->work, BRUME_ERROR_UNSUPPORTED, "%s is encrypted", entry->name);
    if (draft_spend(zip->work, entry->size, 1) && (unzGoToFilePos64(zip->archive, &entry->place) != UNZ_OK ||
                                                   unzOpenCurrentFile(zip->archive) != UNZ_OK))
        DRAFT_FAIL(zip->work, BRUME_ERROR_INVALID,
                   "%s is damaged, or is compressed otherwise than by Deflate", entry->name);
    return draft_ok(zip->work);
}

/* Closing the part checks its sum. */
static bool inflate_chunk(package *zip, const package_entry *entry, void *to, size_t size, bool is_last) {
    if ((size > 0 && unzReadCurrentFile(zip->archive, to, (unsigned)size) != (int)size) ||
        (is_last && unzCloseCurrentFile(zip->archive) != UNZ_OK))
        DRAFT_FAIL(zip->work, BRUME_ERROR_INVALID, "the compressed data of %s is damaged", entry->name);
    return draft_ok(zip->work);
}

file_bytes package_read(package *zip, int32_t part) {
    package_entry *entry = &zip->entries.items[part];
    if (entry->size > BRUME_MAX_FILE_SIZE)
        DRAFT_FAIL(zip->work, BRUME_ERROR_LIMIT, "%s is larger than the limit of %d MiB", entry->name,
                   (int)(BRUME_MAX_FILE_SIZE >> 20));
    uint8_t *bytes = start_part(zip, entry) ? draft_scratch(zip->work, entry->size, 1) : NULL;
    for (size_t at = 0; bytes && at < entry->size; at += CHUNK_SIZE)
        if (!inflate_chunk(zip, entry, bytes + at, MIN(entry->size - at, CHUNK_SIZE),
                           entry->size - at <= CHUNK_SIZE))
            bytes = NULL;
    return (file_bytes){bytes, bytes ? entry->size : 0};
}

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const xml_element *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(local_name(pair[0]), name) == 0 && strncmp(pair[0], "xmlns", strlen("xmlns")) != 0)
            return pair[1];
    return NULL;
}

static void start_element(void *user, const char *name, const char **attributes) {
    const xml_walk *walk = user;
    walk->visit(walk->user, &(xml_element){local_name(name), attributes});
    if (!draft_ok(walk->work))
        XML_StopParser(walk->parser, XML_FALSE);
}

static bool parse_chunk(const xml_walk *walk, const char *part_name, size_t size, bool is_last) {
    if (XML_ParseBuffer(walk->parser, (int)size, is_last) == XML_STATUS_OK)
        return true;
    const enum XML_Error cause = XML_GetErrorCode(walk->parser);
    if (draft_allocated(walk->work, cause != XML_ERROR_NO_MEMORY))
        DRAFT_FAIL(walk->work, BRUME_ERROR_INVALID, "invalid XML: %s", XML_ErrorString(cause));
    error_prefix(&walk->work->failure, "%s, line %lu", part_name,
                 (unsigned long)XML_GetCurrentLineNumber(walk->parser));
    return false;
}

void package_parse(package *zip, int32_t part, void (*visit)(void *user, const xml_element *element),
                   void *user) {
    package_entry *entry = &zip->entries.items[part];
    xml_walk walk = {zip->work, visit, user, start_part(zip, entry) ? XML_ParserCreate(NULL) : NULL};
    if (!draft_allocated(zip->work, walk.parser))
        return;
    XML_SetUserData(walk.parser, &walk);
    XML_SetStartElementHandler(walk.parser, start_element);
    uint64_t left = entry->size;
    for (bool going = true; going;) {
        const size_t size = MIN(left, CHUNK_SIZE);
        void *chunk = XML_GetBuffer(walk.parser, CHUNK_SIZE);
        left -= size;
        going = draft_allocated(zip->work, chunk) && inflate_chunk(zip, entry, chunk, size, left == 0) &&
                parse_chunk(&walk, entry->name, size, left == 0) && left > 0;
    }
    XML_ParserFree(walk.parser);
}
