/* Moving a character by casts. It keeps a thin gap from every surface, so that it never meets the
 * side of the next tile in a floor or wall. */
#include "base/def.h"
#include "geom/turn.h"
#include "world/limits.h"
#include "world/query.h"
#include "world/state.h"

enum {
    MOST_SLIDES = 8,
    MOST_PUSHES = 8,
    CREVICE_SKINS = 4 /* how far to each side it feels for one */
};

static const double DEFAULT_SKIN = 0.01; /* of the lesser half size */
static const double STEEPEST = 1.5;      /* radians */
static const double SQUARE = 1e-3;       /* a cosine that is taken for a right angle */

typedef struct mover {
    qd_world *world;
    qd_character *character;
    qd_search_def search; /* its piece is where the character has got to */
    qd_vec2 up;           /* of length 1, or zero */
    double least_level;   /* the cosine of the steepest ground */
    double skin;
    bool has_landed;
} mover;

static bool is_ground(const mover *self, qd_vec2 normal) {
    return qd_dot(normal, self->up) >= self->least_level;
}

static void advance(mover *self, qd_vec2 direction, double amount) {
    self->search.piece.position = qd_add_scaled(self->search.piece.position, direction, amount);
}

static void note_touch(mover *self, const qd_hit *hit) {
    qd_character *character = self->character;
    for (uint32_t i = 0; i < character->touch_count; i++) {
        const qd_hit *earlier = &character->touches[i];
        if (earlier->id == hit->id && qd_dot(earlier->normal, hit->normal) > 0.999) {
            return;
        }
    }
    if (character->touch_count < QD_MAX_TOUCHES) {
        character->touches[character->touch_count++] = *hit;
    }
}

/* One of a walled world's four edges, and the distance to it. */
static qd_hit edge_of(const mover *self, uint32_t side) {
    static const qd_vec2 normals[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const qd_vec2 normal = normals[side];
    const qd_vec2 corner = side < 2 ? (qd_vec2){0, 0} : self->world->def.size;
    const qd_vec2 nearest = qd_piece_extreme(&self->search.piece, qd_negate(normal));
    const double distance = qd_dot(qd_sub(nearest, corner), normal);
    return (qd_hit){.is_hit = true,
                    .id = QD_EDGE_ID,
                    .point = qd_add_scaled(nearest, normal, -distance),
                    .normal = normal,
                    .distance = distance};
}

static uint32_t edge_count(const mover *self) {
    return self->world->bodies.space.is_periodic ? 0 : 4;
}

/* The first body along `travel`, or the deepest if that is NULL. */
static qd_status look(const mover *self, const qd_search_def *search, const qd_vec2 *travel,
                      qd_hit *hit, qd_error *error) {
    return travel != NULL ? qd_search_cast(self->world, search, *travel, hit, error)
                          : qd_search_nearest(self->world, search, self->skin / 2, hit, error);
}

/* A corner that comes exactly to a seam meets the floor and the next tile's side at once. The floor
 * is the one that it still meets as soon after a step away from the other. */
static qd_status look_past_seam(const mover *self, const qd_vec2 *travel, qd_hit *hit,
                                qd_error *error) {
    QD_TRY(look(self, &self->search, travel, hit, error));
    if (!hit->is_hit || self->search.piece.is_circle) {
        return QD_OK;
    }
    const qd_vec2 step = qd_scale(hit->normal, self->skin / 4);
    qd_search_def aside = self->search;
    aside.piece.position = qd_add(aside.piece.position, step);
    qd_hit other;
    QD_TRY(look(self, &aside, travel, &other, error));
    if (other.is_hit && fabs(qd_dot(other.normal, hit->normal)) < SQUARE &&
        other.distance <= hit->distance + SQUARE * self->skin) {
        *hit = other;
        hit->point = qd_sub(other.point, step);
    }
    return QD_OK;
}

static qd_status cast(const mover *self, qd_vec2 travel, qd_hit *hit, qd_error *error) {
    QD_TRY(look_past_seam(self, &travel, hit, error));
    for (uint32_t side = 0; side < edge_count(self); side++) {
        const qd_hit edge = edge_of(self, side);
        const double closing = -qd_dot(travel, edge.normal);
        const double room = qd_max(edge.distance, 0);
        if (closing > 0 && room < closing * hit->fraction) {
            *hit = edge;
            hit->fraction = room / closing;
            hit->distance = hit->fraction * qd_length(travel);
            hit->point =
                qd_add_scaled(qd_add_scaled(edge.point, edge.normal, room), travel, hit->fraction);
        }
    }
    return QD_OK;
}

/* Goes to a skin short of the hit, and returns what share of the travel that is. */
static double approach(mover *self, qd_vec2 travel, const qd_hit *hit) {
    const double closing = -qd_dot(travel, hit->normal);
    const double share = closing > 0 ? qd_max(0, hit->fraction - self->skin / closing) : 0;
    advance(self, travel, share);
    note_touch(self, hit);
    return share;
}

static qd_vec2 along_surface(qd_vec2 travel, qd_vec2 normal) {
    return qd_add_scaled(travel, normal, -qd_min(qd_dot(travel, normal), 0));
}

/* On ground it keeps its level speed and does not slip; a steeper slope gives it no lift. */
static qd_vec2 deflect(const mover *self, qd_vec2 wanted, qd_vec2 normal) {
    const double rise = qd_dot(wanted, self->up);
    const double level = qd_dot(normal, self->up);
    if (is_ground(self, normal)) {
        return qd_add_scaled(wanted, self->up, -qd_min(qd_dot(wanted, normal), 0) / level);
    }
    const qd_vec2 slid = along_surface(wanted, normal);
    return level > 0 && qd_dot(slid, self->up) > qd_max(rise, 0)
               ? along_surface(qd_scale(self->up, rise), normal)
               : slid;
}

/* Each surface deflects what is left of the wanted travel, and not the last slide. So a corner that
 * it only brushes takes none of its speed. */
static qd_status slide(mover *self, qd_vec2 wanted, qd_error *error) {
    qd_vec2 travel = wanted;
    for (uint32_t i = 0; i < MOST_SLIDES && (travel.x != 0 || travel.y != 0); i++) {
        qd_hit hit;
        QD_TRY(cast(self, travel, &hit, error));
        if (!hit.is_hit) {
            advance(self, travel, 1);
            break;
        }
        wanted = qd_scale(wanted, 1 - approach(self, travel, &hit));
        self->has_landed |= is_ground(self, hit.normal);
        /* A surface that only the slide runs into closes a corner. */
        const qd_vec2 next = deflect(self, wanted, hit.normal);
        travel = qd_dot(wanted, hit.normal) < 0 ? next : (qd_vec2){0, 0};
    }
    return QD_OK;
}

/* `body` carries or pushes it. That has moved already, so it is no obstacle. */
static qd_status slide_with(mover *self, qd_entity body, qd_vec2 travel, qd_error *error) {
    self->search.also_ignored = body;
    QD_TRY(slide(self, travel, error));
    self->search.also_ignored = (qd_entity){0};
    self->has_landed = false;
    return QD_OK;
}

/* Deepest first, so that a floor lifts it before a seam can push it sideways. A moving body's push
 * is swept, or it would press the character through a wall. */
static qd_status push_out(mover *self, qd_error *error) {
    for (uint32_t push = 0; push < MOST_PUSHES; push++) {
        qd_hit hit;
        QD_TRY(look_past_seam(self, NULL, &hit, error));
        for (uint32_t side = 0; side < edge_count(self); side++) {
            const qd_hit edge = edge_of(self, side);
            hit = edge.distance < (hit.is_hit ? hit.distance : self->skin / 2) ? edge : hit;
        }
        if (!hit.is_hit) {
            break;
        }
        hit.fraction = 0;
        note_touch(self, &hit);
        const qd_vec2 way_out = qd_scale(hit.normal, self->skin - hit.distance);
        qd_body_info pusher;
        if (qd_world_get_body(self->world, hit.body, &pusher) && !pusher.is_static) {
            QD_TRY(slide_with(self, hit.body, way_out, error));
        } else {
            advance(self, way_out, 1);
        }
    }
    return QD_OK;
}

static qd_status ride(mover *self, qd_error *error) {
    const qd_character *character = self->character;
    qd_body_info ground;
    if (!character->ground.is_hit ||
        !qd_world_get_body(self->world, character->ground.body, &ground)) {
        return QD_OK;
    }
    const qd_vec2 was = character->ground_position;
    const qd_vec2 foot = character->ground.point;
    const qd_vec2 arm = qd_add(qd_sub(foot, was), qd_world_image_shift(self->world, was, foot));
    const qd_vec2 turn = qd_turn_of(qd_angle_wrapped(ground.angle - character->ground_angle));
    const qd_vec2 moved = qd_add(qd_sub(ground.position, was),
                                 qd_world_image_shift(self->world, was, ground.position));
    return slide_with(self, character->ground.body,
                      qd_add(moved, qd_sub(qd_rotate(arm, turn), arm)), error);
}

/* Two steep sides that hold it between them are level ground, or it could never jump out. */
static qd_status find_crevice(const mover *self, qd_hit *hit, qd_error *error) {
    const qd_vec2 aside = qd_scale(qd_perpendicular(self->up), CREVICE_SKINS * self->skin);
    qd_hit other = QD_NO_HIT;
    QD_TRY(cast(self, aside, hit, error));
    QD_TRY(hit->is_hit ? cast(self, qd_negate(aside), &other, error) : QD_OK);
    hit->is_hit = other.is_hit && qd_dot(qd_add(hit->normal, other.normal), self->up) > SQUARE;
    hit->normal = self->up;
    return QD_OK;
}

static qd_status find_ground(mover *self, qd_vec2 travel, qd_error *error) {
    qd_character *character = self->character;
    const bool is_jumping = qd_dot(travel, self->up) > 0;
    const double snap = character->ground.is_hit && !is_jumping ? character->snap : 0;
    character->ground = QD_NO_HIT;
    if ((self->up.x == 0 && self->up.y == 0) || (is_jumping && !self->has_landed)) {
        return QD_OK;
    }
    const qd_vec2 down = qd_scale(self->up, -(snap + 2 * self->skin / self->least_level));
    qd_hit hit;
    QD_TRY(cast(self, down, &hit, error));
    if (hit.is_hit && is_ground(self, hit.normal)) {
        approach(self, down, &hit);
    } else {
        QD_TRY(find_crevice(self, &hit, error));
    }
    if (hit.is_hit) {
        qd_body_info ground = {0};
        qd_world_get_body(self->world, hit.body, &ground);
        character->ground = hit;
        character->ground_position = ground.position;
        character->ground_angle = ground.angle;
    }
    return QD_OK;
}

static qd_status check_settings(const qd_character *character, qd_vec2 travel, qd_error *error) {
    QD_TRY(qd_check_vector(travel, "the travel", error));
    QD_TRY(qd_check_vector(character->up, "the character's up", error));
    QD_TRY(qd_check_range(character->max_slope, STEEPEST, "max_slope, in radians,", error));
    QD_TRY(qd_check_range(character->skin, QD_MAX_MAGNITUDE, "the skin", error));
    return qd_check_range(character->snap, QD_MAX_MAGNITUDE, "the snap", error);
}

qd_status qd_world_move_character(qd_world *world, qd_character *character, qd_vec2 travel,
                                  qd_error *error) {
    double values[QD_MAX_GEOMETRY];
    qd_character next;
    mover self = {.world = world, .character = &next, .search.filter = &next.filter};
    QD_TRY(qd_def_read(&next, sizeof next, character, "qd_character", error));
    QD_TRY(qd_placed_shape_read(&next.placed, values, &self.search.piece, error));
    QD_TRY(check_settings(&next, travel, error));
    const qd_vec2 half = self.search.piece.half;
    const double up = qd_length(next.up);
    self.up = up > 0 ? qd_scale(next.up, 1 / up) : (qd_vec2){0, 0};
    self.least_level = qd_turn_of(next.max_slope).x - QD_TOUCH_TOLERANCE;
    self.skin = next.skin > 0 ? next.skin : DEFAULT_SKIN * qd_min(half.x, half.y);
    self.search.one_way_slop = self.skin;
    next.touch_count = 0;

    QD_TRY(ride(&self, error));
    QD_TRY(push_out(&self, error));
    QD_TRY(slide(&self, travel, error));
    QD_TRY(find_ground(&self, travel, error));

    const qd_vec2 end = self.search.piece.position;
    next.placed.position =
        qd_add(end, qd_world_image_shift(world, qd_scale(world->def.size, 0.5), end));
    next.struct_size = character->struct_size;
    memcpy(character, &next, next.struct_size < sizeof next ? next.struct_size : sizeof next);
    return QD_OK;
}
