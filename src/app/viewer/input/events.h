/* SDL's events, as the viewer's keys and mouse. */
#ifndef QD_APP_VIEWER_INPUT_EVENTS_H
#define QD_APP_VIEWER_INPUT_EVENTS_H

#include "app/viewer/input/touch.h"

#include <SDL.h>

/* All zero to begin with. */
typedef struct qd_events {
    SDL_KeyboardEvent key; /* the latest, whose text comes in an event of its own */
    bool is_unanswered;    /* a key or a click was taken; clear this once a frame has shown it */
    qd_touch touch;
} qd_events;

/* `density` is how many pixels there are to a unit of the mouse's. */
void qd_events_take(qd_events *events, const SDL_Event *event, double density, qd_viewer *viewer);

/* For a qd_interrupt: whether a key or a click is waiting to be taken or shown. */
bool qd_events_are_waiting(void *events);

#endif
