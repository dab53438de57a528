/* Temporary files for one test. Criterion gives each test a process, and each process gets a folder of its
 * own, which is removed at exit. Paths and contents stay valid until then. Any failure fails the test. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

const char *scratch_folder(void);

/* The absolute path of `name` in the folder. Makes the folders on the way, but not the file. */
const char *scratch_path(const char *name);

/* Write a file and return its path. */
const char *scratch_write(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);

/* A file's content, followed by a zero byte. `size` may be NULL. Here and below, `name` may be absolute. */
const char *scratch_read(const char *name, size_t *size);

bool scratch_exists(const char *name);
bool scratch_same(const char *name, const char *other_name);
