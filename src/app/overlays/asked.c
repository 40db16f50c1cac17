/* The overlays that answer a question: the selected bodies, and a box or ray query. */
#include "app/overlays/inspector.h"
#include "app/words/words.h"
#include "base/error.h"

#include <quadrille/agents.h>
#include <quadrille/inspect.h>

enum {
    NAMES_LISTED = 8,
    MOST_TRACED_LIVE = 200000 /* with more items, one click would slow the world to a crawl */
};

/* Counts items and cells as it marks them, and keeps the first items to name. */
typedef struct roll {
    qd_overlay_context *context;
    qd_meaning cell_meaning;
    double cell_weight;
    uint32_t subject; /* the item that the others were tested against */
    uint32_t cells, deepest, count, overlaps;
    uint32_t first[NAMES_LISTED];
} roll;

static bool call_cell(void *user, const qd_cell *cell) {
    roll *called = user;
    called->cells++;
    called->deepest = qd_max_u32(called->deepest, cell->depth);
    qd_canvas_box(&called->context->canvas, called->cell_meaning, cell->box, called->cell_weight);
    return true;
}

static void call_item(roll *called, uint32_t item, qd_meaning meaning, double weight) {
    if (called->count < NAMES_LISTED) {
        called->first[called->count] = item;
    }
    called->count++;
    qd_canvas_box(&called->context->canvas, meaning, qd_side_item_box(called->context->side, item),
                  weight);
}

static bool call_hit(void *user, uint32_t item) {
    call_item(user, item, QD_MARK_HIT, 0);
    return true;
}

static qd_vec2 shift_toward(const qd_side *side, qd_box from, qd_box to) {
    return side->world == NULL
               ? (qd_vec2){0, 0}
               : qd_world_image_shift(side->world, qd_box_centre(from), qd_box_centre(to));
}

void qd_overlay_link(qd_overlay_context *context, qd_box a, qd_box b) {
    qd_canvas_line(&context->canvas, QD_MARK_LINK, qd_box_centre(a),
                   qd_add(qd_box_centre(b), shift_toward(context->side, a, b)), 0);
}

static bool call_tested(void *user, uint32_t item) {
    roll *called = user;
    const qd_side *side = called->context->side;
    const qd_box subject = qd_side_item_box(side, called->subject);
    const qd_box other = qd_side_item_box(side, item);
    const bool overlaps =
        qd_box_overlaps(subject, qd_box_shifted(other, shift_toward(side, subject, other)));
    called->overlaps += overlaps;
    call_item(called, item, QD_MARK_TESTED, overlaps);
    return true;
}

static void word_roll(qd_text *text, const roll *called) {
    const qd_names names = qd_side_names(called->context->side);
    if (called->count > 0) {
        qd_text_add(text, called->count > NAMES_LISTED ? ", among them " : ": ");
        qd_word_items(text, &names, called->first, qd_min_u32(called->count, NAMES_LISTED));
    }
    qd_text_add(text, ".");
}

static void word_point(qd_text *text, qd_vec2 point) {
    qd_text_add(text, "x %s, y %s", qd_word_length(point.x).text, qd_word_length(point.y).text);
}

static void word_agent(qd_text *text, const qd_world *world, uint32_t agent) {
    static const char *const doing[] = {[QD_AGENT_WAITING] = "waiting to search for",
                                        [QD_AGENT_SEARCHING] = "searching for",
                                        [QD_AGENT_WALKING] = "walking to",
                                        [QD_AGENT_AT_GOAL] = "at its goal,",
                                        [QD_AGENT_UNREACHABLE] = "unable to reach"};
    qd_agent_info info;
    if (qd_world_get_agent(world, agent, &info)) {
        qd_text_add(text, " It is %s tile %d, %d.", doing[info.state], info.goal.x, info.goal.y);
    }
}

static qd_body_info body_at(const qd_world *world, uint32_t item) {
    qd_body_info body = {0};
    (void)qd_world_get_body(world, qd_world_entity_of(world, item), &body);
    return body;
}

static void word_state(qd_text *text, const qd_side *side, uint32_t item) {
    const qd_body_info body = side->world != NULL
                                  ? body_at(side->world, item)
                                  : (qd_body_info){.bounds = qd_side_item_box(side, item),
                                                   .is_static = side->boxes->is_static != NULL &&
                                                                side->boxes->is_static[item]};
    const qd_vec2 size = qd_box_size(body.bounds);
    if (side->world != NULL) {
        qd_text_add(text, " is a %s%s, ", body.is_static ? "static " : "",
                    body.shape != NULL ? body.shape->name : "polyline");
    } else {
        qd_text_add(text, body.is_static ? " is static, " : " is ");
    }
    qd_text_add(text, "%s by %s, %s ", qd_word_length(size.x).text, qd_word_length(size.y).text,
                side->world != NULL ? "at" : "with its centre at");
    word_point(text, side->world != NULL ? body.position : qd_box_centre(body.bounds));
    qd_text_add(text, ".");
    if (side->world == NULL || body.is_static) {
        return;
    }
    const uint32_t id = qd_world_id_of(side->world, item);
    if (id < QD_FIRST_AGENT_ID) {
        qd_text_add(text, " Mass %s; velocity ", qd_word_length(body.mass).text);
        word_point(text, body.velocity);
        qd_text_add(text, body.spin != 0 ? "; spin " : "");
        qd_text_add(text, "%s.", body.spin != 0 ? qd_word_length(body.spin).text : "");
    } else {
        word_agent(text, side->world, id - QD_FIRST_AGENT_ID);
    }
}

qd_status qd_show_selection(qd_overlay_context *context, qd_error *error) {
    (void)error;
    qd_side *side = context->side;
    uint32_t items[QD_MOST_SELECTED];
    const uint32_t count = qd_inspector_find_selected(context->inspector, context->side, items);
    const qd_names names = qd_side_names(side);
    for (uint32_t i = 0; i < count; i++) {
        qd_canvas_box(&context->canvas, QD_MARK_SELECTED, qd_side_item_box(side, items[i]), i);
        qd_text text = qd_overlay_panel(context, QD_PANEL_SELECTION);
        if (qd_side_tag(side, items[i]).id < QD_FIRST_WALL_ID) {
            qd_text_add(&text, side->world != NULL ? "Body " : "Box ");
        }
        qd_word_item(&text, &names, items[i]);
        word_state(&text, side, items[i]);
    }
    if (count == 2) {
        qd_overlay_link(context, qd_side_item_box(side, items[0]),
                        qd_side_item_box(side, items[1]));
    } else if (count < context->inspector->selected_count) {
        qd_text text = qd_overlay_panel(context, QD_PANEL_SELECTION);
        qd_text_add(&text, "The selected body is not in this step.");
    }
    return QD_OK;
}

static qd_status show_tests(roll *called, qd_broad *broad, qd_error *error) {
    QD_TRY(qd_broad_tested_against(broad, called->subject, call_tested, called, error));
    qd_text text = qd_overlay_panel(called->context, QD_PANEL_SELECTION);
    qd_text_add(&text, "It is in ");
    qd_word_count(&text, called->cells, "cell", "cells");
    if (called->deepest > 0) {
        qd_text_add(&text, ", down to depth %u,", called->deepest);
    }
    qd_text_add(&text, " and was tested against ");
    qd_word_count(&text, called->count, "other", "others");
    word_roll(&text, called);
    qd_text_add(&text, " Its box overlaps %s of theirs.", qd_number_grouped(called->overlaps).text);
    return QD_OK;
}

/* What the narrow phase makes of two bodies whose boxes overlap. */
static void word_contact(qd_text *text, const qd_side *side, qd_pair pair) {
    const qd_body_info a = body_at(side->world, pair.a);
    const qd_body_info b = body_at(side->world, pair.b);
    const qd_vec2 shift = shift_toward(side, a.bounds, b.bounds);
    if (a.shape == NULL || b.shape == NULL ||
        !qd_box_overlaps(a.bounds, qd_box_shifted(b.bounds, shift))) {
        return;
    }
    const double depth = qd_world_overlap_depth(side->world, pair.a, pair.b);
    if (depth > 0) {
        qd_text_add(text, " The bodies overlap too, by %s.", qd_word_length(depth).text);
    } else {
        qd_text_add(text, " The bodies themselves do not overlap.");
    }
}

qd_status qd_show_reasons(qd_overlay_context *context, qd_error *error) {
    uint32_t items[QD_MOST_SELECTED];
    const uint32_t count = qd_inspector_find_selected(context->inspector, context->side, items);
    qd_broad *broad = NULL;
    if (count > 0 && !context->is_paused && qd_side_item_count(context->side) > MOST_TRACED_LIVE) {
        qd_text text = qd_overlay_panel(context, QD_PANEL_SELECTION);
        qd_text_add(&text, "Pause to see the cells and tests.");
    } else if (count > 0) {
        QD_TRY(qd_overlay_broad(context, QD_FIT_EXACT, QD_PANEL_SELECTION, &broad, error));
    }
    if (broad == NULL) {
        return QD_OK;
    }
    roll called = {.context = context, .cell_meaning = QD_MARK_CELL_OF_BODY, .subject = items[0]};
    qd_broad_cells_of(broad, items[0], call_cell, &called);
    if (count == 1) {
        return show_tests(&called, broad, error);
    }
    called.cell_weight = 1;
    qd_broad_cells_of(broad, items[1], call_cell, &called);
    const qd_names names = qd_side_names(context->side);
    qd_text text = qd_overlay_panel(context, QD_PANEL_SELECTION);
    const qd_pair pair = {items[0], items[1]};
    if (context->side->world == NULL) {
        return qd_pair_describe(broad, pair, &names, false, &text, error);
    }
    QD_TRY(qd_pair_describe(broad, pair, &names, true, &text, error));
    word_contact(&text, context->side, pair);
    return QD_OK;
}

qd_status qd_show_query(qd_overlay_context *context, qd_error *error) {
    const qd_view *view = &context->inspector->view;
    const qd_vec2 from = view->query_from;
    const qd_vec2 to = view->query_to;
    qd_broad *broad = NULL;
    if (view->query != QD_QUERY_NONE && qd_vec2_is_finite(from) && qd_vec2_is_finite(to)) {
        QD_TRY(qd_overlay_broad(context, QD_FIT_EXACT, QD_PANEL_QUERY, &broad, error));
    }
    if (broad == NULL) {
        return QD_OK;
    }
    roll called = {.context = context, .cell_meaning = QD_MARK_CELL_VISITED};
    qd_probe probe = {.report = call_hit, .visited = call_cell, .user = &called};
    const qd_box box = qd_box_union(qd_box_of_point(from), qd_box_of_point(to));
    const bool is_ray = view->query == QD_QUERY_RAY;
    if (is_ray) {
        const qd_probe_ray ray = {.origin = from, .direction = qd_sub(to, from), .limit = 1};
        (void)qd_broad_probe_ray(broad, &ray, &probe);
    } else {
        (void)qd_broad_probe_box(broad, box, &probe);
    }
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    if (is_ray) {
        qd_canvas_line(&context->canvas, QD_MARK_RAY, from, to, 0);
    } else {
        qd_canvas_box(&context->canvas, QD_MARK_QUERY_BOX, box, 0);
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_QUERY);
    qd_text_add(&text, "The %s from ", is_ray ? "ray" : "box");
    word_point(&text, from);
    qd_text_add(&text, " to ");
    word_point(&text, to);
    qd_text_add(&text, " takes ");
    qd_word_count(&text, called.cells, "visit to a cell and ", "visits to cells and ");
    qd_word_count(&text, probe.tests, "test", "tests");
    qd_text_add(&text, ", and hits ");
    qd_word_count(&text, called.count, "box", "boxes");
    word_roll(&text, &called);
    return QD_OK;
}
