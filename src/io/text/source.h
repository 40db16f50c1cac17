/* Text to be read, with the name that its errors give. */
#ifndef QD_IO_TEXT_SOURCE_H
#define QD_IO_TEXT_SOURCE_H

#include "base/error.h"
#include "base/memory.h"

#include <quadrille/io.h>

#include <stdio.h>

#define QD_MEGABYTE ((uint64_t)1 << 20)

/* Readers take one of these, so tests and fuzzers can give them {name, text, size} directly. */
typedef struct qd_source {
    const char *name;
    const char *text; /* followed by a zero */
    size_t size;
    char *owned; /* what qd_source_free releases */
} qd_source;

/* Reads a whole text file, or standard input if `path` is "-". A byte-order mark is dropped and
 * UTF-16 becomes UTF-8. Refuses a binary file, and one of more than `limit` bytes. The source
 * borrows `path` as its name. */
qd_status qd_source_read(qd_memory *memory, const char *path, uint64_t limit, qd_source *source,
                         qd_error *error);
/* That in three steps, for a caller that looks at the stream first. `source` gets only its name. */
qd_status qd_source_open(const char *path, qd_source *source, FILE **stream, qd_error *error);
void qd_source_close(FILE *stream);
/* Reads from `encoding`, as iconv names it, unless that is NULL. */
qd_status qd_source_read_as(qd_memory *memory, FILE *stream, uint64_t limit, const char *encoding,
                            qd_source *source, qd_error *error);
/* Makes a copy in UTF-8, which is yours to free whatever the result. QD_ERROR_ARGUMENT means that
 * the system lacks `encoding`. After QD_ERROR_INPUT, the copy's text stops at the fault. */
qd_status qd_source_convert(qd_memory *memory, const qd_source *source, const char *encoding,
                            qd_source *copy);
void qd_source_free(qd_memory *memory, qd_source *source);

/* The line, from 1, that holds the byte at `offset`. LF, CRLF and CR each end one. */
uint32_t qd_source_line(const qd_source *source, size_t offset);

/* Fills `error` with "name:line: ..." and gives QD_ERROR_INPUT. */
#define QD_FAIL_AT(error, name, line, ...)                                                         \
    (qd_error_set((error), QD_ERROR_INPUT, __VA_ARGS__),                                           \
     qd_error_prefix((error), "%s:%u: ", (name), (unsigned)(line)), QD_ERROR_INPUT)

/* Puts "name:line: " before the message of a call that failed, and gives its status. */
qd_status qd_error_at(qd_error *error, const char *name, uint32_t line, qd_status status);

/* Tells the user what a reader left out or assumed, in a file that it could still read. Sends
 * "name:line: ...", or "name: ..." if `line` is 0. */
void qd_warn_at(qd_warnings warnings, const char *name, uint32_t line, const char *format, ...)
    QD_PRINTF(4, 5);

/* Copies as many whole characters as fit. */
void qd_copy_utf8(char *copy, size_t capacity, const char *text);

#endif
