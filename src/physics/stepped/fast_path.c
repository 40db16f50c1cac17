#include "physics/stepped/fast_path.h"

#include "base/os/cpu.h"
#include "physics/response.h"
#include "physics/stepped/confine.h"

enum {
    DRIFT_AHEAD = 64, /* rows: the processor fetches ahead only within a page */
    LOOK_AHEAD = 16   /* pairs whose bodies are on their way from memory */
};

/* Of the world's size: more than all the rounding in a test of two rounded boxes. */
static const double ROUNDING_SLACK = 8 * FLT_EPSILON;

/* x and y in one register, and two bodies' in one or two. */
typedef double twin __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t twin_bits __attribute__((vector_size(16)));
typedef double two_twins __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t two_twins_bits __attribute__((vector_size(32)));
typedef float four_edges __attribute__((vector_size(16), aligned(4), may_alias));

/* Added to the bits of NaN or infinity, it carries into the sign. */
static const uint64_t EXPONENT_UNIT = (uint64_t)1 << 52;

static QD_ALWAYS_INLINE uint32_t drift(const qd_body_slice *slice, qd_range rows, double dt,
                                       qd_vec2 size, qd_box32 *boxes) {
    qd_vec2 *const position = slice->position;
    const qd_vec2 *const velocity = slice->velocity;
    const qd_vec2 *const half = slice->half;
    const two_twins far = {size.x, size.y, size.x, size.y};
    two_twins_bits signs = {0}; /* of the room between each box and each edge */
    size_t row = rows.begin;
    while (row + QD_DRIFT_ROWS <= rows.end &&
           (signs[0] | signs[1] | signs[2] | signs[3]) <= INT64_MAX) {
        for (const size_t end = row + QD_DRIFT_ROWS; row < end; row += 2) {
            if (row % 4 < 2 && row + DRIFT_AHEAD < rows.end) {
                __builtin_prefetch(&position[row + DRIFT_AHEAD]);
                __builtin_prefetch(&velocity[row + DRIFT_AHEAD]);
                __builtin_prefetch(&half[row + DRIFT_AHEAD]);
                __builtin_prefetch(&boxes[row + DRIFT_AHEAD]);
            }
            const two_twins centre =
                *(two_twins *)&position[row] + *(const two_twins *)&velocity[row] * dt;
            const two_twins min = centre - *(const two_twins *)&half[row];
            const two_twins max = centre + *(const two_twins *)&half[row];
            *(two_twins *)&position[row] = centre;
            signs |= (two_twins_bits)min | ((two_twins_bits)min + EXPONENT_UNIT) |
                     (two_twins_bits)(far - max);
            const four_edges low = __builtin_convertvector(min, four_edges);
            const four_edges high = __builtin_convertvector(max, four_edges);
            *(four_edges *)&boxes[row] = __builtin_shufflevector(low, high, 0, 1, 4, 5);
            *(four_edges *)&boxes[row + 1] = __builtin_shufflevector(low, high, 2, 3, 6, 7);
        }
    }
    return (uint32_t)row;
}

#if QD_X86
QD_TARGET_AVX2 static uint32_t drift_avx2(const qd_body_slice *slice, qd_range rows, double dt,
                                          qd_vec2 size, qd_box32 *boxes) {
    return drift(slice, rows, dt, size, boxes);
}
#endif

uint32_t qd_plain_drift(const qd_body_slice *slice, qd_range rows, double dt, qd_vec2 size,
                        qd_box32 *boxes, qd_kernels kernels) {
    switch (qd_cpu_kernels(kernels)) {
#if QD_X86
    case QD_KERNELS_AVX512:
    case QD_KERNELS_AVX2:
        return drift_avx2(slice, rows, dt, size, boxes);
#endif
    default:
        return drift(slice, rows, dt, size, boxes);
    }
}

qd_body_slice qd_largest_free_slice(const qd_bodies *bodies, bool is_general) {
    qd_body_slice largest = {0};
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        if (slice->role == QD_ROLE_FREE && (slice->geometry != NULL) == is_general &&
            slice->count > largest.count) {
            largest = *slice;
        }
    }
    return largest;
}

static inline twin load(const qd_vec2 *from) {
    return *(const twin *)from;
}

static inline twin both(double value) {
    return (twin){value, value};
}

static inline twin swapped(twin values) {
    return (twin){values[1], values[0]};
}

static inline twin pick(twin_bits truths, twin yes, twin no) {
    return (twin)((truths & (twin_bits)yes) | (~truths & (twin_bits)no));
}

static inline twin magnitude(twin values) {
    return (twin)((twin_bits)values & INT64_MAX);
}

static inline bool all_of(twin_bits truths) {
    return (truths[0] & truths[1]) != 0;
}

/* In both places. */
static inline twin dot(twin a, twin b) {
    return a * b + swapped(a * b);
}

/* Two bodies as one rounded box and a point: see rounded_box.h. */
typedef struct meeting {
    twin position_a, position_b, half_a, half_b;
    twin offset, gap, radius, radius_a;
} meeting;

static inline meeting meeting_of(const qd_body_slice *plain, size_t a, size_t b) {
    meeting made = {.position_a = load(&plain->position[a]),
                    .position_b = load(&plain->position[b]),
                    .half_a = load(&plain->half[a]),
                    .half_b = load(&plain->half[b])};
    static const twin ROUNDNESS[] = {[QD_SHAPE_CIRCLE] = {1, 1}, [QD_SHAPE_BOX] = {0, 0}};
    const twin radius_a = made.half_a * ROUNDNESS[plain->shape[a]];
    const twin radius_b = made.half_b * ROUNDNESS[plain->shape[b]];
    made.offset = made.position_b - made.position_a;
    made.gap = magnitude(made.offset) - ((made.half_a - radius_a) + (made.half_b - radius_b));
    made.radius = radius_a + radius_b;
    made.radius_a = radius_a;
    return made;
}

/* Bodies further apart than this may be meeting across a periodic edge. */
static twin surely_direct(const qd_space *space) {
    return load(&space->size) * (space->is_periodic ? 0.25 : INFINITY);
}

typedef int32_t four_bits __attribute__((vector_size(16)));

static inline four_edges above_zero(four_edges values) {
    return (four_edges)((four_bits)values & (values > 0));
}

static inline four_edges lesser(four_edges a, four_edges b) {
    const four_bits is_a = a < b;
    return (four_edges)((is_a & (four_bits)a) | (~is_a & (four_bits)b));
}

/* Four bodies, one to a lane. */
typedef struct four_bodies {
    four_edges min_x, min_y, max_x, max_y, radius;
} four_bodies;

static QD_ALWAYS_INLINE four_bodies four_bodies_at(const qd_body_slice *plain,
                                                   const qd_box32 *boxes, four_bits items,
                                                   four_bits is_held) {
    const four_edges *edges = (const four_edges *)boxes;
    const four_edges a = edges[items[0]], b = edges[items[1]], c = edges[items[2]],
                     d = edges[items[3]];
    const four_edges min_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const four_edges min_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const four_edges max_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const four_edges max_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    four_bodies made = {__builtin_shufflevector(min_ab, min_cd, 0, 1, 4, 5),
                        __builtin_shufflevector(min_ab, min_cd, 2, 3, 6, 7),
                        __builtin_shufflevector(max_ab, max_cd, 0, 1, 4, 5),
                        __builtin_shufflevector(max_ab, max_cd, 2, 3, 6, 7),
                        {0}};
    const four_bits rows = (items - (int32_t)plain->first) & is_held;
    const uint8_t *shape = plain->shape;
    const four_bits shapes = {shape[rows[0]], shape[rows[1]], shape[rows[2]], shape[rows[3]]};
    made.radius =
        (four_edges)((four_bits)((made.max_x - made.min_x) * 0.5F) & (shapes == QD_SHAPE_CIRCLE));
    return made;
}

/* How far a point is outside the corner's square, squared. */
static inline four_edges outside_corner(four_edges x, four_edges y) {
    return above_zero(x) * above_zero(x) + above_zero(y) * above_zero(y);
}

static QD_ALWAYS_INLINE four_bits judge_four(const qd_body_slice *plain, const qd_box32 *boxes,
                                             const qd_pair *pairs, float slack) {
    four_bits two_pairs[2];
    memcpy(two_pairs, pairs, sizeof two_pairs);
    const four_bits firsts = __builtin_shufflevector(two_pairs[0], two_pairs[1], 0, 2, 4, 6);
    const four_bits seconds = __builtin_shufflevector(two_pairs[0], two_pairs[1], 1, 3, 5, 7);
    const int32_t begin = (int32_t)plain->first;
    const int32_t end = (int32_t)(plain->first + plain->count);
    const four_bits is_held =
        (firsts >= begin) & (firsts < end) & (seconds >= begin) & (seconds < end);
    const four_bodies a = four_bodies_at(plain, boxes, firsts, is_held);
    const four_bodies b = four_bodies_at(plain, boxes, seconds, is_held);
    const four_edges radius = a.radius + b.radius;
    const four_edges across_x = lesser(a.max_x - b.min_x, b.max_x - a.min_x);
    const four_edges across_y = lesser(a.max_y - b.min_y, b.max_y - a.min_y);
    const four_edges x = radius - across_x;
    const four_edges y = radius - across_y;
    const four_bits touches = is_held & (across_x > slack) & (across_y > slack) &
                              (outside_corner(x + slack, y + slack) <= radius * radius);
    const four_bits misses = is_held & (across_x >= 0) & (across_y >= 0) &
                             (outside_corner(x - slack, y - slack) > radius * radius);
    return (touches & QD_SIFT_TOUCHING) | (~(touches | misses) & QD_SIFT_DOUBTFUL);
}

uint32_t qd_plain_sift(const qd_body_slice *plain, const qd_space *space, const qd_box32 *boxes,
                       const qd_pair *pairs, uint32_t count, qd_pair **kept, qd_pair *doubtful) {
    const float slack = (float)(ROUNDING_SLACK * qd_max(space->size.x, space->size.y));
    const qd_body_slice slice = *plain;
    qd_pair *next = *kept;
    uint32_t doubts = 0;
    uint32_t i = 0;
    for (; slice.count > 0 && i + 4 <= count; i += 4) {
        const four_bits verdicts = judge_four(&slice, boxes, pairs + i, slack);
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < 4; lane++) {
            doubtful[doubts] = *next = pairs[i + lane];
            next += verdicts[lane] & QD_SIFT_TOUCHING;
            doubts += (uint32_t)verdicts[lane] / QD_SIFT_DOUBTFUL;
        }
    }
    qd_copy_items(doubtful + doubts, pairs + i, count - i, sizeof *pairs);
    *kept = next;
    return doubts + count - i;
}

/* As qd_plain_depth. Returns the depth, in both places. */
static inline twin way_out(const meeting *met, twin *normal) {
    const twin gap = met->gap;
    const twin side = pick(met->offset < 0, both(-1), both(1));
    const twin distance = both(sqrt(dot(gap, gap)[0]));
    const twin least = pick(gap < swapped(gap), gap, swapped(gap));
    const twin_bits at_corner = (least > 0) & (distance > 1e-150);
    const twin_bits is_across_x = both(gap[0]) >= both(gap[1]);
    const twin_bits face = is_across_x ^ (twin_bits) { 0, -1 };
    *normal =
        pick(at_corner, side * gap, pick(face, side, both(0))) / pick(at_corner, distance, both(1));
    return met->radius - pick(at_corner, distance, pick(gap > swapped(gap), gap, swapped(gap)));
}

static bool is_clear(const qd_obstacles *obstacles, twin start, twin end, twin half) {
    return obstacles->bodies->static_count > 0 &&
           qd_obstacles_are_clear(obstacles, (qd_vec2){start[0], start[1]},
                                  (qd_vec2){end[0], end[1]}, (qd_vec2){half[0], half[1]});
}

static void confine(const qd_obstacles *obstacles, const qd_body_slice *plain, uint32_t row,
                    twin pushed_from, qd_tally *tally) {
    if (!is_clear(obstacles, pushed_from, load(&plain->position[row]), load(&plain->half[row]))) {
        qd_solver_body mover = qd_solver_body_load(obstacles->bodies, plain->first + row);
        qd_confine_pushed(&mover, (qd_vec2){pushed_from[0], pushed_from[1]}, obstacles, tally);
        qd_solver_body_store(&mover);
    }
}

static inline qd_vec2 vec2_of(twin values) {
    return (qd_vec2){values[0], values[1]};
}

/* As qd_piece_contact has it. */
static inline qd_vec2 contact_point(const meeting *met, twin normal) {
    const twin most = met->half_a - met->radius_a;
    const twin below = pick(met->offset < most, met->offset, most);
    return vec2_of(met->position_a + pick(below > -most, below, -most) + normal * met->radius_a);
}

static inline qd_transfer_body transfer_of(const qd_body_slice *plain, size_t row, twin before) {
    return (qd_transfer_body){
        plain->position[row], {vec2_of(before), 0}, {plain->velocity[row], 0}};
}

/* As qd_solver_bodies_exchange, for bodies that cannot spin. */
static inline void exchange(const qd_body_slice *plain, uint32_t a, uint32_t b, twin inverse_masses,
                            const meeting *met, twin normal, twin depth, qd_tally *tally) {
    const twin velocity_a = load(&plain->velocity[a]);
    const twin velocity_b = load(&plain->velocity[b]);
    const double closing = dot(velocity_a - velocity_b, normal)[0];
    if (!(closing > 0)) {
        if (tally->keeps_touches) {
            qd_tally_touch(tally, plain->first + a, plain->first + b, contact_point(met, normal),
                           vec2_of(normal));
        }
        return;
    }
    const qd_material material = qd_material_of_pair(qd_material_of((qd_body_ref){plain, a}),
                                                     qd_material_of((qd_body_ref){plain, b}));
    const double impulse =
        (closing + qd_rebound(material, closing)) / (inverse_masses[0] + inverse_masses[1]);
    *(twin *)&plain->velocity[a] = velocity_a + normal * (-impulse * inverse_masses[0]);
    *(twin *)&plain->velocity[b] = velocity_b + normal * (impulse * inverse_masses[1]);
    tally->collisions++;
    tally->free_collisions++;
    qd_sum_add(&tally->virial, impulse * dot(met->offset + normal * depth, normal)[0]);
    qd_impact *impact = qd_tally_keep(tally);
    if (impact != NULL) {
        *impact = (qd_impact){
            plain->first + a,
            plain->first + b,
            contact_point(met, normal),
            vec2_of(normal),
            impulse,
            {depth[0], {transfer_of(plain, a, velocity_a), transfer_of(plain, b, velocity_b)}},
            0};
    }
}

static inline void preload_pairs(const qd_body_slice *plain, const qd_pair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count && qd_plain_holds(plain, pairs[i]); i++) {
        const uint32_t rows[] = {pairs[i].a - plain->first, pairs[i].b - plain->first};
        for (int end = 0; end < 2; end++) {
            qd_preload(&plain->position[rows[end]]);
            qd_preload(&plain->half[rows[end]]);
            qd_preload(&plain->velocity[rows[end]]);
            qd_preload(&plain->mass[rows[end]]);
            qd_preload(&plain->id[rows[end]]);
            qd_preload(&plain->shape[rows[end]]);
        }
    }
}

uint32_t qd_plain_resolve(const qd_body_slice *slice, const qd_obstacles *obstacles,
                          const qd_pair *pairs, uint32_t count, qd_tally *tally) {
    const qd_body_slice plain = *slice;
    const twin size = load(&obstacles->bodies->space.size);
    const twin direct = surely_direct(&obstacles->bodies->space);
    const bool has_walls = obstacles->bodies->static_count > 0;
    const bool has_gravity = !all_of(load(&obstacles->bodies->space.gravity) == 0);
    uint32_t i = 0;
    for (; i < count && qd_plain_holds(&plain, pairs[i]); i++) {
        if (i % LOOK_AHEAD == 0) {
            preload_pairs(&plain, pairs + i, qd_min_u32(count - i, LOOK_AHEAD));
        }
        const qd_pair later = pairs[qd_min_u32(i + LOOK_AHEAD, count - 1)];
        if (qd_plain_holds(&plain, later)) {
            qd_body_fetch((qd_body_ref){&plain, later.a - plain.first});
            qd_body_fetch((qd_body_ref){&plain, later.b - plain.first});
        }
        const uint32_t rows[] = {pairs[i].a - plain.first, pairs[i].b - plain.first};
        const bool is_reversed = plain.id[rows[0]] > plain.id[rows[1]];
        const uint32_t a = rows[is_reversed];
        const uint32_t b = rows[!is_reversed];
        const meeting met = meeting_of(&plain, a, b);
        if (!all_of(magnitude(met.offset) < direct)) {
            break;
        }
        twin normal;
        const twin depth = way_out(&met, &normal);
        if (depth[0] <= 0) {
            continue;
        }
        const twin inverse_masses = 1 / (twin){plain.mass[a], plain.mass[b]};
        const twin pushes = depth / (inverse_masses + swapped(inverse_masses)) * inverse_masses;
        const twin end_a = met.position_a + normal * -pushes[0];
        const twin end_b = met.position_b + normal * pushes[1];
        const bool may_meet_wall =
            has_walls || !all_of((end_a > met.half_a) & (end_a + met.half_a < size) &
                                 (end_b > met.half_b) & (end_b + met.half_b < size));
        /* A wall may lift them, which the two must pay for together. */
        if (has_gravity && may_meet_wall &&
            !(is_clear(obstacles, met.position_a, end_a, met.half_a) &&
              is_clear(obstacles, met.position_b, end_b, met.half_b))) {
            break;
        }
        *(twin *)&plain.position[a] = end_a;
        *(twin *)&plain.position[b] = end_b;
        exchange(&plain, a, b, inverse_masses, &met, normal, depth, tally);
        if (may_meet_wall && !has_gravity) {
            confine(obstacles, slice, a, met.position_a, tally);
            confine(obstacles, slice, b, met.position_b, tally);
        }
    }
    return i;
}
