#include "io/source.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FIRST_READ = 1 << 16
};

static qd_status refuse_size(const qd_source *source, uint64_t limit, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_LIMIT,
                   "%s: larger than %" PRIu64 " MB, the limit for this kind of file", source->name,
                   limit / QD_MEGABYTE);
}

static qd_status refuse_binary(const qd_source *source, qd_error *error) {
    return QD_FAIL_AT(
        error, source->name, qd_source_line(source, strlen(source->text)), "this is not text; %s",
        strncmp(source->text, "PK", 2) == 0 ? "if it is a spreadsheet, save it as CSV"
                                            : "expected a text file in UTF-8 or UTF-16");
}

/* NULL for UTF-8. Without a mark, the first character is taken to be ASCII. */
static const char *wide_encoding(const qd_source *source) {
    const unsigned char *start = (const unsigned char *)source->text;
    if (source->size < 2) {
        return NULL;
    }
    if ((start[0] == 0xff && start[1] == 0xfe) || (start[0] != 0 && start[1] == 0)) {
        return "UTF-16LE";
    }
    if ((start[0] == 0xfe && start[1] == 0xff) || (start[0] == 0 && start[1] != 0)) {
        return "UTF-16BE";
    }
    return NULL;
}

static qd_status read_stream(qd_memory *memory, FILE *stream, uint64_t limit, qd_source *source,
                             qd_error *error) {
    struct stat facts;
    const bool has_size = fstat(fileno(stream), &facts) == 0 && S_ISREG(facts.st_mode);
    const uint64_t expected = has_size ? (uint64_t)facts.st_size : 0;
    if (expected > limit) {
        return refuse_size(source, limit, error);
    }
    /* The first read is small, so that a large binary file is refused at once. */
    for (size_t capacity = FIRST_READ;;) {
        char *grown = qd_reallocate(memory, source->owned, capacity + 1, 1);
        if (grown == NULL) {
            return QD_FAIL(error, QD_ERROR_MEMORY, "%s: too large for the memory that is free",
                           source->name);
        }
        source->text = source->owned = grown;
        const size_t before = source->size;
        source->size += fread(grown + before, 1, capacity - before, stream);
        grown[source->size] = '\0';
        if (ferror(stream)) {
            return QD_FAIL(error, QD_ERROR_SYSTEM, "%s: cannot read it: %s", source->name,
                           strerror(errno));
        }
        if (source->size > limit) {
            return refuse_size(source, limit, error);
        }
        if (wide_encoding(source) == NULL && before + strlen(grown + before) < source->size) {
            return refuse_binary(source, error);
        }
        if (source->size < capacity) {
            return QD_OK;
        }
        capacity = expected >= capacity ? (size_t)expected + 1 : capacity + capacity / 2;
    }
}

static qd_status convert(qd_memory *memory, const char *encoding, qd_source *source,
                         qd_error *error) {
    size_t room = source->size / 2 * 3;
    char *narrow = qd_allocate(memory, room + 1, 1);
    if (narrow == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    char *from = source->owned;
    char *to = narrow;
    size_t left = source->size;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
    }
    qd_free(memory, source->owned);
    *source = (qd_source){source->name, narrow, (size_t)(to - narrow), narrow};
    return left > 0 || strlen(narrow) < source->size ? refuse_binary(source, error) : QD_OK;
}

qd_status qd_source_read(qd_memory *memory, const char *path, uint64_t limit, qd_source *source,
                         qd_error *error) {
    const bool is_standard_input = strcmp(path, "-") == 0;
    *source = (qd_source){.name = is_standard_input ? "stdin" : path};
    FILE *stream = is_standard_input ? stdin : fopen(path, "rb");
    if (stream == NULL) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "%s: cannot open it: %s", path, strerror(errno));
    }
    qd_status status = read_stream(memory, stream, limit, source, error);
    if (!is_standard_input) {
        fclose(stream);
    }
    if (status == QD_OK && wide_encoding(source) != NULL) {
        status = convert(memory, wide_encoding(source), source, error);
    }
    if (status != QD_OK) {
        qd_source_free(memory, source);
        return status;
    }
    static const char mark[] = "\xef\xbb\xbf";
    while (strncmp(source->text, mark, strlen(mark)) == 0) {
        source->text += strlen(mark);
        source->size -= strlen(mark);
    }
    return QD_OK;
}

void qd_source_free(qd_memory *memory, qd_source *source) {
    qd_free(memory, source->owned);
    *source = (qd_source){.name = source->name};
}

uint32_t qd_source_line(const qd_source *source, size_t offset) {
    uint32_t line = 1;
    const char *end = source->text + (offset < source->size ? offset : source->size);
    for (const char *at = source->text; at < end; at++) {
        line += (uint32_t)((at[0] == '\n') + (at[0] == '\r') * (at[1] != '\n'));
    }
    return line;
}

void qd_copy_utf8(char *copy, size_t capacity, const char *text) {
    size_t length = strnlen(text, capacity - 1);
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    memcpy(copy, text, length);
    copy[length] = '\0';
}
