#include "base/error.h"

#include <gsl/gsl_errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_LISTED = 20 };

/* GSL aborts on an error unless told otherwise. Every program that links the library links this file. */
[[gnu::constructor]] static void make_gsl_return_errors() {
    gsl_set_error_handler_off();
}

static void append_list(Error *err, const char *format, va_list arguments) {
    size_t used = strlen(err->message);
    vsnprintf(err->message + used, sizeof err->message - used, format, arguments);
}

[[gnu::format(printf, 2, 3)]]
static void append(Error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(err, format, arguments);
    va_end(arguments);
}

void error_add(Error *err, Status status, Place place, const char *format, ...) {
    if (err->count++ == 0) err->status = status;
    if (err->count == MOST_LISTED + 1) append(err, "\n(more errors follow these)");
    if (err->count > MOST_LISTED) return;

    if (err->count > 1) append(err, "\n");
    if (place.file) {
        append(err, "%s:", place.file);
        if (place.line) append(err, "%d:", place.line);
        if (place.line && place.column) append(err, "%d:", place.column);
        append(err, " ");
    }
    va_list arguments;
    va_start(arguments, format);
    append_list(err, format, arguments);
    va_end(arguments);
}
