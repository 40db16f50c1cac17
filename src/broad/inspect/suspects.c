#include "broad/inspect/suspects.h"

#include "broad/pairs/search.h"
#include "broad/state.h"

enum {
    LARGE = 16,      /* times the usual side */
    ELONGATED = 4,   /* times as long as it is wide */
    FAR = 20,        /* times the extent of the core */
    LEAST_PILE = 20, /* boxes over one point */
    PILE_DEPTH = 4,  /* times the overlaps of a box that is not in the pile */
    PILE_PROBES = 16
};

static void count_tests(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    qd_suspect *items = user;
    items[item].tests += count;
    for (uint32_t i = 0; i < count; i++) {
        items[others[i]].tests++;
    }
}

static bool count_overlaps(void *user, const qd_pair *pairs, uint32_t count) {
    qd_suspect *items = user;
    for (uint32_t i = 0; i < count; i++) {
        items[pairs[i].a].overlaps++;
        items[pairs[i].b].overlaps++;
    }
    return true;
}

static qd_cause cause_in_shape(const qd_suspects *suspects, qd_box box) {
    const qd_vec2 core = qd_box_size(suspects->survey.core);
    const double extent = qd_max(qd_max(core.x, core.y), suspects->usual_side);
    if (!qd_box_overlaps(box, qd_box_grown(suspects->survey.core, FAR * extent))) {
        return QD_CAUSE_OUTLIER;
    }
    const qd_vec2 size = qd_box_size(box);
    const double longer = qd_max(size.x, size.y);
    const double shorter = qd_min(size.x, size.y);
    const qd_vec2 usual = suspects->survey.usual_size;
    /* Where most boxes are long, the usual side is no measure; the gaps between them are. */
    const double gap = extent / sqrt(suspects->count);
    if (longer > ELONGATED * shorter &&
        (longer > LARGE * suspects->usual_side ||
         longer > LARGE * qd_max(gap, qd_min(shorter, qd_min(usual.x, usual.y))))) {
        return QD_CAUSE_LONG_BOXES;
    }
    return longer > LARGE * suspects->usual_side ? QD_CAUSE_LARGE_BOXES : QD_CAUSE_NONE;
}

/* Of the items not yet suspected, those over `spot`. */
static uint32_t count_over(const qd_broad *broad, const qd_suspects *suspects, qd_box spot) {
    uint32_t count = 0;
    for (uint32_t item = 0; item < suspects->count; item++) {
        count += suspects->items[item].cause == QD_CAUSE_NONE &&
                 qd_box_overlaps(qd_broad_box(broad, item), spot);
    }
    return count;
}

/* Looks under the most overlapped box of each of a few runs of items. Returns the pile's depth. */
static uint32_t find_deepest(const qd_broad *broad, const qd_suspects *suspects, qd_box *top) {
    uint32_t deepest = 0;
    for (uint32_t probe = 0; probe < PILE_PROBES; probe++) {
        const qd_range run = qd_lane_share(suspects->count, probe, PILE_PROBES);
        uint32_t most = 0;
        qd_box box = {0};
        for (uint32_t item = run.begin; item < run.end; item++) {
            const qd_suspect *suspect = &suspects->items[item];
            if (suspect->cause == QD_CAUSE_NONE && suspect->overlaps > most) {
                most = suspect->overlaps;
                box = qd_broad_box(broad, item);
            }
        }
        const uint32_t depth =
            most + 1 >= qd_max_u32(LEAST_PILE, deepest)
                ? count_over(broad, suspects, qd_box_of_point(qd_box_centre(box)))
                : 0;
        if (depth > deepest) {
            deepest = depth;
            *top = box;
        }
    }
    return deepest;
}

static void find_pile(const qd_broad *broad, qd_suspects *suspects) {
    qd_box top = {0};
    const uint32_t depth = find_deepest(broad, suspects, &top);
    if (depth < LEAST_PILE) {
        return;
    }
    const qd_vec2 size = qd_box_size(top);
    const qd_box spot = qd_box_grown(top, qd_max(size.x, size.y));
    uint64_t overlaps_elsewhere = 0;
    for (uint32_t item = 0; item < suspects->count; item++) {
        const bool is_elsewhere = !qd_box_overlaps(qd_broad_box(broad, item), spot);
        overlaps_elsewhere += is_elsewhere ? suspects->items[item].overlaps : 0;
    }
    /* Boxes that lie as deep everywhere are dense, not piled. */
    if (PILE_DEPTH * overlaps_elsewhere > (uint64_t)depth * suspects->count) {
        return;
    }
    uint32_t members = 0;
    for (uint32_t item = 0; item < suspects->count; item++) {
        qd_suspect *suspect = &suspects->items[item];
        if (suspect->cause == QD_CAUSE_NONE && suspect->overlaps >= depth / PILE_DEPTH &&
            qd_box_overlaps(qd_broad_box(broad, item), spot)) {
            suspect->cause = QD_CAUSE_PILE;
            const qd_vec2 offset = qd_sub(qd_box_centre(qd_broad_box(broad, item)), suspects->pile);
            suspects->pile = qd_add_scaled(suspects->pile, offset, 1.0 / ++members);
        }
    }
}

qd_status qd_suspects_find(qd_broad *broad, qd_suspects *suspects) {
    const qd_watcher watcher = {.tested = count_tests, .user = suspects->items};
    qd_pair_search search = {
        .report = count_overlaps, .user = suspects->items, .watcher = &watcher};
    QD_TRY(qd_pair_search_run(broad, &search));
    suspects->count = broad->input.count;
    suspects->tests = search.tests;
    suspects->pairs = search.pairs;
    suspects->survey = qd_broad_survey(broad);
    const double side = qd_max(suspects->survey.usual_size.x, suspects->survey.usual_size.y);
    suspects->usual_side = side > 0 ? side : suspects->survey.spacing;
    for (uint32_t item = 0; item < suspects->count; item++) {
        suspects->items[item].cause = cause_in_shape(suspects, qd_broad_box(broad, item));
    }
    find_pile(broad, suspects);
    return QD_OK;
}
