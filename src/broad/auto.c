/* Picks an algorithm from the data, and again as the data changes. It goes by counted work and not
 * by the clock, so the same boxes always lead to the same choice.
 *
 * The quadtree is fastest for a handful of boxes, which fit in a few leaves. For more the grid is,
 * unless boxes of very different sizes make it test too much. Then the quadtree gets a trial of one
 * build, and the cheaper stays until its own cost has doubled or halved. */
#include "broad/registry.h"

typedef enum choice {
    GRID,
    QUADTREE,
    CHOICE_COUNT
} choice;

enum {
    HANDFUL = 256,
    HANDFUL_AT_MOST = 320 /* the gap keeps a count that wavers from switching to and fro */
};

static const struct {
    const qd_algorithm *algorithm;
    double overhead; /* what it spends on a box besides testing it, in tests */
} CHOICES[CHOICE_COUNT] = {
    [GRID] = {&qd_algorithm_grid, 60},
    [QUADTREE] = {&qd_algorithm_quadtree, 100},
};

/* A trial is worth its risk only if the other could be this much cheaper. */
static const double WORTH_A_TRIAL = 1.25;

typedef struct chooser {
    qd_algorithm_setup setup;
    choice current;
    void *inner;    /* of the current choice; NULL until it is needed */
    uint32_t count; /* of the latest build */
    bool is_handful;
    double rival_cost;   /* during a trial, that of the one it would replace; otherwise 0 */
    double settled_cost; /* of the winner of the latest trial; 0 if there has been none */
    atomic_uint_fast64_t tests;
    atomic_uint searched_parts;
} chooser;

static const qd_algorithm *chosen(const chooser *self) {
    return CHOICES[self->current].algorithm;
}

static void *create(const qd_algorithm_setup *setup) {
    chooser *self = qd_allocate(setup->memory, 1, sizeof *self);
    if (self != NULL) {
        self->setup = *setup;
    }
    return self;
}

static void release_inner(chooser *self) {
    if (self->inner != NULL) {
        chosen(self)->destroy(self->inner);
        self->inner = NULL;
    }
}

static void destroy(void *state) {
    chooser *self = state;
    release_inner(self);
    qd_free(self->setup.memory, self);
}

static uint32_t part_count(const void *state) {
    const chooser *self = state;
    return chosen(self)->part_count(self->inner);
}

/* Chooses between the grid and the quadtree, given what the current one has just cost for a box. */
static choice judge(chooser *self, double cost) {
    const choice other = self->current == GRID ? QUADTREE : GRID;
    if (self->rival_cost > 0) {
        const bool has_won = cost < self->rival_cost;
        self->settled_cost = qd_min(cost, self->rival_cost);
        self->rival_cost = 0;
        return has_won ? self->current : other;
    }
    const bool is_settled = cost < 2 * self->settled_cost && self->settled_cost < 2 * cost;
    if (is_settled || cost < CHOICES[other].overhead * WORTH_A_TRIAL) {
        return self->current;
    }
    self->rival_cost = cost;
    return other;
}

static choice choose(chooser *self, uint32_t count) {
    const bool was_handful = self->is_handful;
    self->is_handful = count <= (was_handful ? HANDFUL_AT_MOST : HANDFUL);
    if (self->is_handful || was_handful) {
        self->rival_cost = self->settled_cost = 0;
        return self->is_handful ? QUADTREE : GRID;
    }
    const uint32_t parts = atomic_load(&self->searched_parts);
    if (parts == 0 || parts % part_count(self) != 0) {
        return self->current;
    }
    const double searches = (double)parts / part_count(self);
    const double tests = (double)atomic_load(&self->tests) / searches / self->count;
    return judge(self, CHOICES[self->current].overhead + tests);
}

static qd_status build(void *state, const qd_build_input *input) {
    chooser *self = state;
    const choice next = choose(self, input->count);
    atomic_store(&self->tests, 0);
    atomic_store(&self->searched_parts, 0);
    self->count = input->count;
    if (next != self->current) {
        release_inner(self);
        self->current = next;
    }
    if (self->inner == NULL) {
        qd_algorithm_setup setup = self->setup;
        for (uint32_t i = 0; i < chosen(self)->parameter_count; i++) {
            setup.parameters[i] = chosen(self)->parameters[i].usual;
        }
        self->inner = chosen(self)->create(&setup);
    }
    return self->inner != NULL ? chosen(self)->build(self->inner, input) : QD_ERROR_MEMORY;
}

static bool pairs(void *state, uint32_t part, qd_sink *sink) {
    chooser *self = state;
    const uint64_t before = sink->tests;
    const bool finished = chosen(self)->pairs(self->inner, part, sink);
    atomic_fetch_add_explicit(&self->tests, sink->tests - before, memory_order_relaxed);
    atomic_fetch_add_explicit(&self->searched_parts, finished, memory_order_relaxed);
    return finished;
}

static bool query(const void *state, const qd_box_query *wanted) {
    const chooser *self = state;
    return chosen(self)->query(self->inner, wanted);
}

static void cells(const void *state, qd_box32 view, qd_cell_fn *visit, void *user) {
    const chooser *self = state;
    chosen(self)->cells(self->inner, view, visit, user);
}

static void describe(const void *state, qd_text *text) {
    const chooser *self = state;
    qd_text_add(text, "%s: ", chosen(self)->name);
    chosen(self)->describe(self->inner, text);
}

const qd_algorithm qd_algorithm_auto = {
    .name = "auto",
    .summary = "picks one of the others from the boxes, and picks again as they change",
    .create = create,
    .destroy = destroy,
    .build = build,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .cells = cells,
    .describe = describe,
};
