#include "support/map_samples.h"

#include "base/text.h"
#include "support/allocator.h"
#include "support/test.h"

#include <string.h>

static qd_source source_of(const map_sample *given) {
    return (qd_source){"m", given->text, strlen(given->text), NULL};
}

static void collect(void *text, const char *message) {
    qd_text_add(text, "%s\n", message);
}

static void check_rows(const qd_tilemap *map, const char *expected) {
    char rows[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(rows, sizeof rows);
    for (qd_tile tile = {0, 0}; tile.y < qd_tilemap_height(map); tile.y++) {
        qd_text_add(&text, "%s", tile.y > 0 ? "/" : "");
        for (tile.x = 0; tile.x < qd_tilemap_width(map); tile.x++) {
            const bool is_blocked = qd_tilemap_is_blocked(map, tile);
            if (is_blocked || qd_tilemap_cost(map, tile) == 1) {
                qd_text_add(&text, "%c", is_blocked ? '#' : '.');
            } else {
                qd_text_add(&text, "%g", qd_tilemap_cost(map, tile));
            }
        }
    }
    assert_string_equal(rows, expected);
}

static void read_with_scarce_memory(qd_allocator allocator, void *user) {
    const map_sample *given = user;
    const qd_source source = source_of(given);
    qd_map_file file;
    char heard[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(heard, sizeof heard);
    qd_map_options options = given->options;
    options.warnings = (qd_warnings){collect, &text};
    assert_ok_on_retry(qd_map_parse(&source, options, &allocator, &file, NULL));
    if (given->warning != NULL) {
        assert_contains(heard, given->warning);
    } else {
        assert_string_equal(heard, "");
    }
    check_rows(file.map, given->expected);
    qd_tilemap_destroy(file.map);
}

void check_good_maps(const map_sample *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_true(fail_each_allocation(read_with_scarce_memory, (void *)&samples[i]) >= 4);
    }
}

static void check_refusal(const map_sample *given) {
    const qd_source source = source_of(given);
    test_heap heap = {0};
    const qd_allocator allocator = test_heap_allocator(&heap);
    qd_map_file file;
    qd_error error = {0};
    assert_true(qd_map_parse(&source, given->options, &allocator, &file, &error) != QD_OK);
    assert_contains(error.message, given->expected);
    assert_int_equal(heap.bytes, 0);
}

void check_bad_maps(const map_sample *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        check_refusal(&samples[i]);
    }
}
