#include "io/text/source.h"

#include "base/os/file.h"
#include "base/text.h"
#include "io/os/encoding.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

static qd_status read_stream(qd_memory *memory, FILE *stream, uint64_t limit, bool is_encoded,
                             qd_source *source, qd_error *error) {
    const qd_file_facts file = qd_file_of(stream);
    const uint64_t expected = file.is_regular ? file.size : 0;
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
        if (!is_encoded && wide_encoding(source) == NULL &&
            before + strlen(grown + before) < source->size) {
            return refuse_binary(source, error);
        }
        if (source->size < capacity) {
            return QD_OK;
        }
        capacity = expected >= capacity ? (size_t)expected + 1 : capacity + capacity / 2;
    }
}

qd_status qd_source_convert(qd_memory *memory, const qd_source *source, const char *encoding,
                            qd_source *copy) {
    qd_utf8 made = {0};
    const qd_status status = qd_utf8_from(memory, encoding, source->text, source->size, &made);
    *copy = (qd_source){source->name, made.text, made.size, made.text};
    return status == QD_OK && strlen(made.text) < made.size ? QD_ERROR_INPUT : status;
}

static qd_status convert(qd_memory *memory, const char *given, qd_source *source, qd_error *error) {
    const char *encoding = given != NULL ? given : wide_encoding(source);
    if (encoding == NULL) {
        return QD_OK;
    }
    qd_source copy;
    const qd_status status = qd_source_convert(memory, source, encoding, &copy);
    qd_source_free(memory, source);
    *source = copy;
    if (status == QD_ERROR_ARGUMENT) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "unknown --encoding \"%s\"; %s, such as CP1252",
                       encoding, qd_encoding_advice);
    }
    if (status != QD_ERROR_INPUT) {
        return qd_error_from(error, status);
    }
    if (given == NULL) {
        return refuse_binary(source, error);
    }
    return QD_FAIL_AT(error, source->name, qd_source_line(source, strlen(source->text)),
                      "this is not text in %s; give --encoding the one that it was saved in",
                      given);
}

qd_status qd_source_read(qd_memory *memory, const char *path, uint64_t limit, qd_source *source,
                         qd_error *error) {
    FILE *stream;
    QD_TRY(qd_source_open(path, source, &stream, error));
    const qd_status status = qd_source_read_as(memory, stream, limit, NULL, source, error);
    qd_source_close(stream);
    return status;
}

qd_status qd_source_open(const char *path, qd_source *source, FILE **stream, qd_error *error) {
    const bool is_standard_input = strcmp(path, "-") == 0;
    *source = (qd_source){.name = is_standard_input ? "stdin" : path, .text = ""};
    *stream = is_standard_input ? stdin : qd_file_open(path, false);
    return *stream != NULL
               ? QD_OK
               : QD_FAIL(error, QD_ERROR_SYSTEM, "%s: cannot open it: %s", path, strerror(errno));
}

void qd_source_close(FILE *stream) {
    if (stream != stdin) {
        fclose(stream);
    }
}

qd_status qd_source_read_as(qd_memory *memory, FILE *stream, uint64_t limit, const char *encoding,
                            qd_source *source, qd_error *error) {
    qd_status status = read_stream(memory, stream, limit, encoding != NULL, source, error);
    if (status == QD_OK) {
        status = convert(memory, encoding, source, error);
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

qd_status qd_error_at(qd_error *error, const char *name, uint32_t line, qd_status status) {
    if (status != QD_OK) {
        qd_error_prefix(error, "%s:%u: ", name, line);
    }
    return status;
}

void qd_warn_at(qd_warnings warnings, const char *name, uint32_t line, const char *format, ...) {
    if (warnings.warn == NULL) {
        return;
    }
    /* Longer than a message, so that the cut falls between characters. */
    char whole[2 * QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(whole, QD_MESSAGE_SIZE);
    qd_text_add(&text, "%s:", name);
    if (line > 0) {
        qd_text_add(&text, "%u:", line);
    }
    qd_text_add(&text, " ");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(whole + text.length, sizeof whole - text.length, format, arguments);
    va_end(arguments);
    char message[QD_MESSAGE_SIZE];
    qd_copy_utf8(message, sizeof message, whole);
    warnings.warn(warnings.user, message);
}

void qd_copy_utf8(char *copy, size_t capacity, const char *text) {
    size_t length = strnlen(text, capacity - 1);
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    memcpy(copy, text, length);
    copy[length] = '\0';
}
