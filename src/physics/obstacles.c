#include "physics/obstacles.h"

#include "base/os/cpu.h"
#include "broad/registry.h"
#include "geom/polyline.h"
#include "geom/survey.h"
#include "physics/polyline_contact.h"

enum {
    STATICS_IN_CACHE = 4096
};

/* Patches serve a body that is swept over this many times its own size. */
static const double SWEPT_SIZES = 1.5;

static qd_status build_index(qd_obstacles *obstacles, qd_kernels kernels) {
    const qd_bodies *bodies = obstacles->bodies;
    const uint32_t count = bodies->static_count;
    if (obstacles->grid == NULL) {
        obstacles->grid = qd_algorithm_create(
            &qd_algorithm_grid,
            &(qd_algorithm_setup){.memory = obstacles->memory, .kernels = qd_cpu_kernels(kernels)});
    }
    if (obstacles->grid == NULL || !QD_ARRAY_RESIZE(obstacles->memory, &obstacles->boxes, count)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t item = 0; item < count; item++) {
        const qd_box box = qd_bodies_box(bodies, item);
        obstacles->bounds = qd_box_union(obstacles->bounds, box);
        obstacles->boxes.items[item] = qd_box_round(box);
    }
    QD_TRY(qd_algorithm_grid.build(
        obstacles->grid, &(qd_build_input){.boxes = obstacles->boxes.items, .count = count}));
    const qd_survey movers = qd_survey_of(bodies, qd_bodies_box, count, bodies->count - count);
    return qd_patches_build(obstacles->memory, &obstacles->patches, obstacles->boxes.items, count,
                            qd_scale(movers.large_size, SWEPT_SIZES));
}

qd_status qd_obstacles_update(qd_obstacles *obstacles, const qd_bodies *bodies, qd_memory *memory,
                              qd_kernels kernels, qd_error *error) {
    const uint32_t movers = bodies->count - bodies->static_count;
    obstacles->bodies = bodies;
    obstacles->memory = memory;
    if (obstacles->version == bodies->static_version && movers <= 2 * obstacles->movers) {
        return QD_OK;
    }
    obstacles->bounds = QD_BOX_EMPTY;
    obstacles->movers = 0;
    if (bodies->static_count > 0) {
        QD_TRY(qd_error_from(error, build_index(obstacles, kernels)));
    }
    obstacles->version = bodies->static_version;
    obstacles->movers = movers;
    return QD_OK;
}

void qd_obstacles_release(qd_obstacles *obstacles) {
    qd_algorithm_destroy(&qd_algorithm_grid, obstacles->grid);
    qd_patches_release(obstacles->memory, &obstacles->patches);
    QD_ARRAY_FREE(obstacles->memory, &obstacles->boxes);
}

void qd_obstacles_fetch(const qd_obstacles *obstacles, const qd_box32 *boxes, const qd_pair *pairs,
                        uint32_t count) {
    if (obstacles->bodies->static_count < STATICS_IN_CACHE) {
        return;
    }
    const qd_patches *patches = &obstacles->patches;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t patch = qd_patches_find(patches, boxes[pairs[i].a]);
        __builtin_prefetch(&patches->starts.items[patch != QD_NO_PATCH ? patch : 0]);
    }
    qd_range list;
    for (uint32_t i = 0; i < count; i++) {
        qd_obstacles_list(obstacles, boxes[pairs[i].a], &list);
        __builtin_prefetch(&patches->entries.items[list.begin]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const bool is_listed = qd_obstacles_list(obstacles, boxes[pairs[i].a], &list);
        for (uint32_t at = list.begin; is_listed && at < list.end; at++) {
            __builtin_prefetch(&obstacles->boxes.items[patches->entries.items[at]]);
        }
    }
}

static bool note_found(void *is_found, uint32_t item) {
    (void)item;
    *(bool *)is_found = true;
    return false;
}

bool qd_obstacles_none_in(const qd_obstacles *obstacles, qd_box32 region) {
    bool is_found = false;
    qd_algorithm_grid.query(
        obstacles->grid, &(qd_box_query){.box = region, .report = note_found, .user = &is_found});
    return !is_found;
}

static bool may_block(const qd_obstacles *obstacles, qd_body_ref body) {
    const qd_asker *asker = obstacles->asker;
    return !body.slice->is_sensor &&
           (asker == NULL ||
            (!asker->is_sensor && qd_filters_meet(asker->filter, qd_body_filter(body))));
}

/* Looks for the deepest overlap, or with a sweep for the earliest hit. It works among the obstacles
 * as they are stored, so in periodic space it is the moving piece that is shifted. */
typedef struct search {
    const qd_bodies *bodies;
    const qd_obstacles *obstacles; /* NULL if any body will do */
    qd_piece piece;
    qd_vec2 shift; /* from the stored obstacles to the copies being searched */
    bool is_sweep;
    qd_vec2 travel;
    qd_box region;

    bool found;
    double best_score; /* lower is better */
    uint32_t best_id;
    qd_obstacle_hit best;
} search;

static bool meets_body(const search *self, qd_body_ref body, double *fraction,
                       qd_contact *contact) {
    if (body.slice->polyline != NULL) {
        const qd_polyline *polyline = body.slice->polyline[body.row];
        return self->is_sweep
                   ? qd_polyline_sweep(&self->piece, self->travel, polyline, fraction, contact)
                   : qd_polyline_contact(&self->piece, polyline, contact);
    }
    const qd_piece other = qd_piece_of(self->bodies, body);
    return self->is_sweep ? qd_piece_sweep(&self->piece, self->travel, &other, fraction, contact)
                          : qd_piece_contact(&self->piece, &other, contact);
}

static bool is_blocked(const search *self, uint32_t item, qd_vec2 normal) {
    if (self->obstacles == NULL || self->obstacles->asker == NULL) {
        return true;
    }
    const qd_vec2 start = self->obstacles->asker->start.position;
    const qd_vec2 now = self->piece.position;
    const qd_vec2 moved =
        qd_sub(qd_add(now, qd_space_image_shift(&self->bodies->space, start, now)), start);
    return qd_obstacles_block(self->obstacles, item, self->is_sweep ? self->travel : moved, normal);
}

static bool try_body(void *user, uint32_t item) {
    search *self = user;
    const qd_body_ref body = qd_bodies_at(self->bodies, item);
    qd_contact contact;
    double fraction = 0;
    if ((self->obstacles != NULL && !may_block(self->obstacles, body)) ||
        !meets_body(self, body, &fraction, &contact) || !is_blocked(self, item, contact.normal)) {
        return true;
    }
    const uint32_t id = body.slice->id[body.row];
    const double score = self->is_sweep ? fraction : -contact.depth;
    if (score < self->best_score ||
        (self->found && score == self->best_score && id < self->best_id)) {
        self->found = true;
        self->best_score = score;
        self->best_id = id;
        contact.point = qd_add(contact.point, self->shift);
        self->best = (qd_obstacle_hit){item, contact, fraction};
    }
    return true;
}

static void place(search *self, qd_vec2 position, qd_vec2 shift) {
    self->shift = shift;
    self->piece.position = qd_sub(position, shift);
    const qd_box start = qd_box_around(self->piece.position, self->piece.half);
    self->region = qd_box_union(start, qd_box_shifted(start, self->travel));
}

static inline void list_bodies(const qd_obstacles *obstacles, qd_box box,
                               bool (*report)(void *user, uint32_t item), void *user) {
    if (!qd_box_overlaps(box, obstacles->bounds)) {
        return;
    }
    const qd_box32 region = qd_box_round(box);
    qd_range list;
    if (!qd_obstacles_list(obstacles, region, &list)) {
        qd_algorithm_grid.query(obstacles->grid,
                                &(qd_box_query){.box = region, .report = report, .user = user});
        return;
    }
    for (uint32_t i = list.begin; i < list.end; i++) {
        const uint32_t item = obstacles->patches.entries.items[i];
        if (qd_box32_overlaps(region, obstacles->boxes.items[item])) {
            report(user, item);
        }
    }
}

static bool search_all(search *self, const qd_obstacles *obstacles, qd_obstacle_hit *hit) {
    const qd_space *space = &obstacles->bodies->space;
    const qd_vec2 position = self->piece.position;
    self->obstacles = obstacles;
    const int copies = space->is_periodic ? 1 : 0;
    for (int y = -copies; y <= copies; y++) {
        for (int x = -copies; x <= copies; x++) {
            place(self, position, (qd_vec2){x * space->size.x, y * space->size.y});
            list_bodies(obstacles, self->region, try_body, self);
        }
    }
    *hit = self->best;
    return self->found;
}

bool qd_obstacles_deepest(const qd_obstacles *obstacles, const qd_piece *piece, double least_depth,
                          qd_obstacle_hit *hit) {
    search self = {.bodies = obstacles->bodies, .piece = *piece, .best_score = -least_depth};
    return search_all(&self, obstacles, hit);
}

bool qd_obstacles_first(const qd_obstacles *obstacles, const qd_piece *piece, qd_vec2 travel,
                        qd_obstacle_hit *hit) {
    search self = {.bodies = obstacles->bodies,
                   .piece = *piece,
                   .is_sweep = true,
                   .travel = travel,
                   .best_score = INFINITY};
    return search_all(&self, obstacles, hit);
}

typedef struct visitor {
    const qd_obstacles *obstacles;
    qd_obstacle_fn *visit;
    void *user;
    qd_vec2 shift; /* from the stored obstacles to the copies being visited */
    qd_box region; /* among the stored ones */
    qd_obstacle obstacle;
} visitor;

static bool visit_segment(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    (void)segment;
    visitor *self = user;
    const double ends[] = {from.x, from.y, to.x, to.y};
    memcpy(self->obstacle.segment, ends, sizeof ends);
    self->visit(self->user, &self->obstacle);
    return true;
}

static bool visit_body(void *user, uint32_t item) {
    visitor *self = user;
    const qd_body_ref body = qd_bodies_at(self->obstacles->bodies, item);
    if (!may_block(self->obstacles, body)) {
        return true;
    }
    self->obstacle = (qd_obstacle){.item = item, .id = body.slice->id[body.row]};
    if (body.slice->polyline != NULL) {
        const qd_polyline *polyline = body.slice->polyline[body.row];
        self->obstacle.piece =
            (qd_piece){.position = self->shift, .shape = qd_shape_segment(), .turn = {1, 0}};
        self->obstacle.segment[4] = polyline->radius;
        qd_polyline_query_box(polyline, self->region, visit_segment, self);
    } else {
        self->obstacle.piece = qd_piece_of(self->obstacles->bodies, body);
        self->obstacle.piece.position = qd_add(self->obstacle.piece.position, self->shift);
        self->visit(self->user, &self->obstacle);
    }
    return true;
}

void qd_obstacles_visit(const qd_obstacles *obstacles, qd_box region, qd_obstacle_fn *visit,
                        void *user) {
    const qd_space *space = &obstacles->bodies->space;
    visitor self = {.obstacles = obstacles, .visit = visit, .user = user};
    const int copies = space->is_periodic ? 1 : 0;
    for (int y = -copies; y <= copies; y++) {
        for (int x = -copies; x <= copies; x++) {
            self.shift = (qd_vec2){x * space->size.x, y * space->size.y};
            self.region = qd_box_shifted(region, qd_negate(self.shift));
            list_bodies(obstacles, self.region, visit_body, &self);
        }
    }
}

bool qd_body_contact(const qd_bodies *bodies, uint32_t item, qd_vec2 shift, const qd_piece *piece,
                     qd_contact *contact) {
    search self = {.bodies = bodies, .piece = *piece};
    place(&self, piece->position, shift);
    try_body(&self, item);
    *contact = self.best.contact;
    return self.found;
}

bool qd_body_overlaps(const qd_bodies *bodies, uint32_t item, qd_vec2 shift,
                      const qd_piece *piece) {
    qd_contact contact;
    return qd_body_contact(bodies, item, shift, piece, &contact);
}

bool qd_body_sweep(const qd_bodies *bodies, uint32_t item, qd_vec2 shift, const qd_piece *piece,
                   qd_vec2 travel, qd_obstacle_hit *hit) {
    search self = {.bodies = bodies,
                   .piece = *piece,
                   .is_sweep = true,
                   .travel = travel,
                   .best_score = INFINITY};
    place(&self, piece->position, shift);
    try_body(&self, item);
    *hit = self.best;
    return self.found;
}
