/* Reporting failure. */
#ifndef QD_BASE_ERROR_H
#define QD_BASE_ERROR_H

#include "base/compiler.h"

#include <quadrille/base.h>

/* Returns from the calling function unless `call` gives QD_OK. */
#define QD_TRY(call)                                                                               \
    do {                                                                                           \
        const qd_status tried_ = (call);                                                           \
        if (tried_ != QD_OK) {                                                                     \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

void qd_error_set(qd_error *error, qd_status status, const char *format, ...) QD_PRINTF(3, 4);

/* Puts a place, such as "scene.json:12: ", before the message. */
void qd_error_prefix(qd_error *error, const char *format, ...) QD_PRINTF(2, 3);

/* Fills `error` and gives `status`. A macro, so that static analysis sees the result. */
#define QD_FAIL(error, status, ...) (qd_error_set((error), (status), __VA_ARGS__), (status))
#define QD_FAIL_MEMORY(error) QD_FAIL((error), QD_ERROR_MEMORY, "out of memory")

/* Gives a status from code that takes no qd_error its usual sentence. Leaves QD_OK alone. */
static inline qd_status qd_error_from(qd_error *error, qd_status status) {
    if (status != QD_OK) {
        qd_error_set(error, status, "%s",
                     status == QD_ERROR_MEMORY  ? "out of memory"
                     : status == QD_INTERRUPTED ? "interrupted"
                                                : "the call failed");
    }
    return status;
}

#endif
