/* Turning bodies into a frame's sprites, at a cost that follows the screen and not the world. */
#ifndef QD_APP_OVERLAYS_SPRITES_H
#define QD_APP_OVERLAYS_SPRITES_H

#include "app/frame/canvas.h"
#include "app/simulation/body_stats.h"

/* Where a body was last drawn, to tell how far it has come. */
typedef struct qd_last_seen {
    qd_vec2 at;
    qd_point32 motion;
    uint32_t id;
    uint32_t step; /* its low bits */
} qd_last_seen;

/* What is kept from frame to frame. All zero is empty. */
typedef struct qd_sprite_store {
    QD_ARRAY(qd_last_seen)
    last_seen;                /* by id; bodies that share a slot go by their velocity instead */
    QD_ARRAY(uint64_t) found; /* a bit for each item, all clear between frames */
    qd_kinds kinds;
} qd_sprite_store;

/* `is_thorough` spends longer, for a finer density image. */
void qd_sprites_show(qd_canvas *canvas, const qd_side *side, const qd_body_stats *body_stats,
                     qd_sprite_store *store, bool is_thorough);

/* Empties the store and sizes it for this many bodies, as far as memory allows. */
void qd_sprite_store_reset(qd_memory *memory, qd_sprite_store *store, uint32_t body_count);
void qd_sprite_store_release(qd_memory *memory, qd_sprite_store *store);

enum {
    QD_FEW_BODIES = 1 << 14 /* so few are all sent, wherever the view is */
};

#endif
