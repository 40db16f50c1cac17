/* A spatial index on any broad phase: keep your boxes in it, and ask for pairs or for what is near.
 *
 * Changes are cheap, and are taken in together when they are next needed, so every answer is up to
 * date. Boxes that stay still cost little. Callbacks may query the index and change it: the call
 * under way goes on with the boxes as they were, but leaves out any that have been removed. The
 * entries that it reports show the boxes as they are now. */
#ifndef QUADRILLE_INDEX_H
#define QUADRILLE_INDEX_H

#include <quadrille/broad.h>

typedef struct qd_index qd_index;

/* Names a box until it is removed, and is refused from then on. All zero names none. */
typedef struct qd_handle {
    uint32_t slot, generation;
} qd_handle;

#define QD_ALL_LAYERS 0xFFFFFFFFU

/* A box, and what you keep with it. */
typedef struct qd_index_entry {
    qd_handle handle;
    qd_box box;
    void *data;
    /* A bit for each layer that it is on, and for each that it meets. Two boxes are a pair only if
     * each is on a layer that the other meets. One that is on no layer costs nothing. */
    uint32_t layers, mask;
} qd_index_entry;

/* `def` chooses the broad phase, as for qd_broad_create. If it names none, the index takes "rtree",
 * which it changes in place; or "auto" while it is used only for the pairs of boxes that move. */
QD_API qd_status qd_index_create(const qd_broad_def *def, qd_index **index, qd_error *error);
/* Destroy its iterators first. */
QD_API void qd_index_destroy(qd_index *index);

/* The box starts on all layers, and meets all. One that is not finite or has a negative size is
 * refused. `data` is yours, and may be anything. `handle` may be NULL. */
QD_API qd_status qd_index_add(qd_index *index, qd_box box, void *data, qd_handle *handle,
                              qd_error *error);
/* These never allocate. */
QD_API qd_status qd_index_move(qd_index *index, qd_handle handle, qd_box box, qd_error *error);
QD_API qd_status qd_index_remove(qd_index *index, qd_handle handle, qd_error *error);
QD_API qd_status qd_index_set_layers(qd_index *index, qd_handle handle, uint32_t layers,
                                     uint32_t mask, qd_error *error);
QD_API qd_status qd_index_get(const qd_index *index, qd_handle handle, qd_index_entry *entry,
                              qd_error *error);
QD_API uint32_t qd_index_count(const qd_index *index);

/* As `count` calls of qd_index_add or qd_index_move, but a failure changes nothing. `data` and the
 * new `handles` may be NULL. Many changes are taken in on every lane of the def's jobs. */
QD_API qd_status qd_index_add_many(qd_index *index, const qd_box *boxes, void *const *data,
                                   uint32_t count, qd_handle *handles, qd_error *error);
QD_API qd_status qd_index_move_many(qd_index *index, const qd_handle *handles, const qd_box *boxes,
                                    uint32_t count, qd_error *error);

/* Takes in the changes now. Afterwards, and until the next change, any number of threads may make
 * queries at once. Inside a callback, this and the calls that find pairs are refused if there are
 * changes to take in. */
QD_API qd_status qd_index_refresh(qd_index *index, qd_error *error);

/* The index owns the result. `pairs` is counted before the layers are applied, among the boxes that
 * are on any. */
QD_API const qd_broad_stats *qd_index_get_stats(const qd_index *index);

/* Callbacks return false to stop early. Their entries are valid until they return. */
typedef bool qd_index_pair_fn(void *user, const qd_index_entry *a, const qd_index_entry *b);

/* Reports each overlapping pair once, in no particular order, without storing them. */
QD_API qd_status qd_index_pairs(qd_index *index, qd_index_pair_fn *report, void *user,
                                qd_error *error);

/* The same pairs, one at a time, in an order that does not depend on the broad phase. Its memory
 * grows with the boxes, not with the pairs. Between calls you may query and change the index, as
 * inside a callback. */
typedef struct qd_pair_iterator qd_pair_iterator;

QD_API qd_status qd_pair_iterator_create(qd_index *index, qd_pair_iterator **iterator,
                                         qd_error *error);
QD_API void qd_pair_iterator_destroy(qd_pair_iterator *iterator);
/* False when there are no more. While an iterator has more, the index refuses to refresh. */
QD_API bool qd_pair_iterator_next(qd_pair_iterator *iterator, qd_index_entry *a, qd_index_entry *b);

/* Queries find the boxes that are on a layer in `mask`, each once. They cannot fail; one with a NaN
 * in it finds nothing. A distance from a point goes by its square, so above 1e154 it counts as
 * infinite, and below 1e-154 it fades to 0. */
typedef bool qd_index_entry_fn(void *user, const qd_index_entry *entry);

QD_API void qd_index_query_box(qd_index *index, qd_box box, uint32_t mask,
                               qd_index_entry_fn *report, void *user);
QD_API void qd_index_query_point(qd_index *index, qd_vec2 point, uint32_t mask,
                                 qd_index_entry_fn *report, void *user);

typedef struct qd_index_hit {
    qd_index_entry entry;
    double distance; /* 0 from inside the box; along a ray, in lengths of its direction */
} qd_index_hit;

typedef bool qd_index_hit_fn(void *user, const qd_index_hit *hit);

/* The boxes within `radius` of `centre`, in no particular order. */
QD_API void qd_index_query_radius(qd_index *index, qd_vec2 centre, double radius, uint32_t mask,
                                  qd_index_hit_fn *report, void *user);

/* The ray is origin + t * direction, for t from 0 to `limit`, which may be infinite. Hits come in
 * no particular order. */
QD_API void qd_index_query_ray(qd_index *index, qd_vec2 origin, qd_vec2 direction, double limit,
                               uint32_t mask, qd_index_hit_fn *report, void *user);
/* The first hit alone; false if there is none. Of two as near, the lower slot wins. */
QD_API bool qd_index_cast_ray(qd_index *index, qd_vec2 origin, qd_vec2 direction, double limit,
                              uint32_t mask, qd_index_hit *hit);

/* Writes the `k` boxes nearest `point` and within `limit` of it, which may be infinite, to `hits`:
 * nearest first, and then by slot. Returns how many there are. */
QD_API uint32_t qd_index_query_nearest(qd_index *index, qd_vec2 point, double limit, uint32_t mask,
                                       qd_index_hit *hits, uint32_t k);

/* `count` queries at once, on every lane of the def's jobs, so only one thread at a time may call
 * these. Query i finds counts[i] boxes, and writes the first `most` from handles[i * most] on. */
QD_API void qd_index_query_boxes(qd_index *index, const qd_box *boxes, uint32_t count,
                                 uint32_t mask, qd_handle *handles, uint32_t most,
                                 uint32_t *counts);
/* A ray that hits nothing gets a handle of all zero, and an infinite distance. */
QD_API void qd_index_cast_rays(qd_index *index, const qd_vec2 *origins, const qd_vec2 *directions,
                               uint32_t count, double limit, uint32_t mask, qd_index_hit *hits);
/* Query i writes counts[i] hits, from hits[i * k] on. */
QD_API void qd_index_query_nearest_many(qd_index *index, const qd_vec2 *points, uint32_t count,
                                        double limit, uint32_t mask, qd_index_hit *hits, uint32_t k,
                                        uint32_t *counts);

#endif
