/* A scene's "view": how the window is to show it. Plain data, so frames and commands carry it. */
#ifndef QD_APP_FRAME_SCENE_VIEW_H
#define QD_APP_FRAME_SCENE_VIEW_H

#include "base/text.h"

#include <quadrille/world.h>

enum {
    QD_MAX_SIDES = 2,
    QD_MOST_SELECTED = 2,
    QD_SCENE_VIEW_TEXT_SIZE = 2048
};

/* What the cursor does. */
typedef enum qd_tool {
    QD_TOOL_MOVE,
    QD_TOOL_CIRCLE,
    QD_TOOL_BOX,
    QD_TOOL_DELETE,
    QD_TOOL_QUERY,
    QD_TOOL_RAY,
    QD_TOOL_PAINT,
    QD_TOOL_WATCH,
    QD_TOOL_LEAD,
    QD_TOOL_COST,
    QD_TOOL_COUNT
} qd_tool;

typedef enum qd_query_kind {
    QD_QUERY_NONE,
    QD_QUERY_BOX, /* between two opposite corners */
    QD_QUERY_RAY
} qd_query_kind;

/* What QD_OVERLAY_WORK unfolds. */
typedef enum qd_work_kind {
    QD_WORK_PAIRS,
    QD_WORK_INSERT,
    QD_WORK_QUERY /* the view's, if it is a box */
} qd_work_kind;

/* As in qd_path_def. */
typedef struct qd_search_method {
    qd_search search;
    bool four_neighbours, manhattan, landmarks, nearest, smooth;
    uint32_t unit;
} qd_search_method;

/* What follows the search's name, if anything. */
static inline const char *qd_search_method_guide(qd_search_method method) {
    return method.manhattan ? " by manhattan" : method.landmarks ? " by landmarks" : "";
}

typedef struct qd_view_search {
    uint32_t count; /* of methods: 0 for no search, 2 to compare them */
    qd_search_method methods[QD_MAX_SIDES];
    qd_tile from, to;
    uint32_t closed; /* tiles, so far */
} qd_view_search;

/* A part that is not given leaves the window as it is, so all zero changes nothing. */
typedef struct qd_scene_view {
    bool has_camera, has_overlays, has_tool, has_query, has_stage; /* the window's parts */
    bool has_pause, has_speed, has_selection, has_search;          /* the player's */
    qd_vec2 centre;
    double zoom;       /* 1 fits the world */
    uint32_t overlays; /* qd_overlay bits */
    qd_tool tool;
    qd_query_kind query;
    qd_vec2 query_from, query_to;
    uint32_t stage;
    qd_work_kind work; /* goes with the overlays */
    bool is_folded;    /* the settings start so; likewise */
    bool is_paused;
    double speed;
    uint32_t selected_count, selected[QD_MOST_SELECTED]; /* ids */
    qd_view_search search;
} qd_scene_view;

#define QD_LEAST_SPEED (1.0 / 256)
#define QD_GREATEST_SPEED 1024.0

struct qd_json;

/* Reads the object at `place`, which may be absent. Failure goes to its document. With
 * `checks_ends`, a search must run between open tiles. */
qd_scene_view qd_scene_view_read(const struct qd_json *place, const qd_world *world,
                                 bool checks_ends);
/* As a JSON object. It must have a camera, and is written whole. */
void qd_scene_view_write(const qd_scene_view *view, qd_text *text);

#endif
