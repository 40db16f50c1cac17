#include "app/overlays/unfolding.h"

#include "app/simulation/samples.h"

/* A sum this small beside its terms is rounding, and is shown as 0. */
static const double ROUNDING = 1e-12;

static bool find_item(const qd_world *world, qd_entity body, uint32_t *item) {
    for (*item = 0; *item < qd_world_item_count(world); ++*item) {
        const qd_entity entity = qd_world_entity_of(world, *item);
        if (entity.index == body.index && entity.generation == body.generation) {
            return true;
        }
    }
    return false;
}

static bool has_two_free_bodies(const qd_transfer *transfer) {
    return qd_length(transfer->bodies[1].position) > 0;
}

static qd_collider collider_of(qd_side *side, qd_entity entity, const qd_transfer_body *state) {
    qd_collider collider = {
        .overlapping = state->position, .before = state->before, .after = state->after};
    qd_text name = qd_text_over(collider.name, sizeof collider.name);
    uint32_t item;
    if (!find_item(side->world, entity, &item)) {
        qd_text_add(&name, "the world's edge");
        return collider;
    }
    const qd_body_ref body = qd_world_item(side->world, item);
    collider.id = body.slice->id[body.row];
    collider.shape = (qd_shape_index)body.slice->shape[body.row];
    collider.half = body.slice->half[body.row];
    collider.mass = body.slice->mass[body.row];
    collider.inertia = body.slice->inertia != NULL ? body.slice->inertia[body.row] : 0;
    collider.radius = qd_max(collider.half.x, collider.half.y);
    const qd_names names = qd_side_names(side);
    qd_text_add(&name, "%s", collider.id < QD_FIRST_WALL_ID ? "body " : "");
    qd_word_item(&name, &names, item);
    return collider;
}

static void take(qd_unfolding *unfolding, qd_side *side, uint32_t place) {
    uint32_t count;
    const qd_collision *collision = &qd_world_collisions(side->world, &count)[place];
    const qd_transfer *transfer = qd_world_transfer(side->world, place);
    *unfolding =
        (qd_unfolding){.stage = QD_STAGE_OVERLAP,
                       .serial = unfolding->serial + 1,
                       .step = qd_world_get_stats(side->world)->steps,
                       .place = place,
                       .collision = *collision,
                       .depth = qd_max(transfer->depth, 0),
                       .free_count = has_two_free_bodies(transfer) ? 2 : 1,
                       .colliders = {collider_of(side, collision->a, &transfer->bodies[0]),
                                     collider_of(side, collision->b, &transfer->bodies[1])}};
    qd_collider *a = &unfolding->colliders[0];
    qd_collider *b = &unfolding->colliders[1];
    const qd_vec2 overlap = qd_scale(collision->normal, unfolding->depth);
    if (unfolding->free_count == 1) {
        a->push = qd_negate(overlap);
        return;
    }
    if ((side->defects & QD_DEFECT_NO_SEPARATION) == 0) {
        a->push = qd_scale(overlap, -b->mass / (a->mass + b->mass));
        b->push = qd_scale(overlap, a->mass / (a->mass + b->mass));
    }
    a->overlapping = qd_sub(a->overlapping, a->push);
    b->overlapping = qd_sub(b->overlapping, b->push);
    b->overlapping =
        qd_add(b->overlapping, qd_world_image_shift(side->world, a->overlapping, b->overlapping));
}

bool qd_unfolding_begin(qd_unfolding *unfolding, qd_side *side, uint32_t place,
                        const uint32_t *id) {
    uint32_t count;
    const qd_collision *collisions = qd_world_collisions(side->world, &count);
    uint32_t item = 0;
    if (qd_world_transfer(side->world, place) == NULL ||
        (id != NULL && !qd_world_find_id(side->world, *id, &item))) {
        return false;
    }
    const uint32_t index = id != NULL ? qd_world_entity_of(side->world, item).index : 0;
    for (uint32_t i = place; i < count; i++) {
        const qd_collision *hit = &collisions[i];
        if (id == NULL ? has_two_free_bodies(qd_world_transfer(side->world, i))
                       : hit->a.index == index ||
                             (hit->b.index == index && !qd_collision_is_with_edge(hit))) {
            take(unfolding, side, i);
            return true;
        }
    }
    if (id == NULL) {
        take(unfolding, side, place);
    }
    return id == NULL;
}

static qd_vec2 rounded_off(qd_vec2 v, double scale) {
    return (qd_vec2){fabs(v.x) > ROUNDING * scale ? v.x : 0,
                     fabs(v.y) > ROUNDING * scale ? v.y : 0};
}

static qd_vec2 velocity_of(const qd_collider *body, bool is_after) {
    return rounded_off(is_after ? body->after.velocity : body->before.velocity,
                       qd_length(body->before.velocity) + qd_length(body->after.velocity));
}

typedef struct totals {
    qd_vec2 momentum;
    double energy;
    double closing; /* at the contact, along the normal */
} totals;

static totals totals_of(const qd_unfolding *unfolding, bool is_after) {
    totals sum = {0};
    double scale = 0;
    for (uint32_t i = 0; i < unfolding->free_count; i++) {
        const qd_collider *body = &unfolding->colliders[i];
        const qd_twist twist = is_after ? body->after : body->before;
        sum.momentum = qd_add_scaled(sum.momentum, twist.velocity, body->mass);
        sum.energy += (body->mass * qd_dot(twist.velocity, twist.velocity) +
                       body->inertia * twist.spin * twist.spin) /
                      2;
        const qd_vec2 normal = unfolding->collision.normal;
        const double lever =
            qd_cross(qd_sub(unfolding->collision.point, body->overlapping), normal);
        sum.closing += (i == 0 ? 1 : -1) * (qd_dot(twist.velocity, normal) + twist.spin * lever);
        scale += body->mass * qd_length(twist.velocity);
    }
    sum.momentum = rounded_off(sum.momentum, scale);
    return sum;
}

static void describe_overlap(const qd_unfolding *unfolding, qd_text *text) {
    qd_text_add(text, "overlap. At step %s, %s meets %s at ",
                qd_number_grouped(unfolding->step).text, unfolding->colliders[0].name,
                unfolding->colliders[1].name);
    qd_word_point(text, unfolding->collision.point);
    if (unfolding->depth > 0) {
        qd_text_add(text, ". They overlap by %s.", qd_word_length(unfolding->depth).text);
    } else {
        qd_text_add(text, ". They only touch, since the time of impact was found.");
    }
    qd_text_add(text, " The normal is ");
    qd_word_point(text, rounded_off(unfolding->collision.normal, 1));
    qd_text_add(text, ".");
}

static void describe_separation(const qd_unfolding *unfolding, qd_text *text) {
    const qd_collider *a = &unfolding->colliders[0];
    const qd_collider *b = &unfolding->colliders[1];
    qd_text_add(text, "separation. ");
    if (unfolding->depth == 0) {
        qd_text_add(text, "With no overlap, nothing has to be moved.");
    } else if (unfolding->free_count == 1) {
        qd_text_add(text, "Since %s cannot be pushed, %s goes back the whole %s.", b->name, a->name,
                    qd_word_length(unfolding->depth).text);
    } else if (qd_length(a->push) + qd_length(b->push) == 0) {
        qd_text_add(text,
                    "It is off, so they still overlap, and may bounce again at the next step.");
    } else {
        qd_text_add(text,
                    "Along the normal, %s of mass %s goes back %s, and %s of mass %s goes back %s. "
                    "So their centre of mass stays where it is.",
                    a->name, qd_word_length(a->mass).text, qd_word_length(qd_length(a->push)).text,
                    b->name, qd_word_length(b->mass).text, qd_word_length(qd_length(b->push)).text);
    }
}

static void describe_exchange(const qd_unfolding *unfolding, qd_text *text) {
    const qd_collider *a = &unfolding->colliders[0];
    const qd_collider *b = &unfolding->colliders[1];
    const bool is_pair = unfolding->free_count == 2;
    qd_text_add(text, "exchange. An impulse of %s acts along the normal%s.",
                qd_word_length(unfolding->collision.impulse).text,
                is_pair ? ", equal and opposite on the two" : "");
    if (a->before.spin != a->after.spin || b->before.spin != b->after.spin) {
        qd_text_add(text, " It is off centre, so it changes spin too.");
        return;
    }
    qd_text_add(
        text, " It is the %s, %s, times the change in closing speed, %s.",
        is_pair ? "reduced mass" : "mass",
        qd_word_length(is_pair ? a->mass * b->mass / (a->mass + b->mass) : a->mass).text,
        qd_word_length(totals_of(unfolding, false).closing - totals_of(unfolding, true).closing)
            .text);
}

void qd_unfolding_describe_outcome(const qd_unfolding *unfolding, qd_text *text) {
    const totals before = totals_of(unfolding, false);
    const totals after = totals_of(unfolding, true);
    for (uint32_t i = 0; i < unfolding->free_count; i++) {
        qd_text_add(text, i == 0 ? " Then %s has velocity " : ", and %s has ",
                    unfolding->colliders[i].name);
        qd_word_point(text, velocity_of(&unfolding->colliders[i], true));
    }
    qd_text_add(text, ". Momentum was ");
    qd_word_point(text, before.momentum);
    qd_text_add(text, " and is ");
    qd_word_point(text, after.momentum);
    if (unfolding->free_count == 1) {
        qd_text_add(text, ": %s took the difference", unfolding->colliders[1].name);
    }
    qd_text_add(text, ". Energy was %s and is %s.", qd_word_length(before.energy).text,
                qd_word_length(after.energy).text);
}

void qd_unfolding_describe(const qd_unfolding *unfolding, qd_text *text) {
    qd_text_add(text, "Stage %d of %d, ", (int)unfolding->stage, (int)QD_STAGE_EXCHANGE);
    (unfolding->stage == QD_STAGE_OVERLAP      ? describe_overlap
     : unfolding->stage == QD_STAGE_SEPARATION ? describe_separation
                                               : describe_exchange)(unfolding, text);
}

/* What comes after is held back until the exchange, so that a class can work it out. */
static void add_row(const qd_unfolding *unfolding, qd_text *text, const char *name, double before,
                    double after) {
    qd_word_row(text, name, "%s\t%s", qd_word_length(before).text,
                unfolding->stage == QD_STAGE_EXCHANGE ? qd_word_length(after).text : "?");
}

void qd_unfolding_tabulate(const qd_unfolding *unfolding, qd_text *text) {
    qd_word_row(text, "", "before\tafter");
    for (uint32_t i = 0; i < unfolding->free_count; i++) {
        const qd_collider *body = &unfolding->colliders[i];
        const struct {
            const char *name;
            double before, after;
        } rows[] = {{"vx", velocity_of(body, false).x, velocity_of(body, true).x},
                    {"vy", velocity_of(body, false).y, velocity_of(body, true).y},
                    {"spin", body->before.spin, body->after.spin}};
        for (size_t row = 0; row < QD_COUNT_OF(rows) - (body->inertia == 0); row++) {
            char name[QD_NAME_SIZE];
            qd_text label = qd_text_over(name, sizeof name);
            qd_text_add(&label, "%s %s", body->name, rows[row].name);
            add_row(unfolding, text, name, rows[row].before, rows[row].after);
        }
    }
    const totals before = totals_of(unfolding, false);
    const totals after = totals_of(unfolding, true);
    add_row(unfolding, text, "closing", before.closing, after.closing);
    add_row(unfolding, text, "momentum x", before.momentum.x, after.momentum.x);
    add_row(unfolding, text, "momentum y", before.momentum.y, after.momentum.y);
    add_row(unfolding, text, "energy", before.energy, after.energy);
}
