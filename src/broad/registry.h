/* The one list of algorithms, and the "NAME:key=value,..." text that chooses among them. */
#ifndef QD_BROAD_REGISTRY_H
#define QD_BROAD_REGISTRY_H

#include "broad/algorithm.h"

extern const qd_algorithm qd_algorithm_quadtree;
extern const qd_algorithm qd_algorithm_quadtree_heap;
extern const qd_algorithm qd_algorithm_exhaustive;
extern const qd_algorithm qd_algorithm_deduplicated;
extern const qd_algorithm qd_algorithm_partition;
extern const qd_algorithm qd_algorithm_grid;
extern const qd_algorithm qd_algorithm_sweep;
extern const qd_algorithm qd_algorithm_bvh;
extern const qd_algorithm qd_algorithm_auto;
/* Adapts a qd_broad_plugin, whose name it goes by. */
extern const qd_algorithm qd_algorithm_plugin;

enum {
    QD_SPEC_SIZE = 192,
    QD_PLUGIN_NAME_LIMIT = 48
};

/* `plugin`, which may be NULL, comes after the built-in algorithms. The first is the default. */
uint32_t qd_registry_count(const qd_broad_plugin *plugin);
const qd_algorithm *qd_registry_algorithm(uint32_t index);
const char *qd_registry_name(uint32_t index, const qd_broad_plugin *plugin);

/* Refuses a plugin that lacks a function or a name that can be typed. */
qd_status qd_plugin_check(const qd_broad_plugin *plugin, qd_error *error);

typedef enum qd_cache_mode {
    QD_CACHE_AUTO, /* where it pays; never for a plugin, whose author wants to see it do the work */
    QD_CACHE_OFF,
    QD_CACHE_ON /* whenever a box has stayed still */
} qd_cache_mode;

/* An algorithm and its settings. */
typedef struct qd_spec {
    const qd_algorithm *algorithm;
    const char *name;
    uint32_t index; /* in the registry */
    double parameters[QD_MAX_PARAMETERS];
    qd_cache_mode cache;
} qd_spec;

/* With the usual parameters. */
qd_spec qd_spec_at(uint32_t index, const qd_broad_plugin *plugin);

/* `text` may be NULL, for the default. */
qd_status qd_spec_parse(const char *text, const qd_broad_plugin *plugin, qd_spec *spec,
                        qd_error *error);

/* The place of `key` in spec->parameters, or -1 if the algorithm has none. */
int qd_spec_find(const qd_spec *spec, const char *key);

typedef struct qd_spec_text {
    char text[QD_SPEC_SIZE];
} qd_spec_text;

/* What qd_spec_parse reads back. Settings at their usual value are left out. */
qd_spec_text qd_spec_format(const qd_spec *spec);

/* What is plainly wrong in all that a plugin has reported. */
typedef struct qd_plugin_faults {
    uint64_t nonsense; /* pairs that named no two boxes */
    bool is_endless;
} qd_plugin_faults;

qd_plugin_faults qd_broad_plugin_faults(const qd_broad *broad);

#endif
