/* Agents that cross a world's map. Each chooses a goal, waits for a search, walks there, rests, and
 * chooses again. Bodies bounce off them and keep their speed; agents are never pushed. */
#ifndef QUADRILLE_AGENTS_H
#define QUADRILLE_AGENTS_H

#include <quadrille/ecs.h>
#include <quadrille/tiles.h>

enum {
    QD_MAX_AGENTS = 100000,
    QD_MAX_SEARCH_WORKERS = 16
};

/* How searches share the time. Under each, the step at which a path arrives is fixed by counted
 * work and never by the clock, so a run repeats exactly. */
typedef enum qd_pattern {
    QD_PATTERN_INTERLACED = 0, /* one shared searcher, with a budget each step */
    QD_PATTERN_BLOCKING,       /* each search whole, in one step */
    QD_PATTERN_OFFLOADED,      /* one worker thread, which spends its budget between steps */
    QD_PATTERN_POOL            /* several such workers, with a budget each */
} qd_pattern;

/* Zero is the default of each field. */
typedef struct qd_agents_def {
    size_t struct_size;
    uint32_t count;
    double speed;  /* in the world's units; by default four tiles in unit time */
    double radius; /* at most half a tile; by default 0.4 of one */
    qd_search search;
    bool four_neighbours, manhattan; /* as in qd_path_def */
    qd_pattern pattern;
    uint32_t workers; /* in the pool; 2 by default, on any machine, since it affects the run */
    /* A searcher's, each step, as for qd_searcher_run. The default follows the length of the queue,
     * up to a ceiling that suits the map, so that steps stay even. */
    uint32_t budget;
    uint32_t unused; /* ignored: it was padding in release 1.0.0 */
    bool landmarks;  /* as in qd_path_def */
} qd_agents_def;

static inline qd_agents_def qd_agents_def_default(void) {
    qd_agents_def def = QD_ZERO;
    def.struct_size = sizeof def;
    return def;
}

struct qd_world;

/* The world must have a map. A new count or radius replaces the agents with new ones, placed from
 * the world's seed. Otherwise they carry on, and only searches under way start again. */
QD_API qd_status qd_world_set_agents(struct qd_world *world, const qd_agents_def *def,
                                     qd_error *error);

/* What they were last set to, with a count of 0 if never. The world owns the result, which lasts
 * until the agents are next set. */
QD_API const qd_agents_def *qd_world_get_agents_def(const struct qd_world *world);

/* Gives an agent, numbered from 0, an open tile as its next goal in place of the one it has. */
QD_API qd_status qd_world_send_agent(struct qd_world *world, uint32_t agent, qd_tile goal,
                                     qd_error *error);

typedef enum qd_agent_state {
    QD_AGENT_WAITING = 0, /* for its turn to search */
    QD_AGENT_SEARCHING,
    QD_AGENT_WALKING,
    QD_AGENT_AT_GOAL,
    QD_AGENT_UNREACHABLE /* told that no path exists; it soon chooses again */
} qd_agent_state;

typedef struct qd_agent_info {
    qd_agent_state state;
    uint32_t waited; /* steps from asking for its latest path until it came, or until now */
    qd_tile goal;
    qd_vec2 position;
    qd_entity body; /* as collisions name it */
} qd_agent_info;

/* False if there is no such agent. Waits for the workers to finish this step's budget. */
QD_API bool qd_world_get_agent(const struct qd_world *world, uint32_t agent, qd_agent_info *info);

/* Later releases may add fields at the end. */
typedef struct qd_agents_stats {
    uint32_t count;
    uint32_t waiting;     /* for a path, in the latest step */
    uint64_t searches;    /* finished, ever */
    uint64_t arrived;     /* goals reached, ever */
    uint64_t unreachable; /* goals that had no path, ever */
} qd_agents_stats;

/* The world owns the result, which lasts until the agents are next set. */
QD_API const qd_agents_stats *qd_world_get_agents_stats(const struct qd_world *world);

#endif
