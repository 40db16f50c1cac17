/* The last few seconds of a game, to go back through. */
#ifndef HORDE_HISTORY_H
#define HORDE_HISTORY_H

#include "rules.h"

#include <quadrille/snapshot.h>

enum {
    HISTORY_TICKS = 5 * TICKS_A_SECOND
};

/* This and the next start as all zero. */
typedef struct save {
    qd_snapshot *world;
    state rest;
} save;

typedef struct history {
    save ring[HISTORY_TICKS]; /* a tick's place in it is the remainder */
    int count;
} history;

void save_take(save *s, game *g);
void save_restore(const save *s, game *g);

/* Call it before each tick. */
void history_record(history *h, game *g);
/* Undoes one tick, if any is left. */
void history_rewind(history *h, game *g);
void history_destroy(history *h);

#endif
