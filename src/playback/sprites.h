/* Turning bodies into a frame's sprites, at a cost that follows the screen and not the world. */
#ifndef QD_PLAYBACK_SPRITES_H
#define QD_PLAYBACK_SPRITES_H

#include "playback/canvas.h"
#include "playback/census.h"

/* Where a body was last drawn, to tell how far it has come. */
typedef struct qd_trail {
    qd_vec2 at;
    qd_point32 motion;
    uint32_t id;
    uint32_t step; /* its low bits */
} qd_trail;

/* A table by id. Bodies that share a slot go by their velocity instead. */
typedef QD_ARRAY(qd_trail) qd_trails;

/* `is_thorough` spends longer, for a finer density image. */
void qd_sprites_show(qd_canvas *canvas, const qd_side *side, const qd_census *census,
                     qd_trails *trails, bool is_thorough);

/* Empties the table and sizes it for this many bodies, as far as memory allows. */
void qd_trails_reset(qd_memory *memory, qd_trails *trails, uint32_t body_count);

enum {
    QD_FEW_BODIES = 1 << 14 /* so few are all sent, wherever the view is */
};

#endif
