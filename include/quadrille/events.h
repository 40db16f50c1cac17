/* What began to touch, hit, and ceased to touch in a step.
 *
 * Two bodies touch in a step if they overlap in it, or a sweep brings them together. Each begin is
 * followed by one end, in the first step in which they do not: also if one has been removed, or
 * can no longer meet the other. One of the two must be free or a sensor. Snapshots and saved scenes
 * keep what is touching. */
#ifndef QUADRILLE_EVENTS_H
#define QUADRILLE_EVENTS_H

#include <quadrille/world.h>

/* The world's edge, which gives hits alone. */
#define QD_EDGE_ID 0xffffffffU

typedef enum qd_event_kind {
    QD_EVENT_BEGIN,
    QD_EVENT_END,
    QD_EVENT_HIT /* an impulse; a sensor gives none */
} qd_event_kind;

typedef struct qd_contact_event {
    qd_event_kind kind;
    bool is_sensor;      /* one of the two is */
    uint32_t id_a, id_b; /* id_a < id_b */
    /* In an end, either may have been removed. All zero for the world's edge, and for a body that
     * was removed before its scene was saved. */
    qd_entity a, b;
    qd_vec2 point;   /* an end has the point and normal of the latest touch */
    qd_vec2 normal;  /* length 1, from a to b */
    double impulse;  /* 0 but in a hit */
    double fraction; /* of the step, when a bullet met something on its way; otherwise 1 */
} qd_contact_event;

/* Off at first. The motion does not change. A step with it off forgets what was touching. */
QD_API void qd_world_record_events(qd_world *world, bool is_on);

/* The latest step's, in order of fraction, id_a and id_b, a pair's begin before its hits. They last
 * until the next step or restore, so you may edit the world as you read them. If memory runs out
 * the step goes on, and some are lost; begins and ends still alternate. */
QD_API const qd_contact_event *qd_world_events(const qd_world *world, uint32_t *count);

#endif
