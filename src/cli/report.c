#include "cli/report.h"

#include "core/text.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The name of a file must not be able to break the line or command the terminal. */
__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments) {
    char line[3 * PATH_MAX];
    vsnprintf(line, sizeof line, format, arguments);
    replace_controls(line);
    const char *wipe_progress = isatty(STDERR_FILENO) ? "\r\033[K" : "";
    fprintf(stderr, "%sbrume: %s\n", wipe_progress, line);
}

int report_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    return EXIT_BAD_INPUT;
}

void report_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

int report_error(const brume_error *error) {
    return report_failure("%s", error->message);
}

int report_usage(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'brume %s%s--help'.\n", command ? command : "", command ? " " : "");
    return EXIT_BAD_USAGE;
}

void report_warning(void *user, const char *message) {
    (void)user;
    report_note("warning: %s", message);
}

/* errno no longer tells why an earlier write failed. */
int flush_output(void) {
    if (fflush(stdout) != 0)
        return report_failure("standard output: %s", strerror(errno));
    return ferror(stdout) ? report_failure("standard output: not all of it could be written") : EXIT_OK;
}
