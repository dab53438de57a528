/* Tables of keys, and the one reader that fills structs from them. */
#pragma once

#include "io/document/node.h"

typedef enum key_type {
    KEY_BOOL,
    KEY_INTEGER,    /* `length` of int32_t, or of uint32_t where `max` needs it */
    KEY_FLOAT,      /* `length` of float */
    KEY_DOUBLE,     /* `length` of double */
    KEY_COLOR,      /* 3 or 4 of float: written sRGB-encoded, stored linear */
    KEY_CHOICE,     /* an enum, whose values from 0 are the words in `choices` */
    KEY_INTRINSICS, /* fx, fy, cx and cy, of double: written so, or as the three rows of a matrix K */
    KEY_MATRIX,     /* 16 of double, row by row: written as four rows, or the first three */
    KEY_NAME,       /* const char * */
    KEY_FILE,       /* const node *, whose text is a path */
    KEY_FACES,      /* the same, or a list of six */
    KEY_RECORD,     /* a pointer to a struct of `record` */
    KEY_RECORDS,    /* RECORDS of `record` */
    KEY_UNBLENDED,  /* none: it is listed to say why a volume cannot have it */
} key_type;

typedef enum key_flag {
    KEY_ABOVE_MIN = 1, /* `min` itself is out of range */
    KEY_OR_ONE = 2,    /* one number stands for all */
    KEY_OR_SKY = 4,    /* the word `sky` will do; a float after the value becomes 1 for it, and else 0 */
    KEY_NOT_ZERO = 8,  /* a direction */
} key_flag;

typedef struct record_type record_type;

typedef struct scene_key {
    const char *name; /* each dot stands for a mapping; "a" may come before "a.b", as another form */
    size_t offset;    /* in the record's struct */
    key_type type;
    size_t length;
    double min, max; /* `.inf` is accepted only where these are infinite */
    unsigned flags;
    const char *choices; /* separated by spaces */
    const record_type *record;
    const char *needs; /* a key without which this one makes no sense */
} scene_key;

/* The whole file, or one item of a list. Its struct starts with `const node *source`, the mapping read. */
struct record_type {
    const scene_key *keys;
    size_t key_count;
    size_t size;
    void (*start)(void *record);                              /* sets the defaults */
    brume_status (*finish)(void *record, brume_error *error); /* applies the rules that join several keys */
};

#define RECORDS(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count;                                                                                        \
    }

/* Fills a zeroed struct. `name` is what messages call it. */
brume_status read_record(arena *memory, const record_type *type, const node *source, const char *name,
                         void *record, brume_error *error);

/* Reads any type of key but the two that hold records. The message has no name and no place yet. */
brume_status read_plain_value(const scene_key *key, const node *value, void *field, brume_error *error);

/* Which of some keys that exclude each other is given, or -1. An override displaces what came before it.
 * `names` ends in NULL. */
brume_status pick_one(const node *source, const char *const *names, int *picked, brume_error *error);
