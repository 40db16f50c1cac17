/* Headings at any angle.
 *
 * A way of eight moves is up to 22 degrees off the straight line. So each tile also gets a smooth
 * cost, as in fast marching: its way may leave by any point between a straight neighbour and the
 * diagonal one beside it, where the cost is interpolated between the two. Both are closed before
 * the tile is, so every heading still leads down the field. */
#include "tiles/field.h"

#include "geom/vec2.h"

typedef struct way_out {
    double cost;
    qd_vec2 heading;
} way_out;

static qd_vec2 step_of(uint32_t direction) {
    return (qd_vec2){QD_STEPS[direction].x, QD_STEPS[direction].y};
}

/* Leaving a fraction t of the way from the straight neighbour to the diagonal one costs
 * entry * sqrt(1 + t^2) - t * drop more than the former. That is least where the sine of the angle
 * is drop / entry. */
static void try_between(const qd_field *field, uint32_t cell, uint32_t straight, uint32_t diagonal,
                        way_out *best) {
    const qd_terrain *terrain = field->terrain;
    const uint32_t a = cell + (uint32_t)terrain->offsets[straight];
    const uint32_t b = cell + (uint32_t)terrain->offsets[diagonal];
    const double entry = qd_field_entry_cost(field, a);
    if ((terrain->moves[cell] >> diagonal & 1) == 0 ||
        (field->next.marks[a] & field->next.marks[b] & QD_FIELD_CLOSED) == 0 ||
        qd_field_entry_cost(field, b) != entry) {
        return;
    }
    const double drop = (double)field->next.arrows[a].cost - field->next.arrows[b].cost;
    const double sine = qd_clamp(drop / entry, 0, QD_DIAGONAL_LENGTH / 2);
    const double cosine = sqrt(1 - sine * sine);
    const double cost = field->next.arrows[a].cost + (entry - sine * drop) / cosine;
    if (cost < best->cost) {
        const qd_vec2 ahead = step_of(straight), aside = qd_sub(step_of(diagonal), ahead);
        *best = (way_out){cost, qd_add_scaled(qd_scale(ahead, cosine), aside, sine)};
    }
}

void qd_field_smooth_cell(qd_field *field, uint32_t cell) {
    const uint32_t mark = field->next.marks[cell];
    way_out best = {0};
    if (qd_field_mark_leads_on(mark)) {
        const uint32_t direction = mark % QD_DIRECTIONS;
        const bool is_diagonal = qd_direction_is_diagonal(direction);
        const uint32_t next = cell + (uint32_t)field->terrain->offsets[direction];
        const double length = is_diagonal ? QD_DIAGONAL_LENGTH : 1;
        best.cost = field->next.arrows[next].cost + length * qd_field_entry_cost(field, next);
        best.heading = qd_scale(step_of(direction), is_diagonal ? QD_DIAGONAL_LENGTH / 2 : 1);
        field->next.marks[cell] |= field->terrain->moves[cell] == QD_ALL_MOVES ? QD_FIELD_CLEAR : 0;
        for (int32_t turn = -1; turn <= 1; turn += 2) {
            const uint32_t beside = qd_direction_turned(direction, turn);
            try_between(field, cell, is_diagonal ? beside : direction,
                        is_diagonal ? direction : beside, &best);
        }
    }
    field->next.arrows[cell] =
        (qd_field_arrow){(float)best.cost, (int8_t)(best.heading.x * QD_ARROW_LENGTH),
                         (int8_t)(best.heading.y * QD_ARROW_LENGTH)};
}
