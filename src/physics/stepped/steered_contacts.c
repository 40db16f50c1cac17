/* Four contacts at a time, in vectors that every processor has. A contact only raises maxima and
 * adds to integers, and gives the same either way round, so the contacts need no sorting. */
#include "physics/stepped/steered_contacts.h"

#include "geom/turn.h"
#include "physics/piece.h"

#ifdef __SSE__
#include <immintrin.h>
#endif

enum {
    LANES = 4,
    PAIRS_AT_A_TIME = 256
};

/* Of the smaller radius: the overlap at which a body stops, and past which two are parted. Bodies
 * at rest so stay in contact, and do not start and stop. */
static const float REST_DEPTH = 0.05F;
/* Of the way to that depth, in a step. */
static const float CLOSING_SHARE = 0.5F;
/* Of its speed. It stands for none, and can be divided by. */
static const float LEAST_PACE = 1e-6F;
/* Goals nearer than this many diameters are one place. */
static const float SAME_PLACE = 4;
/* Of its radius: a body this near to a goal stands on it. */
static const float ON_GOAL = 0.5F;
/* A float that is squared loses bits below this. */
static const float LEAST_SQUARE = 1e-30F;

/* The most that a contact slows a body in each way. It waits for one that is in its way, but of two
 * that face each other the nearer to its goal keeps straight on, and rivals shove past. */
#define ANY INFINITY
static const float MOST_SLOWING[][QD_WAYS] = {{ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY},
                                              {1, ANY, ANY, ANY, ANY, ANY, ANY, ANY},
                                              {4, 4, 4, 4, 4, 4, 4, 4}};

typedef float floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(16)));
typedef uint32_t counts __attribute__((vector_size(16), aligned(4), may_alias));

static inline floats repeat(float value) {
    return (floats){value, value, value, value};
}

/* gcc makes none of these three into its one instruction. */
#ifdef __SSE__
static inline floats least(floats a, floats b) {
    return _mm_min_ps(a, b);
}

static inline floats greatest(floats a, floats b) {
    return _mm_max_ps(a, b);
}

static inline floats root(floats squares) {
    return _mm_sqrt_ps(squares);
}
#else
static inline floats least(floats a, floats b) {
    return (floats)(((a < b) & (ints)a) | (~(a < b) & (ints)b));
}

static inline floats greatest(floats a, floats b) {
    return (floats)(((a > b) & (ints)a) | (~(a > b) & (ints)b));
}

static inline floats root(floats squares) {
    return (floats){sqrtf(squares[0]), sqrtf(squares[1]), sqrtf(squares[2]), sqrtf(squares[3])};
}
#endif

static inline floats magnitude(floats values) {
    return (floats)((ints)values & INT32_MAX);
}

static QD_ALWAYS_INLINE void transpose(floats a, floats b, floats c, floats d, floats *out) {
    const floats low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const floats low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const floats high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const floats high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    out[0] = __builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5);
    out[1] = __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7);
    out[2] = __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5);
    out[3] = __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7);
}

typedef struct four_walkers {
    floats heading_x, heading_y, distance, speed, goal_x, goal_y, mass, radius;
} four_walkers;

static QD_ALWAYS_INLINE four_walkers four_walkers_of(const qd_walker *a, const qd_walker *b,
                                                     const qd_walker *c, const qd_walker *d) {
    const floats *rows[] = {(const floats *)&a->heading_x, (const floats *)&b->heading_x,
                            (const floats *)&c->heading_x, (const floats *)&d->heading_x};
    floats low[LANES];
    floats high[LANES];
    transpose(rows[0][0], rows[1][0], rows[2][0], rows[3][0], low);
    transpose(rows[0][1], rows[1][1], rows[2][1], rows[3][1], high);
    return (four_walkers){low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]};
}

typedef struct four_contacts {
    floats normal_x, normal_y, depth;
} four_contacts;

typedef struct hinder_pass {
    const qd_bodies *bodies;
    const qd_walker *walkers;
    qd_hindrance *hindrances;
    qd_range own;
    float closing_rate;
    qd_hindrance *spare; /* takes the sides that belong to other lanes */
} hinder_pass;

static inline bool is_own(const hinder_pass *pass, uint32_t body) {
    return body - pass->own.begin < pass->own.end - pass->own.begin;
}

/* Turns `pair` into items, the lower id first. */
static bool find_contact(const qd_bodies *bodies, qd_pair *pair, qd_contact *contact) {
    const uint32_t items[] = {bodies->first_steered + pair->a, bodies->first_steered + pair->b};
    const bool is_turned = qd_bodies_id(bodies, items[0]) > qd_bodies_id(bodies, items[1]);
    *pair = (qd_pair){items[is_turned], items[!is_turned]};
    const qd_piece a = qd_piece_of(bodies, qd_bodies_at(bodies, pair->a));
    qd_piece b = qd_piece_of(bodies, qd_bodies_at(bodies, pair->b));
    b.position = qd_add(b.position, qd_space_image_shift(&bodies->space, a.position, b.position));
    if (!qd_piece_contact(&a, &b, contact)) {
        return false;
    }
    /* Circles on one spot would all part along one line, and stay jammed in it. */
    if (a.is_circle && b.is_circle && a.position.x == b.position.x &&
        a.position.y == b.position.y) {
        contact->normal = qd_turn_of(
            qd_angle_wrapped(qd_bodies_id(bodies, pair->a) + 3.0 * qd_bodies_id(bodies, pair->b)));
    }
    return true;
}

/* A flat side gives no way round, so boxes would queue in one line and block the door behind them.
 * They yield and part as if they were ellipses. */
static qd_vec2 rounded_normal(const qd_bodies *bodies, qd_pair items, qd_vec2 normal) {
    const qd_piece a = qd_piece_of(bodies, qd_bodies_at(bodies, items.a));
    const qd_piece b = qd_piece_of(bodies, qd_bodies_at(bodies, items.b));
    const qd_vec2 apart = qd_add(qd_sub(b.position, a.position),
                                 qd_space_image_shift(&bodies->space, a.position, b.position));
    const qd_vec2 half = qd_add(a.half, b.half);
    const qd_vec2 way = {apart.x / (half.x * half.x), apart.y / (half.y * half.y)};
    const double length = qd_length(way);
    return !(a.is_circle && b.is_circle) && length > 0 && qd_dot(way, normal) > 0
               ? qd_scale(way, 1 / length)
               : normal;
}

/* For the lanes that are not plainly two circles that overlap. One with no contact gets no normal,
 * and so no effect. */
static four_contacts mend_contacts(const qd_bodies *bodies, const qd_pair *pairs, ints is_plain,
                                   four_contacts found) {
    for (int i = 0; i < LANES; i++) {
        if (is_plain[i] == 0) {
            qd_pair items = pairs[i];
            qd_contact contact;
            if (!find_contact(bodies, &items, &contact)) {
                contact = (qd_contact){0};
            }
            const double sign = items.a == bodies->first_steered + pairs[i].a ? 1 : -1;
            const qd_vec2 normal = rounded_normal(bodies, items, contact.normal);
            found.normal_x[i] = (float)(sign * normal.x);
            found.normal_y[i] = (float)(sign * normal.y);
            found.depth[i] = (float)contact.depth;
        }
    }
    return found;
}

static QD_ALWAYS_INLINE four_contacts contacts_of(const hinder_pass *pass, const qd_pair *pairs,
                                                  floats radius_a, floats radius_b) {
    floats x = {0};
    floats y = {0};
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        const qd_vec2 offset =
            qd_sub(pass->walkers[pairs[i].b].position, pass->walkers[pairs[i].a].position);
        x[i] = (float)offset.x;
        y[i] = (float)offset.y;
    }
    const floats square = x * x + y * y;
    const floats length = root(square);
    const four_contacts found = {x / length, y / length, radius_a + radius_b - length};
    const ints is_plain =
        (least(least(radius_a, radius_b), found.depth) > 0) & (square > LEAST_SQUARE);
    return (is_plain[0] & is_plain[1] & is_plain[2] & is_plain[3]) != 0
               ? found
               : mend_contacts(pass->bodies, pairs, is_plain, found);
}

/* Two with different goals are rivals if they are between those, or if they walk head on. Others
 * are going the same way, or crowding round much the same place. */
static QD_ALWAYS_INLINE ints are_rivals(const four_walkers *a, const four_walkers *b) {
    const floats apart =
        greatest(magnitude(a->goal_x - b->goal_x), magnitude(a->goal_y - b->goal_y));
    return (apart > SAME_PLACE * (magnitude(a->radius) + magnitude(b->radius))) &
           ((apart > 0.6F * (a->distance + b->distance)) |
            (a->heading_x * b->heading_x + a->heading_y * b->heading_y < -0.5F));
}

/* One side of four contacts. */
typedef struct four_sides {
    floats normal_x, normal_y; /* away from the body */
    floats ahead;              /* the normal's part along its heading */
    floats share;              /* of the parting */
    ints goes_first;
    uint32_t bodies[LANES];
} four_sides;

static QD_ALWAYS_INLINE void hinder_sides(const hinder_pass *pass, const four_walkers *self,
                                          const four_sides *side, floats past_rest, ints is_rival) {
    /* Going one way, it closes on the other by the cosine between that way and the normal. */
    const floats slowing =
        self->speed / greatest(past_rest * -pass->closing_rate, LEAST_PACE * self->speed);
    const floats ahead = slowing * side->ahead;
    const floats aside =
        slowing * (self->heading_x * side->normal_y - self->heading_y * side->normal_x);
    const ints rule = (is_rival & 2) | (~is_rival & side->goes_first & 1);
    const floats radii = greatest(past_rest, repeat(0)) * side->share / magnitude(self->radius);
    const floats push = least(radii, repeat(1)) * -QD_PUSH_UNITS;
    floats additions[LANES];
    transpose((floats) __builtin_convertvector(push * side->normal_x, ints),
              (floats) __builtin_convertvector(push * side->normal_y, ints),
              (floats)((past_rest > 0) & 1), (floats)(is_rival & (side->ahead > 0) & 1), additions);
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        qd_hindrance *sum =
            is_own(pass, side->bodies[i]) ? &pass->hindrances[side->bodies[i]] : pass->spare;
#pragma GCC unroll 2
        for (int way = 0; way < QD_WAYS; way += LANES) {
            const floats own = ahead[i] * *(const floats *)&QD_WAY_AHEAD[way] +
                               aside[i] * *(const floats *)&QD_WAY_ASIDE[way];
            floats *most = (floats *)&sum->slowing[way];
            *most = greatest(least(own, *(const floats *)&MOST_SLOWING[rule[i]][way]), *most);
        }
        *(counts *)&sum->push_x += (counts)additions[i];
    }
}

/* No way round one that stands on its goal leads nearer, so it would circle for ever. */
static void stop_circling(const hinder_pass *pass, uint32_t body, uint32_t other) {
    const qd_walker *self = &pass->walkers[body];
    const qd_walker *holder = &pass->walkers[other];
    const float apart =
        qd_max_f32(fabsf(self->goal_x - holder->goal_x), fabsf(self->goal_y - holder->goal_y));
    if (is_own(pass, body) &&
        qd_max_f32(holder->distance, apart) < ON_GOAL * fabsf(holder->radius)) {
        float *slowing = pass->hindrances[body].slowing;
        slowing[QD_WAYS - 2] = slowing[QD_WAYS - 1] = INFINITY;
    }
}

static void hinder_pairs(hinder_pass pass, const qd_pair *pairs, uint32_t count) {
    const qd_walker *all = pass.walkers;
    for (uint32_t done = 0; done < count; done += LANES) {
        const qd_pair *p = pairs + done;
        const four_walkers a =
            four_walkers_of(all + p[0].a, all + p[1].a, all + p[2].a, all + p[3].a);
        const four_walkers b =
            four_walkers_of(all + p[0].b, all + p[1].b, all + p[2].b, all + p[3].b);
        const four_contacts contact = contacts_of(&pass, p, a.radius, b.radius);
        const floats x = contact.normal_x;
        const floats y = contact.normal_y;
        const floats past_rest =
            contact.depth - REST_DEPTH * least(magnitude(a.radius), magnitude(b.radius));
        const ints is_rival = are_rivals(&a, &b);
        const floats ahead_a = a.heading_x * x + a.heading_y * y;
        const floats ahead_b = b.heading_x * -x + b.heading_y * -y;
        /* A tie goes by where they stand, along a slant that no lattice has. */
        const floats slant = x + 0.3F * y;
        const ints is_tie = a.distance == b.distance;
        four_sides sides[] = {{x,
                               y,
                               ahead_a,
                               b.mass / (a.mass + b.mass),
                               (ahead_b > 0) & ((a.distance < b.distance) | (is_tie & (slant > 0))),
                               {p[0].a, p[1].a, p[2].a, p[3].a}},
                              {-x,
                               -y,
                               ahead_b,
                               a.mass / (a.mass + b.mass),
                               (ahead_a > 0) & ((b.distance < a.distance) | (is_tie & (slant < 0))),
                               {p[0].b, p[1].b, p[2].b, p[3].b}}};
        for (uint32_t i = count - done; i < LANES; i++) {
            sides[0].bodies[i] = sides[1].bodies[i] = UINT32_MAX;
        }
        hinder_sides(&pass, &a, &sides[0], past_rest, is_rival);
        hinder_sides(&pass, &b, &sides[1], past_rest, is_rival);
        const ints is_near =
            (a.distance < magnitude(a.radius)) | (b.distance < magnitude(b.radius));
        if ((is_near[0] | is_near[1] | is_near[2] | is_near[3]) != 0) {
            for (int i = 0; i < LANES; i++) {
                if (contact.depth[i] > 0) {
                    stop_circling(&pass, p[i].a, p[i].b);
                    stop_circling(&pass, p[i].b, p[i].a);
                }
            }
        }
    }
}

static void note_touches(const hinder_pass *pass, const qd_pair *pairs, uint32_t count,
                         qd_tally *tally) {
    for (uint32_t i = 0; i < count; i++) {
        qd_pair items = pairs[i];
        qd_contact contact;
        if (is_own(pass, pairs[i].a) && find_contact(pass->bodies, &items, &contact)) {
            qd_tally_touch(tally, items.a, items.b, contact.point, contact.normal);
        }
    }
}

void qd_steered_hinder(const qd_stepped *stepped, const qd_walker *walkers, qd_range own, double dt,
                       qd_hindrance *hindrances, qd_tally *tally) {
    qd_hindrance spare = {0};
    const hinder_pass pass = {
        stepped->bodies, walkers, hindrances, own, (float)(CLOSING_SHARE / dt), &spare};
    const uint32_t first = stepped->bodies->first_steered;
    for (uint32_t list = 0; list < stepped->lanes.count; list++) {
        const qd_pair *found = stepped->lanes.items[list].contacts.items;
        for (qd_range left = stepped->lanes.items[list].steered_contacts; left.begin < left.end;) {
            qd_pair pairs[PAIRS_AT_A_TIME];
            uint32_t count = 0;
            for (; left.begin < left.end && count < PAIRS_AT_A_TIME; left.begin++) {
                const qd_pair pair = {found[left.begin].a - first, found[left.begin].b - first};
                pairs[count] = pair;
                count += is_own(&pass, pair.a) | is_own(&pass, pair.b);
            }
            for (uint32_t i = count; i % LANES != 0; i++) {
                pairs[i] = pairs[0];
            }
            hinder_pairs(pass, pairs, count);
            if (tally->keeps_touches) {
                note_touches(&pass, pairs, count, tally);
            }
        }
    }
}
