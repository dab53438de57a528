/* Holds docs/scene.md to the tables of keys. */
#include "document/fixture.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

static const char *reference(void) {
    return scratch_read(BRUME_SOURCE_ROOT "/docs/scene.md", NULL);
}

/* The page heads each table with the kind of record that it describes. */
static const struct {
    const char *heading, *reached_by[2];
} TABLES[] = {
    {"| key |", {NULL}},
    {"| waypoint key |", {"camera.path"}},
    {"| lamp key |", {"lights.lamps"}},
    {"| volume key |", {"volumes"}},
    {"| body key |", {"fog.atmosphere.bodies"}},
    {"| object key |", {"objects"}},
    {"| scatter key |", {"objects", "scatter"}},
};

static const record_type *record_of(size_t table) {
    const record_type *type = &scene_record;
    for (size_t step = 0; step < 2 && TABLES[table].reached_by[step]; step++) {
        const scene_key *key = type->keys;
        while (strcmp(key->name, TABLES[table].reached_by[step]) != 0)
            key++;
        type = key->record;
    }
    return type;
}

/* Gathers the first column of every table under one heading. */
static void list_documented(const char *heading, char *names) {
    *names = '\0';
    for (const char *table = reference(); (table = strstr(table, heading)); table++)
        for (const char *row = strchr(table, '\n') + 1; *row == '|'; row = strchr(row, '\n') + 1)
            strncat(names, row + 1, strcspn(row + 1, "|"));
}

Test(scene_reference, lists_every_key_and_no_other) {
    for (size_t table = 0; table < COUNT_OF(TABLES); table++) {
        char names[8192];
        list_documented(TABLES[table].heading, names);
        const record_type *type = record_of(table);
        for (const scene_key *key = type->keys; key < type->keys + type->key_count; key++) {
            if (strstr(TABLES[table].heading, "volume") && strncmp(key->name, "fog.", 4) == 0)
                continue; /* these are the file's own fog keys */
            char quoted[80];
            const int length = snprintf(quoted, sizeof quoted, "`%s`", key->name);
            char *found = strstr(names, quoted);
            cr_expect(found, "%s is not documented", key->name);
            if (found)
                memset(found, ' ', (size_t)length);
        }
        cr_expect_null(strchr(names, '`'), "not a key: %.40s", strchr(names, '`') ? strchr(names, '`') : "");
    }
}

Test(scene_reference, its_examples_open) {
    int count = 0;
    for (const char *at = reference(); (at = strstr(at, "```yaml\n")); count++) {
        at += strlen("```yaml\n");
        char example[2048];
        snprintf(example, sizeof example, "%.*s", (int)(strstr(at, "```") - at), at);
        open_text(example);
    }
    cr_expect_geq(count, 4);
    cr_expect_str_empty(warnings());
}
