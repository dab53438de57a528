#include "cli/fog/fog_names.h"

#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What data sets and renderers put in a name to tell its two files apart. */
static const struct {
    const char *word;
    name_role role;
    bool only_in_folders;
} role_words[] = {
    {"color", ROLE_COLOR, false},        {"colors", ROLE_COLOR, false},
    {"colour", ROLE_COLOR, false},       {"rgb", ROLE_COLOR, false},
    {"rgba", ROLE_COLOR, false},         {"beauty", ROLE_COLOR, false},
    {"combined", ROLE_COLOR, false},     {"leftImg8bit", ROLE_COLOR, false},
    {"depth", ROLE_DEPTH, false},        {"depths", ROLE_DEPTH, true},
    {"zdepth", ROLE_DEPTH, false},       {"z", ROLE_DEPTH, false},
    {"distance", ROLE_DEPTH, false},     {"disparity", ROLE_DEPTH, false},
    {"disp", ROLE_DEPTH, false},         {"groundtruth_depth", ROLE_DEPTH, false},
    {"velodyne_raw", ROLE_DEPTH, false}, {"proj_depth", ROLE_DEPTH, true},
    {"groundtruth", ROLE_NONE, true},    {"data", ROLE_NONE, true},
    {"image", ROLE_NONE, false},         {"images", ROLE_NONE, true},
    {"img", ROLE_NONE, false},           {"im", ROLE_NONE, false},
    {"frame", ROLE_NONE, false},         {"sync", ROLE_NONE, false},
};

static bool is_letter(char c) {
    return isalpha((unsigned char)c) || (unsigned char)c > 127;
}

/* The length of the role word that `text` starts with, or 0. Depth outranks colour, as in "rgb_depth". */
static size_t read_role_word(const char *text, bool in_folder, name_role *role) {
    for (size_t i = 0; i < COUNT_OF(role_words); i++) {
        const size_t length = strlen(role_words[i].word);
        if ((in_folder || !role_words[i].only_in_folders) &&
            strncasecmp(text, role_words[i].word, length) == 0 && !is_letter(text[length])) {
            *role = role_words[i].role > *role ? role_words[i].role : *role;
            return length;
        }
    }
    return 0;
}

/* For one step of a path: "frame-0007.color" and "Depth0007" both give "0007". Returns the key's end. */
static char *add_to_key(const char *step, size_t length, char *key, name_role *role) {
    char *end = key;
    bool gap = false;
    for (const char *at = step; at < step + length;) {
        size_t skipped = strspn(at, "_-. ");
        if (!skipped && (at == step || !is_letter(at[-1])))
            skipped = read_role_word(at, step[length] == '/', role);
        at += skipped;
        if (!skipped) {
            if (gap && end > key)
                *end++ = '_';
            *end++ = *at++;
        }
        gap = skipped > 0;
    }
    return end;
}

/* A folder that has only role words drops out, and the last step that has a role gives it. */
static void make_key(listed_image *image) {
    char *end = image->key;
    for (const char *step = image->stem;; step++) {
        const size_t length = strcspn(step, "/");
        const char *drive = strstr(step, "_drive_");
        if (step[length] && drive && drive < step + length)
            end = image->key; /* KITTI files a drive's pictures by date, and its depth by split */
        name_role role = ROLE_NONE;
        const char *start = end;
        end = add_to_key(step, length, end, &role);
        image->role = role ? role : image->role;
        if (!*(step += length))
            break;
        if (end > start)
            *end++ = '/';
    }
    *end = '\0';
}

static int compare_images(const void *a, const void *b) {
    const listed_image *first = a, *second = b;
    int order = strcmp(first->key, second->key);
    if (order == 0)
        order = strcmp(first->stem, second->stem);
    return order ? order : strcmp(first->name, second->name);
}

/* The three strings share one allocation. */
static int add_image(image_list *list, const char *name) {
    const size_t size = strlen(name) + 1;
    char *text = LIST_RESERVE(list, 1) ? calloc(3, size) : NULL;
    if (!text)
        return report_failure("out of memory");
    listed_image *image = &list->items[list->count++];
    *image = (listed_image){.name = memcpy(text, name, size), .stem = text + size, .key = text + 2 * size};
    memcpy(image->stem, name, (size_t)(strrchr(name, '.') - name));
    make_key(image);
    return EXIT_OK;
}

typedef struct search {
    image_list *list;
    bool recursive;
    const char *other;
    size_t root_length; /* with its slash */
    char path[PATH_MAX];
} search;

/* The folders on the way down, since a symbolic link may lead back to one. */
typedef struct ancestor {
    file_key key;
    const struct ancestor *parent;
} ancestor;

static int search_folder(search *s, const ancestor *parent);

/* Hidden files include the "._name" ones that macOS leaves, and other runs' unfinished outputs. */
static int search_entry(search *s, const struct dirent *entry, const ancestor *folder) {
    if (entry->d_name[0] == '.')
        return EXIT_OK;
    const size_t length = strlen(s->path), room = sizeof s->path - length;
    int status = EXIT_OK;
    if ((size_t)snprintf(s->path + length, room, "/%s", entry->d_name) >= room)
        status = report_failure("%s: the path is too long", s->path);
    else if (entry->d_type != DT_REG && is_folder(s->path))
        status = s->recursive && !same_file(s->path, s->other) ? search_folder(s, folder) : EXIT_OK;
    else if (brume_image_file_format_of(entry->d_name))
        status = add_image(s->list, s->path + s->root_length);
    s->path[length] = '\0';
    return status;
}

static int search_folder(search *s, const ancestor *parent) {
    ancestor folder = {.parent = parent};
    find_file_key(s->path, &folder.key);
    for (; parent; parent = parent->parent)
        if (compare_file_keys(&parent->key, &folder.key) == 0)
            return EXIT_OK;
    struct dirent **entries;
    const int count = scandir(s->path, &entries, NULL, NULL);
    if (count < 0)
        return report_failure("%s: %s", s->path, strerror(errno));
    int status = EXIT_OK;
    for (int i = 0; i < count; i++) {
        status = status == EXIT_OK ? search_entry(s, entries[i], &folder) : status;
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

int list_images(const char *folder, bool recursive, const char *other, image_list *list) {
    search s = {list, recursive, other, strlen(folder) + 1, ""};
    snprintf(s.path, sizeof s.path, "%s", folder);
    const int status = search_folder(&s, NULL);
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_images);
    return status;
}

void image_list_release(image_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].name);
    free(list->items);
}
