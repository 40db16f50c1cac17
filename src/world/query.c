/* Overlaps, nearest bodies, rays and casts: the tree names candidates, and their true shapes
 * decide. A body's test never depends on the hits so far, so neither does the answer on the tree.
 */
#include "world/query.h"

#include "broad/descent.h"
#include "physics/polyline_contact.h"
#include "world/limits.h"
#include "world/state.h"

enum {
    MOST_PERIODS = 16,
    MOST_SCANS = 32,  /* updating the tree costs some dozens */
    RANKED_UP_TO = 32 /* more overlaps than this are sorted in a heap */
};

/* The least cosine between a hit and a one-way wall's side. */
static const double LEAST_FACING = 0.05;

/* The copies of a query that can meet a body; just one unless the world is periodic. */
typedef struct images {
    qd_vec2 first, period;
    uint32_t across, count;
} images;

typedef struct search {
    const qd_world *world;
    bool scans; /* it goes through every body, and not through the tree */
    const qd_target *targets;
    const qd_search_def *def;
    qd_query_filter filter;
    images images;
    uint32_t image;
    qd_piece piece; /* that image of def->piece */
    qd_descent descent;

    qd_vec2 travel;
    double least; /* the best fraction or distance so far, or the limit */
    qd_hit *hit;

    qd_overlap *found;
    uint32_t capacity, count;
} search;

static qd_vec2 image_shift(const images *all, uint32_t image) {
    if (image == 0) {
        return all->first;
    }
    const uint32_t row = image / all->across;
    return qd_sub(all->first, qd_multiply(all->period, (qd_vec2){image % all->across, row}));
}

/* Bodies stick out of a periodic world by at most half of it. */
static qd_status find_images(const qd_space *space, qd_box swept, images *all, qd_error *error) {
    const qd_vec2 size = space->size;
    const qd_vec2 span = qd_box_size(swept);
    if (span.x > MOST_PERIODS * size.x || span.y > MOST_PERIODS * size.y) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "the query spans %g by %g, and in this periodic world may span %g by %g; "
                       "shorten it",
                       span.x, span.y, MOST_PERIODS * size.x, MOST_PERIODS * size.y);
    }
    const qd_vec2 low = {ceil(swept.min.x / size.x - 1.5), ceil(swept.min.y / size.y - 1.5)};
    const qd_vec2 high = {floor(swept.max.x / size.x + 0.5), floor(swept.max.y / size.y + 0.5)};
    const uint32_t across = (uint32_t)qd_clamp(high.x - low.x, 0, 2 * MOST_PERIODS) + 1;
    const uint32_t down = (uint32_t)qd_clamp(high.y - low.y, 0, 2 * MOST_PERIODS) + 1;
    *all = (images){qd_negate(qd_multiply(low, size)), size, across, across * down};
    return QD_OK;
}

/* `swept` holds all that the query can reach. */
static qd_status begin(search *self, qd_world *world, const qd_search_def *def, qd_box swept,
                       qd_error *error) {
    self->images = (images){.across = 1, .count = 1};
    if (world->bodies.space.is_periodic) {
        QD_TRY(find_images(&world->bodies.space, swept, &self->images, error));
    }
    qd_query_tree *tree = &world->query_tree;
    self->scans = !tree->is_current && tree->scans < MOST_SCANS;
    if (self->scans) {
        QD_TRY(qd_world_gather(world, error));
        tree->scans += self->images.count;
    } else {
        QD_TRY(qd_query_tree_update(world, error));
    }
    self->world = world;
    self->targets = world->query_tree.targets;
    self->def = def;
    self->filter = def->filter != NULL ? *def->filter : qd_query_filter_default();
    self->descent.user = self;
    self->descent.records = (const void *)self->targets;
    return QD_OK;
}

static qd_piece image_of(const search *self, uint32_t image) {
    qd_piece piece = self->def->piece;
    piece.position = qd_add(piece.position, image_shift(&self->images, image));
    return piece;
}

static bool is_same(qd_entity a, qd_entity b) {
    return a.index == b.index && a.generation == b.generation;
}

static QD_ALWAYS_INLINE bool is_wanted(const search *self, const qd_target *target) {
    return (target->layers & self->filter.mask) != 0 &&
           (target->layers & self->filter.excluded) == 0 &&
           (!target->is_sensor || self->filter.sees_sensors) &&
           !is_same(target->body, self->filter.ignored) &&
           !is_same(target->body, self->def->also_ignored);
}

static const qd_polyline *polyline_of(const qd_world *world, const qd_target *target) {
    return *QD_GET(qd_polyline *, world->ecs, target->body, world->columns.polyline);
}

static qd_piece piece_of(const qd_world *world, const qd_target *target) {
    qd_piece piece = {.position = target->position,
                      .half = target->half,
                      .is_circle = target->shape == QD_SHAPE_CIRCLE};
    if (target->shape >= QD_SHAPE_FIRST_GENERAL) {
        piece.shape = world->shapes[target->shape];
        piece.geometry.values =
            qd_entity_get_list(world->ecs, target->body, world->columns.geometry, sizeof(double),
                               &piece.geometry.count);
        piece.turn = *QD_GET(qd_vec2, world->ecs, target->body, world->columns.turn);
    }
    return piece;
}

static qd_gap gap_to(const qd_world *world, const qd_piece *piece, const qd_target *target,
                     double reach) {
    if (target->shape == QD_SHAPE_POLYLINE) {
        return qd_polyline_gap(piece, polyline_of(world, target), reach);
    }
    const qd_piece other = piece_of(world, target);
    return qd_piece_gap(piece, &other);
}

static QD_ALWAYS_INLINE bool touches(const qd_world *world, const qd_piece *piece,
                                     const qd_target *target) {
    if (piece->shape != NULL || target->shape > QD_SHAPE_BOX) {
        return gap_to(world, piece, target, 0).distance <= 0;
    }
    const qd_rounded_box sum =
        qd_rounded_box_sum(qd_rounded_box_of(piece->half, piece->is_circle),
                           qd_rounded_box_of(target->half, target->shape == QD_SHAPE_CIRCLE));
    const qd_vec2 offset = qd_sub(target->position, piece->position);
    const qd_vec2 gap = {fabs(offset.x) - sum.half.x, fabs(offset.y) - sum.half.y};
    /* Twice the part that is outside, with no branch. */
    const qd_vec2 outside = {gap.x + fabs(gap.x), gap.y + fabs(gap.y)};
    return qd_dot(outside, outside) <= 4 * sum.radius * sum.radius;
}

static void sift_down(qd_overlap *heap, uint32_t count, size_t hole, qd_overlap overlap) {
    for (size_t child = 2 * hole + 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && heap[child].id < heap[child + 1].id;
        if (heap[child].id < overlap.id) {
            break;
        }
        heap[hole] = heap[child];
    }
    heap[hole] = overlap;
}

static void make_heap(qd_overlap *found, uint32_t count) {
    for (uint32_t hole = count / 2; hole-- > 0;) {
        sift_down(found, count, hole, found[hole]);
    }
}

/* A short list goes in order by counting, since comparisons of ids cannot be predicted. */
static void sort_by_id(qd_overlap *found, uint32_t count) {
    if (count <= RANKED_UP_TO) {
        qd_overlap copy[RANKED_UP_TO];
        uint32_t ids[RANKED_UP_TO];
        for (uint32_t i = 0; i < count; i++) {
            copy[i] = found[i];
            ids[i] = found[i].id;
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t place = 0;
            for (uint32_t j = 0; j < count; j++) {
                place += ids[j] < ids[i];
            }
            found[place] = copy[i];
        }
        return;
    }
    make_heap(found, count);
    for (; count > 1; count--) {
        const qd_overlap last = found[count - 1];
        found[count - 1] = found[0];
        sift_down(found, count - 1, 0, last);
    }
}

static bool consider_overlap(void *user, uint32_t item) {
    search *self = user;
    const qd_target *target = &self->targets[item];
    if (!is_wanted(self, target) || !touches(self->world, &self->piece, target)) {
        return true;
    }
    for (uint32_t image = 0; image < self->image; image++) {
        const qd_piece earlier = image_of(self, image);
        if (touches(self->world, &earlier, target)) {
            return true;
        }
    }
    const qd_overlap overlap = {target->body, target->id, target->user_data};
    if (self->count < self->capacity) {
        self->found[self->count] = overlap;
    } else if (self->capacity > 0) {
        if (self->count == self->capacity) {
            make_heap(self->found, self->capacity);
        }
        if (overlap.id < self->found[0].id) {
            sift_down(self->found, self->capacity, 0, overlap);
        }
    }
    self->count++;
    return true;
}

/* Wide enough to reach all that a true test, with its own rounding, would accept. */
static qd_box loose_bounds(const qd_piece *piece) {
    const double far = fabs(piece->position.x) + fabs(piece->position.y);
    return qd_box_grown(qd_box_around(piece->position, piece->half),
                        1e-14 * (far + piece->half.x + piece->half.y));
}

/* What can hold a body that beats the best so far. */
typedef qd_box area_fn(const search *self);

static qd_box overlap_area(const search *self) {
    return loose_bounds(&self->piece);
}

static qd_box nearest_area(const search *self) {
    return qd_box_grown(overlap_area(self), qd_max(self->least, 0) * (1 + QD_DESCENT_MARGIN));
}

static qd_box cast_area(const search *self) {
    const qd_box from = overlap_area(self);
    const qd_vec2 travel = qd_scale(self->travel, self->least + QD_DESCENT_MARGIN);
    return qd_box_union(from, qd_box_shifted(from, travel));
}

static void scan(search *self, area_fn *area_of) {
    const qd_bodies *bodies = &self->world->bodies;
    const qd_space space = bodies->space;
    qd_box area = area_of(self);
    qd_target target;
    self->targets = &target;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice slice = bodies->slices[i];
        for (uint32_t row = 0; row < slice.count; row++) {
            const qd_box box = qd_box_around(qd_target_position(&space, (qd_body_ref){&slice, row}),
                                             slice.half[row]);
            if (qd_max(qd_max(box.min.x - area.max.x, area.min.x - box.max.x),
                       qd_max(box.min.y - area.max.y, area.min.y - box.max.y)) <= 0) {
                const qd_body_ref body = {&bodies->slices[i], row};
                target = qd_target_of(&space, body, qd_world_entity_at(self->world, body));
                self->descent.report(self, 0);
                area = area_of(self);
            }
        }
    }
    self->targets = NULL;
}

/* Reports every body in the area, with no descent. */
static void search_area(search *self, area_fn *area_of) {
    const qd_broad *broad = self->world->query_tree.broad;
    if (self->scans) {
        scan(self, area_of);
    } else if (qd_broad_is_direct(broad)) {
        const qd_box_query query = {.box = qd_broad_round(broad, area_of(self)),
                                    .report = self->descent.report,
                                    .user = self,
                                    .records = self->descent.records};
        broad->algorithm->query(broad->moving.self, &query);
    } else {
        qd_broad_query_box(broad, area_of(self), self->descent.report, self);
    }
}

static qd_status find_overlaps(qd_world *world, const qd_search_def *def, qd_overlap *found,
                               uint32_t capacity, uint32_t *count, qd_error *error) {
    search self;
    QD_TRY(begin(&self, world, def, loose_bounds(&def->piece), error));
    self.found = found;
    self.capacity = capacity;
    self.count = 0;
    self.descent.report = consider_overlap;
    for (self.image = 0; self.image < self.images.count; self.image++) {
        self.piece = image_of(&self, self.image);
        search_area(&self, overlap_area);
    }
    sort_by_id(found, qd_min_u32(self.count, capacity));
    *count = self.count;
    return QD_OK;
}

qd_status qd_world_query_circle(qd_world *world, qd_vec2 centre, double radius,
                                const qd_query_filter *filter, qd_overlap *found, uint32_t capacity,
                                uint32_t *count, qd_error *error) {
    *count = 0;
    QD_TRY(qd_check_vector(centre, "the query's position", error));
    QD_TRY(qd_check_range(radius, QD_MAX_MAGNITUDE, "the radius", error));
    const qd_search_def def = {.piece = qd_piece_circle(centre, radius), .filter = filter};
    return find_overlaps(world, &def, found, capacity, count, error);
}

qd_status qd_world_query_point(qd_world *world, qd_vec2 point, const qd_query_filter *filter,
                               qd_overlap *found, uint32_t capacity, uint32_t *count,
                               qd_error *error) {
    return qd_world_query_circle(world, point, 0, filter, found, capacity, count, error);
}

qd_status qd_world_query_box(qd_world *world, qd_box box, const qd_query_filter *filter,
                             qd_overlap *found, uint32_t capacity, uint32_t *count,
                             qd_error *error) {
    *count = 0;
    QD_TRY(qd_check_vector(box.min, "a corner of the box", error));
    QD_TRY(qd_check_vector(box.max, "a corner of the box", error));
    const qd_vec2 size = qd_box_size(box);
    QD_TRY(qd_check_range(size.x, 2 * QD_MAX_MAGNITUDE, "the box's width", error));
    QD_TRY(qd_check_range(size.y, 2 * QD_MAX_MAGNITUDE, "the box's height", error));
    const qd_search_def def = {
        .piece = {.position = qd_box_centre(box), .half = qd_scale(size, 0.5)}, .filter = filter};
    return find_overlaps(world, &def, found, capacity, count, error);
}

qd_status qd_world_query_shape(qd_world *world, const qd_placed_shape *shape,
                               const qd_query_filter *filter, qd_overlap *found, uint32_t capacity,
                               uint32_t *count, qd_error *error) {
    double values[QD_MAX_GEOMETRY];
    qd_search_def def = {.filter = filter};
    *count = 0;
    QD_TRY(qd_placed_shape_read(shape, values, &def.piece, error));
    return find_overlaps(world, &def, found, capacity, count, error);
}

static bool is_better(const search *self, const qd_target *target, double cost) {
    return cost < self->least ||
           (cost == self->least && (!self->hit->is_hit || target->id < self->hit->id));
}

static void keep(search *self, const qd_target *target, double cost, qd_vec2 point,
                 qd_vec2 normal) {
    self->least = cost;
    *self->hit = (qd_hit){.is_hit = true,
                          .id = target->id,
                          .body = target->body,
                          .user_data = target->user_data,
                          .point = qd_sub(point, image_shift(&self->images, self->image)),
                          .normal = normal};
}

/* A piece that is deeper in a one-way wall than the wall has just risen is on its way through. */
static bool passes_through(const search *self, const qd_target *target, qd_vec2 normal) {
    qd_body_slice slice;
    uint32_t row;
    if (!target->is_one_way || self->def->one_way_slop == 0 ||
        !qd_world_locate(self->world, target->body, &slice, &row)) {
        return false;
    }
    const qd_vec2 side = slice.one_way[row];
    const double risen = qd_max(0, qd_dot(slice.velocity[row], normal) * self->world->def.dt);
    return qd_dot(normal, side) <= LEAST_FACING * qd_length(side) ||
           gap_to(self->world, &self->piece, target, 0).distance < -self->def->one_way_slop - risen;
}

static bool consider_nearest(void *user, uint32_t item) {
    search *self = user;
    const qd_target *target = &self->targets[item];
    if (is_wanted(self, target)) {
        const qd_gap gap = gap_to(self->world, &self->piece, target, self->least);
        if (gap.distance < INFINITY && is_better(self, target, gap.distance) &&
            !passes_through(self, target, qd_negate(gap.normal))) {
            keep(self, target, gap.distance, gap.on_b, qd_negate(gap.normal));
            qd_descent_limit_distance(&self->descent, qd_max(gap.distance, 0));
        }
    }
    return true;
}

qd_status qd_search_nearest(qd_world *world, const qd_search_def *def, double reach, qd_hit *hit,
                            qd_error *error) {
    const qd_vec2 size = world->bodies.space.size;
    const qd_vec2 around = {qd_min(reach, size.x / 2), qd_min(reach, size.y / 2)};
    search self;
    *hit = QD_NO_HIT;
    QD_TRY(begin(&self, world, def,
                 qd_box_around(def->piece.position, qd_add(def->piece.half, around)), error));
    self.hit = hit;
    self.least = reach;
    self.descent.report = consider_nearest;
    for (self.image = 0; self.image < self.images.count; self.image++) {
        self.piece = image_of(&self, self.image);
        if (self.scans ||
            !qd_broad_descend_nearest(world->query_tree.broad, loose_bounds(&self.piece),
                                      qd_max(self.least, 0), &self.descent)) {
            search_area(&self, nearest_area);
        }
    }
    hit->distance = hit->is_hit ? self.least : 0;
    return QD_OK;
}

qd_status qd_world_query_nearest(qd_world *world, qd_vec2 point, double reach,
                                 const qd_query_filter *filter, qd_hit *hit, qd_error *error) {
    *hit = QD_NO_HIT;
    QD_TRY(qd_check_vector(point, "the query's position", error));
    QD_TRY(qd_check_range(reach, INFINITY, "the reach", error));
    const qd_search_def def = {.piece = qd_piece_circle(point, 0), .filter = filter};
    return qd_search_nearest(world, &def, reach, hit, error);
}

static bool consider_ray(void *user, uint32_t item) {
    search *self = user;
    const qd_target *target = &self->targets[item];
    const qd_vec2 origin = self->piece.position;
    qd_capsule_hit met = {INFINITY, {0, 0}};
    qd_polyline_hit on_path;
    if (!is_wanted(self, target)) {
        return true;
    }
    if (target->shape != QD_SHAPE_POLYLINE) {
        const qd_piece piece = piece_of(self->world, target);
        met = qd_piece_ray(&piece, origin, self->travel);
    } else if (qd_polyline_cast_ray(polyline_of(self->world, target), origin, self->travel, 1,
                                    &on_path)) {
        met = (qd_capsule_hit){on_path.t, on_path.normal};
    }
    if (is_better(self, target, met.t)) {
        keep(self, target, met.t, qd_add_scaled(origin, self->travel, met.t), met.normal);
        qd_descent_limit_ray(&self->descent, self->travel, met.t);
    }
    return true;
}

static bool consider_cast(void *user, uint32_t item) {
    search *self = user;
    const qd_target *target = &self->targets[item];
    double fraction;
    qd_contact contact;
    bool is_met;
    if (!is_wanted(self, target)) {
        return true;
    }
    if (target->shape != QD_SHAPE_POLYLINE) {
        const qd_piece piece = piece_of(self->world, target);
        is_met = qd_piece_sweep(&self->piece, self->travel, &piece, &fraction, &contact);
    } else {
        is_met = qd_polyline_sweep(&self->piece, self->travel, polyline_of(self->world, target),
                                   &fraction, &contact);
    }
    if (is_met && is_better(self, target, fraction) &&
        !passes_through(self, target, qd_negate(contact.normal))) {
        keep(self, target, fraction, contact.point, qd_negate(contact.normal));
        qd_descent_limit_ray(&self->descent, self->travel, fraction);
    }
    return true;
}

static qd_status cast(qd_world *world, const qd_search_def *def, qd_vec2 travel,
                      qd_item_fn *consider, qd_hit *hit, qd_error *error) {
    const qd_box start = loose_bounds(&def->piece);
    search self;
    *hit = QD_NO_HIT;
    QD_TRY(qd_check_vector(travel, "the travel", error));
    QD_TRY(begin(&self, world, def, qd_box_union(start, qd_box_shifted(start, travel)), error));
    self.hit = hit;
    self.least = 1;
    self.travel = travel;
    self.descent.report = consider;
    const qd_broad *broad = world->query_tree.broad;
    for (self.image = 0; self.image < self.images.count; self.image++) {
        self.piece = image_of(&self, self.image);
        if (self.scans || !qd_broad_descend_ray(broad, loose_bounds(&self.piece), travel,
                                                self.least, &self.descent)) {
            search_area(&self, cast_area);
        }
    }
    hit->fraction = self.least;
    hit->distance = hit->is_hit ? self.least * qd_length(travel) : 0;
    return QD_OK;
}

qd_status qd_search_cast(qd_world *world, const qd_search_def *def, qd_vec2 travel, qd_hit *hit,
                         qd_error *error) {
    return cast(world, def, travel, consider_cast, hit, error);
}

qd_status qd_world_cast_ray(qd_world *world, qd_vec2 origin, qd_vec2 travel,
                            const qd_query_filter *filter, qd_hit *hit, qd_error *error) {
    *hit = QD_NO_HIT;
    QD_TRY(qd_check_vector(origin, "the ray's origin", error));
    const qd_search_def def = {.piece = qd_piece_circle(origin, 0), .filter = filter};
    return cast(world, &def, travel, consider_ray, hit, error);
}

qd_status qd_world_cast_shape(qd_world *world, const qd_placed_shape *shape, qd_vec2 travel,
                              const qd_query_filter *filter, qd_hit *hit, qd_error *error) {
    double values[QD_MAX_GEOMETRY];
    qd_search_def def = {.filter = filter};
    *hit = QD_NO_HIT;
    QD_TRY(qd_placed_shape_read(shape, values, &def.piece, error));
    return qd_search_cast(world, &def, travel, hit, error);
}
