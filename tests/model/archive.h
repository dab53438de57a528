/* Zip archives whose entries are stored as they are, for the tests and the fuzzer of 3MF. */
#pragma once

#include <libdeflate.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct archive_entry {
    const char *name;
    const void *bytes;
    size_t size;
} archive_entry;

/* Little-endian, and padded with zeros to any size. */
static inline void archive_put(FILE *file, size_t value, int size) {
    for (; size > 0; size--, value >>= 8)
        fputc((int)(value & 255), file);
}

/* What an entry's own header and the directory's have in common. */
static inline void archive_describe(FILE *file, const archive_entry *entry) {
    archive_put(file, 10, 10);
    archive_put(file, libdeflate_crc32(0, entry->bytes, entry->size), 4);
    archive_put(file, entry->size, 4);
    archive_put(file, entry->size, 4);
    archive_put(file, strlen(entry->name), 4);
}

static inline void archive_write(FILE *file, const archive_entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fputs("PK\3\4", file);
        archive_describe(file, &entries[i]);
        fputs(entries[i].name, file);
        fwrite(entries[i].bytes, 1, entries[i].size, file);
    }
    const size_t directory = (size_t)ftell(file);
    for (size_t i = 0, offset = 0; i < count; offset += 30 + strlen(entries[i].name) + entries[i].size, i++) {
        fputs("PK\1\2\12\3", file);
        archive_describe(file, &entries[i]);
        archive_put(file, 0, 10);
        archive_put(file, offset, 4);
        fputs(entries[i].name, file);
    }
    const size_t end = (size_t)ftell(file);
    fputs("PK\5\6", file);
    archive_put(file, 0, 4);
    archive_put(file, count, 2);
    archive_put(file, count, 2);
    archive_put(file, end - directory, 4);
    archive_put(file, directory, 6);
}
