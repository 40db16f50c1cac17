/* Splitting is ear clipping, in which an ear takes in the ears beside it while it stays convex. */
#include "geom/outline.h"

#include <string.h>

/* The sine of a bend that is only the rounding of typed decimals. */
static const double STRAIGHT = 1e-11;

qd_box qd_outline_between(const qd_vec2 *points, uint32_t count, double top, double bottom) {
    qd_box part = QD_BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        const qd_segment edge = {points[i], points[i + 1 < count ? i + 1 : 0]};
        double enter = 0;
        double leave = 1;
        if (qd_slab_clip(edge.from.y, edge.to.y - edge.from.y, top, bottom, &enter, &leave)) {
            const qd_segment inside = {qd_segment_at(edge, enter), qd_segment_at(edge, leave)};
            part = qd_box_union(part, qd_segment_bounds(inside));
        }
    }
    return part;
}

double qd_outline_double_area(const qd_vec2 *points, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 2; i < count; i++) {
        sum += qd_cross(qd_sub(points[i - 1], points[0]), qd_sub(points[i], points[0]));
    }
    return sum;
}

/* 1 if the way through the three points bends from x toward y, -1 if back, 0 if not at all. */
static int bend(qd_vec2 a, qd_vec2 b, qd_vec2 c) {
    const qd_vec2 in = qd_sub(b, a);
    const qd_vec2 out = qd_sub(c, b);
    const double cross = qd_cross(in, out);
    if (cross * cross <= STRAIGHT * STRAIGHT * qd_dot(in, in) * qd_dot(out, out)) {
        return 0;
    }
    return cross > 0 ? 1 : -1;
}

static bool straddles(qd_segment edge, qd_segment line) {
    return bend(line.from, line.to, edge.from) * bend(line.from, line.to, edge.to) < 0;
}

bool qd_outline_find_crossing(const qd_vec2 *points, uint32_t count, qd_vec2 *place) {
    for (uint32_t i = 2; i < count; i++) {
        const qd_segment a = {points[i], points[i + 1 < count ? i + 1 : 0]};
        const qd_box bounds = qd_segment_bounds(a);
        for (uint32_t k = 0; k + 1 < i; k++) {
            const qd_segment b = {points[k], points[k + 1]};
            if (qd_box_overlaps(bounds, qd_segment_bounds(b)) && straddles(a, b) &&
                straddles(b, a)) {
                const qd_vec2 along = qd_sub(b.to, b.from);
                *place = qd_segment_at(a, qd_cross(qd_sub(b.from, a.from), along) /
                                              qd_cross(qd_sub(a.to, a.from), along));
                return true;
            }
        }
    }
    return false;
}

static qd_vec2 corner(const qd_outline_splitter *rest, uint32_t index) {
    return rest->points[index % rest->count];
}

static void remove_corner(qd_outline_splitter *rest, uint32_t index) {
    rest->count--;
    memmove(&rest->points[index], &rest->points[index + 1],
            (rest->count - index) * sizeof *rest->points);
}

/* Such corners, repeated points and spikes among them, add no area. */
static void remove_straight_corners(qd_outline_splitter *rest) {
    rest->work_done += rest->count;
    for (uint32_t i = 0, kept = 0; rest->count >= 3 && kept < rest->count;) {
        i %= rest->count;
        if (bend(corner(rest, i + rest->count - 1), corner(rest, i), corner(rest, i + 1)) == 0) {
            remove_corner(rest, i);
            rest->work_done += rest->count;
            i += rest->count - 1;
            kept = 0;
        } else {
            i++;
            kept++;
        }
    }
}

static bool is_same(qd_vec2 a, qd_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

/* Where an outline touches itself, a point may lie on one of the ear's own corners. */
static bool is_ear(qd_outline_splitter *rest, uint32_t tip) {
    const qd_vec2 a = corner(rest, tip + rest->count - 1);
    const qd_vec2 b = corner(rest, tip);
    const qd_vec2 c = corner(rest, tip + 1);
    if (bend(a, b, c) <= 0) {
        return false;
    }
    rest->work_done += rest->count;
    const qd_box bounds = qd_box_union(qd_segment_bounds((qd_segment){a, b}), qd_box_of_point(c));
    for (uint32_t i = 0; i < rest->count; i++) {
        const qd_vec2 p = rest->points[i];
        if (!qd_box_overlaps(bounds, qd_box_of_point(p)) || is_same(p, a) || is_same(p, b) ||
            is_same(p, c)) {
            continue;
        }
        if (bend(a, b, p) >= 0 && bend(b, c, p) >= 0 && bend(c, a, p) >= 0) {
            return false;
        }
    }
    return true;
}

qd_outline_splitter qd_outline_split(qd_vec2 *points, uint32_t count) {
    const bool is_backward = qd_outline_double_area(points, count) < 0;
    for (uint32_t i = 0; is_backward && i < count / 2; i++) {
        const qd_vec2 swapped = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = swapped;
    }
    return (qd_outline_splitter){.points = points, .count = count};
}

static bool stays_convex(const qd_vec2 *piece, uint32_t size, qd_vec2 added) {
    return bend(piece[size - 2], piece[size - 1], added) > 0 && bend(added, piece[0], piece[1]) > 0;
}

/* The piece's last corner is `last` in what is left, and its first is the one before that. */
static uint32_t grow(qd_outline_splitter *rest, uint32_t last, qd_vec2 *piece, uint32_t most) {
    uint32_t size = 3;
    for (; size < most && rest->count >= 3; size++) {
        last %= rest->count;
        const uint32_t first = (last + rest->count - 1) % rest->count;
        const qd_vec2 after = corner(rest, last + 1);
        const qd_vec2 before = corner(rest, first + rest->count - 1);
        if (stays_convex(piece, size, after) && is_ear(rest, last)) {
            piece[size] = after;
            remove_corner(rest, last);
        } else if (stays_convex(piece, size, before) && is_ear(rest, first)) {
            memmove(piece + 1, piece, size * sizeof *piece);
            piece[0] = before;
            remove_corner(rest, first);
            last = first;
        } else {
            break;
        }
    }
    rest->next = last + 1;
    return size;
}

uint32_t qd_outline_take_piece(qd_outline_splitter *rest, qd_vec2 *piece, uint32_t most) {
    remove_straight_corners(rest);
    for (uint32_t tried = 0; rest->count >= 3 && tried < rest->count; tried++) {
        const uint32_t tip = (rest->next + tried) % rest->count;
        if (is_ear(rest, tip)) {
            for (uint32_t i = 0; i < 3; i++) {
                piece[i] = corner(rest, tip + rest->count - 1 + i);
            }
            remove_corner(rest, tip);
            return grow(rest, tip, piece, most);
        }
    }
    return 0;
}
