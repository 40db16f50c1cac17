/* Other libraries on the same work. Each is built in only where it is installed. */
#ifndef QD_BENCH_PEERS_PEERS_H
#define QD_BENCH_PEERS_PEERS_H

#include <quadrille/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct peer_body {
    qd_vec2 position, velocity, half;
    double mass;
    bool is_circle, is_static;
    /* A polygon, which turns. Only Chipmunk takes these. */
    const qd_vec2 *corners;
    uint32_t corner_count;
    double angle, spin, inertia;
} peer_body;

/* Walled, with no gravity. */
typedef struct peer_scene {
    const peer_body *bodies;
    uint32_t count;
    qd_vec2 size;
    double dt;
    double usual_size; /* the median body's longer side */
    /* With a speed, the bodies are inelastic, and each step sets them going toward the goal. */
    qd_vec2 goal;
    double speed;
} peer_scene;

/* Elasticity 1, no friction or sleep, and one iteration of the solver. Only polygons turn. */
typedef struct peer_engine {
    void *(*create)(const peer_scene *scene);
    void (*step)(void *self);
    void (*destroy)(void *self);
    /* The fraction at which a ray first hits a body, or 1; how many bodies a circle touches. */
    double (*cast_ray)(void *self, qd_vec2 origin, qd_vec2 travel);
    uint32_t (*query_circle)(void *self, qd_vec2 centre, double radius);
} peer_engine;

extern const peer_engine peer_chipmunk_tree, peer_chipmunk_hash, peer_box2d;

/* Builds Boost.Geometry's packed R-tree, and counts the overlapping pairs by a query a box. */
uint64_t peer_rtree_pairs(const qd_box *boxes, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
