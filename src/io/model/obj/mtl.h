/* Material libraries. A material is read only if it is used, so a large shared library costs little. */
#pragma once

#include "io/model/draft.h"
#include "io/model/text.h"

typedef struct mtl_file {
    text whole;
    const char *name, *folder; /* the second is from the model's */
    bool from_blender;         /* which gives several statements a meaning of its own */
} mtl_file;

typedef struct mtl_entry {
    mtl_file file;
    text body; /* from after its newmtl line */
} mtl_entry;

typedef struct mtl_library {
    LIST(mtl_entry) entries; /* free the items */
    size_t file_count;
    bool incomplete; /* a file is missing, which has been reported */
} mtl_library;

/* Adds the files of an mtllib statement. */
void mtl_open(draft *work, mtl_library *library, text names);

/* Where the model names no library that exists, one that has the model's own name stands in. */
void mtl_open_namesake(draft *work, mtl_library *library);

/* One that no file defines is grey, with a warning. */
draft_material mtl_material(draft *work, const mtl_library *library, text name);

/* mtl_material.c */
draft_material mtl_read_entry(draft *work, const mtl_entry *entry, const char *name);
