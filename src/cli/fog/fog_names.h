/* The images in a folder, and what their names say of them. */
#pragma once

#include "core/memory.h"

typedef enum name_role {
    ROLE_NONE,
    ROLE_COLOR,
    ROLE_DEPTH,
} name_role;

typedef struct listed_image {
    char *name;     /* its path within the folder */
    char *stem;     /* the same without its extension */
    char *key;      /* the stem without words such as "color" and "depth", and with one kind of separator */
    name_role role; /* what those words say */
    bool paired;
} listed_image;

typedef LIST(listed_image) image_list;

/* Sorted by key and then by stem. A recursive search leaves out the folder `other`. Returns the exit status.
 * Release the list after a failure too. */
int list_images(const char *folder, bool recursive, const char *other, image_list *list);
void image_list_release(image_list *list);
