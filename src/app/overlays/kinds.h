/* The kinds that a game gives its boxes. They are numbered as they are met, so that each keeps its
 * colour from frame to frame. */
#ifndef QD_APP_OVERLAYS_KINDS_H
#define QD_APP_OVERLAYS_KINDS_H

#include "app/frame/frame.h"

/* Adds it if it is new. The last number stands for all that there is no room for. */
uint32_t qd_kinds_number(qd_kinds *kinds, const char *name);

static inline bool qd_view_shows_kind(const qd_view *view, uint32_t number) {
    return view->kind == 0 || (view->kind == number + 1) != view->hides_kind;
}

#endif
