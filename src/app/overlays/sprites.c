#include "app/overlays/sprites.h"

#include "app/frame/density.h"
#include "app/overlays/kinds.h"
#include "world/unstable.h"

#include <string.h>

enum {
    WORD_BITS = 64,
    SAMPLE_SIZE = 1024,                          /* bodies asked whether they are in view */
    MOST_SMALL_SPRITES = QD_MAX_SPRITES / 4 * 3, /* leaves room for error in the sample */
    MOST_TINY_SPRITES = 24000,
    ROOM_FOR_AGENTS = 4096,
    FEWEST_SPLATS = 1 << 15,
    MOST_SPLATS = 80000,
    SMALL_SIZES = 2, /* in a crowd, a body up to this many times the usual size is a splat */
    LONGEST_GAP = 64 /* steps */
};

static const double TINY_PIXELS = 3;

typedef struct sprite_pass {
    qd_canvas *canvas;
    const qd_side *side;
    const qd_world_def *def; /* NULL for a box list */
    uint32_t step;           /* its low bits */
    const qd_body_stats *body_stats;
    qd_sprite_store *store;
    bool shows_motion, splats_statics, splats_walls;
    qd_box view;        /* bodies outside it are skipped */
    double splat_below; /* a size; 0 if there is no density image */
    qd_density_grid grid;
    double speed_scale;
} sprite_pass;

void qd_sprite_store_reset(qd_memory *memory, qd_sprite_store *store, uint32_t body_count) {
    uint32_t size = 2;
    while (size < 2 * qd_min_u32(body_count, QD_MAX_SPRITES)) {
        size *= 2;
    }
    store->last_seen.count = store->found.count = 0;
    if (QD_ARRAY_RESIZE(memory, &store->last_seen, size)) {
        memset(store->last_seen.items, UINT8_MAX, size * sizeof *store->last_seen.items);
    }
    if (QD_ARRAY_RESIZE(memory, &store->found, body_count / WORD_BITS + 1)) {
        memset(store->found.items, 0, store->found.count * sizeof *store->found.items);
    }
}

void qd_sprite_store_release(qd_memory *memory, qd_sprite_store *store) {
    QD_ARRAY_FREE(memory, &store->last_seen);
    QD_ARRAY_FREE(memory, &store->found);
}

/* How far the body came in the latest step: the mean, if it was last drawn several steps ago. */
static qd_point32 motion_of(const sprite_pass *work, const qd_body_slice *slice, uint32_t row) {
    const uint32_t id = slice->id[row];
    const uint32_t step = work->step;
    const qd_vec2 at = slice->position[row];
    qd_last_seen *seen =
        &work->store->last_seen
             .items[(id >= QD_FIRST_AGENT_ID ? ~id : id) & (work->store->last_seen.count - 1)];
    const uint32_t age = step - seen->step;
    if (seen->id != id || age > 0) {
        qd_vec2 motion = qd_scale(slice->velocity[row], work->def->dt);
        if (seen->id == id && age <= LONGEST_GAP) {
            const qd_vec2 shift = qd_world_image_shift(work->side->world, at, seen->at);
            motion = qd_scale(qd_sub(at, qd_add(seen->at, shift)), 1.0 / age);
        }
        *seen = (qd_last_seen){at, {(float)motion.x, (float)motion.y}, id, step};
    }
    return seen->motion;
}

static qd_sprite_kind kind_of(const qd_world *world, const qd_body_slice *slice, uint32_t id) {
    static const qd_sprite_kind of_agents[] = {[QD_AGENT_WAITING] = QD_SPRITE_AGENT_WAITING,
                                               [QD_AGENT_SEARCHING] = QD_SPRITE_AGENT_SEARCHING,
                                               [QD_AGENT_WALKING] = QD_SPRITE_AGENT_WALKING,
                                               [QD_AGENT_AT_GOAL] = QD_SPRITE_AGENT_ARRIVED,
                                               [QD_AGENT_UNREACHABLE] = QD_SPRITE_AGENT_WAITING};
    const qd_role role = slice->role;
    if (slice->is_sensor || slice->is_bullet || role == QD_ROLE_KINEMATIC) {
        return slice->is_sensor   ? QD_SPRITE_SENSOR
               : slice->is_bullet ? QD_SPRITE_BULLET
                                  : QD_SPRITE_KINEMATIC;
    }
    if (slice->steer != NULL) {
        return QD_SPRITE_STEERED;
    }
    if (role == QD_ROLE_AGENT) {
        return of_agents[qd_agents_state(world, id - QD_FIRST_AGENT_ID)];
    }
    return role == QD_ROLE_FREE    ? QD_SPRITE_FREE
           : id < QD_FIRST_WALL_ID ? QD_SPRITE_STATIC
                                   : QD_SPRITE_WALL;
}

/* Leaves the sprite a circle if it is too small for corners to show, or they have no room. */
static void add_outline(const sprite_pass *work, const qd_body_slice *slice, uint32_t row,
                        qd_sprite *sprite) {
    qd_frame *frame = work->canvas->frame;
    if (slice->half[row].x < work->canvas->pixel ||
        frame->corner_count + QD_MAX_OUTLINE > QD_MAX_CORNERS) {
        return;
    }
    qd_vec2 points[QD_MAX_OUTLINE];
    const qd_span span = slice->geometry[row];
    const uint32_t count = qd_world_shape(work->side->world, slice->shape[row])
                               ->outline((qd_geometry){slice->values + span.offset, span.count},
                                         points, QD_MAX_OUTLINE);
    sprite->form = QD_FORM_OUTLINE;
    sprite->first_corner = frame->corner_count;
    sprite->corner_count = (uint8_t)count;
    sprite->turning = (float)(slice->spin[row] * work->def->dt);
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 corner = qd_rotate(points[i], slice->turn[row]);
        frame->corners[frame->corner_count++] = (qd_point32){(float)corner.x, (float)corner.y};
    }
}

/* `shift` takes it to another of its images in periodic space. */
static QD_ALWAYS_INLINE void show_image(const sprite_pass *work, const qd_body_slice *slice,
                                        uint32_t row, qd_vec2 shift) {
    qd_frame *frame = work->canvas->frame;
    const qd_vec2 at = qd_add(slice->position[row], shift);
    const qd_vec2 half = slice->half[row];
    if (!qd_box_overlaps(qd_box_around(at, half), work->view)) {
        return;
    }
    const bool is_agent = slice->role == QD_ROLE_AGENT;
    const bool has_room = frame->sprite_count < QD_MAX_SPRITES - (is_agent ? 0 : ROOM_FOR_AGENTS);
    const bool may_splat = slice->role == QD_ROLE_FREE ||
                           (!is_agent && (slice->id[row] < QD_FIRST_WALL_ID ? work->splats_statics
                                                                            : work->splats_walls));
    if (!has_room || (may_splat && 2 * qd_max(half.x, half.y) < work->splat_below)) {
        qd_density_splat(&work->grid, at, qd_density_strength(&work->grid, 4 * half.x * half.y));
        return;
    }
    qd_sprite *sprite = &frame->sprites[frame->sprite_count++];
    *sprite = (qd_sprite){
        .at = qd_canvas_point(work->canvas, at),
        .half = {(float)half.x, (float)half.y},
        .id = slice->id[row],
        .form = slice->shape[row] == QD_SHAPE_BOX ? QD_FORM_BOX : QD_FORM_CIRCLE,
        .kind = (uint8_t)kind_of(work->side->world, slice, slice->id[row]),
        .speed = (uint8_t)qd_min(qd_length(slice->velocity[row]) * work->speed_scale, UINT8_MAX)};
    if (work->shows_motion && slice->role != QD_ROLE_STATIC) {
        sprite->motion = motion_of(work, slice, row);
    }
    if (slice->geometry != NULL) {
        add_outline(work, slice, row, sprite);
    }
}

static double wrap_along(double at, double half, double size) {
    return at - half < 0 ? size : at + half > size ? -size : 0;
}

static void show_wrapped(const sprite_pass *work, const qd_body_slice *slice, uint32_t row) {
    const qd_vec2 size = work->def->size;
    const qd_vec2 wrap = {wrap_along(slice->position[row].x, slice->half[row].x, size.x),
                          wrap_along(slice->position[row].y, slice->half[row].y, size.y)};
    const qd_vec2 shifts[] = {{wrap.x, 0}, {0, wrap.y}, wrap};
    const bool crosses[] = {wrap.x != 0, wrap.y != 0, wrap.x != 0 && wrap.y != 0};
    for (size_t i = 0; i < QD_COUNT_OF(shifts); i++) {
        if (crosses[i]) {
            show_image(work, slice, row, shifts[i]);
        }
    }
}

static QD_ALWAYS_INLINE void show_body(const sprite_pass *work, const qd_body_slice *slice,
                                       uint32_t row) {
    show_image(work, slice, row, (qd_vec2){0, 0});
    if (work->def->boundary == QD_BOUNDARY_PERIODIC) {
        show_wrapped(work, slice, row);
    }
}

static void show_role(const sprite_pass *work, qd_role role) {
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(work->side->world, i)) != NULL; i++) {
        const bool is_shown = slice->role == role && slice->polyline == NULL;
        for (uint32_t row = 0; is_shown && row < slice->count; row++) {
            show_body(work, slice, row);
        }
    }
}

static bool note_found(void *found, uint32_t item) {
    ((uint64_t *)found)[item / WORD_BITS] |= (uint64_t)1 << item % WORD_BITS;
    return true;
}

/* Asks the broad phase who is in view, then takes them in the order that they lie in memory. The
 * view's margin covers what contacts have moved since it was built. */
static void show_free_in_view(const sprite_pass *work) {
    const qd_world *world = work->side->world;
    uint64_t *found = work->store->found.items;
    qd_broad_query_box(qd_world_broad(world), work->view, note_found, found);
    for (uint32_t word = 0; word < work->store->found.count; word++) {
        for (uint64_t bits = found[word]; bits != 0; bits &= bits - 1) {
            const qd_body_ref body =
                qd_world_item(world, word * WORD_BITS + (uint32_t)__builtin_ctzll(bits));
            if (body.slice->role == QD_ROLE_FREE) {
                show_body(work, body.slice, body.row);
            }
        }
        found[word] = 0;
    }
}

static void show_free(const sprite_pass *work, uint32_t in_view, uint32_t stride) {
    const qd_world *world = work->side->world;
    const uint32_t count = qd_world_item_count(world);
    if (work->body_stats->largest_size < work->splat_below) {
        const qd_body_slice *slice;
        for (uint32_t i = 0; (slice = qd_world_slice(world, i)) != NULL; i++) {
            if (slice->role == QD_ROLE_FREE) {
                qd_density_sample(&work->grid, slice, stride, work->body_stats->mean_area);
            }
        }
    } else if (in_view < count / 4 && work->side->fit != QD_FIT_NONE &&
               work->store->found.count > count / WORD_BITS) {
        show_free_in_view(work);
    } else {
        show_role(work, QD_ROLE_FREE);
    }
}

static void show_boxes(const sprite_pass *work) {
    const qd_box_frame *boxes = work->side->boxes;
    qd_frame *frame = work->canvas->frame;
    qd_kinds *kinds = &work->store->kinds;
    memset(kinds->boxes, 0, sizeof kinds->boxes);
    const qd_density_grid grid = work->grid; /* a copy, which no store to the image can change */
    uint32_t kind = 0;
    for (uint32_t row = 0; row < boxes->count; row++) {
        if (boxes->kinds != NULL) {
            const bool is_same = row > 0 && boxes->kinds[row] == boxes->kinds[row - 1];
            kind = is_same ? kind : qd_kinds_number(kinds, boxes->kinds[row]);
            kinds->boxes[kind]++;
        }
        if (!qd_box_overlaps(boxes->boxes[row], work->view) ||
            (boxes->kinds != NULL && !qd_view_shows_kind(&frame->view, kind))) {
            continue;
        }
        const qd_vec2 whole = qd_box_size(boxes->boxes[row]);
        if (qd_max(whole.x, whole.y) < work->splat_below) {
            qd_density_splat(&grid, qd_box_centre(boxes->boxes[row]),
                             qd_density_strength(&grid, whole.x * whole.y));
        } else if (frame->sprite_count < QD_MAX_SPRITES) {
            const qd_box box = qd_canvas_clip(work->canvas, boxes->boxes[row]);
            const qd_vec2 size = qd_box_size(box);
            const bool is_static = boxes->is_static != NULL && boxes->is_static[row];
            frame->sprites[frame->sprite_count++] =
                (qd_sprite){.at = qd_canvas_point(work->canvas, qd_box_centre(box)),
                            .half = {qd_edge_round(size.x / 2), qd_edge_round(size.y / 2)},
                            .id = row,
                            .form = QD_FORM_BOX,
                            .kind = is_static ? QD_SPRITE_STATIC : QD_SPRITE_FREE,
                            .game_kind = (uint8_t)kind};
        }
    }
    frame->kinds = *kinds;
}

/* `walls` gets how many of them are the map's walls and agents. */
static uint32_t estimate_in_view(const qd_side *side, qd_box view, uint32_t *walls) {
    const uint64_t count = qd_side_item_count(side);
    uint64_t seen = 0;
    uint64_t walls_seen = 0;
    for (uint64_t i = 0; i < SAMPLE_SIZE; i++) {
        const uint32_t item = (uint32_t)(i * count / SAMPLE_SIZE);
        if (qd_box_overlaps(qd_side_item_box(side, item), view)) {
            seen++;
            walls_seen += qd_side_tag(side, item).id >= QD_FIRST_WALL_ID;
        }
    }
    *walls = (uint32_t)(walls_seen * count / SAMPLE_SIZE);
    return (uint32_t)(seen * count / SAMPLE_SIZE);
}

void qd_sprites_show(qd_canvas *canvas, const qd_side *side, const qd_body_stats *body_stats,
                     qd_sprite_store *store, bool is_thorough) {
    const uint32_t count = qd_side_item_count(side);
    const bool is_culled = count > QD_FEW_BODIES || side->world == NULL;
    sprite_pass work = {
        .canvas = canvas,
        .side = side,
        .body_stats = body_stats,
        .store = store,
        .view = is_culled ? canvas->view : (qd_box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}},
        .speed_scale = body_stats->rms_speed > 0 ? UINT8_MAX / (2 * body_stats->rms_speed) : 0};
    uint32_t walls = 0;
    const uint32_t in_view =
        count > QD_FEW_BODIES ? estimate_in_view(side, work.view, &walls) : count;
    const double tiny = TINY_PIXELS * canvas->pixel;
    uint32_t stride = 1;
    if (in_view > MOST_SMALL_SPRITES ||
        (body_stats->usual_size < tiny && in_view - walls > MOST_TINY_SPRITES)) {
        work.splat_below = qd_max(tiny, SMALL_SIZES * body_stats->usual_size);
        if (!is_thorough && side->world != NULL && body_stats->largest_size < work.splat_below) {
            stride += (in_view - 1) / qd_min_u32(qd_max_u32(count / 8, FEWEST_SPLATS), MOST_SPLATS);
        }
        work.grid = qd_density_begin(canvas, body_stats->mean_area, stride);
    }
    if (side->world == NULL) {
        show_boxes(&work);
        return;
    }
    work.def = qd_world_get_def(side->world);
    work.step = (uint32_t)qd_world_get_stats(side->world)->steps;
    /* Static bodies come first. */
    work.splats_statics = count > QD_FEW_BODIES &&
                          qd_world_item(side->world, QD_FEW_BODIES).slice->role == QD_ROLE_STATIC;
    work.splats_walls = walls > MOST_SMALL_SPRITES;
    /* Among many, a move too small to see is not worth looking up. */
    work.shows_motion = store->last_seen.count > 0 &&
                        (!is_culled || body_stats->rms_speed * work.def->dt >= canvas->pixel);
    show_role(&work, QD_ROLE_STATIC);
    show_role(&work, QD_ROLE_KINEMATIC);
    show_free(&work, in_view, stride);
    show_role(&work, QD_ROLE_AGENT);
}
