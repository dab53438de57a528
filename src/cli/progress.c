#include "cli/progress.h"

#include "cli/stats.h"

#include <stdio.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
    REDRAW_MS = 100,
};

static void draw(progress *line, double now) {
    const int filled = (int)(BAR_WIDTH * line->done / line->total);
    fprintf(stderr, "\r\033[K[%-*.*s] %zu/%zu %s", BAR_WIDTH, filled, "########################", line->done,
            line->total, line->unit);
    if (line->done > 0 && now > line->start_ms) {
        const double rate = 1e3 * (double)line->done / (now - line->start_ms);
        const long seconds_left = (long)((double)(line->total - line->done) / rate + 0.5);
        fprintf(stderr, ", %.1f a second, %ld:%02ld left", rate, seconds_left / 60, seconds_left % 60);
    }
    line->drawn_ms = now;
}

progress progress_start(const char *unit, size_t total) {
    progress line = {
        .unit = unit, .total = total, .start_ms = now_ms(), .shown = total > 1 && isatty(STDERR_FILENO)};
    if (line.shown)
        draw(&line, line.start_ms);
    return line;
}

void progress_step(progress *line) {
    if (!line->shown)
        return;
    flockfile(stderr); /* guards the counts too */
    const double now = now_ms();
    if (++line->done == line->total || now - line->drawn_ms >= REDRAW_MS)
        draw(line, now);
    funlockfile(stderr);
}

void progress_finish(const progress *line) {
    if (line->shown)
        fputc('\n', stderr);
}
