/* A PLY file's body, one row of an element at a time, whatever its encoding. */
#pragma once

#include "io/model/ply/header.h"

typedef LIST(double) ply_list;

typedef struct ply_rows {
    draft *work;
    const ply_header *header;
    text whole, rest;
    const char *ragged; /* the first place in text where a row and a line do not end together */

    /* The latest row, by role. What its element lacks is left as it was. */
    double values[ROLE_COUNT];
    ply_list lists[ROLE_COUNT];
} ply_rows;

/* Refuses at once an element that cannot fit in what is left. False after any failure, like the next. */
bool ply_rows_start(ply_rows *rows, const ply_element *element);
bool ply_rows_take(ply_rows *rows, const ply_element *element, size_t index);

/* Looks at what is left over, and releases the lists. */
void ply_rows_finish(ply_rows *rows);
