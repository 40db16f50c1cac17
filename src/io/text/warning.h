/* Telling the user what a reader left out or assumed, in a file that it could still read. */
#ifndef QD_IO_TEXT_WARNING_H
#define QD_IO_TEXT_WARNING_H

#include "base/compiler.h"

#include <quadrille/io.h>

/* Sends "name:line: ...", or "name: ..." if `line` is 0. */
void qd_warn_at(qd_warnings warnings, const char *name, uint32_t line, const char *format, ...)
    QD_PRINTF(4, 5);

#endif
