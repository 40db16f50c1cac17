/* For crowds too dense for random placing: the widest lattice that has enough free sites, each
 * shaken within its slack. Circles get a hexagonal lattice, and anything with a box a square one.
 */
#include "io/scenes/scatter_place.h"

#define LEAST_NARROWING 0.97
#define MOST_SITES_A_BODY 64.0

typedef struct crowd {
    const qd_scatter_group *group;
    uint32_t count;
    qd_footprint largest; /* holds any of them */
    qd_box range;
    bool wraps;
} crowd;

typedef struct lattice {
    double columns, rows;
    qd_vec2 pitch;
    qd_vec2 slack; /* how far a body can stray from its site without meeting a neighbour */
} lattice;

typedef QD_ARRAY(qd_vec2) site_list;

static bool belongs(const qd_placing *placing, const crowd *bodies, const qd_new_body *body) {
    const qd_scatter_group *group = &placing->scatter->groups[body->group];
    const qd_box a = group->region;
    const qd_box b = bodies->group->region;
    return !body->is_placed && group->clusters == 0 && !group->may_overlap &&
           group->has_region == bodies->group->has_region && a.min.x == b.min.x &&
           a.min.y == b.min.y && a.max.x == b.max.x && a.max.y == b.max.y;
}

static crowd survey(const qd_placing *placing, uint32_t group) {
    crowd bodies = {.group = &placing->scatter->groups[group], .largest.is_round = true};
    for (const qd_new_body *body = placing->new_bodies; body < placing->new_bodies + placing->count;
         body++) {
        if (belongs(placing, &bodies, body)) {
            bodies.count++;
            bodies.largest.half = (qd_vec2){qd_max(bodies.largest.half.x, body->half.x),
                                            qd_max(bodies.largest.half.y, body->half.y)};
            bodies.largest.is_round &= body->is_round;
        }
    }
    bodies.range = qd_place_range(placing->def, bodies.group, bodies.largest.half);
    bodies.wraps = placing->def->boundary == QD_BOUNDARY_PERIODIC && !bodies.group->has_region;
    return bodies;
}

static lattice lay_out(const crowd *bodies, double spacing) {
    const qd_vec2 span = qd_box_size(bodies->range);
    const qd_vec2 size = qd_scale(bodies->largest.half, 2);
    const qd_vec2 least = qd_scale(size, spacing);
    const bool is_hexagonal = bodies->largest.is_round;
    /* Between walls, n sites take n - 1 steps, and half a step more if rows are staggered. */
    const qd_vec2 saved = bodies->wraps ? (qd_vec2){0, 0} : (qd_vec2){is_hexagonal ? 0.5 : 1, 1};
    lattice sites = {.columns = qd_max(1, floor(span.x / least.x + saved.x))};
    sites.pitch.x = span.x / qd_max(sites.columns - saved.x, 0.5);
    const double stagger = is_hexagonal ? qd_min(sites.pitch.x / 2, least.x) : 0;
    const double row_step = qd_max(sqrt(least.y * least.y - stagger * stagger), least.y / 2);
    sites.rows = qd_max(1, floor(span.y / row_step + saved.y));
    if (bodies->wraps && is_hexagonal && sites.rows > 1) {
        sites.rows = 2 * floor(sites.rows / 2);
    }
    sites.pitch.y = span.y / qd_max(sites.rows - saved.y, 0.5);
    /* A square of this half side lies within the circle that a round body may stray in. */
    sites.slack = qd_scale(qd_sub(least, size), is_hexagonal ? 0.35 : 0.49);
    return sites;
}

static double shake(qd_random *random, double site, double slack, double low, double high,
                    bool wraps) {
    const double shaken = site + qd_random_between(random, -slack, slack);
    return qd_clamp(wraps && shaken < low ? shaken + (high - low) : shaken, low, high);
}

static bool find_sites(qd_placing *placing, const crowd *bodies, lattice sites, site_list *found) {
    const qd_box range = bodies->range;
    qd_footprint footprint = bodies->largest;
    found->count = 0;
    for (uint32_t row = 0; row < sites.rows; row++) {
        const double stagger = footprint.is_round && row % 2 == 1 ? 0.5 : 0;
        for (uint32_t column = 0; column < sites.columns; column++) {
            footprint.centre.x =
                shake(&placing->random, range.min.x + (column + stagger) * sites.pitch.x,
                      sites.slack.x, range.min.x, range.max.x, bodies->wraps);
            footprint.centre.y = shake(&placing->random, range.min.y + row * sites.pitch.y,
                                       sites.slack.y, range.min.y, range.max.y, bodies->wraps);
            if (!qd_occupancy_meets_obstacle(&placing->occupancy, footprint) &&
                !qd_occupancy_meets_placed(&placing->occupancy, footprint) &&
                !QD_ARRAY_PUSH(&placing->memory, found, footprint.centre)) {
                return false;
            }
        }
    }
    return true;
}

static qd_status find_enough_sites(qd_placing *placing, const crowd *bodies, site_list *found) {
    const qd_vec2 half = bodies->largest.half;
    const qd_vec2 span = qd_add_scaled(qd_box_size(bodies->range), half, 2);
    /* This starts too wide: by area, with a margin for the hexagons. */
    double spacing =
        qd_max(QD_TIGHTEST, 1.1 * sqrt(span.x * span.y / (4 * half.x * half.y) / bodies->count));
    for (;;) {
        const lattice sites = lay_out(bodies, spacing);
        const double site_count = sites.columns * sites.rows;
        double narrowing = LEAST_NARROWING;
        if (site_count > MOST_SITES_A_BODY * bodies->count) {
            return QD_ERROR_LIMIT;
        }
        if (site_count >= bodies->count) {
            if (!find_sites(placing, bodies, sites, found)) {
                return QD_ERROR_MEMORY;
            }
            if (found->count >= bodies->count) {
                return QD_OK;
            }
            narrowing = qd_clamp(sqrt((double)found->count / bodies->count), 0.5, narrowing);
        }
        if (spacing == QD_TIGHTEST) {
            return QD_ERROR_LIMIT;
        }
        spacing = qd_max(QD_TIGHTEST, spacing * narrowing);
    }
}

qd_status qd_place_on_lattice(qd_placing *placing, uint32_t group) {
    const crowd bodies = survey(placing, group);
    if (bodies.count == 0) {
        return QD_OK;
    }
    site_list sites = {0};
    qd_status status = find_enough_sites(placing, &bodies, &sites);
    for (uint32_t i = 0; i < placing->count && status == QD_OK && sites.count > 0; i++) {
        qd_new_body *body = &placing->new_bodies[i];
        if (belongs(placing, &bodies, body)) {
            qd_vec2 *site = &sites.items[qd_random_below(&placing->random, sites.count)];
            body->centre = *site;
            body->is_placed = true;
            *site = sites.items[--sites.count];
            status = qd_occupancy_take(&placing->occupancy, qd_footprint_of(body))
                         ? QD_OK
                         : QD_ERROR_MEMORY;
        }
    }
    QD_ARRAY_FREE(&placing->memory, &sites);
    placing->failed_group = group;
    return status;
}
