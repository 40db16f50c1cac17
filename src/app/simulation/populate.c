#include "app/simulation/populate.h"

#include "base/error.h"
#include "base/number.h"
#include "geom/survey.h"
#include "world/body.h"

#include <string.h>

enum {
    MOST_ROUNDS = 24,
    WORTHWHILE_SHARE = 1000 /* a round that houses less than one in this many is the last */
};

/* Each round offers every newcomer that is still homeless a random place, and a broad phase over
 * all the boxes says which of those are taken. */
typedef struct placing {
    qd_world *world;
    const qd_u32_array *models; /* items, in id order; newcomer n copies model n, and round again */
    uint32_t old_count;         /* the boxes before the newcomers' are the world's items */
    uint32_t wanted;
    QD_ARRAY(qd_box) boxes;
    QD_ARRAY(bool) is_refused; /* for each newcomer, in this round */
    QD_ARRAY(bool) is_housed;
    /* Adding bodies moves the world's columns, so the models are copied out first. */
    QD_ARRAY(qd_body_def) defs;
    QD_ARRAY(double) values;
} placing;

uint32_t qd_free_body_count(const qd_world *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->bodies.slice_count; i++) {
        count += world->bodies.slices[i].role == QD_ROLE_FREE ? world->bodies.slices[i].count : 0;
    }
    return count;
}

static bool note_touch(void *touches, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    (void)segment, (void)from, (void)to;
    *(bool *)touches = true;
    return false;
}

/* A polyline's box is mostly empty, so it is asked itself. */
static bool is_in_the_way(const placing *work, uint32_t item, qd_box box) {
    const qd_body_ref body = qd_bodies_at(&work->world->bodies, item);
    bool touches = body.slice->polyline == NULL;
    if (!touches) {
        qd_polyline_query_box(body.slice->polyline[body.row], box, note_touch, &touches);
    }
    return touches;
}

static bool refuse_overlaps(void *user, const qd_pair *pairs, uint32_t count) {
    placing *work = user;
    for (const qd_pair *pair = pairs; pair < pairs + count; pair++) {
        if (pair->b < work->old_count) {
            continue;
        }
        const uint32_t later = pair->b - work->old_count;
        if (pair->a < work->old_count) {
            work->is_refused.items[later] |=
                is_in_the_way(work, pair->a, work->boxes.items[pair->b]);
        } else {
            work->is_refused
                .items[work->is_housed.items[later] ? pair->a - work->old_count : later] = true;
        }
    }
    return true;
}

static void offer_places(placing *work) {
    qd_world *world = work->world;
    for (uint32_t n = 0; n < work->wanted; n++) {
        work->is_refused.items[n] = false;
        if (!work->is_housed.items[n]) {
            const qd_body_ref model =
                qd_bodies_at(&world->bodies, work->models->items[n % work->models->count]);
            const qd_vec2 half = model.slice->half[model.row];
            qd_vec2 at;
            at.x = qd_random_between(&world->progress.random, half.x, world->def.size.x - half.x);
            at.y = qd_random_between(&world->progress.random, half.y, world->def.size.y - half.y);
            work->boxes.items[work->old_count + n] = qd_box_around(at, half);
        }
    }
}

static qd_status find_places(placing *work, qd_broad *broad, uint32_t *housed, qd_error *error) {
    for (uint32_t item = 0; item < work->old_count; item++) {
        work->boxes.items[item] = qd_bodies_box(&work->world->bodies, item);
    }
    memset(work->is_housed.items, 0, work->wanted * sizeof(bool));
    uint32_t before = 0;
    for (uint32_t round = 0; round < MOST_ROUNDS && *housed < work->wanted; round++) {
        offer_places(work);
        QD_TRY(
            qd_broad_build(broad, work->boxes.items, work->boxes.count, qd_bounds_in_array, error));
        QD_TRY(qd_broad_pairs(broad, refuse_overlaps, work, error));
        for (uint32_t n = 0; n < work->wanted; n++) {
            *housed += !work->is_housed.items[n] && !work->is_refused.items[n];
            work->is_housed.items[n] |= !work->is_refused.items[n];
        }
        if (*housed - before < work->wanted / WORTHWHILE_SHARE) {
            break;
        }
        before = *housed;
    }
    return QD_OK;
}

static bool copy_models(placing *work) {
    qd_memory *memory = &work->world->memory;
    for (uint32_t n = 0; n < qd_min_u32(work->wanted, work->models->count); n++) {
        const qd_body_record model = qd_world_record(work->world, work->models->items[n]);
        const qd_geometry geometry = qd_body_record_geometry(&model);
        qd_body_def def = qd_body_def_default();
        def.shape = model.shape;
        def.geometry.count = geometry.count;
        def.velocity = model.velocity;
        def.mass = model.mass;
        def.spin = model.spin;
        if (!QD_ARRAY_PUSH(memory, &work->defs, def)) {
            return false;
        }
        for (uint32_t i = 0; i < geometry.count; i++) {
            if (!QD_ARRAY_PUSH(memory, &work->values, geometry.values[i])) {
                return false;
            }
        }
    }
    const double *values = work->values.items;
    for (uint32_t n = 0; n < work->defs.count; n++) {
        work->defs.items[n].geometry.values = values;
        values += work->defs.items[n].geometry.count;
    }
    return true;
}

static qd_status add_newcomers(placing *work, qd_broad *broad, qd_error *error) {
    qd_world *world = work->world;
    if (!QD_ARRAY_RESIZE(&world->memory, &work->boxes, (size_t)work->old_count + work->wanted) ||
        !QD_ARRAY_RESIZE(&world->memory, &work->is_refused, work->wanted) ||
        !QD_ARRAY_RESIZE(&world->memory, &work->is_housed, work->wanted) || !copy_models(work)) {
        return QD_FAIL_MEMORY(error);
    }
    uint32_t housed = 0;
    QD_TRY(find_places(work, broad, &housed, error));
    if (housed == 0) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "there is no room for more bodies");
    }
    for (uint32_t n = 0; n < work->wanted; n++) {
        if (work->is_housed.items[n]) {
            qd_body_def def = work->defs.items[n % work->models->count];
            def.position = qd_box_centre(work->boxes.items[work->old_count + n]);
            def.velocity =
                qd_scale(qd_random_direction(&world->progress.random), qd_length(def.velocity));
            QD_TRY(qd_world_add_body(world, &def, NULL, error));
        }
    }
    return QD_OK;
}

static qd_status add_copies(qd_world *world, const qd_u32_array *models, uint32_t count,
                            qd_error *error) {
    if (models->count == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no free body to copy; add one first");
    }
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = "quadtree:cache=off";
    def.allocator = world->def.allocator;
    qd_broad *broad;
    QD_TRY(qd_broad_create(&def, &broad, error));
    placing work = {
        .world = world, .models = models, .old_count = world->bodies.count, .wanted = count};
    const qd_random random = world->progress.random;
    const qd_status status = add_newcomers(&work, broad, error);
    if (status != QD_OK) {
        world->progress.random = random;
    }
    qd_broad_destroy(broad);
    QD_ARRAY_FREE(&world->memory, &work.boxes);
    QD_ARRAY_FREE(&world->memory, &work.is_refused);
    QD_ARRAY_FREE(&world->memory, &work.is_housed);
    QD_ARRAY_FREE(&world->memory, &work.defs);
    QD_ARRAY_FREE(&world->memory, &work.values);
    return status;
}

static qd_status remove_from(qd_world *world, const qd_u32_array *items, uint32_t first,
                             qd_error *error) {
    const uint32_t count = items->count - first;
    qd_entity *doomed = qd_allocate(&world->memory, count, sizeof *doomed);
    if (doomed == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        doomed[i] = qd_world_entity_of(world, items->items[first + i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        (void)qd_world_remove_body(world, doomed[i], NULL);
    }
    qd_free(&world->memory, doomed);
    return QD_OK;
}

qd_status qd_populate(qd_world *world, uint32_t wanted, qd_error *error) {
    if (wanted > QD_MAX_BODIES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a world can hold %s bodies",
                       qd_number_grouped(QD_MAX_BODIES).text);
    }
    qd_u32_array items = {0};
    qd_status status = qd_world_items_by_id(world, &items, error);
    if (status == QD_OK) {
        const uint32_t all = items.count;
        items.count = 0;
        for (uint32_t i = 0; i < all; i++) {
            items.items[items.count] = items.items[i];
            items.count += items.items[i] >= world->bodies.static_count;
        }
        status = wanted > items.count ? add_copies(world, &items, wanted - items.count, error)
                                      : remove_from(world, &items, wanted, error);
    }
    QD_ARRAY_FREE(&world->memory, &items);
    return status;
}
