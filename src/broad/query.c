/* Box and ray queries. */
#include "broad/state.h"

enum {
    STRETCH_CAPACITY = 64, /* a stretch of a ray that meets more boxes is cut shorter */
    STRETCH_FACTOR = 4
};

/* More than the relative error of a point on a ray. */
#define RAY_ROUNDING 0x1p-48
#define LEAST_RELATIVE_STRETCH 0x1p-40

typedef struct box_probe {
    const qd_broad *broad;
    const qd_structure *structure;
    qd_probe *probe;
    qd_box box;
    uint32_t shift; /* which copy of the box is being looked for, if space wraps */
} box_probe;

/* True if this copy of the query is the first to overlap `box`. */
static bool is_first_to_meet(const box_probe *self, qd_box box) {
    if (self->shift == 0) {
        return qd_box_overlaps(box, self->box);
    }
    for (uint32_t shift = 0; shift <= self->shift; shift++) {
        const qd_vec2 offset = qd_wrap_shift(self->broad->input.period, shift);
        if (qd_box_overlaps(box, qd_box_shifted(self->box, offset))) {
            return shift == self->shift;
        }
    }
    return false;
}

static bool check_entry(void *user, uint32_t entry) {
    const box_probe *self = user;
    const qd_broad *broad = self->broad;
    const uint32_t item = qd_structure_item(self->structure, entry);
    const bool counts = entry < self->structure->originals &&
                        (self->structure == &broad->moving || qd_broad_is_cached(broad, item)) &&
                        is_first_to_meet(self, qd_broad_box(broad, item));
    return !counts || self->probe->report(self->probe->user, item);
}

static void tell_visited(void *user, const qd_cell32 *rounded) {
    const box_probe *self = user;
    const bool is_main = self->structure == &self->broad->moving;
    const qd_cell cell =
        qd_broad_cell(self->broad, is_main ? QD_CELL_MAIN : QD_CELL_STILL, rounded);
    self->probe->visited(self->probe->user, &cell);
}

static bool probe_copies(const qd_broad *broad, qd_box box, uint32_t copies, qd_probe *probe) {
    if (!(box.min.x <= box.max.x && box.min.y <= box.max.y)) {
        return true;
    }
    box_probe self = {.broad = broad, .probe = probe, .box = box};
    const qd_observer observer = {.entered = tell_visited, .user = &self};
    qd_box_query query = {.report = check_entry,
                          .user = &self,
                          .observer = probe->visited != NULL ? &observer : NULL,
                          .tests = &probe->tests};
    const qd_structure *structures[] = {&broad->moving, &broad->cache.still};
    for (; self.shift < copies; self.shift++) {
        const qd_vec2 offset = qd_wrap_shift(broad->input.period, self.shift);
        query.box = qd_broad_round(broad, qd_box_shifted(box, offset));
        for (size_t i = 0; i < QD_COUNT_OF(structures); i++) {
            self.structure = structures[i];
            if (!qd_structure_query(broad, self.structure, &query)) {
                return false;
            }
        }
    }
    return true;
}

bool qd_broad_probe_box(const qd_broad *broad, qd_box box, qd_probe *probe) {
    return probe_copies(broad, box, qd_wraps(broad->input.period) ? QD_WRAP_SHIFTS : 1, probe);
}

void qd_broad_query_box(const qd_broad *broad, qd_box box, qd_item_fn *report, void *user) {
    qd_broad_probe_box(broad, box, &(qd_probe){.report = report, .user = user});
}

/* The part of a ray after `from`, up to and including `to`, and the boxes near it. */
typedef struct stretch {
    const qd_broad *broad;
    const qd_probe_ray *ray;
    qd_probe *probe;
    double from, to;
    uint32_t count;
    uint32_t items[STRETCH_CAPACITY];
} stretch;

static void span_of(double origin, double direction, const stretch *self, double *low,
                    double *high) {
    const double start = direction * qd_max(self->from, 0);
    const double end = direction != 0 ? direction * self->to : 0;
    const double near = origin + start;
    const double far = origin + end;
    const double near_error = (fabs(origin) + fabs(start)) * RAY_ROUNDING;
    const double far_error = qd_min((fabs(origin) + fabs(end)) * RAY_ROUNDING, DBL_MAX);
    *low = qd_min(near - near_error, far - far_error);
    *high = qd_max(near + near_error, far + far_error);
}

static bool collect(void *user, uint32_t item) {
    stretch *self = user;
    self->items[self->count++] = item;
    return self->count < STRETCH_CAPACITY;
}

/* A box belongs to the stretch in which the ray enters it. */
static bool report_if_entered(void *user, uint32_t item) {
    const stretch *self = user;
    const qd_probe_ray *ray = self->ray;
    double t;
    const bool is_hit =
        qd_box_ray(qd_broad_box(self->broad, item), ray->origin, ray->direction, ray->limit, &t) &&
        t > self->from && t <= self->to;
    return !is_hit || self->probe->report(self->probe->user, item);
}

static bool pass_on_visit(void *user, const qd_cell *cell) {
    const qd_probe *probe = ((const stretch *)user)->probe;
    return probe->visited(probe->user, cell);
}

static bool search_stretch(stretch *self, qd_item_fn *report) {
    qd_box box;
    span_of(self->ray->origin.x, self->ray->direction.x, self, &box.min.x, &box.max.x);
    span_of(self->ray->origin.y, self->ray->direction.y, self, &box.min.y, &box.max.y);
    qd_probe probe = {report, self->probe->visited != NULL ? pass_on_visit : NULL, self, 0};
    self->count = 0;
    const bool finished = probe_copies(self->broad, box, 1, &probe);
    self->probe->tests += probe.tests;
    return finished;
}

static bool report_collected(stretch *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        if (!report_if_entered(self, self->items[i])) {
            return false;
        }
    }
    return true;
}

bool qd_broad_probe_ray(const qd_broad *broad, const qd_probe_ray *ray, qd_probe *probe) {
    if (!qd_vec2_is_finite(ray->origin) || !qd_vec2_is_finite(ray->direction) ||
        !(ray->limit >= 0)) {
        return true;
    }
    stretch self = {.broad = broad, .ray = ray, .probe = probe, .from = -1, .to = ray->limit};
    const double speed = qd_max(fabs(ray->direction.x), fabs(ray->direction.y));
    if (broad->algorithm->query == NULL || speed == 0) {
        return search_stretch(&self, report_if_entered);
    }
    const double stride = broad->is_packed ? qd_broad_survey(broad).spacing : broad->spacing;
    const double least = qd_clamp(stride / speed, DBL_MIN, DBL_MAX);
    double length = least * STRETCH_FACTOR;
    double crowded = least; /* the shortest stretch: it grows where cutting does not help */
    while (self.from < ray->limit) {
        const double start = qd_max(self.from, 0);
        const double shortest = qd_max(crowded, start * LEAST_RELATIVE_STRETCH);
        length = qd_clamp(length, shortest, DBL_MAX);
        self.to = qd_min(start + length, ray->limit);
        const bool fits = search_stretch(&self, collect);
        if (!fits && length > shortest) {
            length /= STRETCH_FACTOR;
            continue;
        }
        if (!(fits ? report_collected(&self) : search_stretch(&self, report_if_entered))) {
            return false;
        }
        self.from = self.to;
        crowded = fits ? least : qd_min(2 * shortest, DBL_MAX);
        if (fits && self.count == 0) {
            /* Out in the open: perhaps all the rest is, too. */
            self.to = ray->limit;
            if (search_stretch(&self, collect)) {
                return report_collected(&self);
            }
            length *= STRETCH_FACTOR;
        } else if (fits && self.count < STRETCH_CAPACITY / (2 * STRETCH_FACTOR)) {
            length *= 2;
        }
    }
    return true;
}
