/* What each agent did in the latest steps. */
#ifndef QD_TILES_TIMELINE_H
#define QD_TILES_TIMELINE_H

#include <quadrille/agents.h>

enum {
    QD_TIMELINE_STEPS = 1024,
    QD_TIMELINE_ROWS = 1024 /* agents after these have no row */
};

typedef struct qd_timeline {
    uint8_t *states; /* a ring of QD_TIMELINE_STEPS columns of `row_count` */
    uint32_t row_count;
    uint64_t recorded; /* steps, ever */
} qd_timeline;

/* The steps that it holds. */
static inline uint32_t qd_timeline_length(const qd_timeline *timeline) {
    return timeline->recorded < QD_TIMELINE_STEPS ? (uint32_t)timeline->recorded
                                                  : QD_TIMELINE_STEPS;
}

/* Adds a step, and returns its column to fill. */
uint8_t *qd_timeline_advance(qd_timeline *timeline);

/* `age` is 0 for the latest step, and less than the length. */
qd_agent_state qd_timeline_at(const qd_timeline *timeline, uint32_t row, uint32_t age);

/* As qd_agents_timeline_text. */
uint32_t qd_timeline_text(const qd_timeline *timeline, uint32_t row, uint32_t length,
                          uint32_t width, char *text);

#endif
