/* Reading a caller's struct that may be from an older or newer release. */
#ifndef QD_BASE_DEF_H
#define QD_BASE_DEF_H

#include "base/error.h"

#include <string.h>

/* For a table that is kept by pointer: whether the caller's release has this field. Never compare
 * its struct_size with sizeof, which grows. */
#define QD_DEF_HAS(table, field)                                                                   \
    ((table)->struct_size >= offsetof(__typeof__(*(table)), field) + sizeof((table)->field))

/* Copies `given`, which starts with struct_size, into `full`. Fields that the caller's release
 * lacks become zero, so zero must be the default of any field added after the first release. Such
 * a field must also start past the earlier sizeof, and not in the padding at its end. */
static inline qd_status qd_def_read(void *full, size_t full_size, const void *given,
                                    const char *type_name, qd_error *error) {
    size_t given_size = 0;
    if (given != NULL) {
        memcpy(&given_size, given, sizeof given_size);
    }
    memset(full, 0, full_size);
    if (given_size < sizeof given_size) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the %s is missing or has no struct_size",
                       type_name);
    }
    memcpy(full, given, given_size < full_size ? given_size : full_size);
    memcpy(full, &full_size, sizeof full_size);
    return QD_OK;
}

#endif
