/* From a chunk's text to its tile ids: CSV, or base64 that may be compressed. Ids stream through
 * small buffers, and decoding stops at the first one too many, so nothing inflates past the map. */
#include "io/maps/tiled.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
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
    z_stream *zlib; /* at most one of these two is set */
    ZSTD_DStream *zstd;
    bool has_stream_ended;
} decoder;

static qd_status take_id(decoder *state, uint32_t id) {
    const qd_tiled_chunk *chunk = state->chunk;
    if (state->y == chunk->height) {
        return QD_FAIL(state->error, QD_ERROR_INPUT,
                       "it has more tiles than the %lld by %lld it should", (long long)chunk->width,
                       (long long)chunk->height);
    }
    state->report(state->user, chunk->x + state->x, chunk->y + state->y, id);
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

static qd_status refuse_damage(const decoder *state, const char *cause) {
    return QD_FAIL(state->error, QD_ERROR_INPUT, "its compressed tiles are damaged (%s)", cause);
}

static qd_status take_zlib(decoder *state, const uint8_t *bytes, size_t count) {
    z_stream *stream = state->zlib;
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
            return refuse_damage(state, stream->msg != NULL ? stream->msg : zError(result));
        }
        state->has_stream_ended = result == Z_STREAM_END;
        QD_TRY(take_bytes(state, inflated, sizeof inflated - stream->avail_out));
    }
    return QD_OK;
}

static qd_status take_zstd(decoder *state, const uint8_t *bytes, size_t count) {
    ZSTD_inBuffer in = {bytes, count, 0};
    for (bool has_more = true; has_more && !state->has_stream_ended;) {
        uint8_t inflated[BUFFER_SIZE];
        ZSTD_outBuffer out = {inflated, sizeof inflated, 0};
        const size_t result = ZSTD_decompressStream(state->zstd, &out, &in);
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
            return QD_FAIL_MEMORY(state->error);
        }
        if (ZSTD_isError(result)) {
            return refuse_damage(state, ZSTD_getErrorName(result));
        }
        state->has_stream_ended = result == 0;
        has_more = in.pos < in.size || out.pos == out.size;
        QD_TRY(take_bytes(state, inflated, out.pos));
    }
    return QD_OK;
}

typedef qd_status take_fn(decoder *state, const uint8_t *bytes, size_t count);

static qd_status decode_base64(decoder *state, qd_chars text, take_fn *take) {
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
        QD_TRY(take(state, bytes, count));
    }
    return QD_OK;
}

static qd_status decode_compressed(decoder *state, qd_chars text, take_fn *take) {
    QD_TRY(decode_base64(state, text, take));
    return state->has_stream_ended
               ? QD_OK
               : QD_FAIL(state->error, QD_ERROR_INPUT, "its compressed tiles are cut short");
}

static qd_status decode_zlib(decoder *state, qd_chars text) {
    z_stream stream = {0};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) {
        return QD_FAIL_MEMORY(state->error);
    }
    state->zlib = &stream;
    const qd_status status = decode_compressed(state, text, take_zlib);
    state->zlib = NULL;
    inflateEnd(&stream);
    return status;
}

static qd_status decode_zstd(decoder *state, qd_chars text) {
    state->zstd = ZSTD_createDStream();
    if (state->zstd == NULL) {
        return QD_FAIL_MEMORY(state->error);
    }
    const qd_status status = decode_compressed(state, text, take_zstd);
    ZSTD_freeDStream(state->zstd);
    return status;
}

static qd_status decode(decoder *state, const qd_tiled_layer *layer, qd_chars text) {
    if (layer->encoding[0] == '\0' || strcmp(layer->encoding, "csv") == 0) {
        return decode_csv(state, text);
    }
    const bool is_base64 = strcmp(layer->encoding, "base64") == 0;
    if (is_base64 && layer->compression[0] == '\0') {
        return decode_base64(state, text, take_bytes);
    }
    if (is_base64 &&
        (strcmp(layer->compression, "zlib") == 0 || strcmp(layer->compression, "gzip") == 0)) {
        return decode_zlib(state, text);
    }
    if (is_base64 && strcmp(layer->compression, "zstd") == 0) {
        return decode_zstd(state, text);
    }
    return QD_FAIL(state->error, QD_ERROR_UNSUPPORTED,
                   "%s %s is not supported; in Tiled's map properties, set the tile layer format "
                   "to CSV, or to Base64 with zlib, gzip or zstd",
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

static qd_status charge(const qd_tiled *tiled, const qd_tiled_chunk *chunk, int64_t *tiles_left) {
    QD_TRY(qd_tilemap_check_size(chunk->width, chunk->height, tiled->error));
    *tiles_left -= chunk->width * chunk->height;
    if (*tiles_left < 0) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT,
                       "the layers that are read have more tiles than the limit of %s",
                       qd_number_grouped(QD_MAP_MAX_TILES_READ).text);
    }
    return QD_OK;
}

qd_status qd_tiled_check_sizes(const qd_tiled *tiled, bool of_every_layer) {
    int64_t tiles_left = QD_MAP_MAX_TILES_READ;
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        const qd_tiled_layer *layer = &tiled->layers.items[i];
        for (uint32_t k = 0; (of_every_layer || layer->is_chosen) && k < layer->chunk_count; k++) {
            const qd_tiled_chunk *chunk = &tiled->chunks.items[layer->first_chunk + k];
            QD_TRY(qd_tiled_blame_layer(tiled, layer, charge(tiled, chunk, &tiles_left)));
        }
    }
    return QD_OK;
}

qd_status qd_tiled_blame_layer(const qd_tiled *tiled, const qd_tiled_layer *layer,
                               qd_status status) {
    if (status != QD_OK) {
        qd_error_prefix(tiled->error, "%s:%u: layer \"%s\": ", tiled->source->name,
                        layer->line > 0
                            ? layer->line
                            : qd_tiled_line_of_string(tiled, layer->path + layer->name_offset),
                        layer->path);
    }
    return status;
}
