#include "app/cli/commands/explain.h"

#include "base/error.h"
#include "geom/survey.h"

enum {
    NINTHS = 3,         /* on a side */
    FAR = 20,           /* times the extent of most of the boxes */
    LEAST_WASTE = 1000, /* tests, before it matters where they are */
    MOST_CELLS_SAID = 4,
    MOST_NAMES_SAID = 200
};

/* Three times an even share. */
#define HOT_SHARE (1.0 / 3)

static qd_box box_of_item(const void *broad, uint32_t item) {
    return qd_broad_item_box(broad, item);
}

/* Of all but the far outliers. */
static qd_box extent_of(const qd_broad *broad) {
    const qd_box core = qd_survey_of(broad, box_of_item, 0, qd_broad_count(broad)).core;
    const qd_box near = qd_box_grown(core, FAR * qd_max(qd_box_size(core).x, qd_box_size(core).y));
    qd_box extent = core;
    for (uint32_t item = 0; item < qd_broad_count(broad); item++) {
        const qd_box box = qd_broad_item_box(broad, item);
        extent = qd_box_overlaps(box, near) ? qd_box_union(extent, box) : extent;
    }
    return extent;
}

/* The heat map, at a grain that can be said. */
qd_status qd_explain_waste(qd_broad *broad, FILE *stream, qd_error *error) {
    static const char *const places[NINTHS * NINTHS] = {"top left",    "top",    "top right",
                                                        "left",        "middle", "right",
                                                        "bottom left", "bottom", "bottom right"};
    float wasted[NINTHS * NINTHS];
    qd_heat_map map = {
        .view = extent_of(broad), .columns = NINTHS, .rows = NINTHS, .wasted = wasted};
    QD_TRY(qd_broad_heat_map(broad, &map, error));
    double total = 0;
    uint32_t hottest = 0;
    for (uint32_t i = 0; i < NINTHS * NINTHS; i++) {
        total += wasted[i];
        hottest = wasted[i] > wasted[hottest] ? i : hottest;
    }
    if (total > LEAST_WASTE && map.most >= HOT_SHARE * total) {
        fprintf(stream, "Of the tests that find nothing, %s are at the %s.\n",
                qd_word_share(map.most / total).text, places[hottest]);
    } else if (total > LEAST_WASTE) {
        fputs("The tests that find nothing are not gathered in one place.\n", stream);
    }
    return QD_OK;
}

typedef struct cell_list {
    qd_text text;
    uint32_t count;
} cell_list;

static bool list_cell(void *user, const qd_cell *cell) {
    cell_list *list = user;
    if (list->count++ < MOST_CELLS_SAID) {
        qd_text_add(&list->text, "It is in ");
        qd_word_cell(&list->text, cell);
        qd_text_add(&list->text, ", at depth %u, which holds ", cell->depth);
        qd_word_count(&list->text, cell->load, "box.\n", "boxes.\n");
    }
    return true;
}

typedef struct item_list {
    uint32_t count;
    uint32_t items[MOST_NAMES_SAID];
    uint32_t skipped; /* the item that the list is about */
} item_list;

static bool list_item(void *user, uint32_t item) {
    item_list *list = user;
    if (item != list->skipped && list->count++ < MOST_NAMES_SAID) {
        list->items[list->count - 1] = item;
    }
    return true;
}

static void say_items(const char *opening, const item_list *list, const qd_names *names,
                      FILE *stream) {
    char line[16 * QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(line, sizeof line);
    qd_word_count(&text, list->count, "box", "boxes");
    if (list->count > 0) {
        qd_text_add(&text, list->count > MOST_NAMES_SAID ? ", among them " : ": ");
        qd_word_items(&text, names, list->items, qd_min_u32(list->count, MOST_NAMES_SAID));
    }
    fprintf(stream, "%s %s.\n", opening, line);
}

qd_status qd_explain_box(qd_broad *broad, uint32_t item, const qd_names *names, FILE *stream,
                         qd_error *error) {
    char lines[2 * QD_MESSAGE_SIZE];
    cell_list cells = {qd_text_over(lines, sizeof lines), 0};
    const qd_box box = qd_broad_item_box(broad, item);
    qd_text_add(&cells.text, "Box ");
    qd_word_item(&cells.text, names, item);
    qd_text_add(&cells.text, " is %s by %s, with its top left corner at x %s and y %s.\n",
                qd_word_length(qd_box_size(box).x).text, qd_word_length(qd_box_size(box).y).text,
                qd_word_length(box.min.x).text, qd_word_length(box.min.y).text);
    qd_broad_cells_of(broad, item, list_cell, &cells);
    if (cells.count > MOST_CELLS_SAID) {
        qd_text_add(&cells.text, "It is in ");
        qd_word_count(&cells.text, cells.count - MOST_CELLS_SAID, "more cell.\n", "more cells.\n");
    }
    fputs(lines, stream);

    item_list others = {.skipped = item};
    qd_broad_query_box(broad, box, list_item, &others);
    say_items("It overlaps", &others, names, stream);
    if (!qd_broad_spec(broad)->algorithm->is_plugin) {
        others.count = 0;
        QD_TRY(qd_broad_tested_against(broad, item, list_item, &others, error));
        say_items("It was tested against", &others, names, stream);
    }
    return QD_OK;
}

typedef struct narrator {
    const qd_broad *broad;
    FILE *stream;
} narrator;

static void say_step(void *user, const qd_work_step *step) {
    const narrator *self = user;
    char line[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(line, sizeof line);
    qd_work_step_describe(self->broad, step, &text);
    fprintf(self->stream, "%u. %s\n", step->number + 1, line);
}

qd_status qd_explain_work(qd_broad *broad, FILE *stream, qd_error *error) {
    const qd_work_visitor visitor = {.step = say_step, .user = &(narrator){broad, stream}};
    uint32_t count;
    QD_TRY(qd_broad_replay(broad, &visitor, &count, error));
    if (count == 0) {
        fputs("There is no work to show.\n", stream);
    }
    return QD_OK;
}
