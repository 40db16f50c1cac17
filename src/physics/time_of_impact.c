/* Conservative advancement: find a line that separates the shapes, advance for as long as it surely
 * still does, and repeat. A bound on speed alone would crawl beside a wall that a body has just
 * left, so these bounds are exact to first order in the angle. */
#include "physics/time_of_impact.h"

#include "geom/turn.h"

enum {
    MOST_ADVANCES = 64,
    MOST_CORNERS = 8
};

qd_convex qd_motion_apply(const qd_motion *motion, const qd_convex *convex, double fraction) {
    qd_convex moved = *convex;
    moved.position = qd_add_scaled(convex->position, motion->travel, fraction);
    if (motion->turning != 0) {
        moved.turn =
            qd_rotate(convex->turn, qd_turn_of(qd_angle_wrapped(motion->turning * fraction)));
    }
    return moved;
}

/* At time t, a separating line has at least this much room: room - closing t - curve t^2, less how
 * much farther `convex` extends along (direction + swing t) than along `direction`. That is concave
 * in t, so it is above 0 until its only root. */
typedef struct clearance {
    const qd_convex *convex;
    qd_vec2 direction, swing;
    double room, closing, curve;
} clearance;

static double positive_root(double room, double closing, double curve) {
    const double root = sqrt(closing * closing + 4 * curve * room);
    if (closing > 0) {
        return 2 * room / (closing + root);
    }
    return curve > 0 ? (root - closing) / (2 * curve) : INFINITY;
}

/* The root, or `time` if that is sooner. Works back from `time`, one leading corner after another.
 */
static double clear_time(const clearance *line, double time) {
    const qd_vec2 first = qd_convex_support(line->convex, line->direction);
    for (uint32_t tried = 0;; tried++) {
        const qd_vec2 corner =
            qd_convex_support(line->convex, qd_add_scaled(line->direction, line->swing, time));
        const double room = line->room + qd_max(qd_dot(qd_sub(first, corner), line->direction), 0);
        const double closing = line->closing + qd_dot(corner, line->swing);
        const double root = positive_root(room, closing, line->curve);
        if (!(root < time)) {
            return time;
        }
        if (tried == MOST_CORNERS) { /* a chord lies under a concave curve */
            const double lack = qd_max((closing + line->curve * time) * time - room, 0);
            return time * line->room / (line->room + lack);
        }
        time = root;
    }
}

/* How long a can move, up to `time`, and surely use no more than `room` along `normal`. */
static double safe_advance(const qd_convex *a, const qd_motion *motion, const qd_convex *b,
                           qd_vec2 normal, double room, double time) {
    const double closing = qd_dot(normal, motion->travel);
    const double turning = motion->turning;
    if (turning == 0) {
        return positive_root(room, closing, 0);
    }
    /* However it turns, it stays within its reach. */
    const double extent = qd_dot(qd_convex_support(a, normal), normal) + qd_convex_rounding(a);
    const double outer_room = room + extent - motion->reach;
    const double outer = outer_room > 0 ? positive_root(outer_room, closing, 0) : 0;
    if (outer >= time) {
        return time;
    }
    /* A line that stays with b suits a's corner against b's face. */
    const qd_vec2 swing = qd_scale(qd_perpendicular(normal), -turning);
    const double bend = turning * turning / 2;
    const clearance fixed = {
        a, normal, swing, room, closing, bend * qd_max(motion->reach - qd_convex_rounding(a), 0)};
    const double longest = qd_max(outer, clear_time(&fixed, time));
    if (longest >= time) {
        return time;
    }
    /* One that turns with a suits a's face against b's corner. */
    const clearance carried = {b,
                               qd_negate(normal),
                               swing,
                               room,
                               closing + qd_dot(swing, qd_sub(b->position, a->position)),
                               bend * (motion->reach + qd_convex_rounding(b)) +
                                   qd_max(-qd_dot(swing, motion->travel), 0)};
    return qd_max(longest, clear_time(&carried, time));
}

qd_contact qd_motion_contact(const qd_convex *a, const qd_motion *motion, const qd_convex *b) {
    const qd_separation cores = qd_separation_of(a, b, qd_sub(b->position, a->position), INFINITY);
    const qd_vec2 normal = cores.normal;
    const double depth = qd_convex_rounding(a) + qd_convex_rounding(b) - cores.gap;
    qd_vec2 ends[2];
    qd_convex_shared_side(a, b, normal, depth, ends);
    qd_vec2 arm = qd_scale(qd_add(ends[0], ends[1]), 0.5);
    if (qd_dot(motion->travel, normal) + motion->turning * qd_cross(arm, normal) <= 0) {
        arm = ends[motion->turning * qd_cross(qd_sub(ends[1], ends[0]), normal) > 0];
    }
    return (qd_contact){normal, qd_add(a->position, arm), depth};
}

bool qd_time_of_impact(const qd_convex *a, const qd_motion *motion, const qd_convex *b,
                       double limit, double *fraction, qd_contact *contact) {
    const double rounding = qd_convex_rounding(a) + qd_convex_rounding(b);
    const double out_of_range =
        rounding + qd_length(motion->travel) + qd_min(fabs(motion->turning), 2) * motion->reach;
    qd_convex moved = *a;
    double done = 0;
    double least_gap = 0;
    for (uint32_t advance = 0;; advance++) {
        const qd_separation cores =
            qd_separation_of(&moved, b, qd_sub(b->position, moved.position), out_of_range);
        if (cores.gap >= out_of_range) {
            return false;
        }
        if (advance == 0) {
            least_gap = qd_min(cores.gap, rounding) - motion->slop;
        }
        const double room = cores.gap - least_gap;
        if (room <= motion->slop / 2 || advance == MOST_ADVANCES) {
            *fraction = done;
            *contact = qd_motion_contact(&moved, motion, b);
            return true;
        }
        const double step = safe_advance(&moved, motion, b, cores.normal, room, 1 - done);
        if (!(step < 1 - done) || done + step > limit) {
            return false;
        }
        done += step;
        moved = qd_motion_apply(motion, a, done);
    }
}
