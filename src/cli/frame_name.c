#include "cli/frame_name.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct number_place {
    const char *start, *end; /* NULL when there is none */
    int digits;
} number_place;

static number_place find_place(const char *pattern) {
    for (const char *at = pattern + strlen(pattern); at-- > pattern;) {
        const size_t width = strspn(at + 1, "0123456789");
        if (*at == '%' && width <= 2 && at[1 + width] == 'd')
            return (number_place){at, at + width + 2, (int)strtol(at + 1, NULL, 10)};
    }
    const char *last = strrchr(pattern, '#'), *first = last;
    if (!last || strchr(last, '/'))
        return (number_place){0};
    while (first > pattern && first[-1] == '#')
        first--;
    return (number_place){first, last + 1, (int)(last + 1 - first)};
}

bool has_frame_number(const char *pattern) {
    return find_place(pattern).start != NULL;
}

static void number_frame(const char *pattern, int32_t frame, char name[PATH_MAX]) {
    const number_place place = find_place(pattern);
    if (place.start)
        snprintf(name, PATH_MAX, "%.*s%0*d%s", (int)(place.start - pattern), pattern, place.digits, frame,
                 place.end);
    else
        snprintf(name, PATH_MAX, "%s", pattern);
}

/* The name comes from a file, so it must not be able to lead out of the folder. Without one, the number
 * serves. */
static void find_stem(const char *image, int32_t frame, char stem[MAX_IMAGE_NAME + 1]) {
    for (const char *slash; (slash = strpbrk(image, "/\\"));)
        image = slash + 1;
    snprintf(stem, MAX_IMAGE_NAME + 1, "%s", image);
    char *dot = strrchr(stem, '.');
    if (dot && isalpha((unsigned char)dot[1])) /* and not the decimals of a time */
        *dot = '\0';
    if (!stem[strspn(stem, ".")])
        snprintf(stem, MAX_IMAGE_NAME + 1, "%d", frame);
}

void name_frame(const char *pattern, int32_t frame, const char *image, char name[PATH_MAX]) {
    number_frame(pattern, frame, name);
    char *place = image ? strstr(name, NAME_PLACE) : NULL, stem[MAX_IMAGE_NAME + 1];
    if (!place)
        return;
    find_stem(image, frame, stem);
    const char *rest = place + strlen(NAME_PLACE);
    const size_t length = strlen(stem);
    memmove(place + length, rest, strlen(rest) + 1);
    memcpy(place, stem, length); /* NOLINT(bugprone-not-null-terminated-result): the rest follows it */
}
