/* Commands in: all that a window can ask of a player. Plain data, with points in world units. */
#ifndef QD_APP_FRAME_COMMAND_H
#define QD_APP_FRAME_COMMAND_H

#include "app/frame/scene_view.h"
#include "app/frame/tree_diagram.h"
#include "base/os/system.h"

/* Each comment names the fields that the verb reads. The outcome is told in the frame's notice. */
typedef enum qd_verb {
    /* Time. Stepping, seeking and going to the slowest step also pause. */
    QD_DO_TOGGLE_PAUSE,
    QD_DO_STEP,        /* amount: steps on, or back if negative */
    QD_DO_SEEK,        /* amount: a step; kept within the frame's first_step to last_step.
 INT64_MAX goes live, where there is a game to follow */
    QD_DO_RUN_TO,      /* amount: a step to run to at full speed, and pause at */
    QD_DO_SLOWEST,     /* goes to the slowest step in history, or frame of a box list */
    QD_DO_SCALE_SPEED, /* factor: multiplies the speed; 0 goes back to real time */

    /* Files. A failure leaves the running scene alone. The first four finish any save that is
     * waiting, and are then refused if there is unsaved work, unless `discards` is set. */
    QD_DO_RESTART,
    QD_DO_QUIT,        /* only asks: see the frame's may_quit */
    QD_DO_OPEN,        /* text: a built-in scene's name, or a path */
    QD_DO_NEXT_SCENE,  /* amount: 1 or -1 */
    QD_DO_SAVE,        /* text: a path; a box list's present frame is saved as a box list */
    QD_DO_LESSON_STEP, /* amount: 1 or -1; one that restarts is refused as a restart is */

    /* Finding pairs. The motion does not change. */
    QD_DO_NEXT_BROAD,      /* side; amount: 1 or -1 */
    QD_DO_SET_BROAD,       /* side; text: what --broad takes */
    QD_DO_SCALE_PARAMETER, /* side; text: "leaf", "depth" or "cell"; amount: 1 up or -1 down */
    QD_DO_TOGGLE_SPLIT,    /* a second world, in lockstep, with a broad phase of its own */
    QD_DO_TOGGLE_VERIFY,
    QD_DO_TOGGLE_GAME, /* the first side shows a recording's own cells and pairs, or ours */

    /* Edits. They wait for the step's end, and are part of history. */
    QD_DO_TOGGLE_SOLVER,
    QD_DO_NEXT_SEARCH,
    QD_DO_NEXT_PATTERN,
    QD_DO_TOGGLE_SEPARATION, /* broken on purpose: velocities are exchanged without it */
    QD_DO_TOGGLE_CORNERS,    /* broken on purpose: boxes meet only if one holds a corner */
    QD_DO_SCALE_BODIES,      /* factor: multiplies the number of free bodies */
    QD_DO_ADD_CIRCLE,        /* point, velocity; sized like the bodies that are there */
    QD_DO_ADD_BOX,           /* point, velocity */
    QD_DO_DELETE,            /* point, reach */
    QD_DO_DELETE_SELECTED,
    QD_DO_GRAB, /* point, reach: the body there, if any, follows the view's cursor. With amount 1,
                   the selected body's velocity does */
    QD_DO_RELEASE, /* point, velocity: throws it; the velocity is in units a second on the clock */
    QD_DO_PAINT,   /* point, to: blocks the tiles along that line */
    QD_DO_ERASE,   /* point, to: opens them */
    QD_DO_PAINT_COST, /* point, to: gives them the cost `factor` */
    QD_DO_SCALE_MASS, /* amount: 1 or -1; of the selected body, as are the next three */
    QD_DO_SCALE_SIZE,
    QD_DO_SCALE_VELOCITY,
    QD_DO_TURN_VELOCITY,
    QD_DO_HEAT,  /* amount: 1, or -1 to cool */
    QD_DO_WIDEN, /* amount: 1, or -1 to compress */
    QD_DO_UNDO,  /* amount: 1, or -1 to redo; goes to the step of that edit */

    /* Asking why. */
    QD_DO_SELECT,      /* point, reach: a first body, then a second; empty space clears both */
    QD_DO_SELECT_NEXT, /* amount: 1 or -1, by id; side: 0 for the first body, 1 for the second */
    QD_DO_SELECT_NONE,
    QD_DO_NEXT_COLLISION,  /* runs to it, or to the selected body's, and unfolds it */
    QD_DO_COLLISION_STAGE, /* amount: 1 or -1; with none unfolded, as the above */
    QD_DO_WATCH_SEARCH,    /* point, to: one search between those places, shown tile by tile */
    QD_DO_STOP_WATCHING,
    QD_DO_MOVE_END,    /* point; side: 0 for the watched search's start, 1 for its goal */
    QD_DO_STEP_SEARCH, /* amount: tiles on or back, with no step of the world; it also pauses */
    QD_DO_SEEK_SEARCH, /* amount: tiles closed; likewise */
    QD_DO_NEXT_HEURISTIC,
    QD_DO_TOGGLE_NEIGHBOURS,
    QD_DO_TOGGLE_SMOOTH,
    QD_DO_TOGGLE_NEAREST,
    QD_DO_NEXT_UNIT,
    QD_VERB_COUNT
} qd_verb;

typedef struct qd_player_command {
    qd_verb verb;
    uint32_t side; /* 0, or 1 for the second half of a split view */
    int64_t amount;
    double factor;
    qd_vec2 point, to, velocity;
    double reach;    /* how far from `point` a body may be: a few pixels' worth */
    uint32_t stroke; /* shared by the commands of one drag, which are undone as one; or 0 */
    bool discards;
    qd_scene_view view; /* for a save: the window's parts, if it has a camera */
    char text[QD_PATH_SIZE];
} qd_player_command;

typedef enum qd_overlay {
    QD_OVERLAY_PARTITION = 1 << 0,
    QD_OVERLAY_HEAT = 1 << 1,      /* wasted tests */
    QD_OVERLAY_DIAGNOSIS = 1 << 2, /* with the worst boxes flagged */
    QD_OVERLAY_WORK = 1 << 3,      /* one step's work, as far as qd_view.work_stage */
    QD_OVERLAY_AGENTS = 1 << 4,    /* paths, goals, open and closed tiles */
    QD_OVERLAY_TIMELINE = 1 << 5,
    QD_OVERLAY_SIGHT = 1 << 6, /* from the selected agent, or else the cursor */
    QD_OVERLAY_STATS = 1 << 7, /* fills in the energy and the hash */
    QD_OVERLAY_MEASURES = 1 << 8,
    QD_OVERLAY_HIERARCHY = 1 << 9, /* of polylines, with the nodes that the cursor's query visits */
    QD_OVERLAY_FIELD = 1 << 10,
    QD_OVERLAY_COLLISIONS = 1 << 11, /* velocities and recent contacts */
    QD_OVERLAY_GAS = 1 << 12,
    QD_OVERLAY_TRAIL = 1 << 13
} qd_overlay;

/* What the window is looking at. It never changes the motion, and only the latest one counts. */
typedef struct qd_view {
    qd_box box;        /* the part of the world on screen; with `pixel` 0, all of it */
    double pixel;      /* world units a pixel */
    uint32_t overlays; /* qd_overlay bits */
    double scale;      /* pixels a point; 0 stands for 1 */
    bool shows_tiles;  /* a map's grid */
    bool names_cursor; /* fills in QD_PANEL_CURSOR */
    bool leads;        /* steered bodies chase the cursor */
    bool has_cursor;
    qd_vec2 cursor;
    qd_query_kind query;
    qd_vec2 query_from, query_to;
    qd_tree_path tree_path; /* the node in focus, in place of the one at the cursor */
    uint32_t tree_levels;   /* how many of a tree's are shown; 0 for all */
    qd_work_kind work;
    uint32_t work_stage;      /* from 0 to the frame's work_stages */
    uint32_t hierarchy_level; /* from 0, the root, to below the frame's hierarchy_levels */
    uint32_t sight_method;    /* a qd_sight */
    uint32_t kind;   /* 0 shows all; or else one of the frame's kinds, from 1, is shown alone */
    bool hides_kind; /* or is the one left out */
} qd_view;

#endif
