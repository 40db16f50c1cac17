#include "io/text/warning.h"

#include "base/text.h"
#include "io/text/source.h"

#include <stdarg.h>
#include <stdio.h>

void qd_warn_at(qd_warnings warnings, const char *name, uint32_t line, const char *format, ...) {
    if (warnings.warn == NULL) {
        return;
    }
    /* Longer than a message, so that the cut falls between characters. */
    char whole[2 * QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(whole, QD_MESSAGE_SIZE);
    qd_text_add(&text, "%s:", name);
    if (line > 0) {
        qd_text_add(&text, "%u:", line);
    }
    qd_text_add(&text, " ");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(whole + text.length, sizeof whole - text.length, format, arguments);
    va_end(arguments);
    char message[QD_MESSAGE_SIZE];
    qd_copy_utf8(message, sizeof message, whole);
    warnings.warn(warnings.user, message);
}
