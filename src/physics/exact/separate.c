/* Clearing the overlaps that the stepped solver or an edit leaves. In each round, the bodies that
 * may overlap something are taken in order of id and pushed out. Velocities do not change. */
#include "base/random.h"
#include "physics/exact/state.h"
#include "physics/obstacles.h"

enum {
    /* In these, a push just clears its overlap and keeps the centre of mass where it is. */
    GENTLE_ROUNDS = 4,
    MOST_ROUNDS = 20000,
    /* It gives up after testing this many pairs, and this many more for each body. */
    MOST_TESTS = 100000000,
    MOST_TESTS_PER_BODY = 1000,
    TESTS_PER_PUSH = 4, /* that take as long */
    TESTS_BETWEEN_POLLS = 20000
};

/* Later pushes go too far and a little astray, which loosens a crowd much sooner, and lets a row
 * that is too long for its place buckle. Both are shares of the depth. */
static const double OVERSHOOT = 1.8;
static const double STRAY = 0.3;
/* The solver itself leaves overlaps of up to two skins. */
static const double SKINS_ALLOWED = 4;

/* Which lists a body is in. */
typedef struct mark {
    bool is_moved, is_touching;
} mark;

typedef struct separator {
    qd_exact *exact;
    qd_interrupt interrupt;
    qd_obstacles obstacles;
    qd_random random;
    uint32_t round;
    uint64_t tests, next_poll;
    /* Ids and slots. Each has room for every body. */
    qd_keyed *due, *moved, *touching, *scratch;
    uint32_t moved_count;
    mark *marks; /* by slot */
} separator;

static qd_piece piece_of(const qd_exact *exact, uint32_t slot) {
    const qd_flyer *flyer = &exact->flyers[slot];
    return (qd_piece){.position = qd_exact_flight_now(exact, slot).position,
                      .half = flyer->half,
                      .is_circle = flyer->is_circle};
}

static double allowed_depth(const qd_exact *exact, uint32_t slot) {
    return SKINS_ALLOWED * qd_exact_skin(exact, qd_flyer_size(&exact->flyers[slot]));
}

static void list_as_moved(separator *work, uint32_t slot) {
    if (!work->marks[slot].is_moved) {
        work->marks[slot].is_moved = true;
        work->moved[work->moved_count++] = (qd_keyed){work->exact->plans[slot].id, slot};
    }
}

/* Keeps it in the world. */
static void push(separator *work, uint32_t slot, qd_vec2 shift) {
    qd_exact *exact = work->exact;
    qd_flyer *flyer = &exact->flyers[slot];
    const qd_space *space = &exact->space;
    flyer->flight = qd_exact_flight_now(exact, slot);
    qd_vec2 position = qd_add(flyer->flight.position, shift);
    position = qd_add(position, qd_space_image_shift(space, qd_scale(space->size, 0.5), position));
    flyer->flight.position = qd_box_clamp(qd_exact_room(space, flyer->half), position);
    qd_exact_move_home(exact, slot,
                       qd_exact_grid_cell_at(&exact->cells.grid, flyer->flight.position));
    list_as_moved(work, slot);
    work->tests += TESTS_PER_PUSH;
}

static qd_vec2 way_out(separator *work, const qd_contact *contact) {
    if (work->round <= GENTLE_ROUNDS) {
        return qd_scale(contact->normal, contact->depth);
    }
    const double astray = qd_random_between(&work->random, -STRAY, STRAY);
    return qd_scale(qd_rotate(contact->normal, (qd_vec2){OVERSHOOT, astray}), contact->depth);
}

static bool overlaps_body(const qd_exact *exact, uint32_t slot, uint32_t other,
                          qd_contact *contact) {
    const qd_piece a = piece_of(exact, slot);
    const qd_piece b = piece_of(exact, other);
    const qd_vec2 offset = qd_add(qd_sub(b.position, a.position),
                                  qd_space_image_shift(&exact->space, a.position, b.position));
    const qd_rounded_box sum = qd_rounded_box_sum(qd_rounded_box_of(a.half, a.is_circle),
                                                  qd_rounded_box_of(b.half, b.is_circle));
    if (other == slot || !qd_plain_overlap(sum, offset)) {
        return false;
    }
    contact->depth = qd_plain_depth(sum, offset, &contact->normal);
    return contact->depth > qd_min(allowed_depth(exact, slot), allowed_depth(exact, other));
}

/* Fills `touching` with the free bodies that one overlaps, in order of id. */
static uint32_t find_touching(separator *work, uint32_t slot) {
    qd_exact *exact = work->exact;
    qd_cell_range near;
    qd_cell_range own;
    qd_cells_ranges(&exact->cells, slot, exact->plans[slot].cell, exact->flyers[slot].half, &near,
                    &own);
    const uint32_t found = qd_cells_find_guests(&exact->cells, slot, own,
                                                qd_cells_find_residents(&exact->cells, near, 0));
    work->tests += found + 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < found; i++) {
        const uint32_t other = exact->cells.found.items[i];
        qd_contact contact;
        if (!work->marks[other].is_touching && overlaps_body(exact, slot, other, &contact)) {
            work->marks[other].is_touching = true;
            work->touching[count++] = (qd_keyed){exact->plans[other].id, other};
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        work->marks[work->touching[i].value].is_touching = false;
    }
    qd_sort_keyed(work->touching, work->scratch, count);
    return count;
}

static bool overlaps_static(const separator *work, uint32_t slot, qd_obstacle_hit *hit) {
    const qd_piece piece = piece_of(work->exact, slot);
    return work->exact->static_count > 0 &&
           qd_obstacles_deepest(&work->obstacles, &piece, allowed_depth(work->exact, slot), hit);
}

static void push_clear(separator *work, uint32_t slot) {
    const qd_exact *exact = work->exact;
    const uint32_t count = find_touching(work, slot);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = (uint32_t)work->touching[i].value;
        qd_contact contact;
        if (overlaps_body(exact, slot, other, &contact)) {
            const double other_mass = exact->plans[other].mass;
            const double share = work->round <= GENTLE_ROUNDS
                                     ? other_mass / (other_mass + exact->plans[slot].mass)
                                     : 0.5;
            const qd_vec2 apart = way_out(work, &contact);
            push(work, slot, qd_scale(apart, -share));
            push(work, other, qd_scale(apart, 1 - share));
        }
    }
    qd_obstacle_hit hit;
    if (overlaps_static(work, slot, &hit)) {
        push(work, slot, qd_negate(way_out(work, &hit.contact)));
    }
}

static qd_status poll(separator *work, qd_error *error) {
    if (work->tests < work->next_poll) {
        return QD_OK;
    }
    work->next_poll = work->tests + TESTS_BETWEEN_POLLS;
    return qd_error_from(error, qd_interrupt_requested(&work->interrupt) ? QD_INTERRUPTED : QD_OK);
}

static qd_status refuse(const separator *work, uint32_t slot, qd_error *error) {
    const qd_vec2 place = piece_of(work->exact, slot).position;
    if (work->round == 0 && work->moved_count == 0) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "the bodies near (%g, %g) fill too small a part of the world for the exact "
                       "solver's grid; make the world smaller, or use the stepped solver",
                       place.x, place.y);
    }
    return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                   "the exact solver needs bodies that do not overlap, and found no room for body "
                   "%u near (%g, %g); spread the bodies out, or use the stepped solver",
                   work->exact->plans[slot].id, place.x, place.y);
}

static qd_status spend(separator *work, uint32_t slot, qd_error *error) {
    const uint64_t budget = MOST_TESTS + (uint64_t)MOST_TESTS_PER_BODY * work->exact->count;
    return work->tests > budget || work->round > MOST_ROUNDS ? refuse(work, slot, error)
                                                             : poll(work, error);
}

static qd_status list_overlapping(separator *work, qd_error *error) {
    const qd_exact *exact = work->exact;
    for (uint32_t slot = 0; slot < exact->count; slot++) {
        const qd_piece piece = piece_of(exact, slot);
        const double depth = allowed_depth(exact, slot);
        const qd_box room = qd_exact_room(&exact->space, piece.half);
        if (qd_box_distance_squared(room, piece.position) > depth * depth) {
            push(work, slot, (qd_vec2){0, 0});
        }
    }
    for (uint32_t slot = 0; slot < exact->count; slot++) {
        qd_obstacle_hit hit;
        if (find_touching(work, slot) > 0 || overlaps_static(work, slot, &hit)) {
            list_as_moved(work, slot);
        }
        QD_TRY(spend(work, slot, error));
    }
    return QD_OK;
}

static qd_status check_cover(const qd_exact *exact, qd_error *error) {
    double area = 0;
    for (uint32_t slot = 0; slot < exact->count; slot++) {
        const qd_piece piece = piece_of(exact, slot);
        area += qd_piece_area(&piece);
    }
    const double cover = area / (exact->space.size.x * exact->space.size.y);
    if (cover > 1 + QD_TOUCH_TOLERANCE) {
        return QD_FAIL(
            error, QD_ERROR_UNSUPPORTED,
            "the exact solver needs bodies that do not overlap, and these have %.3g times "
            "the world's area; take some out, or use the stepped solver",
            cover);
    }
    return QD_OK;
}

static qd_status run_rounds(separator *work, qd_error *error) {
    QD_TRY(check_cover(work->exact, error));
    QD_TRY(list_overlapping(work, error));
    while (work->moved_count > 0) {
        const uint32_t count = work->moved_count;
        for (uint32_t i = 0; i < count; i++) {
            work->due[i] = work->moved[i];
            work->marks[work->due[i].value].is_moved = false;
        }
        qd_sort_keyed(work->due, work->scratch, count);
        work->moved_count = 0;
        work->round++;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t slot = (uint32_t)work->due[i].value;
            push_clear(work, slot);
            QD_TRY(spend(work, slot, error));
        }
    }
    return QD_OK;
}

qd_status qd_exact_separate(qd_exact *exact, const qd_bodies *bodies, qd_interrupt interrupt,
                            qd_error *error) {
    const size_t count = exact->count;
    qd_keyed *lists = qd_allocate(exact->memory, count, 4 * sizeof *lists + sizeof(mark));
    if (lists == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    separator work = {.exact = exact,
                      .interrupt = interrupt,
                      .next_poll = TESTS_BETWEEN_POLLS,
                      .due = lists,
                      .moved = lists + count,
                      .touching = lists + 2 * count,
                      .scratch = lists + 3 * count,
                      .marks = (void *)(lists + 4 * count)};
    qd_status status =
        qd_obstacles_update(&work.obstacles, bodies, exact->memory, QD_KERNELS_BEST, error);
    if (status == QD_OK) {
        status = run_rounds(&work, error);
    }
    qd_obstacles_release(&work.obstacles);
    qd_free(exact->memory, lists);
    return status;
}
