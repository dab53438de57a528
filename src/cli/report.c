#include "cli/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments) {
    flockfile(stderr);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr); /* wipes the progress line */
    fputs("brume: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

int report_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    return EXIT_BAD_INPUT;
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
    report_failure("warning: %s", message);
}
