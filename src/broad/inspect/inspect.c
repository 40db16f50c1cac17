/* Reading the structure, and watching its tests. */
#include "broad/pairs/search.h"
#include "broad/state.h"

#include <string.h>

const qd_spec *qd_broad_spec(const qd_broad *broad) {
    return &broad->spec;
}

uint32_t qd_broad_count(const qd_broad *broad) {
    return broad->input.count;
}

uint32_t qd_broad_static_count(const qd_broad *broad) {
    return broad->input.static_count;
}

qd_box qd_broad_item_box(const qd_broad *broad, uint32_t item) {
    return qd_broad_box(broad, item);
}

uint32_t qd_broad_cached_count(const qd_broad *broad) {
    return broad->cache.members;
}

typedef struct cell_walk {
    const qd_broad *broad;
    qd_cell_kind kind;
    qd_box view;
    qd_cell_fn *visit;
    void *user;
    qd_item_fn *report; /* may be NULL */
    uint32_t entry;     /* whose cells are wanted */
} cell_walk;

static const qd_structure *structure_of(const qd_broad *broad, qd_cell_kind kind) {
    return kind == QD_CELL_MAIN ? &broad->moving : &broad->cache.still;
}

static bool show_cell(void *user, const qd_cell32 *rounded) {
    const cell_walk *walk = user;
    const qd_cell cell = qd_broad_cell(walk->broad, walk->kind, rounded);
    const bool is_entered = walk->visit(walk->user, &cell);
    const qd_structure *structure = structure_of(walk->broad, walk->kind);
    bool wants_items = is_entered && walk->report != NULL;
    for (uint32_t i = 0; wants_items && i < rounded->load; i++) {
        wants_items = walk->report(walk->user, qd_structure_item(structure, rounded->items[i]));
    }
    return is_entered;
}

static bool show_plugin_cell(void *user, const qd_cell *given) {
    const cell_walk *walk = user;
    qd_cell cell = *given;
    cell.kind = walk->kind;
    return cell.box.min.x <= cell.box.max.x && cell.box.min.y <= cell.box.max.y &&
           qd_box_overlaps(cell.box, walk->view) && walk->visit(walk->user, &cell);
}

static bool show_cell_if_holder(void *user, const qd_cell32 *cell) {
    const cell_walk *walk = user;
    for (uint32_t i = 0; i < cell->load; i++) {
        if (cell->items[i] == walk->entry) {
            show_cell(user, cell);
            break;
        }
    }
    return true;
}

static void walk_structure(cell_walk walk) {
    const qd_broad *broad = walk.broad;
    const qd_structure *structure = structure_of(broad, walk.kind);
    if (structure->count > 0 && broad->algorithm->cells != NULL) {
        broad->algorithm->cells(structure->self, qd_broad_round(broad, walk.view), show_cell,
                                &walk);
    } else if (structure->count > 0 && broad->spec.algorithm->is_plugin) {
        qd_plugin_cells(structure->self, show_plugin_cell, &walk);
    }
}

void qd_broad_contents(const qd_broad *broad, qd_box view, qd_cell_fn *visit, qd_item_fn *report,
                       void *user) {
    if (view.min.x <= view.max.x && view.min.y <= view.max.y) {
        walk_structure((cell_walk){broad, QD_CELL_STILL, view, visit, user, report, 0});
        walk_structure((cell_walk){broad, QD_CELL_MAIN, view, visit, user, report, 0});
    }
}

void qd_broad_cells(const qd_broad *broad, qd_box view, qd_cell_fn *visit, void *user) {
    qd_broad_contents(broad, view, visit, NULL, user);
}

void qd_broad_cells_of(const qd_broad *broad, uint32_t item, qd_cell_fn *visit, void *user) {
    if (item >= broad->input.count || broad->algorithm->cells == NULL) {
        return;
    }
    cell_walk walk = {.broad = broad,
                      .kind = qd_broad_is_cached(broad, item) ? QD_CELL_STILL : QD_CELL_MAIN,
                      .visit = visit,
                      .user = user};
    const qd_structure *structure = structure_of(broad, walk.kind);
    for (; walk.entry < structure->count; walk.entry++) {
        if (qd_structure_item(structure, walk.entry) == item) {
            broad->algorithm->cells(structure->self, structure->boxes[walk.entry],
                                    show_cell_if_holder, &walk);
        }
    }
}

static bool measure_cell(void *user, const qd_cell *cell) {
    qd_summary *summary = user;
    summary->kind = summary->kind == QD_STRUCTURE_NONE ? QD_STRUCTURE_TREE : summary->kind;
    summary->leaves += cell->is_leaf;
    summary->depth = qd_max_u32(summary->depth, cell->depth);
    summary->fullest = qd_max_u32(summary->fullest, cell->load);
    return true;
}

void qd_broad_summarise(const qd_broad *broad, qd_cell_kind kind, qd_summary *summary) {
    const qd_structure *structure = structure_of(broad, kind);
    qd_summary full = {.struct_size = summary->struct_size};
    if (structure->count > 0) {
        full.copies = structure->count - structure->originals;
        if (broad->algorithm->summarise != NULL) {
            broad->algorithm->summarise(structure->self, &full);
        }
    }
    if (full.kind != QD_STRUCTURE_GRID) {
        walk_structure((cell_walk){broad, kind, QD_BOX_EVERYWHERE, measure_cell, &full, NULL, 0});
    }
    memcpy(summary, &full, full.struct_size < sizeof full ? full.struct_size : sizeof full);
}

typedef struct partners {
    uint32_t item;
    bool *was_tested; /* by item */
} partners;

static void note_partners(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    const partners *of = user;
    for (uint32_t i = 0; i < count; i++) {
        if (item == of->item) {
            of->was_tested[others[i]] = true;
        } else if (others[i] == of->item) {
            of->was_tested[item] = true;
        }
    }
}

qd_status qd_broad_tested_against(qd_broad *broad, uint32_t item, qd_item_fn *report, void *user,
                                  qd_error *error) {
    qd_memory memory = qd_broad_side_account(broad);
    partners of = {item, qd_allocate(&memory, broad->input.count, sizeof(bool))};
    if (of.was_tested == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status =
        qd_pair_search_watch(broad, (qd_watcher){.tested = note_partners, .user = &of});
    for (uint32_t other = 0; status == QD_OK && other < broad->input.count; other++) {
        if (of.was_tested[other] && !report(user, other)) {
            break;
        }
    }
    qd_free(&memory, of.was_tested);
    return qd_error_from(error, status);
}

typedef struct heat_count {
    const qd_broad *broad;
    uint32_t *wasted; /* by item */
} heat_count;

static void count_waste(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    const heat_count *heat = user;
    const qd_box32 *boxes = heat->broad->input.boxes;
    const float girth = qd_box32_girth(boxes[item]);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t smaller = qd_box32_girth(boxes[others[i]]) < girth ? others[i] : item;
        heat->wasted[smaller] += !qd_broad_test_hits(heat->broad, item, others[i]);
    }
}

static void add_heat(qd_heat_map *map, qd_vec2 point, uint32_t wasted) {
    const qd_vec2 size = qd_box_size(map->view);
    const double column = (point.x - map->view.min.x) / size.x * map->columns;
    const double row = (point.y - map->view.min.y) / size.y * map->rows;
    if (column >= 0 && column < map->columns && row >= 0 && row < map->rows) {
        float *bin = &map->wasted[(size_t)row * map->columns + (size_t)column];
        *bin += (float)wasted;
        map->most = qd_max_f32(map->most, *bin);
    }
}

qd_status qd_broad_heat_map(qd_broad *broad, qd_heat_map *map, qd_error *error) {
    memset(map->wasted, 0, (size_t)map->columns * map->rows * sizeof *map->wasted);
    map->most = 0;
    qd_memory memory = qd_broad_side_account(broad);
    heat_count heat = {broad, qd_allocate(&memory, broad->input.count, sizeof(uint32_t))};
    if (heat.wasted == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status =
        qd_pair_search_watch(broad, (qd_watcher){.tested = count_waste, .user = &heat});
    for (uint32_t item = 0; item < broad->input.count; item++) {
        add_heat(map, qd_box_centre(qd_broad_box(broad, item)), heat.wasted[item]);
    }
    qd_free(&memory, heat.wasted);
    return qd_error_from(error, status);
}
