/* Pairing the images of a colour folder with those of a depth folder, by name. */
#pragma once

#include "cli/fog/fog_names.h"

typedef struct name_pair {
    const listed_image *color;
    const listed_image *depth;       /* NULL when none fits */
    const listed_image *other_depth; /* one that fits as well, or NULL */
    const listed_image *other_color; /* one whose output would have the same name, or NULL */
} name_pair;

typedef struct folder_match {
    name_pair *pairs; /* one for each colour image, in an order that depends on the names alone */
    size_t count;
    image_list colors, depths;
} folder_match;

/* The two may be one folder. Returns the exit status. Release the match after a failure too. */
int match_folders(const char *color_folder, const char *depth_folder, bool recursive, folder_match *match);
void match_release(folder_match *match);
