/* The parts of `explain`: explain.c finds the frame, and explain_text.c says what is in it. */
#ifndef QD_APP_CLI_COMMANDS_EXPLAIN_H
#define QD_APP_CLI_COMMANDS_EXPLAIN_H

#include "app/words/words.h"

#include <stdio.h>

/* Each writes whole lines. */
qd_status qd_explain_waste(qd_broad *broad, FILE *stream, qd_error *error);
qd_status qd_explain_box(qd_broad *broad, uint32_t item, const qd_names *names, FILE *stream,
                         qd_error *error);
qd_status qd_explain_work(qd_broad *broad, FILE *stream, qd_error *error);

#endif
