/* Debug drawing with your own renderer. Give it four functions, and it calls them, on this thread
 * and in world coordinates, for what a world, an index or a broad phase holds. */
#ifndef QUADRILLE_DRAW_H
#define QUADRILLE_DRAW_H

#include <quadrille/index.h>
#include <quadrille/world.h>

#include <float.h>

/* What can be drawn. A set of them is their bitwise or. Later releases may add more. */
typedef enum qd_draw_kind {
    QD_DRAW_CELLS = 1 << 0,     /* boxes, parents first */
    QD_DRAW_WALLS = 1 << 1,     /* boxes, which cover the tiles that block whole */
    QD_DRAW_POLYLINES = 1 << 2, /* segments, of the live part */
    QD_DRAW_STATIC = 1 << 3,    /* a circle, a box or a polygon for each static body */
    QD_DRAW_FREE = 1 << 4,      /* likewise, and for each kinematic one */
    QD_DRAW_AGENTS = 1 << 5,    /* circles */
    QD_DRAW_PATHS = 1 << 6,     /* an agent's goal as a box, and its way there as segments */
    QD_DRAW_CONTACTS = 1 << 7,  /* a segment along the normal of each of qd_world_collisions */
    QD_DRAW_ITEMS = 1 << 8,     /* the boxes in an index or a broad phase */
    QD_DRAW_ALL = (1 << 9) - 1
} qd_draw_kind;

/* What a shape stands for, so that you can choose its colour. Fields that do not apply are zero.
 * It lasts until the callback returns. Later releases may add fields at the end. */
typedef struct qd_draw_source {
    qd_draw_kind kind;
    uint32_t id;                   /* of a body, or of a path's agent; a broad phase's item */
    qd_entity entity;              /* of that body or agent */
    uint32_t depth, load;          /* of a cell: 0 at the root; the boxes that it holds itself */
    const qd_collision *collision; /* of a contact */
    const qd_index_entry *entry;   /* of a box in an index */
} qd_draw_source;

/* A function may be NULL, to leave those shapes out. Each returns false to stop the drawing, and
 * must not change what is being drawn. */
typedef struct qd_draw {
    size_t struct_size;
    bool (*circle)(void *user, const qd_draw_source *source, qd_vec2 centre, double radius);
    bool (*box)(void *user, const qd_draw_source *source, qd_box box);
    /* Convex, with at most QD_MAX_OUTLINE points. */
    bool (*polygon)(void *user, const qd_draw_source *source, const qd_vec2 *points,
                    uint32_t count);
    /* `radius` is half its thickness, and 0 but for a polyline. */
    bool (*segment)(void *user, const qd_draw_source *source, qd_vec2 from, qd_vec2 to,
                    double radius);
    void *user;
    uint32_t kinds;
    /* A shape whose bounds miss it is left out. None is clipped, and an outer cell may be huge. */
    qd_box view;
    /* A few pixels' length, or 0. Smaller cells are left out, and a stretch of polyline that is
     * smaller comes as one segment, so that their cost follows the screen. */
    double detail;
    double normal_length; /* of a contact's segment */
} qd_draw;

/* Every kind, everywhere, in full detail. */
static inline qd_draw qd_draw_default(void) {
    qd_draw draw = QD_ZERO;
    draw.struct_size = sizeof draw;
    draw.kinds = QD_DRAW_ALL;
    draw.view.min.x = draw.view.min.y = -DBL_MAX;
    draw.view.max.x = draw.view.max.y = DBL_MAX;
    draw.normal_length = 8;
    return draw;
}

/* Cells, bodies in item order, paths, then contacts. The motion does not change. The cells are
 * those of the latest step or qd_world_build_broad. A body across the edge of a periodic world
 * comes once for each side. Every body of a wanted kind is looked at, in view or not; to draw a
 * great many, read qd_world_slice. */
QD_API qd_status qd_world_draw(qd_world *world, const qd_draw *draw, qd_error *error);

/* Cells, then items. An index is refreshed first, as by qd_index_refresh. */
QD_API qd_status qd_index_draw(qd_index *index, const qd_draw *draw, qd_error *error);
QD_API qd_status qd_broad_draw(const qd_broad *broad, const qd_draw *draw, qd_error *error);

#endif
