/* Encodings, by Windows' code pages. It does not say where a conversion failed, so this goes a line
 * at a time. */
#include "base/array.h"
#include "base/compiler.h"
#include "base/os/windows_calls.h"
#include "io/os/encoding.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    UTF16 = 1200,
    UTF16_BIG = 1201,
    UTF32 = 12000,
    UTF32_BIG = 12001,
    ASCII = 20127,
    ISO_8859 = 28590,
    PAST_UNICODE = 0x110000,
    FIRST_PAIRED = 0x10000
};

const char qd_encoding_advice[] = "give a code page";

typedef QD_ARRAY(wchar_t) wide_line;

/* By iconv's names. 0 if there is none. */
static UINT code_page_of(const char *name) {
    static const struct {
        const char *name;
        UINT page;
        bool is_numbered; /* the rest of the name is added to the page */
    } names[] = {{"CP", 0, true},
                 {"WINDOWS-", 0, true},
                 {"IBM", 0, true},
                 {"ISO-8859-", ISO_8859, true},
                 {"LATIN1", ISO_8859 + 1, false},
                 {"ASCII", ASCII, false},
                 {"US-ASCII", ASCII, false},
                 {"UTF-8", CP_UTF8, false},
                 {"UTF8", CP_UTF8, false},
                 {"UTF-16", UTF16, false},
                 {"UTF-16LE", UTF16, false},
                 {"UTF-16BE", UTF16_BIG, false},
                 {"UTF-32", UTF32, false},
                 {"UTF-32LE", UTF32, false},
                 {"UTF-32BE", UTF32_BIG, false},
                 {"SHIFT_JIS", 932, false},
                 {"SJIS", 932, false},
                 {"GBK", 936, false},
                 {"GB2312", 936, false},
                 {"GB18030", 54936, false},
                 {"EUC-KR", 949, false},
                 {"BIG5", 950, false},
                 {"EUC-JP", 20932, false},
                 {"KOI8-R", 20866, false},
                 {"KOI8-U", 21866, false},
                 {"MACINTOSH", 10000, false}};
    for (size_t i = 0; i < QD_COUNT_OF(names); i++) {
        const size_t length = strlen(names[i].name);
        if (strncasecmp(name, names[i].name, length) != 0) {
            continue;
        }
        char *end;
        const UINT number = (UINT)strtoul(name + length, &end, 10);
        if (*end == '\0' && names[i].is_numbered == (end > name + length)) {
            return names[i].page + number;
        }
    }
    return 0;
}

static size_t unit_size(UINT page) {
    return page == UTF16 || page == UTF16_BIG ? 2 : page == UTF32 || page == UTF32_BIG ? 4 : 1;
}

static uint32_t unit_at(UINT page, const char *bytes) {
    const size_t size = unit_size(page);
    const bool is_big = page == UTF16_BIG || page == UTF32_BIG;
    uint32_t unit = 0;
    for (size_t i = 0; i < size; i++) {
        unit = unit << 8 | (unsigned char)bytes[is_big ? i : size - 1 - i];
    }
    return unit;
}

/* Gives how many characters it made, or 0 on failure. `wide` has room for one a byte. */
static int widen(UINT page, const char *bytes, int size, wchar_t *wide) {
    const int step = (int)unit_size(page);
    if (step == 1 && page != ASCII) {
        return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, size, wide, size);
    }
    int count = 0;
    for (int at = 0; at < size; at += step) {
        uint32_t unit = at + step <= size ? unit_at(page, bytes + at) : PAST_UNICODE;
        if (unit >= (page == ASCII ? 0x80 : PAST_UNICODE)) {
            return 0;
        }
        if (unit >= FIRST_PAIRED) {
            wide[count++] = (wchar_t)(HIGH_SURROGATE_START + ((unit - FIRST_PAIRED) >> 10));
            unit = LOW_SURROGATE_START + (unit & 0x3ff);
        }
        wide[count++] = (wchar_t)unit;
    }
    return count;
}

/* With its ending. */
static size_t line_size(UINT page, const char *bytes, size_t left) {
    const size_t step = unit_size(page);
    for (size_t size = step; size <= left; size += step) {
        const uint32_t unit = unit_at(page, bytes + size - step);
        if (unit == '\n' || unit == '\r') {
            return size;
        }
    }
    return left;
}

static qd_status convert(qd_memory *memory, UINT page, const char *bytes, size_t left,
                         wide_line *wide, qd_utf8 *made) {
    for (size_t capacity = 0, size = 0; left > 0 || capacity == 0; bytes += size, left -= size) {
        size = line_size(page, bytes, left);
        const size_t room = 3 * size; /* the most that UTF-8 takes */
        if (room > INT_MAX || !QD_ARRAY_RESIZE(memory, wide, (uint32_t)size + 1)) {
            return QD_ERROR_MEMORY;
        }
        if (made->size + room >= capacity) {
            capacity = made->size + room + left + 1;
            char *grown = qd_reallocate(memory, made->text, capacity, 1);
            if (grown == NULL) {
                return QD_ERROR_MEMORY;
            }
            made->text = grown;
        }
        const int added = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide->items,
                                              widen(page, bytes, (int)size, wide->items),
                                              made->text + made->size, (int)room, NULL, NULL);
        made->size += (size_t)added;
        made->text[made->size] = '\0';
        if (added == 0 && size > 0) {
            return QD_ERROR_INPUT;
        }
    }
    return QD_OK;
}

qd_status qd_utf8_from(qd_memory *memory, const char *encoding, const char *bytes, size_t size,
                       qd_utf8 *made) {
    UINT page = code_page_of(encoding);
    if (page == 0 || (unit_size(page) == 1 && !IsValidCodePage(page))) {
        return QD_ERROR_ARGUMENT;
    }
    if ((page == UTF16 || page == UTF32) && size >= unit_size(page) &&
        unit_at(page + 1, bytes) == 0xfeff) {
        page++; /* its mark is big-endian */
    }
    wide_line wide = {0};
    const qd_status status = convert(memory, page, bytes, size, &wide, made);
    QD_ARRAY_FREE(memory, &wide);
    return status;
}
