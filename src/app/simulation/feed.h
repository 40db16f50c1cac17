/* A pipe or a growing file, read on a thread of its own so that its writer never waits for the
 * window. Frames go to a backlog. What cannot be played as it comes, such as a scene, is put by
 * until it is all there. */
#ifndef QD_APP_SIMULATION_FEED_H
#define QD_APP_SIMULATION_FEED_H

#include "app/simulation/backlog.h"
#include "io/input_options.h"

#include <stdio.h>

typedef struct qd_feed qd_feed;

typedef struct qd_feed_news {
    qd_backlog_span span;
    uint64_t dropped; /* by the game */
    bool has_bytes, is_recording;
    bool has_ended;                /* no more frames will come */
    bool needs_whole;              /* it has ended, and its frames are not the whole story */
    char trouble[QD_MESSAGE_SIZE]; /* why it ended badly; may be empty */
} qd_feed_news;

/* Whether an input is to be read this way. */
bool qd_feed_suits(const char *path, bool follows);

/* It borrows `path`, and the texts in `options`. With `follows`, a file has no end. */
qd_status qd_feed_open(const char *path, bool follows, const qd_input_options *options,
                       const qd_allocator *allocator, size_t most_bytes, qd_feed **feed,
                       qd_error *error);
/* Accepts NULL. */
void qd_feed_close(qd_feed *feed);

qd_backlog *qd_feed_backlog(qd_feed *feed);
qd_feed_news qd_feed_news_of(qd_feed *feed);
/* All that came, from its start, to be read as a file is. NULL before the end, for a recording, and
 * for a long box list. */
FILE *qd_feed_whole(qd_feed *feed);

#endif
