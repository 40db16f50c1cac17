/* Text from other encodings, by the system's own converter. */
#ifndef QD_IO_OS_ENCODING_H
#define QD_IO_OS_ENCODING_H

#include "base/memory.h"

typedef struct qd_utf8 {
    char *text; /* followed by a zero */
    size_t size;
} qd_utf8;

/* Fills `made`, which starts empty and is yours to free whatever the result. QD_ERROR_ARGUMENT
 * means an unknown encoding. After QD_ERROR_INPUT, the text stops in the line that is at fault. */
qd_status qd_utf8_from(qd_memory *memory, const char *encoding, const char *bytes, size_t size,
                       qd_utf8 *made);

/* Which names are known. */
extern const char qd_encoding_advice[];

#endif
