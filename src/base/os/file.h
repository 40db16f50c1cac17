/* What ISO C leaves out about files. Paths are UTF-8, streams are binary, and a failure sets
 * errno. */
#ifndef QD_BASE_OS_FILE_H
#define QD_BASE_OS_FILE_H

#include "base/os/system.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct qd_file_facts {
    bool exists, is_regular;
    uint64_t size, device, number;
    bool is_pipe;
} qd_file_facts;

/* Follows symbolic links. */
qd_file_facts qd_file_at(const char *path);
qd_file_facts qd_file_of(FILE *stream);

static inline bool qd_file_is_same(qd_file_facts a, qd_file_facts b) {
    return a.exists && b.exists && a.device == b.device && a.number == b.number;
}

/* Whether anything has this name, even a link that leads nowhere. */
bool qd_file_exists(const char *path);
/* False if `path` is not a symbolic link. */
bool qd_file_read_link(const char *path, char link[QD_PATH_SIZE]);

/* As fopen with "rb" or "wb". On Windows, reading \\.\pipe\NAME makes that pipe if there is none.
 */
FILE *qd_file_open(const char *path, bool writes);
/* Works on an open file too, and in a signal handler. */
void qd_file_remove(const char *path);
/* As tmpfile. */
FILE *qd_file_temporary(void);

/* Gathers what is written to `stream`, which is NULL if it could not be opened. It must not move.
 */
typedef struct qd_text_stream {
    FILE *stream;
    char *text;
    size_t length;
} qd_text_stream;

void qd_text_stream_open(qd_text_stream *gathered);
/* Gives the text, which is yours to free, or NULL. */
char *qd_text_stream_close(qd_text_stream *gathered);

typedef enum qd_arrival {
    QD_ARRIVAL_OPEN, /* more may come */
    QD_ARRIVAL_END,  /* of a pipe, or of a file as it is now */
    QD_ARRIVAL_FAILED
} qd_arrival;

/* For reading. Does not wait for a named pipe's writer. */
FILE *qd_file_open_at_once(const char *path);
/* Reads what has come, after waiting up to `wait_ms` for any. These two go round the stream's
 * buffer, so do not mix them with its own functions. */
qd_arrival qd_file_read_some(FILE *stream, char *bytes, size_t room, int wait_ms, size_t *count);
bool qd_file_rewind(FILE *stream);

/* Makes a file that is to replace `target`, with its permissions, and adds a unique ending to the
 * name in `temporary`. NULL also if `target` may not be written. */
FILE *qd_file_create_for(const char *target, char temporary[QD_PATH_SIZE]);
/* Puts the flushed file on the disk, and then in the place of `target`. */
bool qd_file_replace(FILE *stream, const char *temporary, const char *target);

#endif
