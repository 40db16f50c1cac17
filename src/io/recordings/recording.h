/* Reading a game's recording, as JSON Lines or in the binary form of record.h, while its bytes
 * arrive. The reader holds one frame, so its memory does not grow with the recording. */
#ifndef QD_IO_RECORDINGS_RECORDING_H
#define QD_IO_RECORDINGS_RECORDING_H

#include "io/boxes/box_list.h"
#include "io/text/chars.h"

/* The limits of one frame. */
#define QD_RECORDING_MAX_LINE_BYTES (32 * QD_MEGABYTE)
#define QD_RECORDING_MAX_BINARY_BYTES (256 * QD_MEGABYTE)

enum {
    QD_RECORDING_FIRST_BYTE = 0x1c /* of the binary form */
};

/* By the file's name alone. */
bool qd_recording_is_named(const char *path);
/* By a text that holds at least its first line, and ends with a zero. */
bool qd_recording_is_text(const char *text);

typedef struct qd_recording qd_recording;

/* `name` is borrowed, for messages. `allocator` may be NULL. The first byte tells the form. */
qd_status qd_recording_create(const char *name, qd_warnings warnings, const qd_allocator *allocator,
                              qd_recording **recording, qd_error *error);
void qd_recording_destroy(qd_recording *recording);

/* Takes bytes off the front of `bytes` until a frame is whole, and gives it; or takes them all, and
 * gives NULL. A frame lasts until the next call: see qd_box_frame_copy. After a failure, which
 * names the line or the offset, the reader can only be destroyed. */
qd_status qd_recording_feed(qd_recording *recording, qd_chars *bytes, const qd_box_frame **frame,
                            qd_error *error);
/* When no more will come: gives a last line that has no line end, or else NULL. Warns of a frame
 * that is cut off, and of those that the game dropped. */
qd_status qd_recording_end(qd_recording *recording, const qd_box_frame **frame, qd_error *error);
/* How many frames the game has dropped so far. Only the binary form says. */
uint64_t qd_recording_dropped(const qd_recording *recording);

/* Those two for a stream that may be waited on. Gives NULL at its end. */
qd_status qd_recording_read(qd_recording *recording, FILE *stream, const qd_box_frame **frame,
                            qd_error *error);

/* A whole recording as a box list: `source`'s text, and then `stream` unless that is NULL. */
qd_status qd_recording_load(const qd_source *source, FILE *stream, qd_warnings warnings,
                            const qd_allocator *allocator, qd_box_list **list, qd_error *error);

/* One line of JSON, exact to the last bit. The caller checks the stream for errors. */
void qd_recording_write(FILE *stream, const qd_box_frame *frame);

#endif
