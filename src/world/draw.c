#include <quadrille/draw.h>
#include <quadrille/inspect.h>

#include "base/def.h"
#include "broad/index/index.h"
#include "geom/polyline.h"
#include "geom/wrap.h"
#include "physics/exact/exact.h"
#include "world/agents.h"

void qd_world_cells(const qd_world *world, qd_box view, qd_cell_fn *visit, void *user) {
    if (world->def.solver != QD_SOLVER_EXACT) {
        qd_broad_cells(world->broad, view, visit, user);
    } else if (world->exact != NULL) {
        qd_exact_cells(world->exact, view, visit, user);
    }
}

typedef struct drawing {
    qd_draw draw;
    qd_draw_source source; /* of the shapes that come next */
    const qd_broad *broad;
    double radius; /* of the polyline being drawn */
    qd_vec2 shift; /* likewise */
    bool is_stopped;
} drawing;

static qd_status begin(drawing *work, const qd_draw *draw, qd_error *error) {
    *work = (drawing){0};
    return qd_def_read(&work->draw, sizeof work->draw, draw, "qd_draw", error);
}

static bool wants(const drawing *work, uint32_t kinds) {
    return !work->is_stopped && (work->draw.kinds & kinds) != 0;
}

static bool shows(const drawing *work, qd_box bounds) {
    return wants(work, work->source.kind) && qd_box_overlaps(bounds, work->draw.view);
}

/* These two return whether to go on. */
static bool draw_box(drawing *work, qd_box box) {
    if (work->draw.box != NULL && shows(work, box)) {
        work->is_stopped = !work->draw.box(work->draw.user, &work->source, box);
    }
    return !work->is_stopped;
}

static bool draw_segment(drawing *work, qd_vec2 from, qd_vec2 to, double radius) {
    const qd_box bounds = qd_segment_bounds((qd_segment){from, to});
    if (work->draw.segment != NULL && shows(work, qd_box_grown(bounds, radius))) {
        work->is_stopped = !work->draw.segment(work->draw.user, &work->source, from, to, radius);
    }
    return !work->is_stopped;
}

static bool draw_cell(void *user, const qd_cell *cell) {
    drawing *work = user;
    const qd_vec2 size = qd_box_size(cell->box);
    work->source =
        (qd_draw_source){.kind = QD_DRAW_CELLS, .depth = cell->depth, .load = cell->load};
    return qd_max(size.x, size.y) >= work->draw.detail && draw_box(work, cell->box);
}

static bool draw_item(void *user, uint32_t item) {
    drawing *work = user;
    work->source = (qd_draw_source){.kind = QD_DRAW_ITEMS, .id = item};
    return draw_box(work, qd_broad_item_box(work->broad, item));
}

qd_status qd_broad_draw(const qd_broad *broad, const qd_draw *draw, qd_error *error) {
    drawing work;
    QD_TRY(begin(&work, draw, error));
    work.broad = broad;
    if (wants(&work, QD_DRAW_CELLS)) {
        qd_broad_cells(broad, work.draw.view, draw_cell, &work);
    }
    if (wants(&work, QD_DRAW_ITEMS)) {
        qd_broad_query_box(broad, work.draw.view, draw_item, &work);
    }
    return QD_OK;
}

qd_status qd_index_draw(qd_index *index, const qd_draw *draw, qd_error *error) {
    drawing work;
    QD_TRY(begin(&work, draw, error));
    QD_TRY(qd_index_refresh(index, error));
    if (wants(&work, QD_DRAW_CELLS)) {
        qd_broad_cells(index->broad, work.draw.view, draw_cell, &work);
    }
    /* A query would miss a box that is on no layer. */
    for (uint32_t i = 0; wants(&work, QD_DRAW_ITEMS) && i < index->slots.count; i++) {
        const qd_index_slot *slot = &index->slots.items[i];
        if (qd_index_slot_is_used(slot)) {
            work.source = (qd_draw_source){.kind = QD_DRAW_ITEMS, .entry = &slot->entry};
            (void)draw_box(&work, slot->entry.box);
        }
    }
    return QD_OK;
}

static bool draw_polyline_segment(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    (void)segment;
    drawing *work = user;
    return draw_segment(work, qd_add(from, work->shift), qd_add(to, work->shift), work->radius);
}

/* `shift` takes it to another of its images in periodic space. */
static void draw_body(drawing *work, const qd_world *world, qd_body_ref body, qd_vec2 shift) {
    const qd_draw *draw = &work->draw;
    const qd_body_slice *slice = body.slice;
    const qd_vec2 centre = qd_add(slice->position[body.row], shift);
    const qd_box bounds = qd_box_around(centre, slice->half[body.row]);
    if (!shows(work, bounds)) {
        return;
    }
    work->source.id = slice->id[body.row];
    work->source.entity = qd_world_entity_of(world, slice->first + body.row);
    const uint8_t shape = slice->shape[body.row];
    if (shape == QD_SHAPE_BOX) {
        (void)draw_box(work, bounds);
    } else if (shape == QD_SHAPE_CIRCLE && draw->circle != NULL) {
        work->is_stopped =
            !draw->circle(draw->user, &work->source, centre, slice->half[body.row].x);
    } else if (shape == QD_SHAPE_POLYLINE) {
        work->radius = qd_polyline_radius(slice->polyline[body.row]);
        work->shift = shift;
        qd_polyline_outline(slice->polyline[body.row], qd_box_shifted(draw->view, qd_negate(shift)),
                            draw->detail, draw_polyline_segment, work);
    } else if (shape >= QD_SHAPE_FIRST_GENERAL && draw->polygon != NULL) {
        qd_vec2 points[QD_MAX_OUTLINE];
        const uint32_t count = qd_world_body_outline(world, work->source.entity, points);
        for (uint32_t i = 0; i < count; i++) {
            points[i] = qd_add(points[i], shift);
        }
        work->is_stopped = !draw->polygon(draw->user, &work->source, points, count);
    }
}

/* The kinds that a slice may hold. */
static uint32_t kinds_in(const qd_body_slice *slice) {
    static const uint32_t kinds[] = {[QD_ROLE_STATIC] = QD_DRAW_STATIC | QD_DRAW_WALLS,
                                     [QD_ROLE_FREE] = QD_DRAW_FREE,
                                     [QD_ROLE_AGENT] = QD_DRAW_AGENTS,
                                     [QD_ROLE_KINEMATIC] = QD_DRAW_FREE};
    return slice->polyline != NULL ? QD_DRAW_POLYLINES : kinds[slice->role];
}

static void draw_slice(drawing *work, const qd_world *world, const qd_body_slice *slice) {
    const qd_space *space = &world->bodies.space;
    const uint32_t kinds = kinds_in(slice);
    for (uint32_t row = 0; wants(work, kinds) && row < slice->count; row++) {
        const uint32_t excluded =
            slice->id[row] < QD_FIRST_WALL_ID ? QD_DRAW_WALLS : QD_DRAW_STATIC;
        work->source = (qd_draw_source){.kind = (qd_draw_kind)(kinds & ~excluded)};
        for (uint32_t image = 0; image < (space->is_periodic ? QD_WRAP_SHIFTS : 1); image++) {
            const qd_vec2 shift = qd_wrap_shift(space->size, image);
            const qd_box box = qd_box_around(qd_add(slice->position[row], shift), slice->half[row]);
            if (image == 0 || (box.max.x > 0 && box.min.x < space->size.x && box.max.y > 0 &&
                               box.min.y < space->size.y)) {
                draw_body(work, world, (qd_body_ref){slice, row}, shift);
            }
        }
    }
}

static void draw_path(drawing *work, const qd_world *world, uint32_t agent, qd_agent_info info) {
    const qd_route *route = &world->agents.crowd->agents[agent].route;
    const qd_vec2 size = qd_tile_size(&world->def);
    work->source = (qd_draw_source){
        .kind = QD_DRAW_PATHS, .id = QD_FIRST_AGENT_ID + agent, .entity = info.body};
    (void)draw_box(work, qd_tiles_box(size, (qd_tile_rect){info.goal.x, info.goal.y, 1, 1}));
    qd_vec2 from = info.position;
    qd_tile corner = route->tile;
    for (uint32_t i = route->next; i < route->count; i++) {
        const qd_tile step = QD_STEPS[qd_leg_direction(route->legs[i])];
        corner.x += step.x * qd_leg_moves(route->legs[i]);
        corner.y += step.y * qd_leg_moves(route->legs[i]);
        const qd_vec2 to = qd_multiply(size, qd_tile_centre(corner));
        (void)draw_segment(work, from, to, 0);
        from = to;
    }
}

qd_status qd_world_draw(qd_world *world, const qd_draw *draw, qd_error *error) {
    drawing work;
    QD_TRY(begin(&work, draw, error));
    QD_TRY(qd_world_gather(world, error));
    if (wants(&work, QD_DRAW_CELLS)) {
        qd_world_cells(world, work.draw.view, draw_cell, &work);
    }
    for (uint32_t i = 0; i < world->bodies.slice_count; i++) {
        draw_slice(&work, world, &world->bodies.slices[i]);
    }
    qd_agent_info info;
    for (uint32_t i = 0; wants(&work, QD_DRAW_PATHS) && qd_world_get_agent(world, i, &info); i++) {
        draw_path(&work, world, i, info);
    }
    for (uint32_t i = 0; wants(&work, QD_DRAW_CONTACTS) && i < world->collisions.count; i++) {
        const qd_collision *contact = &world->collisions.items[i];
        work.source = (qd_draw_source){.kind = QD_DRAW_CONTACTS, .collision = contact};
        (void)draw_segment(&work, contact->point,
                           qd_add_scaled(contact->point, contact->normal, work.draw.normal_length),
                           0);
    }
    return QD_OK;
}
