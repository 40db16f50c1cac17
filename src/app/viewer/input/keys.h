/* The one table of keys. The keyboard, the buttons' hints, the help and scripts all read it. */
#ifndef QD_APP_VIEWER_INPUT_KEYS_H
#define QD_APP_VIEWER_INPUT_KEYS_H

#include "app/frame/scene_view.h"

/* In the order of the help. An action takes an amount, which tells its keys apart. */
typedef enum qd_action {
    QD_ACT_NONE,

    QD_ACT_PAUSE,
    QD_ACT_STEP,
    QD_ACT_SKIP,
    QD_ACT_HISTORY_END,
    QD_ACT_SLOWEST,
    QD_ACT_SPEED,
    QD_ACT_RESTART,
    QD_ACT_UNDO,

    QD_ACT_BROAD,
    QD_ACT_BROAD_MENU,
    QD_ACT_SPLIT,
    QD_ACT_SECOND_BROAD,
    QD_ACT_VERIFY,
    QD_ACT_GAME,
    QD_ACT_LEAF,
    QD_ACT_DEPTH,
    QD_ACT_CELL,

    QD_ACT_BODIES,
    QD_ACT_SOLVER,
    QD_ACT_SEARCH,
    QD_ACT_HEURISTIC,
    QD_ACT_NEIGHBOURS,
    QD_ACT_UNIT,
    QD_ACT_NEAREST,
    QD_ACT_SMOOTH,
    QD_ACT_FINISH_SEARCH,
    QD_ACT_PATTERN,
    QD_ACT_SEPARATION,
    QD_ACT_CORNERS,

    QD_ACT_COLLISIONS,
    QD_ACT_NEXT_COLLISION,
    QD_ACT_COLLISION_STAGE,
    QD_ACT_MASS,
    QD_ACT_SIZE,
    QD_ACT_BODY_SPEED,
    QD_ACT_HEADING,
    QD_ACT_GAS,
    QD_ACT_TEMPERATURE,
    QD_ACT_WIDTH,
    QD_ACT_TRAIL,

    QD_ACT_PARTITION,
    QD_ACT_AGENTS,
    QD_ACT_STATS,
    QD_ACT_TIMELINE,
    QD_ACT_MEASURES,
    QD_ACT_HEAT,
    QD_ACT_DIAGNOSIS,
    QD_ACT_WORK,
    QD_ACT_UNFOLD,
    QD_ACT_LEVELS,
    QD_ACT_NODE,
    QD_ACT_HIERARCHY,
    QD_ACT_STAGE,
    QD_ACT_SIGHT,
    QD_ACT_SIGHT_METHOD,
    QD_ACT_FIELD,

    QD_ACT_CURSOR,
    QD_ACT_NUDGE,
    QD_ACT_CLICK,
    QD_ACT_HOLD,
    QD_ACT_SELECT,
    QD_ACT_SELECT_SECOND,
    QD_ACT_DELETE,
    QD_ACT_CLEAR,

    QD_ACT_MOVE_TOOL,
    QD_ACT_ADD_TOOL,
    QD_ACT_DELETE_TOOL,
    QD_ACT_QUERY_TOOL,
    QD_ACT_PAINT_TOOL,
    QD_ACT_COST_TOOL,
    QD_ACT_BRUSH,
    QD_ACT_WATCH_TOOL,
    QD_ACT_LEAD_TOOL,

    QD_ACT_ZOOM,
    QD_ACT_PAN,
    QD_ACT_FIT,
    QD_ACT_KIND,
    QD_ACT_TEXT_SIZE,
    QD_ACT_SCROLL,
    QD_ACT_SETTINGS,
    QD_ACT_SIDEBAR,
    QD_ACT_BARE,
    QD_ACT_THEME,

    QD_ACT_SCENE,
    QD_ACT_LESSON,
    QD_ACT_SCENE_MENU,
    QD_ACT_SAVE,
    QD_ACT_SCREENSHOT,
    QD_ACT_FIGURE,
    QD_ACT_RECORD,
    QD_ACT_PRINT,
    QD_ACT_HELP,
    QD_ACT_BACK_OUT,
    QD_ACT_QUIT,
    QD_KEYED_ACTION_COUNT,

    /* The mouse's shortcuts to what keys do in steps. */
    QD_ACT_SEEK = QD_KEYED_ACTION_COUNT, /* a slider: to that step */
    QD_ACT_SET_STAGE,                    /* a slider: to that stage of the work */
    QD_ACT_SET_LEVEL,                    /* a slider: to that level of a hierarchy */
    QD_ACT_SET_NODE,      /* of the tree's diagram: its row, times the columns, plus its column */
    QD_ACT_SEEK_SEARCH,   /* a slider: to that many tiles closed */
    QD_ACT_SCROLL_TO,     /* a slider: to that row */
    QD_ACT_MORE_OVERLAYS, /* shows the buttons that one row has no room for */
    QD_ACT_CHOOSE,        /* that line of a menu */
    QD_ACT_CLOSE_COLLISIONS, /* their panel */
    QD_ACT_CLOSE,            /* the dialog */
    QD_ACTION_COUNT
} qd_action;

/* The amounts of the actions that take the arrow keys. */
typedef enum qd_arrow {
    QD_LEFTWARD,
    QD_RIGHTWARD,
    QD_UPWARD,
    QD_DOWNWARD
} qd_arrow;

enum {
    QD_MAX_KEYS = 4,
    QD_KEY_NAME_SIZE = 32
};

/* A name is the character typed, a capital if it is a letter, or a word such as "Space" or "F1",
 * after any "Alt+", "Ctrl+" and "Shift+". Shift is not named for a character that is no letter. */
typedef struct qd_key {
    const char *name;
    int amount;
} qd_key;

typedef struct qd_binding {
    qd_key keys[QD_MAX_KEYS];
    const char *help;
    bool repeats;      /* while the key is held */
    const char *shown; /* how the help writes the keys, if not as a list of their names */
    const char *group; /* on the first of a group, its heading */
} qd_binding;

extern const qd_binding qd_bindings[QD_KEYED_ACTION_COUNT];

/* Letter case is ignored. QD_ACT_NONE if the key does nothing. */
qd_action qd_key_action(const char *name, int *amount);
/* The first key that does this, or NULL. */
const char *qd_key_for(qd_action action, int amount);

typedef struct qd_keys_text {
    char text[QD_KEY_NAME_SIZE];
} qd_keys_text;

/* "B Shift+B" */
qd_keys_text qd_keys_of(qd_action action);

#endif
