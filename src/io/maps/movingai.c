#include "io/maps/movingai.h"

#include "base/number.h"
#include "io/maps/map_costs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    const char *name;
    qd_chars rest;
    uint32_t line; /* of the latest one taken */
    qd_error *error;
} reader;

#define FAIL(in, ...) QD_FAIL_AT((in)->error, (in)->name, qd_max_u32((in)->line, 1), __VA_ARGS__)

static reader reader_of(const qd_source *source, qd_error *error) {
    return (reader){source->name, {source->text, source->text + source->size}, 0, error};
}

static qd_chars next_line(reader *in) {
    return qd_chars_take_line(&in->rest, &in->line);
}

static qd_status placed(const reader *in, qd_status status) {
    return qd_error_at(in->error, in->name, in->line, status);
}

static qd_status read_header(reader *in, int64_t *width, int64_t *height) {
    static const char form[] = "a .map begins with the lines \"type octile\", \"height H\", "
                               "\"width W\" and \"map\"";
    *width = *height = 0;
    for (qd_chars value = next_line(in); !qd_chars_is(value, "map"); value = next_line(in)) {
        const qd_chars key = qd_chars_take_first_word(&value);
        int64_t *side = qd_chars_is(key, "width")    ? width
                        : qd_chars_is(key, "height") ? height
                                                     : NULL;
        if (qd_chars_length(key) == 0) {
            return FAIL(in, "the file ends before its tiles begin; %s", form);
        }
        if (side == NULL && !qd_chars_is(key, "type")) {
            return FAIL(in, "did not expect \"%.*s\"; %s", QD_QUOTED(key), form);
        }
        if (side == NULL && !qd_chars_is(value, "octile")) {
            return FAIL(in, "maps of type \"%.*s\" are not supported, only octile",
                        QD_QUOTED(value));
        }
        if (side != NULL && (!qd_chars_whole_number(value, side) || *side < 1)) {
            return FAIL(in, "the %.*s is \"%.*s\"; it must be a whole number, at least 1",
                        QD_QUOTED(key), QD_QUOTED(value));
        }
        if (*width > 0 && *height > 0) {
            QD_TRY(placed(in, qd_tilemap_check_size(*width, *height, in->error)));
        }
    }
    if (*width == 0 || *height == 0) {
        return FAIL(in, "the header gives no %s; %s", *height == 0 ? "height" : "width", form);
    }
    return QD_OK;
}

/* What each character stands for, and the tiles read so far. */
typedef struct grid {
    qd_map_costs costs;
    uint8_t mark_of[UINT8_MAX + 1];
    uint8_t *blocked, *marks;
} grid;

static void match_costs(grid *tiles, qd_chars rows) {
    for (uint32_t i = 1; i <= tiles->costs.count; i++) {
        qd_map_key *key = &tiles->costs.entries[i].key;
        if (qd_chars_length(key->text) == 1) {
            tiles->mark_of[(uint8_t)*key->text.begin] = (uint8_t)i;
            key->is_found = memchr(rows.begin, *key->text.begin, qd_chars_length(rows)) != NULL;
        }
    }
}

/* The format has no --solid, so a cost is how to let paths through water or trees. */
static qd_status read_row(const reader *in, qd_chars row, size_t width, grid *tiles, size_t start) {
    for (size_t x = 0; x < qd_chars_length(row) && x < width; x++) {
        const char letter = row.begin[x];
        const uint8_t mark = tiles->mark_of[(uint8_t)letter];
        const bool is_wall = letter == '@' || letter == 'O' || letter == 'T' || letter == 'W';
        tiles->marks[start + x] = mark;
        tiles->blocked[start + x] = is_wall && mark == 0;
        if (mark == 0 && !is_wall && letter != '.' && letter != 'G' && letter != 'S') {
            return FAIL(in,
                        "column %zu has '%c', which is not a tile; . G and S are open, and @ O T "
                        "and W are blocked",
                        x + 1, letter >= ' ' && letter <= '~' ? letter : '?');
        }
    }
    if (qd_chars_length(row) != width) {
        return FAIL(in, "this row has %zu tiles, but the header's width is %zu%s",
                    qd_chars_length(row), width,
                    qd_chars_length(in->rest) == 0 && qd_chars_length(row) < width
                        ? "; the file may be truncated"
                        : "");
    }
    return QD_OK;
}

static qd_status read_rows(reader *in, size_t width, size_t height, grid *tiles) {
    for (size_t y = 0; y < height; y++) {
        const qd_chars row = next_line(in);
        if (qd_chars_length(row) == 0) {
            return FAIL(
                in,
                "the file ends after %zu rows, but the header's height is %zu; it may be truncated",
                y, height);
        }
        QD_TRY(read_row(in, row, width, tiles, y * width));
    }
    if (qd_chars_length(next_line(in)) > 0) {
        return FAIL(in, "there are more rows than the header's height, %zu", height);
    }
    return QD_OK;
}

qd_status qd_movingai_parse_map(const qd_source *source, qd_map_options options, qd_memory *memory,
                                qd_tilemap **map, qd_error *error) {
    reader in = reader_of(source, error);
    grid tiles = {0};
    int64_t width, height;
    QD_TRY(qd_map_costs_parse(options.costs, &tiles.costs, error));
    QD_TRY(read_header(&in, &width, &height));
    match_costs(&tiles, in.rest);
    /* Each tile takes a byte of the file, so a header cannot make this large. */
    tiles.blocked = qd_allocate(memory, source->size, 2);
    if (tiles.blocked == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    tiles.marks = tiles.blocked + source->size;
    qd_status status = read_rows(&in, (size_t)width, (size_t)height, &tiles);
    if (status == QD_OK) {
        status = qd_tilemap_create((int32_t)width, (int32_t)height, tiles.blocked,
                                   &memory->allocator, map, error);
    }
    if (status == QD_OK && tiles.costs.count > 0) {
        status = qd_map_costs_apply(&tiles.costs, tiles.marks, *map, source->name,
                                    "a key is one character of the map, in the same case",
                                    options.warnings, error);
    }
    qd_free(memory, tiles.blocked);
    return status;
}

/* Read from the end, since the map's name may hold spaces. The name is ignored: files get moved. */
static qd_status read_query(const reader *in, qd_chars line, const qd_tilemap *map,
                            qd_scenario_query *query) {
    static const char form[] = "a query has nine fields: bucket, map, width, height, start x and "
                               "y, goal x and y, and length";
    const qd_chars length = qd_chars_take_last_word(&line);
    int32_t numbers[6];
    for (size_t i = QD_COUNT_OF(numbers); i-- > 0;) {
        const qd_chars word = qd_chars_take_last_word(&line);
        int64_t number;
        if (qd_chars_length(line) == 0) {
            return FAIL(in, "too few fields; %s", form);
        }
        if (!qd_chars_whole_number(word, &number) || llabs(number) > INT32_MAX) {
            return FAIL(in, "\"%.*s\" is not a number of tiles; %s", QD_QUOTED(word), form);
        }
        numbers[i] = (int32_t)number;
    }
    *query = (qd_scenario_query){{numbers[2], numbers[3]}, {numbers[4], numbers[5]}, 0};
    if (!qd_number_parse(length.begin, qd_chars_length(length), &query->length) ||
        !isfinite(query->length)) {
        return FAIL(in, "the length is \"%.*s\"; it must be a number such as 12.5",
                    QD_QUOTED(length));
    }
    if (numbers[0] != qd_tilemap_width(map) || numbers[1] != qd_tilemap_height(map)) {
        return FAIL(in,
                    "this query is for a map of %d by %d, but the map is %d by %d; give the map "
                    "that it was made for",
                    numbers[0], numbers[1], qd_tilemap_width(map), qd_tilemap_height(map));
    }
    QD_TRY(placed(in, qd_tilemap_check_open(map, query->start, "start", in->error)));
    return placed(in, qd_tilemap_check_open(map, query->goal, "goal", in->error));
}

qd_status qd_scenario_parse(const qd_source *source, const qd_tilemap *map, qd_memory *memory,
                            qd_scenario *scenario, qd_error *error) {
    reader in = reader_of(source, error);
    qd_chars version = next_line(&in);
    if (!qd_chars_is(qd_chars_take_first_word(&version), "version") ||
        !(qd_chars_is(version, "1") || qd_chars_is(version, "1.0"))) {
        return FAIL(&in, "a scenario file begins with the line \"version 1\"");
    }
    for (qd_chars line = next_line(&in); qd_chars_length(line) > 0; line = next_line(&in)) {
        qd_scenario_query query;
        QD_TRY(read_query(&in, line, map, &query));
        if (!QD_ARRAY_PUSH(memory, scenario, query)) {
            return QD_FAIL_MEMORY(error);
        }
    }
    return QD_OK;
}

qd_status qd_scenario_read(const char *path, const qd_tilemap *map, qd_memory *memory,
                           qd_scenario *scenario, qd_error *error) {
    qd_source source;
    QD_TRY(qd_source_read(memory, path, QD_SCENARIO_MAX_BYTES, &source, error));
    const qd_status status = qd_scenario_parse(&source, map, memory, scenario, error);
    qd_source_free(memory, &source);
    return status;
}
