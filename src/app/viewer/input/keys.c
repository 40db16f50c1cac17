#include "app/viewer/input/keys.h"

#include "app/frame/command.h"
#include "base/os/system.h"
#include "base/text.h"

#include <strings.h>

/* clang-format off */
#define ARROWS(prefix) {{prefix "Left", QD_LEFTWARD}, {prefix "Right", QD_RIGHTWARD}, \
                        {prefix "Up", QD_UPWARD}, {prefix "Down", QD_DOWNWARD}}
#define BOTH_WAYS(key) {{key, 1}, {"Shift+" key, -1}}
#define ONLY(key) {{key, 0}}
/* clang-format on */

const qd_binding qd_bindings[QD_KEYED_ACTION_COUNT] = {
    [QD_ACT_PAUSE] = {ONLY("Space"), .help = "pause, or run on", .group = "Time"},
    [QD_ACT_STEP] = {{{".", 1}, {",", -1}}, .help = "one step on, one back", .repeats = true},
    [QD_ACT_SKIP] = {{{"}", 1}, {"{", -1}}, .help = "30 steps on, 30 back", .repeats = true},
    [QD_ACT_HISTORY_END] = {{{"Home", -1}, {"End", 1}}, .help = "oldest, newest step or live"},
    [QD_ACT_SLOWEST] = {ONLY("Z"), .help = "go to the slowest step"},
    [QD_ACT_SPEED] = {{{">", 1}, {"<", -1}}, .help = "faster, slower motion"},
    [QD_ACT_RESTART] = {ONLY("R"), .help = "restart"},
    [QD_ACT_UNDO] = {{{"Ctrl+Z", 1}, {"Ctrl+Y", -1}, {"Ctrl+Shift+Z", -1}},
                     .help = "undo, redo",
                     .repeats = true,
                     .shown = "Ctrl+Z Ctrl+Y"},

    [QD_ACT_BROAD] = {BOTH_WAYS("B"), .help = "next, previous broad phase",
                      .group = "Finding pairs"},
    [QD_ACT_BROAD_MENU] = {ONLY("Ctrl+B"), .help = "choose a broad phase"},
    [QD_ACT_SPLIT] = {ONLY("X"), .help = "compare two side by side"},
    [QD_ACT_SECOND_BROAD] = {{{"Shift+X", 1}, {"Ctrl+X", -1}}, .help = "change the second of them"},
    [QD_ACT_VERIFY] = {ONLY("V"), .help = "verify against brute force"},
    [QD_ACT_GAME] = {ONLY("Shift+G"), .help = "a game's own cells, or ours"},
    [QD_ACT_LEAF] = {BOTH_WAYS("L"), .help = "larger, smaller leaves"},
    [QD_ACT_DEPTH] = {BOTH_WAYS("D"), .help = "deeper, shallower tree"},
    [QD_ACT_CELL] = {BOTH_WAYS("C"), .help = "larger, smaller cells"},

    [QD_ACT_BODIES] = {{{"*", 1}, {"/", -1}},
                       .help = "twice, half the bodies",
                       .group = "The world"},
    [QD_ACT_SOLVER] = {ONLY("E"), .help = "stepped or exact solver"},
    [QD_ACT_SEARCH] = {ONLY("J"), .help = "next search algorithm"},
    [QD_ACT_HEURISTIC] = {ONLY("Shift+H"), .help = "a search's heuristic"},
    [QD_ACT_NEIGHBOURS] = {ONLY("Shift+J"), .help = "4 or 8 neighbours"},
    [QD_ACT_UNIT] = {ONLY("Shift+I"), .help = "search for a wider unit"},
    [QD_ACT_NEAREST] = {ONLY("Shift+R"), .help = "to the nearest reachable tile"},
    [QD_ACT_SMOOTH] = {ONLY("Shift+Z"), .help = "smooth the path"},
    [QD_ACT_FINISH_SEARCH] = {{{"Ctrl+J", 1}}, .help = "finish the watched search"},
    [QD_ACT_PATTERN] = {ONLY("S"), .help = "next search pattern"},
    [QD_ACT_SEPARATION] = {ONLY("F6"), .help = "break it: no separation"},
    [QD_ACT_CORNERS] = {ONLY("F7"), .help = "break it: corners-only test"},

    [QD_ACT_COLLISIONS] = {ONLY("Shift+V"), .help = "velocities and contacts",
                           .group = "Collisions and gas"},
    [QD_ACT_NEXT_COLLISION] = {ONLY("F8"), .help = "unfold the next collision"},
    [QD_ACT_COLLISION_STAGE] = {ONLY("Shift+F8"), .help = "its next stage"},
    [QD_ACT_MASS] = {{{"Shift+M", 1}, {"Ctrl+M", -1}}, .help = "heavier, lighter body"},
    [QD_ACT_SIZE] = {{{"Shift+E", 1}, {"Ctrl+E", -1}}, .help = "larger, smaller body"},
    [QD_ACT_BODY_SPEED] = {{{"Shift+K", 1}, {"Ctrl+K", -1}}, .help = "faster, slower body"},
    [QD_ACT_HEADING] = {{{"'", 1}, {";", -1}}, .help = "steer it right, left", .repeats = true},
    [QD_ACT_GAS] = {ONLY("Shift+W"), .help = "pressure, and plots of it"},
    [QD_ACT_TEMPERATURE] = {{{")", 1}, {"(", -1}}, .help = "heat, cool"},
    [QD_ACT_WIDTH] = {{{"F9", -1}, {"Shift+F9", 1}}, .help = "compress, expand"},
    [QD_ACT_TRAIL] = {ONLY("Shift+T"), .help = "a tracer's trail"},

    [QD_ACT_PARTITION] = {ONLY("P"), .help = "the partition", .group = "Overlays"},
    [QD_ACT_AGENTS] = {ONLY("A"), .help = "agents' paths and searches"},
    [QD_ACT_STATS] = {ONLY("F"), .help = "frame-time stats"},
    [QD_ACT_TIMELINE] = {ONLY("T"), .help = "agents' timeline"},
    [QD_ACT_MEASURES] = {ONLY("M"), .help = "physical measurements"},
    [QD_ACT_HEAT] = {ONLY("W"), .help = "a heat map of wasted tests"},
    [QD_ACT_DIAGNOSIS] = {ONLY("I"), .help = "a diagnosis of what is slow"},
    [QD_ACT_WORK] = {ONLY("U"), .help = "one step's work, unfolded"},
    [QD_ACT_UNFOLD] = {{{"Shift+U", QD_WORK_INSERT}, {"Ctrl+U", QD_WORK_QUERY}},
                       .help = "one insert, one query"},
    [QD_ACT_LEVELS] = {ONLY("Shift+P"), .help = "a tree, level by level"},
    [QD_ACT_NODE] = {ARROWS("Alt+"), .help = "walk the tree", .repeats = true,
                     .shown = "Alt+arrows"},
    [QD_ACT_HIERARCHY] = {ONLY("K"), .help = "a polyline's hierarchy"},
    [QD_ACT_STAGE] = {{{"]", 1}, {"[", -1}}, .help = "stage or level on, back", .repeats = true},
    [QD_ACT_SIGHT] = {ONLY("Y"), .help = "sight from cursor or agent"},
    [QD_ACT_SIGHT_METHOD] = {ONLY("Shift+Y"), .help = "next method of sight"},
    [QD_ACT_FIELD] = {ONLY("Shift+A"), .help = "a flow field"},

    [QD_ACT_CURSOR] = {ARROWS(""), .help = "move the cursor", .repeats = true, .shown = "arrows",
                       .group = "Without a mouse"},
    [QD_ACT_NUDGE] = {ARROWS("Ctrl+"), .help = "move it a little", .repeats = true,
                      .shown = "Ctrl+arrows"},
    [QD_ACT_CLICK] = {ONLY("Enter"), .help = "click, or throw what is held"},
    [QD_ACT_HOLD] = {ONLY("G"), .help = "begin a drag, or end it"},
    [QD_ACT_SELECT] = {BOTH_WAYS("N"), .help = "select next, previous body", .repeats = true},
    [QD_ACT_SELECT_SECOND] = {{{"Ctrl+N", 1}, {"Ctrl+Shift+N", -1}},
                              .help = "the same for a second body",
                              .repeats = true,
                              .shown = "Ctrl+(Shift+)N"},
    [QD_ACT_DELETE] = {ONLY("Delete"), .help = "delete what is selected"},
    [QD_ACT_CLEAR] = {ONLY("Backspace"), .help = "clear selection and query"},

    [QD_ACT_MOVE_TOOL] = {{{"1", QD_TOOL_MOVE}},
                          .help = "select, drag and throw",
                          .group = "Tools"},
    [QD_ACT_ADD_TOOL] = {{{"2", QD_TOOL_CIRCLE}, {"3", QD_TOOL_BOX}},
                         .help = "add a circle, a box"},
    [QD_ACT_DELETE_TOOL] = {{{"4", QD_TOOL_DELETE}}, .help = "delete bodies"},
    [QD_ACT_QUERY_TOOL] = {{{"5", QD_TOOL_QUERY}, {"6", QD_TOOL_RAY}},
                           .help = "query with a box, a ray"},
    [QD_ACT_PAINT_TOOL] = {{{"7", QD_TOOL_PAINT}}, .help = "paint and erase walls"},
    [QD_ACT_COST_TOOL] = {{{"Shift+S", QD_TOOL_COST}}, .help = "paint costs, as of a swamp"},
    [QD_ACT_BRUSH] = {ONLY("Shift+O"), .help = "another cost to paint"},
    [QD_ACT_WATCH_TOOL] = {{{"8", QD_TOOL_WATCH}}, .help = "watch one search slowly"},
    [QD_ACT_LEAD_TOOL] = {{{"9", QD_TOOL_LEAD}}, .help = "lead the steered bodies"},

    [QD_ACT_ZOOM] = {{{"+", 1}, {"-", -1}, {"=", 1}},
                     .help = "zoom in, out (or the wheel)",
                     .repeats = true,
                     .shown = "+ -",
                     .group = "The view"},
    [QD_ACT_PAN] = {ARROWS("Shift+"), .help = "pan (or drag empty space)", .repeats = true,
                    .shown = "Shift+arrows"},
    [QD_ACT_FIT] = {ONLY("0"), .help = "fit the world in view"},
    [QD_ACT_KIND] = {{{"Shift+F", 0}, {"Ctrl+F", 1}}, .help = "only, all but a kind of box"},
    [QD_ACT_TEXT_SIZE] = {{{"Ctrl++", 1}, {"Ctrl+-", -1}, {"Ctrl+0", 0}, {"Ctrl+=", 1}},
                          .help = "larger, smaller, usual text",
                          .shown = "Ctrl + - 0"},
    [QD_ACT_SCROLL] = {{{"PgDn", 1}, {"PgUp", -1}}, .help = "scroll the panels", .repeats = true},
    [QD_ACT_SETTINGS] = {ONLY("F3"), .help = "fold the settings"},
    [QD_ACT_SIDEBAR] = {ONLY("F4"), .help = "hide the panels"},
    [QD_ACT_BARE] = {ONLY("F10"), .help = "hide all the controls"},
    [QD_ACT_THEME] = {ONLY("Ctrl+L"), .help = "light or dark colours"},

    [QD_ACT_SCENE] = {BOTH_WAYS("Tab"), .help = "next, previous scene",
                      .group = "Scenes and files"},
    [QD_ACT_LESSON] = {BOTH_WAYS("F5"), .help = "on, back in a lesson"},
    [QD_ACT_SCENE_MENU] = {{{"O", 0}, {"Ctrl+O", 0}}, .help = "open a scene or a file"},
    [QD_ACT_SAVE] = {ONLY("Ctrl+S"), .help = "save the scene"},
    [QD_ACT_SCREENSHOT] = {{{"F12", 0}, {"Ctrl+P", 0}}, .help = "save a screenshot"},
    [QD_ACT_FIGURE] = {{{"Shift+F12", 0}, {"Ctrl+Shift+P", 0}},
                       .help = "save an SVG figure",
                       .shown = "Shift+F12"},
    [QD_ACT_RECORD] = {{{"Ctrl+G", 0}, {"Ctrl+F12", 0}},
                       .help = "record a GIF, or end it",
                       .shown = QD_IS_IN_BROWSER ? "Ctrl+G" : NULL},
    [QD_ACT_PRINT] = {ONLY("F2"), .help = "print the view as text"},
    [QD_ACT_HELP] = {{{"H", 0}, {"F1", 0}, {"?", 0}}, .help = "help, with every key"},
    [QD_ACT_BACK_OUT] = {ONLY("Esc"), .help = QD_IS_IN_BROWSER ? "close, or clear"
                                                               : "close, clear, or else quit"},
    [QD_ACT_QUIT] = {ONLY("Q"), .help = QD_IS_IN_BROWSER ? "before a browser's key" : "quit"},
};

qd_action qd_key_action(const char *name, int *amount) {
    for (qd_action action = 0; action < QD_KEYED_ACTION_COUNT; action++) {
        const qd_key *keys = qd_bindings[action].keys;
        for (int i = 0; i < QD_MAX_KEYS && keys[i].name != NULL; i++) {
            if (strcasecmp(keys[i].name, name) == 0) {
                *amount = keys[i].amount;
                return action;
            }
        }
    }
    return QD_ACT_NONE;
}

const char *qd_key_for(qd_action action, int amount) {
    for (int i = 0; i < QD_MAX_KEYS && action < QD_KEYED_ACTION_COUNT; i++) {
        if (qd_bindings[action].keys[i].amount == amount) {
            return qd_bindings[action].keys[i].name;
        }
    }
    return NULL;
}

qd_keys_text qd_keys_of(qd_action action) {
    const qd_binding *binding = &qd_bindings[action];
    qd_keys_text keys;
    qd_text text = qd_text_over(keys.text, sizeof keys.text);
    if (binding->shown != NULL) {
        qd_text_add(&text, "%s", binding->shown);
        return keys;
    }
    for (int i = 0; i < QD_MAX_KEYS && binding->keys[i].name != NULL; i++) {
        qd_text_add(&text, "%s%s", i > 0 ? " " : "", binding->keys[i].name);
    }
    return keys;
}
