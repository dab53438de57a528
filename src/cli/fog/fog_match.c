#include "cli/fog/fog_match.h"

#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <stdlib.h>
#include <string.h>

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
        const bool beside_jpeg = twin && has_format(twin, ".jpg") && has_format(image, ".png");
        if (image->role == ROLE_NONE && (has_format(image, ".npy") || has_format(image, ".pfm") ||
                                         (has_format(image, ".exr") && beside_picture) || beside_jpeg))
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

/* The very same stem wins over a key, and KITTI's raw lidar loses to its ground truth. */
static int rank_of(const listed_image *depth, const listed_image *color) {
    return strcmp(depth->stem, color->stem) == 0 ? 2 : strstr(depth->stem, "velodyne_raw") == NULL;
}

/* `candidates` are the depth images from the colour image's key on. */
static void choose_depth(name_pair *pair, listed_image *candidates, size_t count) {
    int best = -1;
    for (size_t i = 0; i < count && strcmp(candidates[i].key, pair->color->key) == 0; i++) {
        const int rank = rank_of(&candidates[i], pair->color);
        if (rank > best) {
            pair->depth = &candidates[i];
            pair->other_depth = NULL;
            best = rank;
        } else if (rank == best) {
            pair->other_depth = &candidates[i];
        }
        candidates[i].paired = true;
    }
}

int match_folders(const char *color_folder, const char *depth_folder, bool recursive, folder_match *match) {
    *match = (folder_match){0};
    image_list *colors = &match->colors, *depths = &match->depths;
    if (list_images(color_folder, recursive, depth_folder, colors) != EXIT_OK ||
        list_images(depth_folder, recursive, color_folder, depths) != EXIT_OK)
        return EXIT_BAD_INPUT;
    const bool shared_folder = same_file(color_folder, depth_folder);
    keep_role(colors, ROLE_COLOR, shared_folder);
    keep_role(depths, ROLE_DEPTH, shared_folder);
    if (colors->count == 0)
        return report_failure("%s: the folder holds no colour image%s", color_folder,
                              recursive ? "" : "; its subfolders are not searched without --recursive");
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

void match_release(folder_match *match) {
    image_list_release(&match->colors);
    image_list_release(&match->depths);
    free(match->pairs);
}
