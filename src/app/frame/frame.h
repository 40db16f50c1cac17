/* Frames out: all that a window shows. A frame holds no pointers, so it can cross into another
 * process. It is some megabytes, of which only the counted part of each array is touched.
 *
 * Places are floats in world units, measured from the frame's `origin`, which is near the view:
 * that keeps them sharp at any zoom. */
#ifndef QD_APP_FRAME_FRAME_H
#define QD_APP_FRAME_FRAME_H

#include "app/frame/chart.h"
#include "app/frame/command.h"
#include "base/os/clock.h"
#include "base/text.h"
#include "geom/box.h"
#include "world/unstable.h"

enum {
    QD_MAX_SPRITES = 1 << 16,
    QD_MAX_CORNERS = 1 << 19,
    QD_MAX_MARKS = 1 << 16,
    QD_MAX_DENSITY_CELLS = 1 << 20,
    QD_RECENT_STEPS = 240,
    QD_TIMELINE_SHOWN = 48,
    QD_MAX_CHARTS = 8,
    QD_LABELS_SIZE = 1 << 17,
    QD_NAME_SIZE = 128,
    QD_MAX_KINDS = 16,
    QD_KIND_SIZE = 256,
    QD_PANEL_SIZE = 2048
};

typedef struct qd_point32 {
    float x, y;
} qd_point32;

typedef enum qd_form {
    QD_FORM_CIRCLE, /* of radius half.x */
    QD_FORM_BOX,
    QD_FORM_OUTLINE /* convex: `corner_count` of the frame's corners, each an offset from `at` */
} qd_form;

typedef enum qd_sprite_kind {
    QD_SPRITE_FREE,
    QD_SPRITE_STATIC,
    QD_SPRITE_KINEMATIC,
    QD_SPRITE_BULLET,
    QD_SPRITE_STEERED,
    QD_SPRITE_SENSOR, /* of any role */
    QD_SPRITE_WALL,   /* of the tile map */
    QD_SPRITE_AGENT_WAITING,
    QD_SPRITE_AGENT_SEARCHING,
    QD_SPRITE_AGENT_WALKING,
    QD_SPRITE_AGENT_ARRIVED
} qd_sprite_kind;

/* A body to draw. One that crosses the edge of a periodic world comes once for each side. */
typedef struct qd_sprite {
    qd_point32 at;
    qd_point32 motion; /* draw it at `at` - `motion` * qd_frame_lag */
    qd_point32 half;   /* may be under a pixel: draw a point */
    float turning;     /* radians: likewise, turn its corners back by `turning` * the lag */
    uint32_t id;
    uint32_t first_corner;
    uint8_t corner_count;
    uint8_t form; /* a qd_form */
    uint8_t kind; /* a qd_sprite_kind */
    union {
        uint8_t speed;     /* 0 at rest, 255 at twice the scene's root mean square or more */
        uint8_t game_kind; /* in a box list: one of the frame's `kinds`, or 0 */
    };
} qd_sprite;

/* Stands in for bodies that are too small and too many to be sprites. Draw it under them. */
typedef struct qd_density {
    uint32_t width, height; /* 0 if there is none */
    qd_box32 box;
    uint8_t cover[QD_MAX_DENSITY_CELLS]; /* row by row; 255 is wholly covered, 0 is empty */
} qd_density;

/* What a mark stands for; how it looks is the window's business. `weight` is 0 unless named. */
typedef enum qd_meaning {
    /* Boxes, with `a` the least corner and `b` the greatest. */
    QD_MARK_CELL,           /* of the partition; weight: its load, from 0 to 1 */
    QD_MARK_BOUND,          /* a node of a tree of bounding boxes; weight: 1 at the level shown */
    QD_MARK_COUNT,          /* a label: the boxes in a cell */
    QD_MARK_STRADDLER,      /* the bounds of a body that a branch holds itself */
    QD_MARK_ANCESTOR,       /* of the focus; or in a grid, the block around it */
    QD_MARK_NEIGHBOUR,      /* a cell of a grid, next to the focus */
    QD_MARK_FOCUS,          /* the cell or scanline of the closer look */
    QD_MARK_SUBJECT,        /* the bounds of the body that the look is about */
    QD_MARK_SKIPPED,        /* a child that an unfolded query does not enter */
    QD_MARK_INTERVAL,       /* a bar: one or more boxes' extents along a sweep's axis */
    QD_MARK_ACTIVE,         /* the bounds or the interval of a body that the scanline crosses */
    QD_MARK_HEAT,           /* weight: wasted tests, from 0 to 1 */
    QD_MARK_CELL_AT_WORK,   /* what the present stage of the work deals with */
    QD_MARK_CELL_OF_BODY,   /* holds a selected body; weight: 0 the first, 1 the second */
    QD_MARK_CELL_VISITED,   /* by the query */
    QD_MARK_SELECTED,       /* a body's bounds; weight: 0 the first, 1 the second */
    QD_MARK_TESTED,         /* the bounds of a body tested against it; weight: 1 if they overlap */
    QD_MARK_CULPRIT,        /* the bounds of a body that the diagnosis finds costly */
    QD_MARK_QUERY_BOX,      /* the query itself */
    QD_MARK_HIT,            /* the bounds of a body that it found */
    QD_MARK_MISSED_PAIR,    /* the bounds of each of its bodies */
    QD_MARK_EXTRA_PAIR,     /* likewise; a repeated pair counts as extra */
    QD_MARK_CELL_OF_MISSED, /* a game's cell that a box of a missed pair reaches into */
    QD_MARK_TILES_OPEN,     /* a run of tiles, as are the next four */
    QD_MARK_TILES_CLOSED,
    QD_MARK_TILES_SEEN,
    QD_MARK_TILES_DISPUTED, /* the methods of sight disagree */
    QD_MARK_GOAL,
    QD_MARK_STEER_GOAL,
    QD_MARK_NODE,         /* of a polyline's hierarchy, at the chosen level */
    QD_MARK_NODE_VISITED, /* by the query at the cursor */

    /* Collisions and the gas. */
    QD_MARK_VELOCITY, /* weight: 1 in an unfolded collision */
    QD_MARK_OLD_VELOCITY,
    QD_MARK_VELOCITY_HANDLE, /* a point: the tip of the selected body's arrow */
    QD_MARK_PUSH,            /* a change of place, or of velocity */
    QD_MARK_CONTACT,         /* a point; weight, as for the next two: from 1 when new to 0 */
    QD_MARK_NORMAL,
    QD_MARK_IMPULSE,
    QD_MARK_IMPULSE_LABEL,
    QD_MARK_COLLIDER, /* its outline; weight: 1 where it is, 0 where it was */
    QD_MARK_COLLIDER_LABEL,
    QD_MARK_PRESSURE,
    QD_MARK_PISTON, /* a box: what compressing has taken from the world */
    QD_MARK_TRAIL,  /* weight: from 1 when new to 0 */

    /* Lines from `a` to `b`. */
    QD_MARK_POLYLINE,     /* a wall, so always drawn; weight: its radius */
    QD_MARK_ONE_WAY,      /* an arrow the way that a wall lets bodies through */
    QD_MARK_POLYLINE_LIT, /* the part under the cursor; likewise */
    QD_MARK_PATH,         /* weight: 1 for a watched search or the selected agent */
    QD_MARK_TEST_ONCE,    /* by brute force */
    QD_MARK_TEST_TWICE,   /* likewise, from both ends */
    QD_MARK_RAY,          /* the query itself, or the way to a polyline's nearest point */
    QD_MARK_LINK,         /* joins the bodies of a pair that is selected, missed or extra */

    /* A search's. */
    QD_MARK_TILE_GRID,
    QD_MARK_START,
    QD_MARK_FINISH,       /* the watched search's goal */
    QD_MARK_TILE_CURRENT, /* the latest closed */
    QD_MARK_TILE_NEXT,    /* the head of the queue */
    QD_MARK_PARENT,       /* an arrow toward it */
    QD_MARK_JUMP,         /* an arrow to a jump point */
    QD_MARK_JUMP_BEND,    /* the diagonal before it */
    QD_MARK_WAY_BACK,     /* from the current or the hovered tile to the start */
    QD_MARK_TILE_PLATE,   /* keeps an open tile's stripes from its numbers */
    QD_MARK_TILE_COSTS,   /* labels: g and h */
    QD_MARK_TILE_F,
    QD_MARK_TILE_HOVERED,
    QD_MARK_SMOOTHED, /* a straight run */
    QD_MARK_UNIT,     /* a wide one, at an end of the path */
    QD_MARK_DEAR,     /* a run of tiles that cost over 1; weight: nearer 1 if dearer */
    QD_MARK_CHEAP,    /* under 1; likewise if cheaper */

    /* A flow field's. */
    QD_MARK_FIELD_COST, /* a run of tiles; weight: falls from 1 to 0 as the cost rises, and repeats
                         */
    QD_MARK_FIELD_ARROW,
    QD_MARK_FIELD_GOAL, /* a point */
    QD_MEANING_COUNT
} qd_meaning;

typedef enum qd_mark_form {
    QD_MARK_FORM_BOX,
    QD_MARK_FORM_LINE,
    QD_MARK_FORM_CIRCLE, /* that fills the box */
    QD_MARK_FORM_LABEL,  /* within the box */
    QD_MARK_FORM_CALLOUT /* beside the box */
} qd_mark_form;

/* An overlay shape. Marks come in drawing order. Boxes are clipped to somewhat beyond the view. */
typedef struct qd_overlay_mark {
    qd_point32 a, b;
    float weight;
    uint32_t label;  /* where its text starts in the frame's `labels`, if it has one */
    uint8_t form;    /* a qd_mark_form */
    uint8_t meaning; /* a qd_meaning */
    uint8_t sides;   /* bit 0: show it in the first or only half; bit 1: in the second */
} qd_overlay_mark;

/* The lines that go with an overlay: sentences, which the window wraps, and rows, which it aligns
 * (see qd_word_row). Empty when the overlay is off. */
typedef enum qd_panel {
    QD_PANEL_CURSOR, /* what is under it; only spoken */
    QD_PANEL_SELECTION,
    QD_PANEL_VERIFY,
    QD_PANEL_QUERY,
    QD_PANEL_WORK,
    QD_PANEL_DIAGNOSIS,
    QD_PANEL_HEAT,
    QD_PANEL_CLOSER, /* at one part of the partition */
    QD_PANEL_PARTITION,
    QD_PANEL_SEARCH, /* the watched one */
    QD_PANEL_AGENTS,
    QD_PANEL_SIGHT,
    QD_PANEL_FIELD,
    QD_PANEL_HIERARCHY,
    QD_PANEL_COLLISION,
    QD_PANEL_GAS,
    QD_PANEL_TRAIL,
    QD_PANEL_MEASURES,
    QD_PANEL_GAME,
    QD_PANEL_KINDS,
    QD_PANEL_COSTS,
    QD_PANEL_COUNT
} qd_panel;

const char *qd_panel_title(qd_panel panel);
/* One that is left on and changes with every step, rather than answering a question. */
bool qd_panel_is_standing(qd_panel panel);

/* One broad phase's latest step. */
typedef struct qd_side_report {
    char broad[QD_NAME_SIZE]; /* as --broad takes it */
    bool has_figures;         /* the next four; not under the exact solver, or before a search */
    uint64_t tests, pairs, bytes;
    double ms;                     /* building and finding pairs, smoothed over a few steps */
    uint64_t hash;                 /* of the state, or a box list's pairs; see qd_frame.has_hash */
    uint64_t missed, extra;        /* while verifying */
    uint64_t checks, wrong_checks; /* steps verified since this broad phase was chosen */
    bool is_game;                  /* it shows a recording's own cells and pairs */
    uint32_t game_pairs;
    double game_ms; /* 0 if it gives none */
} qd_side_report;

typedef struct qd_step_cost {
    float phase_ms[QD_PHASE_COUNT];
} qd_step_cost;

static inline double qd_step_cost_ms(const qd_step_cost *cost) {
    double ms = 0;
    for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
        ms += cost->phase_ms[phase];
    }
    return ms;
}

/* The latest steps, oldest first, ending at the frame's own. */
typedef struct qd_recent_steps {
    uint32_t count;
    qd_step_cost costs[QD_RECENT_STEPS];
    qd_timing timing;
    double total_ms, phase_ms[QD_PHASE_COUNT]; /* over them all */
    /* With QD_OVERLAY_TIMELINE, a row for each of the first agents and a letter for each of those
     * steps: S searching, P walking its path, G at its goal, '.' waiting, ' ' not known. */
    uint32_t row_count;
    char rows[QD_TIMELINE_SHOWN][QD_RECENT_STEPS];
} qd_recent_steps;

typedef enum qd_collision_stage {
    QD_STAGE_NONE,
    QD_STAGE_OVERLAP,
    QD_STAGE_SEPARATION,
    QD_STAGE_EXCHANGE
} qd_collision_stage;

/* What the controls for a body, a collision and the gas show. */
typedef struct qd_physics_report {
    double mass, size; /* of the first selected body; 0 unless it is free */
    qd_vec2 velocity;
    qd_collision_stage stage;
    uint32_t collision_serial; /* goes up with each that is unfolded */
    qd_box collision_box;      /* holds all that is drawn of it; not from `origin` */
    double temperature, width; /* with QD_OVERLAY_GAS */
} qd_physics_report;

typedef struct qd_search_report {
    qd_search_method method;
    qd_path_state state;
    uint64_t closed;
    double length;
} qd_search_report;

typedef struct qd_watch_report {
    qd_box ends[2];         /* the tiles of the start and the goal; not from `origin` */
    uint32_t closed, total; /* tiles so far and by the end, in the longer search */
    qd_search_report sides[QD_MAX_SIDES];
} qd_watch_report;

enum {
    QD_LESSON_TEXT_SIZE = 401
};

typedef struct qd_lesson_words {
    char say[QD_LESSON_TEXT_SIZE];
    char task[QD_LESSON_TEXT_SIZE]; /* something to try; may be empty */
} qd_lesson_words;

typedef struct qd_lesson_report {
    uint32_t number, count; /* of steps, from 1; both 0 without a lesson */
    qd_lesson_words words;
} qd_lesson_report;

/* Adds nothing without a lesson. */
void qd_lesson_describe(const qd_lesson_report *lesson, qd_text *text);

/* Those that a game gives its boxes. */
typedef struct qd_kinds {
    uint32_t count;
    char names[QD_MAX_KINDS][QD_KIND_SIZE];
    uint32_t boxes[QD_MAX_KINDS]; /* in this frame */
} qd_kinds;

typedef struct qd_notice {
    uint32_t serial; /* goes up with each new one; 0 before the first */
    bool is_error;
    char text[QD_MESSAGE_SIZE];
} qd_notice;

typedef struct qd_frame {
    uint64_t serial;        /* goes up with each frame */
    uint64_t commands_done; /* how many the player has taken; see qd_host_is_behind */
    qd_view view;           /* that it was made for */
    qd_notice notice;
    qd_notice save_notice; /* the latest notice that told how a save went */
    bool has_unsaved_work; /* edits, or a state whose save failed */
    uint32_t refusals;     /* goes up when a command is refused because it would discard that */
    bool may_quit;         /* QD_DO_QUIT was not refused */

    uint32_t scene_serial; /* goes up when another input opens: fit the view to `bounds` */
    uint32_t view_serial;  /* goes up when the window is to take its parts of `scene_view` */
    qd_scene_view scene_view;
    qd_lesson_report lesson;
    char input[QD_PATH_SIZE];      /* as it was opened */
    char scene[QD_NAME_SIZE];      /* its name, without folders */
    char caption[QD_PANEL_SIZE];   /* what to look for; may be empty */
    qd_box bounds;                 /* the world, or a box list but for strays; not from `origin` */
    double tile_size, tile_height; /* 0 without a map */
    bool is_box_list, is_periodic, has_polylines, has_steered;
    char solver[QD_NAME_SIZE];                        /* empty for a box list */
    char search[QD_NAME_SIZE], pattern[QD_NAME_SIZE]; /* empty without a map; without agents */

    uint32_t defects; /* a set of qd_defect */
    bool is_paused, is_verifying;
    bool has_game;             /* the recording has cells or pairs of its own */
    bool is_arriving, is_live; /* more frames may come; each is shown as it does */
    bool is_holding;           /* a grab caught a body */
    bool is_watching;          /* a search */
    bool is_seeking;           /* on its way to another step */
    bool is_mid_step;          /* a slow step was abandoned, and will be finished */
    bool is_provisional;       /* figures or overlays are still being worked out */
    bool has_hash;             /* with QD_OVERLAY_STATS, a split view or a pause, between steps */
    uint32_t selected_count;
    uint32_t work_stages, hierarchy_levels; /* while those overlays are on */

    uint64_t step;                  /* or the frame of a box list, from 0 */
    char step_name[QD_NAME_SIZE];   /* "step 12", or "frame 340" as the box list calls it */
    uint64_t first_step, last_step; /* what history reaches */
    uint64_t slowest_step;
    char first_name[QD_NAME_SIZE], last_name[QD_NAME_SIZE], slowest_name[QD_NAME_SIZE];
    double time;
    double speed;            /* 1 is real time */
    double steps_per_second; /* on the clock */
    double stepped_at_ms;    /* by qd_clock_ms */
    double blend_ms;         /* how long sprites take over their `motion` */
    uint32_t bodies, agents;
    double energy;  /* with QD_OVERLAY_STATS */
    uint32_t boxes; /* that a broad phase is given: of bodies, walls and agents */
    qd_tree_diagram tree;
    uint32_t side_count;
    qd_side_report sides[QD_MAX_SIDES];
    qd_physics_report physics;
    qd_watch_report watch; /* while `is_watching` */
    qd_recent_steps recent;
    qd_kinds kinds;
    char panels[QD_PANEL_COUNT][QD_PANEL_SIZE];

    qd_vec2 origin;
    uint32_t sprite_count, corner_count, mark_count, labels_length, chart_count;
    qd_sprite sprites[QD_MAX_SPRITES];
    qd_point32 corners[QD_MAX_CORNERS];
    qd_overlay_mark marks[QD_MAX_MARKS];
    char labels[QD_LABELS_SIZE];
    qd_chart charts[QD_MAX_CHARTS];
    qd_density density;
} qd_frame;

/* From 1 just after a step down to 0 when the next is due. */
static inline float qd_frame_lag(const qd_frame *frame, double now_ms) {
    return frame->blend_ms > 0
               ? (float)qd_clamp(1 - (now_ms - frame->stepped_at_ms) / frame->blend_ms, 0, 1)
               : 0;
}

enum {
    QD_DESCRIPTION_SIZE = (QD_PANEL_COUNT + 8) * QD_PANEL_SIZE
};

/* The whole view, with every overlay that is on, in sentences that read well aloud. Answers come
 * before the scene, led by `first`, which may be QD_PANEL_COUNT. */
void qd_frame_describe_from(const qd_frame *frame, qd_panel first, qd_text *text);

static inline void qd_frame_describe(const qd_frame *frame, qd_text *text) {
    qd_frame_describe_from(frame, QD_PANEL_COUNT, text);
}

#endif
