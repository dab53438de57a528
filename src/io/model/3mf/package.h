/* A zip archive of XML documents and images, which the format calls its parts. */
#pragma once

#include "io/model/draft.h"

/* It must stay where it is while it is open. */
typedef struct package {
    draft *work;
    file_bytes file;
    size_t position;
    void *archive;
    LIST(struct package_entry) entries;
} package;

/* Close it after a failure too. */
void package_open(package *zip, draft *work, file_bytes file);
void package_close(package *zip);

/* A part's number, or NONE. Neither case, percent escapes nor a first slash matter. */
int32_t package_find(const package *zip, const char *name);

/* The content, which lives as long as the draft. Empty after any failure. */
file_bytes package_read(package *zip, int32_t part);

/* Names lose their namespace prefixes. */
typedef struct xml_element {
    const char *name;
    const char **attributes;
} xml_element;

/* NULL if the element lacks it. */
const char *xml_attribute(const xml_element *element, const char *name);

/* Calls `visit` at the start of each element, until the draft fails. The failure gains the part and line. */
void package_parse(package *zip, int32_t part, void (*visit)(void *user, const xml_element *element),
                   void *user);
