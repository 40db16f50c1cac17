/* Encodings, by iconv. */
#include "io/os/encoding.h"

#include <errno.h>
#include <iconv.h>

enum {
    SPARE_ROOM = 1 << 16
};

const char qd_encoding_advice[] = "`iconv -l` lists the names";

static qd_status convert(qd_memory *memory, iconv_t converter, char *from, size_t left,
                         qd_utf8 *made) {
    int failure = E2BIG;
    while (failure == E2BIG) {
        size_t room = left + SPARE_ROOM;
        char *grown = qd_reallocate(memory, made->text, made->size + room + 1, 1);
        if (grown == NULL) {
            return QD_ERROR_MEMORY;
        }
        char *to = grown + made->size;
        /* Some encodings hold a letter back, in case an accent follows. */
        const bool is_done = iconv(converter, &from, &left, &to, &room) != (size_t)-1 &&
                             iconv(converter, NULL, NULL, &to, &room) != (size_t)-1;
        failure = is_done ? 0 : errno;
        *to = '\0';
        *made = (qd_utf8){grown, (size_t)(to - grown)};
    }
    return failure == 0 ? QD_OK : QD_ERROR_INPUT;
}

qd_status qd_utf8_from(qd_memory *memory, const char *encoding, const char *bytes, size_t size,
                       qd_utf8 *made) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return QD_ERROR_ARGUMENT;
    }
    const qd_status status = convert(memory, converter, (char *)bytes, size, made);
    iconv_close(converter);
    return status;
}
