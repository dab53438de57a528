/* A line is appended as soon as its files are whole. Every change to the file is made under a lock. */
#include "cli/fog/fog_record.h"

#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static int fail(const fog_record *record) {
    return report_failure("%s: %s", record->path, strerror(errno));
}

static bool is_standard_output(const fog_record *record) {
    return strcmp(record->path, "-") == 0;
}

/* Another shard may put a new file in its place while this one waits. Closing it unlocks it. */
static FILE *open_locked(const char *path) {
    for (FILE *file; (file = fopen(path, "a+")); fclose(file)) {
        struct stat held, named;
        if (flock(fileno(file), LOCK_EX) != 0 || fstat(fileno(file), &held) != 0 ||
            (stat(path, &named) == 0 && held.st_dev == named.st_dev && held.st_ino == named.st_ino))
            return file; /* with no lock, on a file system that has none */
    }
    return NULL;
}

/* A last line that a kill or a full disk cut short is left out, so its result is made again. */
static int read_lines(const fog_record *record, FILE *file, json_t *lines) {
    char *text = NULL;
    size_t room = 0, number = 0;
    int status = EXIT_OK;
    rewind(file);
    while (status == EXIT_OK && getline(&text, &room, file) > 0) {
        const bool is_marked = number++ == 0 && strncmp(text, "\xef\xbb\xbf", 3) == 0;
        const char *line = text + (is_marked ? 3 : 0);
        json_t *entry = json_loads(line, 0, NULL);
        const char *output = json_string_value(json_object_get(entry, "output"));
        if (output && json_object_set_new(lines, output, json_stringn(line, strcspn(line, "\r\n"))) != 0)
            status = report_failure("out of memory");
        if (!output && line[strspn(line, " \r\n")] && (line[0] != '{' || strchr(line, '\n')))
            status = report_failure("%s:%zu: this is no line of a record", record->path, number);
        json_decref(entry);
    }
    free(text);
    return status == EXIT_OK && !feof(file) ? fail(record) : status;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int write_sorted(const fog_record *record, json_t *lines) {
    const char **outputs = (const char **)calloc(json_object_size(lines) + 1, sizeof *outputs), *output;
    size_t count = 0, size = 0;
    json_t *line;
    json_object_foreach(lines, output, line) {
        size += json_string_length(line) + 1;
        if (outputs)
            outputs[count++] = output;
    }
    char *text = outputs ? malloc(size + 1) : NULL, *end = text;
    if (text)
        qsort((void *)outputs, count, sizeof *outputs, compare_names);
    for (size_t i = 0; i < count && text; i++)
        end = stpcpy(stpcpy(end, json_string_value(json_object_get(lines, outputs[i]))), "\n");
    brume_error error;
    const int status = !text                                                ? report_failure("out of memory")
                       : brume_file_write(record->path, text, size, &error) ? report_error(&error)
                                                                            : EXIT_OK;
    free(text);
    free((void *)outputs);
    return status;
}

/* Writes the file again, with the last line of each output or with none. `earlier` receives them. */
static int tidy(fog_record *record, bool keep_lines) {
    if (is_standard_output(record) || (access(record->path, F_OK) == 0 && !is_plain_file(record->path)))
        return is_folder(record->path) ? report_failure("%s is a folder", record->path) : EXIT_OK;
    FILE *file = open_locked(record->path);
    if (!file)
        return fail(record);
    json_decref(record->earlier);
    int status = (record->earlier = json_object()) ? EXIT_OK : report_failure("out of memory");
    if (status == EXIT_OK && keep_lines)
        status = read_lines(record, file, record->earlier);
    if (status == EXIT_OK)
        status = write_sorted(record, record->earlier);
    fclose(file);
    return status;
}

int record_open(fog_record *record, bool keep_lines) {
    const int status = record->path ? tidy(record, keep_lines) : EXIT_OK;
    record->is_open = record->path && status == EXIT_OK;
    return status;
}

int record_close(fog_record *record) {
    const int status = record->is_open ? tidy(record, true) : EXIT_OK;
    json_decref(record->earlier);
    return status;
}

bool record_lacks(const fog_record *record, const char *output) {
    return record->earlier && !json_object_get(record->earlier, output);
}

/* A value that is not JSON, such as #aabbcc or exp2, stays text. */
static json_t *value_of(const char *text) {
    char *end;
    const double number = strtod(text, &end);
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    if (!value && !*end)
        value = json_real(number);
    return value ? value : json_string(text);
}

/* NULL if memory runs out, or some text is not UTF-8. */
static char *make_line(const record_entry *entry) {
    json_t *set = json_object();
    for (size_t i = 0; i < entry->draw_count; i++) {
        const char *draw = entry->draws[i], *equals = strchr(draw, '=');
        json_object_setn_new(set, draw, (size_t)(equals - draw), value_of(equals + 1));
    }
    double airlight[3];
    for (int c = 0; c < 3; c++)
        airlight[c] = round(brume_linear_to_srgb(fminf(entry->airlight[c], 1)) * 1e5) / 1e5;
    json_t *object = json_object_size(set) < entry->draw_count
                         ? NULL
                         : json_pack("{ss ss ss ss* sO s[fff]}", "color", entry->color, "depth", entry->depth,
                                     "output", entry->output, "transmittance", entry->transmittance, "set",
                                     set, "airlight", airlight[0], airlight[1], airlight[2]);
    char *line = json_dumps(object, JSON_REAL_PRECISION(15));
    json_decref(object);
    json_decref(set);
    return line;
}

int record_add(const fog_record *record, const record_entry *entry) {
    if (!record->path)
        return EXIT_OK;
    char *line = make_line(entry);
    if (!line)
        return report_failure("%s cannot go in %s: JSON needs names in UTF-8", entry->output, record->path);
    FILE *file = is_standard_output(record) ? stdout : open_locked(record->path);
    bool is_written = file && fprintf(file, "%s\n", line) > 0 && fflush(file) == 0;
    if (file && file != stdout)
        is_written &= fclose(file) == 0;
    const int status = is_written ? EXIT_OK : fail(record);
    free(line);
    return status;
}
