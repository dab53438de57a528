#include "cli/fog/fog_match.h"

#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* What data sets and renderers put in a name to tell its two files apart. */
static const struct {
    const char *word;
    name_role role;
} role_words[] = {
    {"color", ROLE_COLOR},  {"colour", ROLE_COLOR},   {"rgb", ROLE_COLOR},         {"rgba", ROLE_COLOR},
    {"beauty", ROLE_COLOR}, {"combined", ROLE_COLOR}, {"leftImg8bit", ROLE_COLOR}, {"depth", ROLE_DEPTH},
    {"zdepth", ROLE_DEPTH}, {"z", ROLE_DEPTH},        {"distance", ROLE_DEPTH},    {"disparity", ROLE_DEPTH},
    {"disp", ROLE_DEPTH},   {"image", ROLE_NONE},     {"img", ROLE_NONE},          {"im", ROLE_NONE},
    {"frame", ROLE_NONE},   {"sync", ROLE_NONE},
};

static bool is_letter(char c) {
    return isalpha((unsigned char)c) || (unsigned char)c > 127;
}

/* The length of the role word that `text` starts with, or 0. Depth outranks colour, as in "rgb_depth". */
static size_t read_role_word(const char *text, name_role *role) {
    for (size_t i = 0; i < sizeof role_words / sizeof *role_words; i++) {
        const size_t length = strlen(role_words[i].word);
        if (strncasecmp(text, role_words[i].word, length) == 0 && !is_letter(text[length])) {
            *role = role_words[i].role > *role ? role_words[i].role : *role;
            return length;
        }
    }
    return 0;
}

/* "frame-0007.color" and "Depth0007" both give "0007". */
static void make_key(listed_image *image) {
    char *end = image->key;
    bool gap = false;
    for (const char *at = image->stem; *at;) {
        size_t skipped = strspn(at, "_-. ");
        if (!skipped && (at == image->stem || !is_letter(at[-1])))
            skipped = read_role_word(at, &image->role);
        at += skipped;
        if (!skipped) {
            if (gap && end > image->key)
                *end++ = '_';
            *end++ = *at++;
        }
        gap = skipped > 0;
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

/* Hidden files include the "._name" ones that macOS leaves, and other runs' unfinished outputs. */
static int is_image(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR && brume_image_file_format_of(entry->d_name);
}

/* The three strings share one allocation. */
static bool add_image(image_list *list, const char *name) {
    const size_t size = strlen(name) + 1;
    char *text = calloc(3, size);
    if (!text)
        return false;
    listed_image *image = &list->items[list->count++];
    *image = (listed_image){.name = memcpy(text, name, size), .stem = text + size, .key = text + 2 * size};
    memcpy(image->stem, name, (size_t)(strrchr(name, '.') - name));
    make_key(image);
    return true;
}

static int list_images(const char *folder, image_list *list) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_image, NULL);
    if (count < 0)
        return report_failure("%s: %m", folder);
    list->items = calloc((size_t)count + 1, sizeof *list->items);
    bool complete = list->items != NULL;
    for (int i = 0; i < count; i++) {
        complete = complete && add_image(list, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    if (list->items)
        qsort(list->items, list->count, sizeof *list->items, compare_images);
    return complete ? EXIT_OK : report_failure("out of memory");
}

static bool has_format(const listed_image *image, const char *extension) {
    return brume_image_file_format_of(image->name) == brume_image_file_format_of(extension);
}

/* Another image with the same stem. Such images are neighbours. */
static const listed_image *find_twin(const image_list *list, size_t i) {
    if (i > 0 && strcmp(list->items[i - 1].stem, list->items[i].stem) == 0)
        return &list->items[i - 1];
    if (i + 1 < list->count && strcmp(list->items[i + 1].stem, list->items[i].stem) == 0)
        return &list->items[i + 1];
    return NULL;
}

/* In a folder that holds both kinds, the format decides where the name does not. */
static void guess_roles(image_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        listed_image *image = &list->items[i];
        const listed_image *twin = find_twin(list, i);
        const bool beside_picture = twin && !has_format(twin, ".npy") && !has_format(twin, ".pfm");
        if (image->role == ROLE_NONE && (has_format(image, ".npy") || has_format(image, ".pfm") ||
                                         (has_format(image, ".exr") && beside_picture)))
            image->role = ROLE_DEPTH;
    }
}

static void keep_role(image_list *list, name_role role, bool shared_folder) {
    if (shared_folder)
        guess_roles(list);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const listed_image *image = &list->items[i];
        const bool fits = role == ROLE_COLOR || brume_image_file_format_of(image->name)->depth;
        if (fits && (!shared_folder || (image->role == ROLE_DEPTH) == (role == ROLE_DEPTH)))
            list->items[kept++] = *image;
        else
            free(image->name);
    }
    list->count = kept;
}

/* `candidates` are the depth images from the colour image's key on. The very same stem wins over a key. */
static void choose_depth(name_pair *pair, listed_image *candidates, size_t count) {
    bool exact = false;
    for (size_t i = 0; i < count && strcmp(candidates[i].key, pair->color->key) == 0; i++) {
        const bool same_stem = strcmp(candidates[i].stem, pair->color->stem) == 0;
        if (!pair->depth || same_stem > exact) {
            pair->depth = &candidates[i];
            pair->other_depth = NULL;
            exact = same_stem;
        } else if (same_stem == exact) {
            pair->other_depth = &candidates[i];
        }
        candidates[i].paired = true;
    }
}

int match_folders(const char *color_folder, const char *depth_folder, folder_match *match) {
    *match = (folder_match){0};
    image_list *colors = &match->colors, *depths = &match->depths;
    if (list_images(color_folder, colors) != EXIT_OK || list_images(depth_folder, depths) != EXIT_OK)
        return EXIT_BAD_INPUT;
    const bool shared_folder = same_file(color_folder, depth_folder);
    keep_role(colors, ROLE_COLOR, shared_folder);
    keep_role(depths, ROLE_DEPTH, shared_folder);
    if (colors->count == 0)
        return report_failure("%s: the folder holds no colour image; its subfolders are not searched",
                              color_folder);
    match->pairs = calloc(colors->count, sizeof *match->pairs);
    if (!match->pairs)
        return report_failure("out of memory");

    for (size_t next = 0; match->count < colors->count; match->count++) {
        name_pair *pair = &match->pairs[match->count];
        *pair = (name_pair){&colors->items[match->count], .other_color = find_twin(colors, match->count)};
        while (next < depths->count && strcmp(depths->items[next].key, pair->color->key) < 0)
            next++;
        choose_depth(pair, depths->items + next, depths->count - next);
        if (!pair->depth && shared_folder && has_format(pair->color, ".exr"))
            pair->depth = pair->color; /* a multilayer file holds both */
    }
    return EXIT_OK;
}

static void release_list(image_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].name);
    free(list->items);
}

void match_release(folder_match *match) {
    release_list(&match->colors);
    release_list(&match->depths);
    free(match->pairs);
}
