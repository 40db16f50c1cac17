/* A crowd that presses on toward its goal boils, however many passes part its bodies. So each body
 * yields instead: it tries a fan of directions about its heading, goes in each no faster than those
 * that it touches make way, and takes the one that gets it farthest. With no pressure to hold back,
 * one pass of separation is enough.
 *
 * A contact only raises maxima and adds to integers, so the order of the contacts does not matter,
 * and they need no sorting. All that passes from step to step is the velocity. */
#include "physics/stepped/steered.h"

#include "base/os/cpu.h"
#include "physics/stepped/confine.h"

enum {
    WAYS = 8,
    BODIES_PER_LANE = 1024,
    ROWS_AT_A_TIME = 128,
    PUSH_UNITS = 1 << 20 /* to a radius */
};

/* The fan: straight on, then 25, 50 and 75 degrees to the right and left, then square to the right.
 * A way's worth is about its cosine, and a little more on the right, so that streams form lanes. */
static const float WAY_AHEAD[WAYS] = {1, 0.9063F, 0.9063F, 0.6428F, 0.6428F, 0.2588F, 0.2588F, 0};
static const float WAY_ASIDE[WAYS] = {0, 0.4226F, -0.4226F, 0.766F, -0.766F, 0.9659F, -0.9659F, 1};
static const float WAY_WORTH[WAYS] = {1, 0.91F, 0.9F, 0.65F, 0.63F, 0.27F, 0.25F, 0};

/* Of the smaller radius: the overlap at which a body stops, and past which two are parted. Resting
 * bodies so stay in contact, and do not start and stop. */
static const float REST_DEPTH = 0.05F;
static const float CLOSING_SHARE = 0.5F;   /* of the way to that depth, in a step */
static const float FOLLOWING_SHARE = 0.9F; /* of the speed at which the one ahead makes way */
static const float LEAST_PACE = 1e-6F;     /* of its speed: slower than twice this, a body stands */
static const float SHOVING_PACE = 0.25F;   /* of its speed, into one that is bound elsewhere */
static const double RESPONSE_TIME =
    0.1;                                /* in which a velocity comes most of the way to a new one */
static const double LONGEST_PUSH = 0.5; /* of a radius, in a step */
static const double FULL_PUSHES = 3.5;  /* more at once are scaled down, or they would overshoot */

/* What its contacts read of a steered body: one cache line. */
typedef struct walker {
    qd_vec2 position;
    float velocity_x, velocity_y;
    float heading_x, heading_y;
    float goal_x, goal_y;
    float distance, speed;
    float radius; /* of the largest circle inside it */
    float mass;
    uint32_t id;
    uint32_t is_circle;
} walker;

/* What they write. */
typedef struct hindrance {
    float slowing[WAYS]; /* its speed over the speed that it may have in each way; 1 or more */
    int64_t push_x, push_y;
    uint32_t pushes;
    uint32_t meets_rival;
    char padding[8];
} hindrance;

typedef struct crowd_job {
    qd_stepped *stepped;
    walker *walkers;
    hindrance *hindrances;
    qd_aim_fn *aim;
    const void *user;
    double dt;
    uint32_t lanes;
} crowd_job;

bool qd_steered_prepare(qd_stepped *stepped) {
    const size_t count = stepped->bodies->steered_count;
    return count == 0 ||
           QD_ARRAY_RESERVE(stepped->memory, &stepped->steered,
                            count * (sizeof(walker) + sizeof(hindrance)) + QD_CACHE_LINE);
}

void qd_steered_take_contacts(qd_stepped *stepped) {
    const uint32_t first = stepped->bodies->first_steered;
    const uint32_t steered = stepped->bodies->steered_count;
    for (uint32_t list = 0; steered > 0 && list < stepped->lanes.count; list++) {
        qd_stepped_lane *lane = &stepped->lanes.items[list];
        qd_pair *pairs = lane->contacts.items;
        const uint32_t count = lane->contacts.count;
        uint32_t others = 0;
        for (uint32_t i = 0; i < count; i++) {
            const qd_pair pair = pairs[i];
            if (qd_max_u32(pair.a - first, pair.b - first) >= steered) {
                pairs[i] = pairs[others];
                pairs[others++] = pair;
            }
        }
        lane->steered_contacts = (qd_range){others, count};
        lane->contacts.count = others;
    }
}

/* The rows of a slice that fall to a lane. */
static qd_range rows_of(const crowd_job *job, const qd_body_slice *slice, uint32_t lane) {
    return qd_lane_share(slice->steer != NULL ? slice->count : 0, lane, job->lanes);
}

static double radius_of(const qd_body_slice *slice, uint32_t row) {
    return slice->core != NULL ? slice->core[row] : qd_min(slice->half[row].x, slice->half[row].y);
}

static void load_rows(const crowd_job *job, const qd_body_slice *slice, qd_range rows) {
    qd_heading headings[ROWS_AT_A_TIME];
    job->aim(job->user, slice, rows, headings);
    const uint32_t first = slice->first - job->stepped->bodies->first_steered;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const qd_heading *heading = &headings[row - rows.begin];
        job->walkers[first + row] = (walker){slice->position[row],
                                             (float)slice->velocity[row].x,
                                             (float)slice->velocity[row].y,
                                             (float)heading->direction.x,
                                             (float)heading->direction.y,
                                             (float)slice->steer[row].to.x,
                                             (float)slice->steer[row].to.y,
                                             (float)heading->distance,
                                             (float)slice->steer[row].speed,
                                             (float)radius_of(slice, row),
                                             (float)slice->mass[row],
                                             slice->id[row],
                                             slice->shape[row] == QD_SHAPE_CIRCLE};
        job->hindrances[first + row] = (hindrance){.slowing = {1, 1, 1, 1, 1, 1, 1, 1}};
    }
}

static void load_share(void *context, uint32_t lane) {
    const crowd_job *job = context;
    for (uint32_t i = 0; i < job->stepped->bodies->slice_count; i++) {
        const qd_body_slice *slice = &job->stepped->bodies->slices[i];
        const qd_range rows = rows_of(job, slice, lane);
        for (uint32_t row = rows.begin; row < rows.end; row += ROWS_AT_A_TIME) {
            load_rows(job, slice, (qd_range){row, qd_min_u32(row + ROWS_AT_A_TIME, rows.end)});
        }
    }
}

/* From the lower id, so that it is the same whichever way round the pair came. */
static bool find_contact(const qd_bodies *bodies, qd_pair *pair, qd_contact *contact) {
    if (qd_bodies_id(bodies, pair->a) > qd_bodies_id(bodies, pair->b)) {
        *pair = (qd_pair){pair->b, pair->a};
    }
    const qd_piece a = qd_piece_of(bodies, qd_bodies_at(bodies, pair->a));
    qd_piece b = qd_piece_of(bodies, qd_bodies_at(bodies, pair->b));
    b.position = qd_add(b.position, qd_space_image_shift(&bodies->space, a.position, b.position));
    return qd_piece_contact(&a, &b, contact);
}

/* Whether two are bound for different places, so that waiting for the other would not help. */
static inline bool are_rivals(const walker *a, const walker *b) {
    const float apart = fabsf(a->goal_x - b->goal_x) + fabsf(a->goal_y - b->goal_y);
    return apart > a->radius + b->radius &&
           (2 * apart > qd_max_f32(a->distance, b->distance) ||
            a->heading_x * b->heading_x + a->heading_y * b->heading_y < 0);
}

/* One body's side of a contact, whose normal points away from it. */
static QD_ALWAYS_INLINE void hinder(const walker *self, const walker *other, float normal_x,
                                    float normal_y, float excess, float closing, bool is_rival,
                                    hindrance *restrict sum) {
    const float making_way = other->velocity_x * normal_x + other->velocity_y * normal_y;
    const float slowing =
        self->speed / qd_max_f32(FOLLOWING_SHARE * making_way + closing, LEAST_PACE * self->speed);
    const float ahead = self->heading_x * normal_x + self->heading_y * normal_y;
    const float aside = self->heading_x * normal_y - self->heading_y * normal_x;
    const bool goes_first = (other->heading_x * normal_x + other->heading_y * normal_y < 0) &
                            ((self->distance < other->distance) |
                             ((self->distance == other->distance) & (self->id < other->id)));
    static const float MOST[3][WAYS] = {
        {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY},
        {1, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY},
        {4, 4, INFINITY, 4, INFINITY, INFINITY, INFINITY, INFINITY}};
    const float *most = MOST[is_rival ? 2 : goes_first];
    for (int way = 0; way < WAYS; way++) {
        const float own = (ahead * WAY_AHEAD[way] + aside * WAY_ASIDE[way]) * slowing;
        sum->slowing[way] = qd_max_f32(qd_min_f32(own, most[way]), sum->slowing[way]);
    }
    const float share = other->mass / (self->mass + other->mass);
    const float push = qd_min_f32(excess * share / self->radius, 1) * PUSH_UNITS;
    sum->push_x -= (int32_t)(push * normal_x);
    sum->push_y -= (int32_t)(push * normal_y);
    sum->pushes += excess > 0;
    sum->meets_rival |= is_rival & (ahead > 0);
}

/* A lane takes the sides of the contacts that belong to its own run of bodies. */
static QD_ALWAYS_INLINE void hinder_share(const crowd_job *job, uint32_t lane) {
    const qd_bodies *bodies = job->stepped->bodies;
    const uint32_t first = bodies->first_steered;
    const qd_range own = qd_lane_share(bodies->steered_count, lane, job->lanes);
    const float rate = (float)(CLOSING_SHARE / job->dt);
    qd_tally *tally = &job->stepped->lanes.items[lane].tally;
    for (uint32_t list = 0; list < job->stepped->lanes.count; list++) {
        const qd_stepped_lane *finder = &job->stepped->lanes.items[list];
        for (uint32_t i = finder->steered_contacts.begin; i < finder->steered_contacts.end; i++) {
            const qd_pair pair = finder->contacts.items[i];
            const bool owns_a = pair.a - first - own.begin < own.end - own.begin;
            const bool owns_b = pair.b - first - own.begin < own.end - own.begin;
            if (!owns_a && !owns_b) {
                continue;
            }
            const walker *a = &job->walkers[pair.a - first];
            const walker *b = &job->walkers[pair.b - first];
            const qd_vec2 offset = qd_sub(b->position, a->position);
            const double distance = qd_length(offset);
            qd_vec2 normal = qd_scale(offset, 1 / distance);
            double depth = (double)a->radius + b->radius - distance;
            const bool is_plain = a->is_circle & b->is_circle & (distance > 0) & (depth > 0);
            if (!is_plain || tally->keeps_touches) {
                qd_pair ordered = pair;
                qd_contact contact;
                const bool is_touching = find_contact(bodies, &ordered, &contact);
                if (is_touching && owns_a) {
                    qd_tally_touch(tally, ordered.a, ordered.b, contact.point, contact.normal);
                }
                if (!is_plain && !is_touching) {
                    continue;
                }
                if (!is_plain) {
                    normal = qd_scale(contact.normal, ordered.a == pair.a ? 1 : -1);
                    depth = contact.depth;
                }
            }
            const float past = (float)depth - REST_DEPTH * qd_min_f32(a->radius, b->radius);
            const float excess = qd_max_f32(past, 0);
            const bool is_rival = are_rivals(a, b);
            if (owns_a) {
                hinder(a, b, (float)normal.x, (float)normal.y, excess, -past * rate, is_rival,
                       &job->hindrances[pair.a - first]);
            }
            if (owns_b) {
                hinder(b, a, -(float)normal.x, -(float)normal.y, excess, -past * rate, is_rival,
                       &job->hindrances[pair.b - first]);
            }
        }
    }
}

static void hinder_portable(void *job, uint32_t lane) {
    hinder_share(job, lane);
}

#if QD_X86
QD_TARGET_AVX2 static void hinder_avx2(void *job, uint32_t lane) {
    hinder_share(job, lane);
}
#endif

static qd_task_fn *hinder_task(qd_kernels kernels) {
    switch (qd_cpu_kernels(kernels)) {
#if QD_X86
    case QD_KERNELS_AVX512:
    case QD_KERNELS_AVX2:
        return hinder_avx2;
#endif
    default:
        return hinder_portable;
    }
}

/* A body gathers speed smoothly, so a blow carries it some way, but it brakes at once. */
static qd_vec2 next_velocity(const crowd_job *job, const walker *self, const hindrance *sum,
                             qd_vec2 velocity, double speed) {
    const double response = qd_min(job->dt / RESPONSE_TIME, 1);
    int best = 0;
    float most = 0;
    for (int way = 0; way < WAYS; way++) {
        const float worth = (way == WAYS - 1 && sum->meets_rival ? SHOVING_PACE : WAY_WORTH[way]) /
                            sum->slowing[way];
        best = worth > most ? way : best;
        most = qd_max_f32(worth, most);
    }
    const qd_vec2 direction = qd_rotate((qd_vec2){WAY_AHEAD[best], WAY_ASIDE[best]},
                                        (qd_vec2){self->heading_x, self->heading_y});
    const double allowed = qd_min(speed / sum->slowing[best], self->distance / job->dt);
    if (best == 0 && allowed == speed) {
        return qd_add_scaled(velocity, qd_sub(qd_scale(direction, speed), velocity), response);
    }
    const double present = qd_max(qd_dot(velocity, direction), 0);
    const double pace = qd_min(allowed, present + (speed - present) * response);
    return most > 1e-3F && pace > 2 * LEAST_PACE * speed ? qd_scale(direction, pace)
                                                         : (qd_vec2){0, 0};
}

static void push_row(const qd_stepped *stepped, const qd_body_slice *slice, uint32_t row,
                     const hindrance *sum, qd_tally *tally) {
    const qd_vec2 pushes = {(double)sum->push_x / PUSH_UNITS, (double)sum->push_y / PUSH_UNITS};
    const double scale =
        qd_min(qd_min(FULL_PUSHES / sum->pushes, 1), LONGEST_PUSH / qd_length(pushes));
    const qd_vec2 start = slice->position[row];
    slice->position[row] = qd_add_scaled(start, pushes, scale * radius_of(slice, row));
    if (!qd_obstacles_are_clear(&stepped->obstacles, start, slice->position[row],
                                slice->half[row])) {
        qd_solver_body mover = qd_solver_body_load(stepped->bodies, slice->first + row);
        qd_confine_pushed(&mover, start, &stepped->obstacles, tally);
        qd_solver_body_store(&mover);
    }
}

static void store_share(void *context, uint32_t lane) {
    const crowd_job *job = context;
    const qd_bodies *bodies = job->stepped->bodies;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        const qd_range rows = rows_of(job, slice, lane);
        for (uint32_t row = rows.begin; row < rows.end; row++) {
            const uint32_t at = slice->first + row - bodies->first_steered;
            const hindrance *sum = &job->hindrances[at];
            if ((sum->push_x | sum->push_y) != 0) {
                push_row(job->stepped, slice, row, sum, &job->stepped->lanes.items[lane].tally);
            }
            slice->velocity[row] = next_velocity(job, &job->walkers[at], sum, slice->velocity[row],
                                                 slice->steer[row].speed);
        }
    }
}

void qd_steered_resolve(qd_stepped *stepped, double dt, qd_aim_fn *aim, const void *user,
                        qd_tally *tally) {
    const uint32_t count = stepped->bodies->steered_count;
    if (count == 0) {
        return;
    }
    void *aligned = stepped->steered.items + -(uintptr_t)stepped->steered.items % QD_CACHE_LINE;
    walker *walkers = aligned;
    crowd_job job = {stepped,
                     walkers,
                     (void *)(walkers + count),
                     aim,
                     user,
                     dt,
                     qd_jobs_lanes_for(&stepped->jobs, count, BODIES_PER_LANE)};
    qd_jobs_run(&stepped->jobs, load_share, &job, job.lanes);
    qd_stepped_run(stepped, hinder_task(stepped->kernels), &job, job.lanes, tally);
    qd_stepped_run(stepped, store_share, &job, job.lanes, tally);
}
