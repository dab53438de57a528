#include "cli/watch.h"

#include "cli/report.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    POLL_MS = 60
};

void watch_file(void *list, const char *path) {
    watch_list *files = list;
    char *copy = LIST_RESERVE(files, 1) ? strdup(path) : NULL;
    if (copy)
        files->items[files->count++] = (watched_file){copy, file_stamp_of(path)};
    else
        report_failure("%s: out of memory, so it is not watched", path);
}

static bool poll_for_change(watch_list *list) {
    nanosleep(&(struct timespec){.tv_nsec = POLL_MS * 1000000L}, NULL);
    bool has_changed = false;
    for (size_t i = 0; i < list->count; i++) {
        const file_stamp now = file_stamp_of(list->items[i].path);
        has_changed |= !is_unchanged(now, list->items[i].stamp);
        list->items[i].stamp = now;
    }
    return has_changed;
}

void watch_wait(watch_list *list) {
    while (!poll_for_change(list))
        continue;
    while (poll_for_change(list)) /* an exporter may still be writing */
        continue;
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].path);
    free(list->items);
    *list = (watch_list){0};
}
