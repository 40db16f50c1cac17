/* A search of the user's own, which closes one tile for each step. A split view runs two. */
#ifndef QD_APP_OVERLAYS_WATCH_H
#define QD_APP_OVERLAYS_WATCH_H

#include "app/simulation/simulation.h"

/* One side's search, and what it was begun with. */
typedef struct qd_watched {
    qd_searcher *searcher; /* may be NULL */
    qd_path_def def;
    uint64_t bodies_revision; /* the map is as it was then */
    uint32_t total;           /* tiles closed by the end */
    qd_tile current;          /* the latest closed, if any is */
} qd_watched;

/* Until the user chooses, the first is the agents' and the second is one that differs from it. */
typedef struct qd_watch_methods {
    bool is_chosen[QD_MAX_SIDES];
    qd_search_method of[QD_MAX_SIDES];
} qd_watch_methods;

typedef struct qd_watch {
    bool is_on;
    qd_tile from, to;
    int64_t first_step; /* at which no tile is closed; it may be before any that there was */
    qd_watch_methods methods;
    qd_watched sides[QD_MAX_SIDES];
} qd_watch;

/* Always one that can be run. Both sides have the first's neighbours, unit, nearest and smooth. */
qd_search_method qd_watch_method(const qd_watch *watch, const qd_world *world, uint32_t side);
void qd_watch_choose(qd_watch *watch, uint32_t side, qd_search_method method);

/* Begins again between those tiles, with that many closed. */
void qd_watch_start(qd_watch *watch, const qd_simulation *simulation, qd_tile from, qd_tile to,
                    uint32_t closed);
/* Keeps only the methods. */
void qd_watch_stop(qd_watch *watch);

/* Tiles closed at this step, and by the end, in the longer search. They hold once it is followed.
 */
uint32_t qd_watch_closed(const qd_watch *watch, const qd_simulation *simulation);
uint32_t qd_watch_total(const qd_watch *watch, const qd_simulation *simulation);

/* Brings each side's search to the tile that this step calls for. One that had finished stays so
 * when its ends, method or map change. A failure, such as an end painted over, stops the watch. */
qd_status qd_watch_follow(qd_watch *watch, const qd_simulation *simulation, qd_error *error);

#endif
