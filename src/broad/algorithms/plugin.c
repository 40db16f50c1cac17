/* Runs a user's qd_broad_plugin as an algorithm, trusting nothing that it reports. */
#include "base/def.h"
#include "broad/registry.h"

#include <string.h>

/* A plugin that passes either in one search is taken to be in a loop. */
enum {
    MOST_REPEATS = 1 << 12, /* of one pair */
    MOST_NONSENSE = 1 << 24
};

typedef struct adapter {
    qd_memory *memory;
    const qd_broad_plugin *plugin;
    void *self;
    uint32_t count;
} adapter;

/* The name goes into tables and JSON as it is. */
static bool is_plain(const char *name) {
    char shown[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(shown, sizeof shown);
    qd_text_add_visible(&text, name, false);
    return strcmp(shown, name) == 0;
}

qd_status qd_plugin_check(const qd_broad_plugin *plugin, qd_error *error) {
    if (!QD_DEF_HAS(plugin, pairs)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the plugin's struct_size must be sizeof(qd_broad_plugin)");
    }
    if (plugin->create == NULL || plugin->destroy == NULL || plugin->build == NULL ||
        plugin->pairs == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the plugin must give all of create, destroy, build and pairs");
    }
    const char *name = plugin->name != NULL ? plugin->name : "";
    if (name[0] == '\0' || strlen(name) > QD_PLUGIN_NAME_LIMIT || strpbrk(name, ":, ") != NULL ||
        !is_plain(name)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the plugin needs a name of 1 to %d characters, with no colon, comma, "
                       "space or control code",
                       QD_PLUGIN_NAME_LIMIT);
    }
    for (uint32_t i = 0; i < qd_spec_count(NULL); i++) {
        if (qd_text_distance(name, qd_broad_algorithm_name(i)) == 0) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "the plugin is called \"%s\", like a built-in broad phase; give it "
                           "another name",
                           name);
        }
    }
    return QD_OK;
}

static void *create(const qd_algorithm_setup *setup) {
    adapter *made = qd_allocate(setup->memory, 1, sizeof *made);
    if (made == NULL) {
        return NULL;
    }
    *made = (adapter){setup->memory, setup->plugin, setup->plugin->create(), 0};
    if (made->self == NULL) {
        qd_free(setup->memory, made);
        return NULL;
    }
    return made;
}

static void destroy(void *self) {
    adapter *user = self;
    user->plugin->destroy(user->self);
    qd_free(user->memory, user);
}

static qd_status build(void *self, const qd_build_input *input) {
    adapter *user = self;
    user->count = input->count;
    return user->plugin->build(user->self, input->exact, input->count) ? QD_OK : QD_ERROR_MEMORY;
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
    user->plugin->pairs(user->self, take_pairs, &in);
    return in.is_open;
}

void qd_plugin_cells(const void *self, qd_cell_fn *visit, void *user) {
    const adapter *adapted = self;
    if (QD_DEF_HAS(adapted->plugin, cells) && adapted->plugin->cells != NULL) {
        adapted->plugin->cells(adapted->self, visit, user);
    }
}

const qd_algorithm qd_algorithm_plugin = {
    .info.name = "plugin",
    .info.summary = "your own broad phase",
    .info.is_plugin = true,
    .needs_exact = true,
    .create = create,
    .destroy = destroy,
    .build = build,
    .pairs = find_pairs,
};
