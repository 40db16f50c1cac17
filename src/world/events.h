/* Turning a step's impacts into events. */
#ifndef QD_WORLD_EVENTS_H
#define QD_WORLD_EVENTS_H

#include "base/sort.h"
#include "physics/bodies.h"
#include "world/impacts.h"

#include <quadrille/events.h>

typedef QD_ARRAY(qd_contact_event) qd_contact_event_array;

/* All zero is off. */
typedef struct qd_contact_events {
    bool is_on;
    qd_contact_event_array list;    /* of the latest step */
    qd_contact_event_array touches; /* in order: the end that each touching pair will get */
    qd_contact_event_array found;   /* in the step under way, in any order */
    qd_contact_event_array next_touches;
    qd_keyed_array order;
} qd_contact_events;

void qd_contact_events_take(qd_world *world, const qd_impact *impacts,
                            const qd_impact_bodies *bodies, uint32_t count);
/* Makes the list from what was taken in. */
void qd_contact_events_end_step(qd_world *world);

void qd_contact_events_release(qd_memory *memory, qd_contact_events *events);

/* Copies what lasts from step to step, once there is room for it. */
bool qd_contact_events_reserve(qd_memory *memory, qd_contact_events *to,
                               const qd_contact_events *from);
void qd_contact_events_copy(qd_contact_events *to, const qd_contact_events *from);

#endif
