/* Edits as text that suits an address: STEP,KIND,VALUE,X,Y,X,Y,FACTOR, less any zeros at the end.
 * A semicolon parts two, or a tilde if they are undone as one. */
#ifndef QD_APP_SIMULATION_EDIT_TEXT_H
#define QD_APP_SIMULATION_EDIT_TEXT_H

#include "app/simulation/edit.h"

typedef QD_ARRAY(qd_edit) qd_edit_array;

void qd_edits_write(const qd_edit *edits, uint32_t count, qd_text *text);
/* Adds to `edits`, whatever the result. Their steps must rise from `first_step`. */
qd_status qd_edits_read(const char *text, uint64_t first_step, qd_memory *memory,
                        qd_edit_array *edits, qd_error *error);

#endif
