/* Finding the files that OBJ, PLY, FBX and COLLADA name. They often hold a path on the author's machine, in
 * whatever case and encoding Windows accepted there. */
#pragma once

#include "io/model/folder.h"

/* `base` is the folder of the file that holds the name, from the model's. Tries the name as it is written,
 * and then ever shorter ends of it, in any case: there, beside the model, and in the usual folders. */
found_file search_file(draft *work, const char *base, const char *name);

/* Adds such a file as an image. One that is missing, or in no format that we read, is a warning and NONE. */
int32_t search_image(draft *work, const char *base, const char *name);

/* The same for an image that the model holds. `bytes` live as long as the draft. */
int32_t search_embedded_image(draft *work, const char *name, const uint8_t *bytes, size_t size);
