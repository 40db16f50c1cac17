/* The tiles in view whose cost is not 1. */
#include "app/overlays/search_marks.h"

enum {
    LEAST_POINTS = 3, /* smaller tiles are shown in blocks, by one tile of each */
    MOST_COSTS_TOLD = 6
};

typedef struct tally {
    double cost;
    uint32_t tiles;
    qd_tile least, most;
} tally;

typedef struct tallies {
    uint32_t count;
    tally of[MOST_COSTS_TOLD + 1]; /* the last is for all other costs */
} tallies;

static void count_run(tallies *all, double cost, qd_tile_rect run) {
    tally *kind = all->of;
    while (kind < all->of + qd_min_u32(all->count, MOST_COSTS_TOLD) && kind->cost != cost) {
        kind++;
    }
    if (kind == all->of + all->count) {
        *kind = (tally){cost, .least = {run.x, run.y}};
        all->count++;
    }
    kind->tiles += (uint32_t)(run.width * run.height);
    kind->least.x = qd_min_i32(kind->least.x, run.x);
    kind->most = (qd_tile){qd_max_i32(kind->most.x, run.x + run.width - 1), run.y + run.height - 1};
}

static void word_costs(const qd_overlay_context *context, const tallies *all, bool is_exact) {
    qd_text text = qd_overlay_panel(context, QD_PANEL_COSTS);
    for (const tally *kind = all->of; kind < all->of + all->count; kind++) {
        if (kind < all->of + MOST_COSTS_TOLD) {
            qd_text_add(&text, "Cost %g: ", kind->cost);
        } else {
            qd_text_add(&text, "Other costs: ");
        }
        qd_text_add(&text, "%s", is_exact ? "" : "about ");
        qd_word_count(&text, kind->tiles, "tile", "tiles");
        qd_text_add(&text, ", from %d, %d to %d, %d.\n", kind->least.x, kind->least.y, kind->most.x,
                    kind->most.y);
    }
    qd_text_add(&text, "%s open tile in view costs 1.", all->count > 0 ? "Every other" : "Every");
}

static double shown_cost(const qd_tilemap *map, int32_t x, int32_t y) {
    return qd_tilemap_is_blocked(map, (qd_tile){x, y}) ? 1 : qd_tilemap_cost(map, (qd_tile){x, y});
}

qd_status qd_show_costs(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_world *world = context->side->world;
    const qd_tilemap *map = qd_world_get_def(world)->map;
    if (map == NULL || !qd_tilemap_has_costs(map)) {
        return QD_OK;
    }
    const int32_t block =
        (int32_t)qd_clamp(ceil(LEAST_POINTS / qd_overlay_tile_points(context)), 1, QD_MAX_MAP_SIDE);
    const qd_tile first = qd_tile_under(world, context->canvas.view.min);
    const qd_tile last = qd_tile_under(world, context->canvas.view.max);
    tallies all = {0};
    for (int32_t y = first.y / block * block; y <= last.y; y += block) {
        for (int32_t x = first.x / block * block, end = x; x <= last.x; x = end) {
            const double cost = shown_cost(map, x, y);
            while (end <= last.x && shown_cost(map, end, y) == cost) {
                end += block;
            }
            if (cost != 1) {
                const qd_tile_rect run = {x, y, qd_min_i32(end, last.x + 1) - x,
                                          qd_min_i32(block, last.y + 1 - y)};
                count_run(&all, cost, run);
                qd_canvas_box(&context->canvas, cost > 1 ? QD_MARK_DEAR : QD_MARK_CHEAP,
                              qd_tiles_box(qd_tile_size(qd_world_get_def(world)), run),
                              1 - sqrt(qd_min(cost, 1 / cost)));
            }
        }
    }
    word_costs(context, &all, block == 1);
    return QD_OK;
}
