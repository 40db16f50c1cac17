/* The one list each of searches, patterns and sight methods, for keys, flags, files and help. */
#ifndef QD_IO_CHOICES_H
#define QD_IO_CHOICES_H

#include "io/input_options.h"

#include <quadrille/agents.h>

typedef struct qd_choice {
    const char *name;
    const char *summary;
} qd_choice;

/* A choice's place in `items` is its enum's value. The first is the default. */
typedef struct qd_choices {
    const char *kind; /* such as "search" */
    const qd_choice *items;
    uint32_t count;
} qd_choices;

extern const qd_choices qd_searches;      /* qd_search */
extern const qd_choices qd_patterns;      /* qd_pattern */
extern const qd_choices qd_sight_methods; /* qd_sight */

/* The error for an unknown name lists the known ones. */
qd_status qd_choices_find(const qd_choices *choices, const char *name, uint32_t *index,
                          qd_error *error);

extern const char *const qd_heuristic_names[]; /* octile, manhattan, landmarks, then NULL */

static inline const char *qd_heuristic_name(bool manhattan, bool landmarks) {
    return qd_heuristic_names[landmarks ? 2 : manhattan];
}

/* Sets what the options' search, neighbours and heuristic give, and leaves the rest of `def`. */
qd_status qd_search_options_read(const qd_input_options *options, qd_path_def *def,
                                 qd_error *error);

#endif
