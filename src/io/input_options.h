/* What the user says about an input, beyond its name. */
#ifndef QD_IO_INPUT_OPTIONS_H
#define QD_IO_INPUT_OPTIONS_H

#include <quadrille/base.h>

/* Any negative count leaves the input's own value, as NULL and a dt of 0 do. */
#define QD_NOT_GIVEN (-1)

/* The largest that JSON holds exactly. */
#define QD_MAX_WHOLE_NUMBER ((int64_t)1 << 53)

typedef struct qd_input_options {
    int64_t bodies, agents, seed;
    double dt;
    const char *broad, *solver, *search, *pattern;
    const char *columns;       /* of a box list with no header */
    const char *layer, *solid; /* of a Tiled map */
    const char *neighbours;    /* "4" or "8" */
    const char *heuristic;
} qd_input_options;

static inline qd_input_options qd_input_options_default(void) {
    return (qd_input_options){.bodies = QD_NOT_GIVEN, .agents = QD_NOT_GIVEN, .seed = QD_NOT_GIVEN};
}

#endif
