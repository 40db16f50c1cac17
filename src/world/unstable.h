/* UNSTABLE: what the program needs of the library, and is too raw to promise. This header is not
 * installed, may change in any release, and includes only public headers and the helpers in
 * base and geom. */
#ifndef QD_WORLD_UNSTABLE_H
#define QD_WORLD_UNSTABLE_H

#include "base/array.h"
#include "base/random.h"
#include "geom/flight.h"
#include "geom/spiral.h"
#include "geom/transfer.h"

#include <quadrille/agents.h>
#include <quadrille/events.h>
#include <quadrille/field.h>

/* Classic mistakes, made on purpose to show what they do. A set of them is their bitwise or. */
typedef enum qd_defect {
    QD_DEFECT_NO_SEPARATION = 1, /* bodies bounce whenever they overlap, and are not pushed apart */
    QD_DEFECT_CORNERS_ONLY = 2   /* boxes overlap only if one holds a corner of the other */
} qd_defect;

/* A world's hold for whichever broad phase it has. */
void qd_world_set_defects(qd_world *world, uint32_t defects);
uint32_t qd_world_get_defects(const qd_world *world);
void qd_broad_set_defects(qd_broad *broad, uint32_t defects);

/* Of one of qd_world_collisions. NULL past the last, and from a restore until the next step. */
const qd_transfer *qd_world_transfer(const qd_world *world, uint32_t place);

/* Saving a world, and making it again: create it, add its bodies, then set its state and handles.
 */

/* As qd_world_create, but the size is taken as meant even if it is the default. */
qd_status qd_world_create_at_size(const qd_world_def *def, qd_world **world, qd_error *error);

/* As qd_world_add_body, but with this id, and with the geometry checked yet not rewritten, so that
 * a saved body comes back bit for bit. */
qd_status qd_world_restore_body(qd_world *world, const qd_body_def *def, uint32_t id,
                                qd_error *error);

/* A map's exact shapes are static bodies. A tile that is blocked only because one covers part of
 * it gets no wall. */

/* Leaves walls only on the tiles that are also blocked in `walls`, which is as large as the map. */
qd_status qd_world_keep_walls(qd_world *world, const qd_tilemap *walls, qd_error *error);
/* Whether that was done. */
bool qd_world_has_map_shapes(const qd_world *world);
/* Whether a tile of the map is blocked, yet no wall. */
bool qd_world_is_covered(const qd_world *world, qd_tile tile);

/* What a scene says of a polyline beside its points and radius. All zero is a plain wall. */
typedef struct qd_polyline_recipe {
    qd_spiral spiral; /* what made the points, to be saved in their place; 0 segments if nothing */
    double cycle;     /* the time that its live part takes to grow and shrink; 0 if it stays */
} qd_polyline_recipe;

/* As qd_world_add_polyline, but with this id. */
qd_status qd_polylines_add(qd_world *world, qd_polyline *polyline, const qd_polyline_recipe *recipe,
                           uint32_t id, qd_entity *body, qd_error *error);
/* All zero if the world does not own `polyline`. */
qd_polyline_recipe qd_polylines_recipe_of(const qd_world *world, const qd_polyline *polyline);

typedef struct qd_world_progress {
    uint64_t steps;
    double time_offset; /* what earlier steps of another length add to steps times dt */
    uint32_t next_id;
    qd_random random; /* scene files carry it; nothing draws from it */
    uint64_t collisions, free_collisions, wall_collisions;
    double virial;
} qd_world_progress;

#define QD_NO_TILE ((qd_tile){-1, -1})

static inline bool qd_is_tile(qd_tile tile) {
    return tile.x >= 0;
}

/* One of the flow fields that steered bodies follow; see world/flow.h. */
typedef struct qd_flow_plan {
    uint32_t unit;    /* 0 if this place is not in use */
    qd_tile goal;     /* that they are bound for */
    qd_tile finished; /* the goal of the field that they follow meanwhile, or QD_NO_TILE */
    qd_tile pending;  /* of the one being made, likewise */
    uint64_t work;    /* spent on that */
} qd_flow_plan;

typedef struct qd_flow_plans {
    uint32_t count;
    qd_flow_plan of[QD_MAX_WORLD_FIELDS];
} qd_flow_plans;

const qd_flow_plans *qd_world_flow_plans(const qd_world *world);
/* The place of a steered body's among them, or their count if it has none. */
uint32_t qd_world_flow_of(const qd_world *world, qd_body_ref body);
/* The finished field at such a place, or NULL. It is valid until the world next changes. */
qd_status qd_world_flow_field(qd_world *world, uint32_t index, const qd_field **field,
                              qd_error *error);

/* All that a world carries from step to step beside its def, map and bodies. */
typedef struct qd_world_state {
    qd_world_progress progress;
    qd_agents_def agents;
    const uint32_t *agent_words; /* see tiles/crowd_state.h; with none, the agents start afresh */
    uint32_t word_count;
    qd_exact_state exact; /* all zero if that solver has not run */
    qd_flow_plans flows;
} qd_world_state;

/* Refuses a half-done step. The state points into `words`, and into the world until its next step.
 */
qd_status qd_world_get_state(qd_world *world, qd_memory *memory, qd_u32_array *words,
                             qd_world_state *state, qd_error *error);
/* The words and flights may come from anywhere: all are checked. */
qd_status qd_world_set_state(qd_world *world, const qd_world_state *state, qd_error *error);

/* The pairs that are touching, in order, each as the end that it will get. */
const qd_contact_event *qd_world_touches(const qd_world *world, uint32_t *count);
/* After the handles. It checks their order, and finds their entities. */
qd_status qd_world_set_touches(qd_world *world, const qd_contact_event *touches, uint32_t count,
                               qd_error *error);

typedef enum qd_handle_kind {
    QD_HANDLES_WALLS,     /* in id order */
    QD_HANDLES_BODIES,    /* likewise */
    QD_HANDLES_AGENTS,    /* likewise */
    QD_HANDLES_OTHERS,    /* the user's entities that are not bodies */
    QD_HANDLES_DESTROYED, /* the latest of each unused index, ending with the next to be used */
    QD_HANDLE_KIND_COUNT
} qd_handle_kind;

typedef QD_ARRAY(qd_entity) qd_entity_array;

/* A world's entities. All zero is empty. */
typedef struct qd_handles {
    qd_entity_array of[QD_HANDLE_KIND_COUNT];
} qd_handles;

/* Fills empty `handles`. Release them even if this fails. */
qd_status qd_handles_save(qd_world *world, qd_memory *memory, qd_handles *handles, qd_error *error);
void qd_handles_release(qd_memory *memory, qd_handles *handles);
/* Gives a newly built world's walls, bodies and agents the saved handles, in order, and makes the
 * other entities, with no components. Handles left over are destroyed, and bodies left over get new
 * ones. The handles are checked; if this fails, destroy the world. */
qd_status qd_handles_restore(qd_world *world, const qd_handles *saved, qd_error *error);

/* What a search has made of a tile so far. Lengths are in tiles. */
typedef struct qd_searched_tile {
    qd_mark mark;
    double g, h;    /* the best way yet from the start, if it is seen; the estimate to the goal */
    qd_tile parent; /* itself, if it has none; a jump from there takes its diagonals first */
} qd_searched_tile;

qd_searched_tile qd_searcher_tile(const qd_searcher *searcher, qd_tile tile);
/* The first `most` open tiles, in the order that they stand to be closed. Returns how many. */
uint32_t qd_searcher_queue(const qd_searcher *searcher, qd_tile *tiles, uint32_t most);

/* These need a world that has agents, and `agent` must be one of them. */

/* Where its latest search began. */
qd_tile qd_agents_origin(const qd_world *world, uint32_t agent);
/* That search, done again on the side. The world owns the result, which is NULL if an end of it has
 * become a wall. */
qd_status qd_agents_repeat_search(qd_world *world, uint32_t agent, const qd_searcher **searcher,
                                  qd_error *error);
/* The shared searchers, from 0, with their searches as far as they have got; NULL past the last. */
const qd_searcher *qd_agents_searcher(const qd_world *world, uint32_t index);
/* As the latest step left it. Unlike qd_world_get_agent, it seldom waits for the workers. */
qd_agent_state qd_agents_state(const qd_world *world, uint32_t agent);
/* Writes what one of the first 1,024 agents did in the latest `steps`, oldest first, in at most
 * `width` letters and a zero: S searching, P walking its path, G at its goal, a dot waiting.
 * Returns how many steps a letter stands for; among them a search always shows. */
uint32_t qd_agents_timeline_text(const qd_world *world, uint32_t agent, uint32_t steps,
                                 uint32_t width, char *text);
/* The most `steps` that it can give; 0 without agents. */
uint32_t qd_agents_timeline_length(const qd_world *world);

#endif
