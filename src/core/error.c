#include "core/error.h"

#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(brume_error *error, brume_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    replace_controls(error->message);
}

void error_prefix(brume_error *error, const char *format, ...) {
    if (!error)
        return;
    const brume_error cause = *error;
    char context[sizeof error->message / 2]; /* the cause always keeps half of the room */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    error_set(error, cause.status, "%s: %s", context, cause.message);
}
