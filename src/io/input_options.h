/* What the user says about an input, beyond its name. */
#ifndef QD_IO_INPUT_OPTIONS_H
#define QD_IO_INPUT_OPTIONS_H

#include <quadrille/io.h>

/* Any negative count leaves the input's own value, as NULL and a dt of 0 do. */
#define QD_NOT_GIVEN (-1)

/* The largest that JSON holds exactly. */
#define QD_MAX_WHOLE_NUMBER ((int64_t)1 << 53)

enum {
    QD_MAX_NAMED_LAYERS = 32
};

/* Hears of each file that is read, so that a program can keep from writing over it. */
typedef qd_status qd_file_read_fn(const char *path, bool is_scene, qd_error *error);

struct qd_json;
struct qd_world;

/* Reads the keys of a scene that only the window uses, once its world is made. Failure goes to the
 * document. With no function, those keys are passed over. */
typedef struct qd_view_reader {
    void (*read)(void *user, const struct qd_json *scene, const struct qd_world *world);
    void *user;
} qd_view_reader;

typedef struct qd_input_options {
    int64_t bodies, agents, seed;
    double dt;
    const char *broad, *solver, *search, *pattern;
    const char *columns;  /* of a box list with no header */
    const char *encoding; /* of a box list, as iconv names it */
    const char *quotes;   /* "none" makes a quote mark in a box list an ordinary character */
    const char *layers[QD_MAX_NAMED_LAYERS + 1]; /* of a map, ending with NULL */
    const char *solid, *costs, *level;
    bool may_take_first_level; /* of several, with a warning: for a user who cannot give `level` */
    const char *neighbours;    /* "4" or "8" */
    const char *heuristic;
    qd_warnings warnings;     /* for qd_warn_at */
    qd_file_read_fn *on_read; /* may be NULL */
    qd_view_reader view_reader;
} qd_input_options;

static inline qd_input_options qd_input_options_default(void) {
    return (qd_input_options){.bodies = QD_NOT_GIVEN, .agents = QD_NOT_GIVEN, .seed = QD_NOT_GIVEN};
}

#endif
