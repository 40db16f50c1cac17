#include "history.h"

void save_take(save *s, game *g) {
    /* Taking it again uses the same memory. */
    check(s->world == NULL ? qd_snapshot_create(g->world, &s->world, &failure)
                           : qd_snapshot_retake(s->world, g->world, &failure));
    s->rest = g->now;
}

/* The entities in `rest` stay good, since a restore brings back the same ones. */
void save_restore(const save *s, game *g) {
    check(qd_snapshot_restore(s->world, g->world, &failure));
    g->now = s->rest;
}

void history_record(history *h, game *g) {
    save_take(&h->ring[g->now.tick % HISTORY_TICKS], g);
    h->count += h->count < HISTORY_TICKS;
}

void history_rewind(history *h, game *g) {
    if (h->count > 0) {
        h->count--;
        save_restore(&h->ring[(g->now.tick - 1) % HISTORY_TICKS], g);
    }
}

void history_destroy(history *h) {
    for (int i = 0; i < HISTORY_TICKS; i++) {
        qd_snapshot_destroy(h->ring[i].world);
    }
}
