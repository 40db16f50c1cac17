/* From a chunk's text to its tile ids: CSV, or base64 that may be compressed. Ids stream through
 * small buffers, and decoding stops at the first one too many, so nothing inflates past the map. */
#include "io/maps/tiled.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    ID_MASK = 0x0fffffff, /* the top four bits flip and turn the tile */
    BYTES_AN_ID = 4,
    BUFFER_SIZE = 3 * 1024,
    ZLIB_OR_GZIP = MAX_WBITS + 32,
    BASE64_BITS = 6
};

typedef struct decoder {
    const qd_tiled_chunk *chunk;
    qd_tile_id_fn *report;
    void *user;
    qd_error *error;
    int64_t x, y; /* of the next tile, within the chunk */
    uint32_t id, id_bytes;
    z_stream *stream; /* NULL unless compressed */
    bool has_stream_ended;
} decoder;

static qd_status take_id(decoder *state, uint32_t id) {
    const qd_tiled_chunk *chunk = state->chunk;
    if (state->y == chunk->height) {
        return QD_FAIL(state->error, QD_ERROR_INPUT,
                       "it has more tiles than the %lld by %lld it should", (long long)chunk->width,
                       (long long)chunk->height);
    }
    state->report(state->user, chunk->x + state->x, chunk->y + state->y, id & ID_MASK);
    if (++state->x == chunk->width) {
        state->x = 0;
        state->y++;
    }
    return QD_OK;
}

static qd_status decode_csv(decoder *state, qd_chars text) {
    for (text = qd_chars_trimmed(text); qd_chars_length(text) > 0;) {
        const qd_chars cell = qd_chars_take_until(&text, ',');
        int64_t id;
        if (!qd_chars_whole_number(cell, &id) || id < 0 || id > UINT32_MAX) {
            qd_chars rest = cell;
            const qd_chars word = qd_chars_take_first_word(&rest);
            return QD_FAIL(state->error, QD_ERROR_INPUT,
                           "at tile %lld,%lld, \"%.*s\" is not a tile id and a comma; an id is a "
                           "whole number from 0 to %u",
                           (long long)(state->chunk->x + state->x),
                           (long long)(state->chunk->y + state->y), QD_QUOTED(word), UINT32_MAX);
        }
        QD_TRY(take_id(state, (uint32_t)id));
    }
    return QD_OK;
}

/* Ids are little-endian. */
static qd_status take_bytes(decoder *state, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        state->id = state->id >> 8 | (uint32_t)bytes[i] << 24;
        if (++state->id_bytes == BYTES_AN_ID) {
            state->id_bytes = 0;
            QD_TRY(take_id(state, state->id));
        }
    }
    return QD_OK;
}

static qd_status take_compressed(decoder *state, const uint8_t *bytes, size_t count) {
    z_stream *stream = state->stream;
    stream->next_in = bytes;
    stream->avail_in = (uInt)count;
    for (stream->avail_out = 0; stream->avail_out == 0 && !state->has_stream_ended;) {
        uint8_t inflated[BUFFER_SIZE];
        stream->next_out = inflated;
        stream->avail_out = sizeof inflated;
        const int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_MEM_ERROR) {
            return QD_FAIL_MEMORY(state->error);
        }
        if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
            return QD_FAIL(state->error, QD_ERROR_INPUT, "its compressed tiles are damaged (%s)",
                           stream->msg != NULL ? stream->msg : zError(result));
        }
        state->has_stream_ended = result == Z_STREAM_END;
        QD_TRY(take_bytes(state, inflated, sizeof inflated - stream->avail_out));
    }
    return QD_OK;
}

static qd_status decode_base64(decoder *state, qd_chars text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    while (text.begin < text.end) {
        uint8_t bytes[BUFFER_SIZE];
        size_t count = 0;
        for (; text.begin < text.end && count < sizeof bytes; text.begin++) {
            const char *digit = memchr(digits, *text.begin, sizeof digits - 1);
            if (digit != NULL) {
                bits = bits << BASE64_BITS | (uint32_t)(digit - digits);
                bit_count += BASE64_BITS;
            } else if (!qd_is_blank(*text.begin) && *text.begin != '=') {
                return QD_FAIL(state->error, QD_ERROR_INPUT,
                               "its tiles are not base64, which has only letters, digits, + and /");
            }
            if (bit_count >= 8) {
                bit_count -= 8;
                bytes[count++] = (uint8_t)(bits >> bit_count);
            }
        }
        QD_TRY((state->stream != NULL ? take_compressed : take_bytes)(state, bytes, count));
    }
    return QD_OK;
}

static qd_status decode_compressed(decoder *state, qd_chars text) {
    z_stream stream = {0};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) {
        return QD_FAIL_MEMORY(state->error);
    }
    state->stream = &stream;
    const qd_status status = decode_base64(state, text);
    state->stream = NULL;
    inflateEnd(&stream);
    if (status == QD_OK && !state->has_stream_ended) {
        return QD_FAIL(state->error, QD_ERROR_INPUT, "its compressed tiles are cut short");
    }
    return status;
}

static qd_status decode(decoder *state, const qd_tiled_layer *layer, qd_chars text) {
    if (layer->encoding[0] == '\0' || strcmp(layer->encoding, "csv") == 0) {
        return decode_csv(state, text);
    }
    const bool is_base64 = strcmp(layer->encoding, "base64") == 0;
    if (is_base64 && layer->compression[0] == '\0') {
        return decode_base64(state, text);
    }
    if (is_base64 &&
        (strcmp(layer->compression, "zlib") == 0 || strcmp(layer->compression, "gzip") == 0)) {
        return decode_compressed(state, text);
    }
    return QD_FAIL(state->error, QD_ERROR_UNSUPPORTED,
                   "%s %s is not supported; in Tiled's map properties, set the tile layer format "
                   "to CSV, or to Base64 with zlib or gzip",
                   is_base64 ? layer->compression : layer->encoding,
                   is_base64 ? "compression" : "encoding");
}

qd_status qd_tiled_decode(const qd_tiled *tiled, const qd_tiled_layer *layer,
                          const qd_tiled_chunk *chunk, qd_tile_id_fn *report, void *user) {
    decoder state = {.chunk = chunk, .report = report, .user = user, .error = tiled->error};
    const char *text = tiled->text.items;
    QD_TRY(decode(&state, layer, (qd_chars){text + chunk->text_begin, text + chunk->text_end}));
    if (state.y < chunk->height) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT, "it has %lld tiles, too few for %lld by %lld",
                       (long long)(state.y * chunk->width + state.x), (long long)chunk->width,
                       (long long)chunk->height);
    }
    return QD_OK;
}
