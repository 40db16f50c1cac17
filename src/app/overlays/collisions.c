/* Velocities, recent contacts, and the collision that is being unfolded. */
#include "app/overlays/inspector.h"
#include "geom/segment.h"

enum {
    CONTACT_STEPS = 30,       /* a contact fades over this many */
    MOST_CONTACTS_DRAWN = 48, /* the newest in view; more would hide the bodies */
    MOST_CONTACTS_LABELLED = 6,
    LABEL_DIRECTIONS = 16
};

static const double ARROW_SIZES = 1.5; /* the usual arrow, in usual bodies */
static const double RESTING_ARROW_SECONDS = 0.5;
static const double LEAST_ARROW_PIXELS = 4;
static const double HANDLE_PIXELS = 16;   /* with less room, a handle would be in the body's way */
static const double UNFOLDED_RADII = 2.5; /* the longest arrow of an unfolded collision */
static const qd_vec2 LABEL_HALF_POINTS = {60, 10};
static const double LABEL_ROOM = 2; /* in usual labels, so that a long one fits too */

double qd_inspector_arrow_seconds(qd_inspector *inspector, const qd_simulation *simulation) {
    if (inspector->arrow_seconds == 0) {
        const qd_body_stats *stats = qd_inspector_body_stats(inspector, simulation);
        inspector->arrow_seconds = stats->rms_speed > 0
                                       ? ARROW_SIZES * stats->usual_size / stats->rms_speed
                                       : RESTING_ARROW_SECONDS;
    }
    return inspector->arrow_seconds;
}

static void draw_arrow(qd_canvas *canvas, qd_meaning meaning, qd_vec2 from, qd_vec2 along,
                       double weight) {
    if (qd_length(along) >= LEAST_ARROW_PIXELS * canvas->pixel) {
        qd_canvas_line(canvas, meaning, from, qd_add(from, along), weight);
    }
}

/* `length` is that of each half of the normal, and `push` that of each impulse. */
static void draw_contact(qd_canvas *canvas, const qd_collision *hit, double length, double push,
                         double weight) {
    qd_canvas_line(canvas, QD_MARK_NORMAL, qd_add_scaled(hit->point, hit->normal, -length),
                   qd_add_scaled(hit->point, hit->normal, length), weight);
    draw_arrow(canvas, QD_MARK_IMPULSE, hit->point, qd_scale(hit->normal, -push), weight);
    if (!qd_collision_is_with_edge(hit)) {
        draw_arrow(canvas, QD_MARK_IMPULSE, hit->point, qd_scale(hit->normal, push), weight);
    }
    qd_canvas_circle(canvas, QD_MARK_CONTACT, hit->point, 0, weight);
}

static void show_contacts(qd_overlay_context *context, qd_text *text) {
    const qd_samples *samples = &context->simulation->samples;
    const uint64_t step = context->simulation->step;
    const double size =
        qd_inspector_body_stats(context->inspector, context->simulation)->usual_size;
    uint32_t count = 0;
    double most = DBL_MIN;
    for (uint32_t back = 0; back < samples->contact_count; back++) {
        const qd_recent_contact *contact = qd_samples_contact(samples, back);
        if (step - contact->step < CONTACT_STEPS) {
            count++;
            most = qd_max(most, contact->collision.impulse);
        }
    }
    const bool has_room = size >= LEAST_ARROW_PIXELS * context->canvas.pixel;
    for (uint32_t back = 0, drawn = 0;
         has_room && back < samples->contact_count && drawn < MOST_CONTACTS_DRAWN; back++) {
        const qd_recent_contact *contact = qd_samples_contact(samples, back);
        const qd_collision *hit = &contact->collision;
        if (step - contact->step >= CONTACT_STEPS ||
            qd_box_distance_squared(context->canvas.view, hit->point) > 0) {
            continue;
        }
        drawn++;
        draw_contact(&context->canvas, hit, ARROW_SIZES * size, size * hit->impulse / most,
                     1 - (double)(step - contact->step) / CONTACT_STEPS);
        if (count <= MOST_CONTACTS_LABELLED) {
            qd_canvas_callout(&context->canvas, QD_MARK_IMPULSE_LABEL,
                              qd_box_around(hit->point, (qd_vec2){size / 2, size / 2}),
                              "impulse %s", qd_word_length(hit->impulse).text);
        }
    }
    qd_word_row(text, "recent contacts", "%s%s", count == QD_CONTACTS_KEPT ? "over " : "",
                qd_number_grouped(count).text);
    if (count > 0) {
        qd_word_row(text, "largest impulse", "%s", qd_word_length(most).text);
    }
}

static void show_handle(qd_overlay_context *context, double seconds) {
    uint32_t items[QD_MOST_SELECTED];
    if (!context->canvas.frame->is_paused ||
        qd_inspector_find_selected(context->inspector, context->side, items) == 0) {
        return;
    }
    const qd_body_ref body = qd_world_item(context->side->world, items[0]);
    if (body.slice->role != QD_ROLE_FREE) {
        return;
    }
    const qd_vec2 arrow = qd_scale(body.slice->velocity[body.row], seconds);
    if (qd_max(qd_length(arrow), body.slice->half[body.row].x) >=
        HANDLE_PIXELS * context->canvas.pixel) {
        qd_canvas_circle(&context->canvas, QD_MARK_VELOCITY_HANDLE,
                         qd_add(body.slice->position[body.row], arrow), 0, 0);
    }
}

qd_status qd_show_collisions(qd_overlay_context *context, qd_error *error) {
    (void)error;
    if (qd_unfolding_is_at(&context->inspector->unfolding, context->simulation->step)) {
        return QD_OK;
    }
    const double seconds = qd_inspector_arrow_seconds(context->inspector, context->simulation);
    qd_text text = qd_overlay_panel(context, QD_PANEL_COLLISION);
    qd_text_add(&text, "An arrow reaches as far as its body goes in %s seconds.",
                qd_word_length(seconds).text);
    show_handle(context, seconds);
    show_contacts(context, &text);
    qd_canvas_begin(&context->canvas, QD_BOTH_SIDES);
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(context->side->world, i)) != NULL; i++) {
        for (uint32_t row = 0; slice->role == QD_ROLE_FREE && row < slice->count; row++) {
            draw_arrow(&context->canvas, QD_MARK_VELOCITY, slice->position[row],
                       qd_scale(slice->velocity[row], seconds), 0);
        }
    }
    return QD_OK;
}

/* The step has ended, so the body is drawn back where it was at this stage. */
static void place_sprites(qd_overlay_context *context, uint32_t id, qd_vec2 place) {
    qd_frame *frame = context->canvas.frame;
    uint32_t item;
    if (!qd_world_find_id(context->side->world, id, &item)) {
        return;
    }
    const qd_vec2 end = qd_box_centre(qd_side_item_box(context->side, item));
    const qd_vec2 shift =
        qd_sub(qd_add(place, qd_world_image_shift(context->side->world, end, place)), end);
    for (qd_sprite *sprite = frame->sprites; sprite < frame->sprites + frame->sprite_count;
         sprite++) {
        if (sprite->id == id && sprite->kind < QD_SPRITE_WALL) {
            sprite->at = (qd_point32){sprite->at.x + (float)shift.x, sprite->at.y + (float)shift.y};
            sprite->speed = 0; /* the darkest, so that arrows show on it */
        }
    }
}

static qd_vec2 place_at(const qd_collider *body, qd_collision_stage stage) {
    return qd_add_scaled(body->overlapping, body->push, stage != QD_STAGE_OVERLAP);
}

static void draw_outline(qd_canvas *canvas, const qd_collider *body, qd_vec2 place, double weight) {
    if (body->shape == QD_SHAPE_CIRCLE) {
        qd_canvas_circle(canvas, QD_MARK_COLLIDER, place, body->radius, weight);
    } else if (body->shape == QD_SHAPE_BOX) {
        qd_canvas_box(canvas, QD_MARK_COLLIDER, qd_box_around(place, body->half), weight);
    }
}

static void draw_collider(qd_overlay_context *context, qd_collision_stage stage,
                          const qd_collider *body, double seconds) {
    qd_canvas *canvas = &context->canvas;
    const qd_vec2 place = place_at(body, stage);
    const qd_vec2 before = qd_scale(body->before.velocity, seconds);
    const qd_vec2 after = qd_scale(body->after.velocity, seconds);
    place_sprites(context, body->id, place);
    draw_outline(canvas, body, place, 1);
    if (stage == QD_STAGE_OVERLAP) {
        draw_arrow(canvas, QD_MARK_VELOCITY, place, before, 1);
    } else if (stage == QD_STAGE_SEPARATION) {
        draw_outline(canvas, body, body->overlapping, 0);
        draw_arrow(canvas, QD_MARK_PUSH, body->overlapping, body->push, 0);
    } else {
        /* The change is drawn from the old arrow's tip, so that the three make a triangle. */
        draw_arrow(canvas, QD_MARK_OLD_VELOCITY, place, before, 0);
        draw_arrow(canvas, QD_MARK_PUSH, qd_add(place, before), qd_sub(after, before), 0);
        draw_arrow(canvas, QD_MARK_VELOCITY, place, after, 1);
    }
}

/* From the nearest of the marks since `first`. */
static double clearance(const qd_frame *frame, uint32_t first, qd_vec2 point) {
    point = qd_sub(point, frame->origin);
    double least = INFINITY;
    for (const qd_overlay_mark *mark = frame->marks + first;
         mark < frame->marks + frame->mark_count; mark++) {
        const qd_box box = {{mark->a.x, mark->a.y}, {mark->b.x, mark->b.y}};
        const qd_vec2 centre = qd_box_centre(box);
        const qd_box words = qd_box_around(centre, qd_scale(qd_box_size(box), 0.5 / LABEL_ROOM));
        const double gap =
            mark->form == QD_MARK_FORM_LINE
                ? sqrt(qd_segment_distance_squared((qd_segment){box.min, box.max}, point))
            : mark->form == QD_MARK_FORM_CIRCLE
                ? qd_length(qd_sub(point, centre)) - qd_box_size(box).x / 2
                : sqrt(
                      qd_box_distance_squared(mark->form == QD_MARK_FORM_BOX ? box : words, point));
        least = qd_min(least, gap);
    }
    return least;
}

/* The room for a label beside a circle, where it hides the least of the marks since `first`. */
static qd_box clear_room(const qd_overlay_context *context, uint32_t first, qd_vec2 centre,
                         double radius) {
    const qd_canvas *canvas = &context->canvas;
    const qd_vec2 half =
        qd_scale(LABEL_HALF_POINTS, canvas->pixel * qd_max(context->inspector->view.scale, 1));
    qd_vec2 best = centre;
    double most = -INFINITY;
    for (int i = 0; i < LABEL_DIRECTIONS; i++) {
        const qd_vec2 way = {cos(2 * QD_PI * i / LABEL_DIRECTIONS),
                             sin(2 * QD_PI * i / LABEL_DIRECTIONS)};
        const qd_vec2 place =
            qd_add_scaled(centre, way, radius + fabs(way.x) * half.x + 2 * half.y);
        double room = qd_box_distance_squared(canvas->view, place) > 0 ? -radius : INFINITY;
        for (int part = -2; part <= 2; part++) {
            room = qd_min(room, clearance(canvas->frame, first,
                                          (qd_vec2){place.x + part * half.x / 2, place.y}));
        }
        best = room > most ? place : best;
        most = qd_max(most, room);
    }
    return qd_box_around(best, qd_scale(half, LABEL_ROOM));
}

static void label_unfolding(qd_overlay_context *context, uint32_t first,
                            const qd_unfolding *unfolding) {
    qd_canvas *canvas = &context->canvas;
    const bool is_separation = unfolding->stage == QD_STAGE_SEPARATION;
    if (!is_separation) {
        const bool is_overlap = unfolding->stage == QD_STAGE_OVERLAP;
        const qd_vec2 point = unfolding->collision.point;
        const qd_box room = clear_room(context, first, point, unfolding->colliders[0].radius);
        qd_canvas_line(canvas, QD_MARK_COLLIDER, point, qd_box_centre(room), 0);
        qd_canvas_label(
            canvas, is_overlap ? QD_MARK_COLLIDER_LABEL : QD_MARK_IMPULSE_LABEL, room, "%s %s",
            is_overlap ? "overlap" : "impulse",
            qd_word_length(is_overlap ? unfolding->depth : unfolding->collision.impulse).text);
    }
    for (uint32_t i = 0; i < unfolding->free_count; i++) {
        const qd_collider *body = &unfolding->colliders[i];
        qd_canvas_label(canvas, QD_MARK_COLLIDER_LABEL,
                        clear_room(context, first, place_at(body, unfolding->stage), body->radius),
                        "%s: %s %s", body->name, is_separation ? "back" : "mass",
                        qd_word_length(is_separation ? qd_length(body->push) : body->mass).text);
    }
}

qd_status qd_show_unfolding(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_unfolding *unfolding = &context->inspector->unfolding;
    if (!qd_unfolding_is_at(unfolding, context->simulation->step)) {
        return QD_OK;
    }
    double radius = 0;
    double speed = 1 / QD_MAX_MAGNITUDE;
    for (uint32_t i = 0; i < unfolding->free_count; i++) {
        const qd_collider *body = &unfolding->colliders[i];
        radius = qd_max(radius, body->radius);
        speed = qd_max(speed,
                       qd_max(qd_length(body->before.velocity), qd_length(body->after.velocity)));
    }
    const qd_collision *hit = &unfolding->collision;
    const double reach = (1 + UNFOLDED_RADII) * radius;
    qd_physics_report *report = &context->canvas.frame->physics;
    report->stage = unfolding->stage;
    report->collision_serial = unfolding->serial;
    report->collision_box = qd_box_around(hit->point, (qd_vec2){reach, reach});
    const uint32_t first = context->canvas.frame->mark_count;
    for (uint32_t i = 0; i < unfolding->free_count; i++) {
        draw_collider(context, unfolding->stage, &unfolding->colliders[i],
                      UNFOLDED_RADII * radius / speed);
    }
    draw_contact(&context->canvas, hit, reach,
                 unfolding->stage == QD_STAGE_EXCHANGE ? radius / 2 : 0, 1);
    label_unfolding(context, first, unfolding);
    qd_text text = qd_overlay_panel(context, QD_PANEL_COLLISION);
    qd_unfolding_describe(unfolding, &text);
    qd_unfolding_tabulate(unfolding, &text);
    return QD_OK;
}
