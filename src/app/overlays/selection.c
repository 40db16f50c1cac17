/* The selected bodies or boxes, and their state. */
#include "app/overlays/inspector.h"

static void word_agent(qd_text *text, const qd_world *world, uint32_t agent) {
    static const char *const doing[] = {[QD_AGENT_WAITING] = "waiting to search for",
                                        [QD_AGENT_SEARCHING] = "searching for",
                                        [QD_AGENT_WALKING] = "walking to",
                                        [QD_AGENT_AT_GOAL] = "at its goal,",
                                        [QD_AGENT_UNREACHABLE] = "unable to reach"};
    qd_agent_info info;
    if (qd_world_get_agent(world, agent, &info)) {
        qd_text_add(text, " It is %s tile %d, %d.", doing[info.state], info.goal.x, info.goal.y);
    }
}

static void word_place(qd_text *text, qd_box box, const char *at, qd_vec2 point) {
    const qd_vec2 size = qd_box_size(box);
    qd_text_add(text, "%s by %s, %s ", qd_word_length(size.x).text, qd_word_length(size.y).text,
                at);
    qd_word_point(text, point);
    qd_text_add(text, ".");
}

static void word_box(qd_text *text, const qd_side *side, uint32_t item) {
    const qd_box box = qd_side_item_box(side, item);
    const bool is_static = side->boxes->is_static != NULL && side->boxes->is_static[item];
    qd_text_add(text, is_static ? " is static, " : " is ");
    word_place(text, box, "with its centre at", qd_box_centre(box));
}

static void word_traits(qd_text *text, const qd_world *world, uint32_t item) {
    double sizes[2];
    qd_body_def def = qd_body_def_default();
    qd_world_get_body_def(world, qd_world_entity_of(world, item), &def, sizes);
    qd_text_add(text, def.is_sensor ? " It is a sensor: bodies pass through it." : "");
    qd_text_add(text, def.is_kinematic ? " It is kinematic: nothing pushes it." : "");
    qd_text_add(text, def.is_bullet ? " It is a bullet: it is swept against moving bodies." : "");
    if (def.steer.speed != 0) {
        qd_text_add(text, " It is steered to ");
        qd_word_point(text, def.steer.to);
        qd_text_add(text, " at speed %g.", def.steer.speed);
    }
    if (def.one_way.x != 0 || def.one_way.y != 0) {
        const bool is_level = fabs(def.one_way.y) >= fabs(def.one_way.x);
        qd_text_add(text, " It is one-way: it blocks only what comes from %s.",
                    is_level ? (def.one_way.y < 0 ? "above" : "below")
                             : (def.one_way.x < 0 ? "the left" : "the right"));
    }
    if (def.restitution != 1) {
        qd_text_add(text, " Restitution %g.", def.restitution);
    }
    if (def.damping != 0) {
        qd_text_add(text, " Damping %g.", def.damping);
    }
    if (def.force.x != 0 || def.force.y != 0) {
        qd_text_add(text, " Force ");
        qd_word_point(text, def.force);
        qd_text_add(text, ".");
    }
    if (def.layers != UINT32_MAX || def.mask != UINT32_MAX) {
        qd_text_add(text, " Layers 0x%x, mask 0x%x.", def.layers, def.mask);
    }
}

static void word_body(qd_text *text, const qd_world *world, uint32_t item) {
    qd_body_info body;
    if (!qd_world_get_body(world, qd_world_entity_of(world, item), &body)) {
        return;
    }
    qd_text_add(text, " is a %s%s, ", body.is_static ? "static " : "",
                body.shape != NULL ? body.shape->name : "polyline");
    word_place(text, body.bounds, "at", body.position);
    const uint32_t id = qd_world_id_of(world, item);
    if (id >= QD_FIRST_AGENT_ID) {
        word_agent(text, world, id - QD_FIRST_AGENT_ID);
    } else if (!body.is_static) {
        qd_text_add(text, " Mass %s; velocity ", qd_word_length(body.mass).text);
        qd_word_point(text, body.velocity);
        qd_text_add(text, body.spin != 0 ? "; spin " : "");
        qd_text_add(text, "%s.", body.spin != 0 ? qd_word_length(body.spin).text : "");
    }
    word_traits(text, world, item);
}

void qd_selected_describe(qd_side *side, uint32_t item, qd_text *text) {
    const qd_names names = qd_side_names(side);
    if (qd_side_tag(side, item).id < QD_FIRST_WALL_ID) {
        qd_text_add(text, side->world != NULL ? "Body " : "Box ");
    }
    qd_word_item(text, &names, item);
    if (side->world != NULL) {
        word_body(text, side->world, item);
    } else {
        word_box(text, side, item);
    }
}

static void report_body(qd_body_ref body, qd_physics_report *report) {
    if (body.slice->role == QD_ROLE_FREE) {
        report->mass = body.slice->mass[body.row];
        report->size = 2 * qd_max(body.slice->half[body.row].x, body.slice->half[body.row].y);
        report->velocity = body.slice->velocity[body.row];
    }
}

/* The step has ended, so the body's state would give away what the collision's table holds back. */
static bool is_held_back(const qd_overlay_context *context, uint32_t item) {
    const qd_unfolding *unfolding = &context->inspector->unfolding;
    return unfolding->stage != QD_STAGE_EXCHANGE &&
           qd_unfolding_has_body(unfolding, context->simulation->step,
                                 qd_side_tag(context->side, item).id);
}

qd_status qd_show_selection(qd_overlay_context *context, qd_error *error) {
    (void)error;
    qd_side *side = context->side;
    uint32_t items[QD_MOST_SELECTED];
    const uint32_t count = qd_inspector_find_selected(context->inspector, context->side, items);
    for (uint32_t i = 0; i < count; i++) {
        qd_text text = qd_overlay_panel(context, QD_PANEL_SELECTION);
        if (is_held_back(context, items[i])) {
            qd_text_add(&text, "Body %u is in mid-collision.", qd_side_tag(side, items[i]).id);
            continue;
        }
        qd_canvas_box(&context->canvas, QD_MARK_SELECTED, qd_side_item_box(side, items[i]), i);
        qd_selected_describe(side, items[i], &text);
    }
    if (count > 0 && side->world != NULL && !is_held_back(context, items[0])) {
        report_body(qd_world_item(side->world, items[0]), &context->canvas.frame->physics);
    }
    if (count == 2) {
        qd_overlay_link(context, qd_side_item_box(side, items[0]),
                        qd_side_item_box(side, items[1]));
    } else if (count < context->inspector->selected_count) {
        qd_text text = qd_overlay_panel(context, QD_PANEL_SELECTION);
        qd_text_add(&text, "The selected body is not in this step.");
    }
    return QD_OK;
}
