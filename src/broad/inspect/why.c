/* Why two boxes were or were not tested. */
#include "broad/pairs/search.h"
#include "broad/state.h"
#include "broad/wording.h"

typedef struct inquiry {
    const qd_broad *broad;
    const qd_names *names;
    qd_pair pair;
    qd_region current; /* where the search is */
    qd_region meeting; /* where it first tested the two */
    uint32_t tests, reports;
} inquiry;

static bool is_the_pair(const inquiry *self, uint32_t a, uint32_t b) {
    return (a == self->pair.a && b == self->pair.b) || (a == self->pair.b && b == self->pair.a);
}

static void note_place(void *user, qd_region_kind kind, const qd_cell *cell) {
    inquiry *self = user;
    self->current = qd_broad_region(self->broad, kind, cell);
}

static void note_tests(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    inquiry *self = user;
    for (uint32_t i = 0; (item == self->pair.a || item == self->pair.b) && i < count; i++) {
        if (is_the_pair(self, item, others[i]) && self->tests++ == 0) {
            self->meeting = self->current;
        }
    }
}

static bool note_reports(void *user, uint32_t lane, const qd_pair *pairs, uint32_t count) {
    (void)lane;
    inquiry *self = user;
    for (uint32_t i = 0; i < count; i++) {
        self->reports += is_the_pair(self, pairs[i].a, pairs[i].b);
    }
    return true;
}

/* Of the cells that hold an item, the one nearest a point. */
typedef struct home {
    qd_vec2 toward;
    const qd_region *wanted; /* if not NULL, this cell wins */
    qd_region region;
    double distance;
    uint32_t cell_count;
} home;

static bool is_same_cell(const qd_region *a, const qd_region *b) {
    return a->depth == b->depth && a->box.min.x == b->box.min.x && a->box.min.y == b->box.min.y &&
           a->box.max.x == b->box.max.x && a->box.max.y == b->box.max.y;
}

static bool note_home(void *user, const qd_region *region) {
    home *self = user;
    const bool is_wanted = self->wanted != NULL && is_same_cell(region, self->wanted);
    const double distance = is_wanted ? -1 : qd_box_distance_squared(region->box, self->toward);
    if (self->cell_count++ == 0 || distance < self->distance) {
        self->region = *region;
        self->distance = distance;
    }
    return true;
}

static home home_of(const inquiry *self, uint32_t item, uint32_t other) {
    home found = {.toward = qd_box_centre(qd_broad_box(self->broad, other)),
                  .wanted = self->tests > 0 ? &self->meeting : NULL};
    qd_broad_cells_of(self->broad, item, note_home, &found);
    return found;
}

static void word_home(const inquiry *self, uint32_t item, const home *place, qd_text *text) {
    qd_word_item(text, self->names, item);
    qd_text_add(text,
                place->cell_count > 1 && self->tests == 0 ? " comes no nearer than " : " is in ");
    qd_word_region(text, &place->region);
}

static void word_cells(const inquiry *self, qd_text *text) {
    const home a = home_of(self, self->pair.a, self->pair.b);
    const home b = home_of(self, self->pair.b, self->pair.a);
    if (is_same_cell(&a.region, &b.region)) {
        qd_text_add(text, "both are in ");
        qd_word_region(text, &a.region);
        qd_text_add(text, self->tests > 0 ? ", which holds " : ", but not near enough among its ");
        qd_word_count(text, a.region.load, "box", "boxes");
        return;
    }
    qd_text_add(text, self->tests > 0 ? "the search reaches from one's cell into the other's: "
                                      : "they share no cell: ");
    word_home(self, self->pair.a, &a, text);
    qd_text_add(text, ", while ");
    word_home(self, self->pair.b, &b, text);
}

static void word_crossing(const inquiry *self, bool a_is_cached, qd_text *text) {
    const uint32_t still = a_is_cached ? self->pair.a : self->pair.b;
    qd_text_add(text, "the stationary cache %s ", self->tests > 0 ? "lists" : "does not list");
    qd_word_item(text, self->names, still);
    qd_text_add(text, " as near ");
    qd_word_item(text, self->names, a_is_cached ? self->pair.b : self->pair.a);
    if (self->tests > 0) {
        qd_text_add(text, ", in ");
        qd_word_region(text, &self->meeting);
    }
}

static void word_reason(const inquiry *self, qd_text *text) {
    const qd_broad *broad = self->broad;
    const qd_algorithm *algorithm = broad->spec.algorithm;
    const bool a_is_cached = qd_broad_is_cached(broad, self->pair.a);
    const bool b_is_cached = qd_broad_is_cached(broad, self->pair.b);
    if (a_is_cached && b_is_cached) {
        qd_text_add(text, broad->is_packed ? "both are static"
                                           : "neither has moved, so the cache knows the answer");
    } else if (algorithm->is_quadratic) {
        qd_text_add(text, "%s tests every pair", broad->spec.name);
    } else if (a_is_cached || b_is_cached) {
        word_crossing(self, a_is_cached, text);
    } else if (algorithm->why != NULL) {
        const qd_box32 a = broad->input.boxes[self->pair.a];
        const qd_box b = qd_box32_widen(broad->input.boxes[self->pair.b]);
        const qd_box32 near =
            qd_box_round(qd_wrap_nearest(b, qd_box32_widen(a), broad->input.period));
        qd_text_add(text, "%s", algorithm->why(broad->moving.self, a, near, self->tests > 0));
    } else {
        word_cells(self, text);
    }
}

static void word_outcome(const inquiry *self, const char *boxes, qd_text *text) {
    const qd_broad *broad = self->broad;
    const qd_box a = qd_broad_box(broad, self->pair.a);
    const qd_box b = qd_wrap_nearest(qd_broad_box(broad, self->pair.b), a, broad->input.period);
    if (qd_broad_is_pair(broad, self->pair.a, self->pair.b)) {
        qd_text_add(text, "; %s overlap%s.", boxes,
                    self->reports == 0   ? ", but the pair was missed"
                    : self->reports == 1 ? ""
                                         : ", but the pair was reported more than once");
    } else if (qd_box_overlaps(a, b)) {
        qd_text_add(text, "; %s overlap, but two static boxes are never a pair.", boxes);
    } else {
        const qd_box reach = {qd_sub(a.min, qd_box_size(b)), a.max};
        qd_text_add(text, "; %s do not overlap, being %s apart%s.", boxes,
                    qd_word_length(sqrt(qd_box_distance_squared(reach, b.min))).text,
                    self->reports > 0 ? ", but were reported as a pair" : "");
    }
}

static qd_status explain(qd_broad *broad, qd_pair pair, const qd_names *names, bool are_bodies,
                         qd_text *text, qd_error *error) {
    if (pair.a == pair.b || qd_max_u32(pair.a, pair.b) >= broad->input.count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a pair is two different boxes");
    }
    inquiry self = {.broad = broad, .names = names, .pair = pair};
    const qd_watcher watcher = {note_place, note_tests, &self};
    qd_pair_search search = {.report = note_reports, .user = &self, .watcher = &watcher};
    QD_TRY(qd_error_from(error, qd_pair_search_run(broad, &search)));

    qd_text_add(text, are_bodies ? "The boxes of " : "Boxes ");
    qd_word_items(text, names, (const uint32_t[]){pair.a, pair.b}, 2);
    if (broad->spec.algorithm == &qd_algorithm_plugin) {
        qd_text_add(text, " were %sreported by %s, which does not show its tests",
                    self.reports > 0 ? "" : "not ", broad->spec.name);
    } else {
        qd_text_add(text, " were %stested", self.tests > 0 ? "" : "not ");
        if (self.tests > 1) {
            qd_text_add(text, " %u times", self.tests);
        }
        qd_text_add(text, ", because ");
        word_reason(&self, text);
    }
    word_outcome(&self, are_bodies ? "the boxes" : "they", text);
    return QD_OK;
}

qd_status qd_broad_explain_pair(qd_broad *broad, qd_pair pair, const qd_names *names, qd_text *text,
                                qd_error *error) {
    return explain(broad, pair, names, false, text, error);
}

qd_status qd_broad_explain_bodies(qd_broad *broad, qd_pair pair, const qd_names *names,
                                  qd_text *text, qd_error *error) {
    return explain(broad, pair, names, true, text, error);
}
