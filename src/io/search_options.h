/* The search that the user asked for. */
#ifndef QD_IO_SEARCH_OPTIONS_H
#define QD_IO_SEARCH_OPTIONS_H

#include "io/input_options.h"

#include <quadrille/tiles.h>

extern const char *const qd_heuristic_names[]; /* octile, then manhattan, then NULL */

/* Sets what the options' search, neighbours and heuristic give, and leaves the rest of `def`. */
qd_status qd_search_options_read(const qd_input_options *options, qd_path_def *def,
                                 qd_error *error);

#endif
