/* Pairing the images of a colour folder with those of a depth folder, by name. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum name_role {
    ROLE_NONE,
    ROLE_COLOR,
    ROLE_DEPTH,
} name_role;

typedef struct listed_image {
    char *name;
    char *stem;     /* the name without its extension */
    char *key;      /* the stem without words such as "color" and "depth", and with one kind of separator */
    name_role role; /* what those words say */
    bool paired;
} listed_image;

typedef struct image_list {
    listed_image *items;
    size_t count;
} image_list;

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
int match_folders(const char *color_folder, const char *depth_folder, folder_match *match);
void match_release(folder_match *match);
