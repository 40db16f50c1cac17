#include "app/words/words.h"

#include <stdarg.h>
#include <stdio.h>

#include "geom/box.h"

#include <stdio.h>
#include <string.h>

/* Between these, a number reads better without an exponent. */
#define LEAST_WHOLE 1e3
#define MOST_WHOLE 1e12

qd_number_text qd_word_length(double value) {
    qd_number_text number;
    const bool is_whole = fabs(value) >= LEAST_WHOLE && fabs(value) < MOST_WHOLE;
    snprintf(number.text, sizeof number.text, is_whole ? "%.0f" : "%.4g", value + 0.0);
    char *comma = strchr(number.text, ',');
    if (comma != NULL) {
        *comma = '.';
    }
    return number;
}

void qd_word_count(qd_text *text, uint64_t count, const char *one, const char *many) {
    qd_text_add(text, "%s %s", qd_number_grouped(count).text, count == 1 ? one : many);
}

qd_number_text qd_word_share(double share) {
    qd_number_text number = {"under 1%"};
    if (share >= 0.01) {
        snprintf(number.text, sizeof number.text, "%.0f%%", floor(100 * qd_min(share, 1)));
    }
    return number;
}

void qd_word_item(qd_text *text, const qd_names *names, uint32_t item) {
    if (names != NULL) {
        names->add(names->user, item, text);
    } else {
        qd_text_add(text, "%u", item);
    }
}

void qd_word_items(qd_text *text, const qd_names *names, const uint32_t *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        qd_text_add(text, "%s", i == 0 ? "" : i + 1 < count ? ", " : " and ");
        qd_word_item(text, names, items[i]);
    }
}

void qd_word_point(qd_text *text, qd_vec2 point) {
    qd_text_add(text, "x %s, y %s", qd_word_length(point.x).text, qd_word_length(point.y).text);
}

static void word_span(qd_text *text, const char *axis, double low, double high) {
    if (low == high) {
        qd_text_add(text, "%s %s", axis, qd_word_length(low).text);
    } else {
        qd_text_add(text, "%s %s to %s", axis, qd_word_length(low).text, qd_word_length(high).text);
    }
}

void qd_word_cell(qd_text *text, const qd_cell *cell) {
    const qd_box box = cell->box;
    if (cell->kind == QD_CELL_SCANLINE) {
        const bool is_upright = box.min.x == box.max.x;
        qd_text_add(text, "the scanline at %s %s", is_upright ? "x" : "y",
                    qd_word_length(is_upright ? box.min.x : box.min.y).text);
        return;
    }
    static const char *const nouns[] = {[QD_CELL_MAIN] = "cell",
                                        [QD_CELL_STILL] = "stationary cell",
                                        [QD_CELL_PATCH] = "cache's patch"};
    qd_text_add(text, "the %s at ", nouns[cell->kind]);
    word_span(text, "x", box.min.x, box.max.x);
    word_span(text, " and y", box.min.y, box.max.y);
}

void qd_word_fullest(qd_text *text, uint32_t load) {
    qd_text_add(text, "with ");
    qd_word_count(text, load, "box", "boxes");
    qd_text_add(text, " in the fullest cell");
}

void qd_word_row(qd_text *text, const char *name, const char *format, ...) {
    char value[QD_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    const bool is_mid_line = text->length > 0 && text->buffer[text->length - 1] != '\n';
    qd_text_add(text, "%s%s%s\t%s\n", is_mid_line ? "\n" : "", name, name[0] != '\0' ? ":" : "",
                value);
}
