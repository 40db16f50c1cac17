/* Reading the structure, and watching its tests. */
#include "broad/inspect/inspect.h"

#include "broad/pairs/search.h"
#include "broad/state.h"
#include "broad/wording.h"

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

static void describe_structure(const qd_broad *broad, const qd_structure *structure,
                               qd_text *text) {
    if (structure->count > 0 && broad->spec.algorithm->describe != NULL) {
        qd_text_add(text, ": ");
        broad->spec.algorithm->describe(structure->self, text);
    }
    qd_text_add(text, ".");
}

void qd_broad_describe(const qd_broad *broad, qd_text *text) {
    const qd_cache *cache = &broad->cache;
    qd_text_add(text, "%s holds ", qd_spec_format(&broad->spec).text);
    qd_word_count(text, broad->input.count - cache->members, "box", "boxes");
    if (broad->spec.algorithm->is_quadratic) {
        qd_text_add(text, " and does not split space");
    }
    describe_structure(broad, &broad->moving, text);
    if (cache->members > 0) {
        qd_text_add(text, " The stationary cache holds ");
        qd_word_count(text, cache->members, "more", "more");
        describe_structure(broad, &cache->still, text);
    }
    if (broad->moving.count > 0 && broad->moving.count > broad->moving.originals) {
        qd_text_add(text, " Space wraps, so the edges add ");
        qd_word_count(text, broad->moving.count - broad->moving.originals, "copy", "copies");
        qd_text_add(text, ".");
    }
}

typedef struct cell_walk {
    const qd_broad *broad;
    const qd_structure *structure;
    qd_region_fn *visit;
    void *user;
    uint32_t entry; /* whose cells are wanted */
} cell_walk;

static bool show_cell(void *user, const qd_cell *cell) {
    const cell_walk *walk = user;
    const bool is_main = walk->structure == &walk->broad->moving;
    const qd_region region =
        qd_broad_region(walk->broad, is_main ? QD_REGION_MAIN : QD_REGION_STILL, cell);
    return walk->visit(walk->user, &region);
}

static bool show_cell_if_holder(void *user, const qd_cell *cell) {
    const cell_walk *walk = user;
    for (uint32_t i = 0; i < cell->load; i++) {
        if (cell->items[i] == walk->entry) {
            show_cell(user, cell);
            break;
        }
    }
    return true;
}

static void walk_structure(cell_walk *walk, qd_box32 view, qd_cell_fn *visit) {
    const qd_algorithm *algorithm = walk->broad->spec.algorithm;
    if (walk->structure->count > 0 && algorithm->cells != NULL) {
        algorithm->cells(walk->structure->self, view, visit, walk);
    }
}

void qd_broad_cells(const qd_broad *broad, qd_box view, qd_region_fn *visit, void *user) {
    cell_walk walk = {broad, &broad->cache.still, visit, user, 0};
    walk_structure(&walk, qd_broad_round(broad, view), show_cell);
    walk.structure = &broad->moving;
    walk_structure(&walk, qd_broad_round(broad, view), show_cell);
}

void qd_broad_cells_of(const qd_broad *broad, uint32_t item, qd_region_fn *visit, void *user) {
    if (item >= broad->input.count) {
        return;
    }
    const qd_structure *structure =
        qd_broad_is_cached(broad, item) ? &broad->cache.still : &broad->moving;
    cell_walk walk = {broad, structure, visit, user, 0};
    for (; walk.entry < structure->count; walk.entry++) {
        if (qd_structure_item(structure, walk.entry) == item) {
            walk_structure(&walk, structure->boxes[walk.entry], show_cell_if_holder);
        }
    }
}

typedef struct acquaintances {
    uint32_t item;
    bool *was_tested; /* by item */
} acquaintances;

static void note_acquaintances(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    const acquaintances *of = user;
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
    acquaintances of = {item, qd_allocate(&memory, broad->input.count, sizeof(bool))};
    if (of.was_tested == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status =
        qd_pair_search_watch(broad, (qd_watcher){.tested = note_acquaintances, .user = &of});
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
