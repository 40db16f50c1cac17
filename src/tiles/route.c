#include "tiles/route.h"

#include "base/compiler.h"
#include "geom/vec2.h"

#include <stdlib.h>

enum {
    ONE_MOVE = QD_DIRECTIONS /* as a leg counts it */
};

static double move_length(uint32_t direction) {
    return qd_direction_is_diagonal(direction) ? sqrt(2.0) : 1;
}

/* How much longer a move is than among square tiles of the same width. Exactly 1 among those. */
static double stretch(uint32_t direction, double aspect) {
    if (qd_direction_is_diagonal(direction)) {
        return sqrt((1 + aspect * aspect) / 2);
    }
    return QD_STEPS[direction].x == 0 ? aspect : 1;
}

void qd_route_follow(qd_route *route, const qd_path *path, uint32_t capacity) {
    qd_route_stand(route, route->tile);
    for (uint32_t i = 1; i < path->tile_count; i++) {
        const uint32_t direction = qd_direction_toward(path->tiles[i - 1], path->tiles[i]);
        const qd_leg last = route->count > 0 ? route->legs[route->count - 1] : UINT16_MAX;
        if (qd_leg_direction(last) == direction && last <= UINT16_MAX - ONE_MOVE) {
            route->legs[route->count - 1] += ONE_MOVE;
        } else if (route->count < capacity) {
            route->legs[route->count++] = (qd_leg)(ONE_MOVE + direction);
        } else {
            return;
        }
    }
}

void qd_route_walk(qd_route *route, double distance, double aspect) {
    while (!qd_route_is_over(route)) {
        qd_leg *leg = &route->legs[route->next];
        const uint32_t direction = qd_leg_direction(*leg);
        route->progress += distance / stretch(direction, aspect);
        if (route->progress < move_length(direction)) {
            return;
        }
        distance = (route->progress - move_length(direction)) * stretch(direction, aspect);
        route->progress = 0;
        route->tile = qd_tile_moved(route->tile, direction, 1);
        *leg -= ONE_MOVE;
        route->next += qd_leg_moves(*leg) == 0;
    }
    route->progress = 0;
}

void qd_route_cut_short(qd_route *route) {
    route->count = route->next;
    if (route->progress > 0) {
        qd_leg *leg = &route->legs[route->count++];
        *leg = (qd_leg)(ONE_MOVE + qd_leg_direction(*leg));
    }
}

void qd_route_stand(qd_route *route, qd_tile tile) {
    *route = (qd_route){.tile = tile, .legs = route->legs};
}

void qd_route_avoid_walls(qd_route *route, const qd_terrain *terrain) {
    const uint32_t first_cell = qd_terrain_cell(terrain, route->tile);
    uint32_t cell = first_cell;
    for (uint32_t leg = route->next; leg < route->count; leg++) {
        const uint32_t direction = qd_leg_direction(route->legs[leg]);
        for (int32_t move = qd_leg_moves(route->legs[leg]); move > 0; move--) {
            if (((terrain->moves[cell] >> direction) & 1) == 0) {
                route->progress = cell == first_cell ? 0 : route->progress;
                qd_route_cut_short(route);
                return;
            }
            cell += (uint32_t)terrain->offsets[direction];
        }
    }
}

bool qd_route_enters(const qd_route *route, qd_tile tile) {
    qd_tile from = route->tile;
    for (uint32_t leg = route->next; leg < route->count; leg++) {
        const uint32_t direction = qd_leg_direction(route->legs[leg]);
        const int32_t moves = qd_leg_moves(route->legs[leg]);
        const int32_t away = qd_max_i32(abs(tile.x - from.x), abs(tile.y - from.y));
        if (away > 0 && away <= moves &&
            qd_tile_equals(qd_tile_moved(from, direction, away), tile)) {
            return true;
        }
        from = qd_tile_moved(from, direction, moves);
    }
    return false;
}

qd_vec2 qd_route_heading(const qd_route *route, double aspect) {
    if (qd_route_is_over(route)) {
        return (qd_vec2){0, 0};
    }
    const uint32_t direction = qd_leg_direction(route->legs[route->next]);
    const double along_axis =
        (qd_direction_is_diagonal(direction) ? sqrt(0.5) : 1) / stretch(direction, aspect);
    return (qd_vec2){QD_STEPS[direction].x * along_axis,
                     QD_STEPS[direction].y * along_axis * aspect};
}

qd_vec2 qd_route_position(const qd_route *route) {
    return qd_add_scaled(qd_tile_centre(route->tile), qd_route_heading(route, 1), route->progress);
}
