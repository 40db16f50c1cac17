/* Runs a user's qd_broad_plugin as an algorithm, trusting nothing that it reports. */
#include "base/def.h"
#include "broad/registry.h"

/* A plugin that passes either in one search is taken to be in a loop. */
enum {
    MOST_REPEATS = 1 << 12, /* of one pair */
    MOST_NONSENSE = 1 << 24
};

typedef struct adapter {
    qd_algorithm_setup setup;
    void *self; /* the plugin's own, from the first build on */
    uint32_t count;
} adapter;

static void release(void *self) {
    adapter *user = self;
    if (user->self != NULL) {
        user->setup.plugin->destroy(user->self);
    }
}

static qd_status build(void *self, const qd_build_input *input) {
    adapter *user = self;
    user->count = input->count;
    user->self = user->self != NULL ? user->self : user->setup.plugin->create();
    return user->self != NULL && user->setup.plugin->build(user->self, input->exact, input->count)
               ? QD_OK
               : QD_ERROR_MEMORY;
}

typedef struct intake {
    qd_sink *sink;
    uint32_t box_count;
    bool is_open; /* a plugin may go on reporting after it was told to stop */
    uint64_t taken;
    qd_pair watched;
    uint32_t repeats; /* of `watched` */
} intake;

/* As in Brent's method, the watched pair changes at each power of two, so that a cycle of any
 * length is found with no table. */
static bool is_endless(intake *in, qd_pair pair) {
    in->taken++;
    if ((in->taken & (in->taken - 1)) == 0) {
        in->watched = pair;
        in->repeats = 0;
    }
    in->repeats += pair.a == in->watched.a && pair.b == in->watched.b;
    return in->repeats > MOST_REPEATS || in->sink->nonsense >= MOST_NONSENSE;
}

static bool take_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    intake *in = user;
    for (uint32_t i = 0; i < count && in->is_open; i++) {
        const qd_pair pair = pairs != NULL ? pairs[i] : (qd_pair){0, 0};
        if (is_endless(in, pair)) {
            in->sink->is_endless = true;
            in->is_open = false;
        } else if (pair.a == pair.b || qd_max_u32(pair.a, pair.b) >= in->box_count) {
            in->sink->nonsense++;
        } else {
            in->is_open = qd_sink_add(in->sink, pair.a, pair.b);
        }
    }
    return in->is_open;
}

static bool find_pairs(void *self, uint32_t part, qd_sink *sink) {
    (void)part;
    const adapter *user = self;
    intake in = {.sink = sink, .box_count = user->count, .is_open = true};
    user->setup.plugin->pairs(user->self, take_pairs, &in);
    return in.is_open;
}

void qd_plugin_cells(const void *self, qd_cell_fn *visit, void *user) {
    const adapter *adapted = self;
    if (QD_DEF_HAS(adapted->setup.plugin, cells) && adapted->setup.plugin->cells != NULL) {
        adapted->setup.plugin->cells(adapted->self, visit, user);
    }
}

const qd_algorithm qd_algorithm_plugin = {
    .info.name = "plugin",
    .info.summary = "your own broad phase",
    .info.is_plugin = true,
    .needs_exact = true,
    .size = sizeof(adapter),
    .release = release,
    .build = build,
    .pairs = find_pairs,
};
