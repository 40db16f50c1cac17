/* A recent state that outlives the physics process: what a save would write, in two unnamed files
 * that are written by turns, so that one is always whole. */
#ifndef QD_APP_PLAYBACK_CHECKPOINT_H
#define QD_APP_PLAYBACK_CHECKPOINT_H

#include "app/playback/player.h"

#include <stdatomic.h>

enum {
    QD_CHECKPOINT_COPIES = 2
};

/* The part that lies in shared memory. */
typedef struct qd_checkpoint_index {
    struct {
        int64_t bytes;
        char step_name[QD_NAME_SIZE];
    } copies[QD_CHECKPOINT_COPIES];
    atomic_uint written; /* the latest is in the copy at this, modulo their number */
} qd_checkpoint_index;

/* Each process has its own. All zero is closed, and keeps nothing. */
typedef struct qd_checkpoint {
    qd_checkpoint_index *index;
    FILE *files[QD_CHECKPOINT_COPIES];
    uint32_t open_count;
    uint64_t revision;
    double ended_ms, cost_ms;
} qd_checkpoint;

/* Before the process starts. Close it whatever the result. */
qd_status qd_checkpoint_open(qd_checkpoint *checkpoint, qd_checkpoint_index *index,
                             qd_error *error);
void qd_checkpoint_close(qd_checkpoint *checkpoint);

/* The player's, with its latest frame. Writes the state if it has changed, but seldom enough to
 * take little from stepping. */
void qd_checkpoint_update(qd_checkpoint *checkpoint, const qd_player *player,
                          const qd_frame *frame);

/* The window's, once the process is dead. Gives the name of the step that was saved. */
qd_status qd_checkpoint_save(const qd_checkpoint *checkpoint, const char *path,
                             const char **step_name, qd_error *error);

#endif
