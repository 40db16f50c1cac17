/* Choosing among names that people type. Lists end with NULL. */
#ifndef QD_IO_TEXT_NAMES_H
#define QD_IO_TEXT_NAMES_H

#include "base/error.h"

/* -1 if it is not there. */
int qd_names_find(const char *const *names, const char *name);

/* The name with the fewest edits from `name`; there must be one. */
const char *qd_names_nearest(const char *const *names, const char *name);

/* As qd_names_find. The error says "unknown WHAT", and gives the nearest name and the choices. */
qd_status qd_names_choose(const char *const *names, const char *name, const char *what, int *index,
                          qd_error *error);

#endif
