#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void qd_error_set(qd_error *error, qd_status status, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void qd_error_prefix(qd_error *error, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    const qd_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s", cause.message);
}
