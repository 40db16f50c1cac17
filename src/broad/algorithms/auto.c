/* Picks an algorithm from the data, and again as the data changes. It goes by counted work and not
 * by the clock, so the same boxes always lead to the same choice.
 *
 * The quadtree is fastest for a handful of boxes, which fit in a few leaves. For more the grid is,
 * unless boxes of very different scales make it test too much. Either can tell, once built, how
 * many tests it would make, so the one that loses is never searched and cannot stall a step. */
#include "base/error.h"
#include "broad/algorithms/grid.h"
#include "broad/registry.h"

typedef enum choice {
    GRID,
    QUADTREE,
    CHOICE_COUNT
} choice;

static const qd_algorithm *const CHOICES[CHOICE_COUNT] = {&qd_algorithm_grid,
                                                          &qd_algorithm_quadtree};

enum {
    HANDFUL = 256,
    /* Builds until the next review. One that builds both is kept to under one step in a hundred. */
    SOON = 16,
    SELDOM = 128
};

/* What the quadtree spends on a box beyond what the grid does, besides testing, in tests. */
static const double TREE_HANDICAP = 50;

typedef struct chooser {
    qd_algorithm_setup setup;
    void *built[CHOICE_COUNT]; /* each NULL until it is needed */
    choice current;
    uint32_t builds_to_review;
    uint32_t reviewed_count; /* of boxes */
} chooser;

static void discard(chooser *self, choice which) {
    qd_algorithm_destroy(CHOICES[which], self->built[which]);
    self->built[which] = NULL;
}

static void release(void *state) {
    chooser *self = state;
    discard(self, GRID);
    discard(self, QUADTREE);
}

static qd_status build_with(chooser *self, choice which, const qd_build_input *input) {
    const qd_algorithm *algorithm = CHOICES[which];
    if (self->built[which] == NULL) {
        qd_algorithm_setup setup = self->setup;
        for (uint32_t i = 0; i < algorithm->info.parameter_count; i++) {
            setup.parameters[i] = algorithm->info.parameters[i].usual;
        }
        self->built[which] = qd_algorithm_create(algorithm, &setup);
    }
    self->current = which;
    return self->built[which] != NULL ? algorithm->build(self->built[which], input)
                                      : QD_ERROR_MEMORY;
}

static bool add_leaf_tests(void *tests, const qd_cell32 *cell) {
    *(double *)tests += 0.5 * cell->load * (cell->load - 1.0);
    return true;
}

static qd_status review(chooser *self, const qd_build_input *input) {
    if (input->count <= HANDFUL) {
        QD_TRY(build_with(self, QUADTREE, input));
        self->builds_to_review = SOON;
        return QD_OK;
    }
    QD_TRY(build_with(self, GRID, input));
    const double grid_tests = qd_grid_estimate_tests(self->built[GRID]);
    if (grid_tests < TREE_HANDICAP * input->count) {
        /* Near the line it is kept, or a wavering estimate would allocate again and again. */
        if (grid_tests < TREE_HANDICAP / 4 * input->count && input->count > 2 * HANDFUL) {
            discard(self, QUADTREE);
        }
        self->builds_to_review = SOON;
        return QD_OK;
    }
    QD_TRY(build_with(self, QUADTREE, input));
    double tree_tests = TREE_HANDICAP * input->count;
    qd_algorithm_quadtree.cells(self->built[QUADTREE], QD_EVERYWHERE, add_leaf_tests, &tree_tests);
    self->current = tree_tests < grid_tests ? QUADTREE : GRID;
    self->builds_to_review = SELDOM;
    return QD_OK;
}

static qd_status build(void *state, const qd_build_input *input) {
    chooser *self = state;
    if (self->builds_to_review > 0 && input->count / 2 <= self->reviewed_count &&
        self->reviewed_count / 2 <= input->count) {
        self->builds_to_review--;
        return build_with(self, self->current, input);
    }
    self->builds_to_review = 0;
    self->reviewed_count = input->count;
    return review(self, input);
}

static uint32_t part_count(const void *state) {
    const chooser *self = state;
    return CHOICES[self->current]->part_count(self->built[self->current]);
}

static bool pairs(void *state, uint32_t part, qd_sink *sink) {
    const chooser *self = state;
    return CHOICES[self->current]->pairs(self->built[self->current], part, sink);
}

static bool query(const void *state, const qd_box_query *wanted) {
    const chooser *self = state;
    return CHOICES[self->current]->query(self->built[self->current], wanted);
}

static void cells(const void *state, qd_box32 view, qd_cell32_fn *visit, void *user) {
    const chooser *self = state;
    CHOICES[self->current]->cells(self->built[self->current], view, visit, user);
}

static void summarise(const void *self, qd_summary *summary) {
    const chooser *state = self;
    summary->chosen = &CHOICES[state->current]->info;
    if (CHOICES[state->current]->summarise != NULL) {
        CHOICES[state->current]->summarise(state->built[state->current], summary);
    }
}

const qd_algorithm qd_algorithm_auto = {
    .info.name = "auto",
    .info.summary = "picks the grid or the quadtree from the boxes, and picks again as they change",
    .size = sizeof(chooser),
    .release = release,
    .build = build,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .cells = cells,
    .summarise = summarise,
};
