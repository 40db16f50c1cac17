#include "app/viewer/picture/legend.h"

#define WITH(panel) (1U << QD_PANEL_##panel)
#define WITH_SEARCHES (WITH(AGENTS) | WITH(SEARCH))
#define SHADING QD_LAYER_SHADING
#define UNDER QD_LAYER_UNDER_BODIES
#define OVER QD_LAYER_OVER_BODIES

/* clang-format off */
const qd_mark_style qd_mark_styles[QD_MEANING_COUNT] = {
    [QD_MARK_CELL] = {{QD_ICON_FRAME, QD_VIOLET, "cell, tinted if fuller"}, WITH(PARTITION),
        UNDER, QD_FIGURE_TILING, .shade_by_weight = 0.16F, .line = 0.85F, .width = 1},
    [QD_MARK_BOUND] = {{QD_ICON_FRAME, QD_GREEN, "bounding box"},
        .layer = UNDER, .shade_by_weight = 0.1F, .line = 0.3F, .line_by_weight = 0.65F, .width = 1},
    [QD_MARK_COUNT] = {{.colour = QD_INK_SOFT},
        .layer = OVER, QD_FIGURE_CORNER, .shade = 0.6F, .line = 1},
    [QD_MARK_STRADDLER] = {{QD_ICON_SQUARE, QD_VERMILION, "across a cut"},
        .layer = OVER, .shade = 0.5F, .line = 1, .width = 1, .margin = 1},
    [QD_MARK_ANCESTOR] = {{.colour = QD_YELLOW}, .layer = UNDER, .line = 0.55F, .width = 1},
    [QD_MARK_NEIGHBOUR] = {{QD_ICON_FRAME, QD_GREEN, "neighbour"},
        .layer = OVER, .shade = 0.2F, .line = 1, .width = 1},
    [QD_MARK_FOCUS] = {{QD_ICON_FRAME, QD_YELLOW, "closer look"}, WITH(CLOSER),
        OVER, .shade = 0.1F, .line = 1, .width = 2},
    [QD_MARK_SUBJECT] = {{.colour = QD_INK},
        .layer = OVER, QD_FIGURE_RING, .shade = 0.3F, .line = 1, .width = 1.5F, .margin = 3},
    [QD_MARK_SKIPPED] = {{QD_ICON_STRIPES, QD_WALL_EDGE, "skipped"},
        .layer = OVER, QD_FIGURE_STRIPED, .shade = 0.15F, .line = 1, .width = 1},
    [QD_MARK_INTERVAL] = {{QD_ICON_SQUARE, QD_PINK, "intervals"},
        .layer = OVER, .shade = 0.65F},
    [QD_MARK_ACTIVE] = {{.colour = QD_YELLOW},
        .layer = OVER, .shade = 0.6F, .line = 1, .width = 1, .margin = 1},
    [QD_MARK_TEST_ONCE] = {{QD_ICON_PATH, QD_PINK, "tested once"},
        .layer = UNDER, .line = 0.35F, .width = 1},
    [QD_MARK_TEST_TWICE] = {{QD_ICON_PATH, QD_VERMILION, "tested twice"},
        .layer = UNDER, .line = 0.35F, .width = 1},
    [QD_MARK_HEAT] = {{QD_ICON_SQUARE, QD_VERMILION, "wasted tests, stronger if more"},
        WITH(HEAT), QD_LAYER_VEIL, .shade_by_weight = 0.7F},
    [QD_MARK_CELL_AT_WORK] = {{QD_ICON_FRAME, QD_YELLOW, "at work"}, WITH(WORK),
        OVER, .shade = 0.14F, .line = 1, .width = 2},
    [QD_MARK_CELL_OF_BODY] = {{QD_ICON_STRIPES, QD_GREEN, "its cells"}, WITH(SELECTION),
        UNDER, QD_FIGURE_STRIPED, .shade = 0.05F, .line = 0.8F, .width = 1},
    [QD_MARK_CELL_VISITED] = {{QD_ICON_FRAME, QD_GREEN, "visited"}, WITH(QUERY),
        UNDER, .line = 0.9F, .width = 1},
    [QD_MARK_SELECTED] = {{QD_ICON_RING, QD_YELLOW, "selected"}, WITH(SELECTION),
        OVER, QD_FIGURE_RING, .line = 1, .width = 2, .margin = 4},
    [QD_MARK_TESTED] = {{QD_ICON_FRAME, QD_PINK, "tested, filled if boxes overlap"},
        WITH(SELECTION) | WITH(WORK),
        OVER, .shade_by_weight = 0.7F, .line = 0.9F, .width = 1, .margin = 1},
    [QD_MARK_CULPRIT] = {{QD_ICON_STRIPES, QD_VERMILION, "to blame"}, WITH(DIAGNOSIS),
        OVER, QD_FIGURE_STRIPED, .shade = 0.2F, .line = 1, .width = 2, .margin = 3},
    [QD_MARK_QUERY_BOX] = {{QD_ICON_FIT, QD_INK, "query"}, WITH(QUERY),
        OVER, QD_FIGURE_BRACKETS, .shade = 0.07F, .line = 1, .width = 2},
    [QD_MARK_HIT] = {{QD_ICON_SQUARE, QD_YELLOW, "hit"}, WITH(QUERY),
        OVER, .shade = 0.45F, .line = 1, .width = 1, .margin = 1},
    [QD_MARK_MISSED_PAIR] = {{QD_ICON_RING, QD_VERMILION, "missed pair"}, WITH(VERIFY),
        OVER, QD_FIGURE_RING, .shade = 0.3F, .line = 1, .width = 2, .margin = 3},
    [QD_MARK_EXTRA_PAIR] = {{QD_ICON_FIT, QD_YELLOW, "extra pair"}, WITH(VERIFY),
        OVER, QD_FIGURE_BRACKETS, .shade = 0.3F, .line = 1, .width = 2, .margin = 3},
    [QD_MARK_CELL_OF_MISSED] = {{QD_ICON_STRIPES, QD_VIOLET, "cells of a missed pair"},
        .layer = UNDER, QD_FIGURE_STRIPED, .shade = 0.05F, .line = 1, .width = 2},
    [QD_MARK_TILES_OPEN] = {{QD_ICON_STRIPES, QD_GREEN, "open tile"}, WITH_SEARCHES,
        SHADING, QD_FIGURE_STRIPED, .shade = 0.25F},
    [QD_MARK_TILES_CLOSED] = {{QD_ICON_SQUARE, QD_TEAL, "closed"}, WITH_SEARCHES,
        SHADING, .shade = 0.45F},
    [QD_MARK_TILES_SEEN] = {{QD_ICON_SQUARE, QD_BLUE, "seen"}, WITH(SIGHT),
        SHADING, .shade = 0.5F},
    [QD_MARK_TILES_DISPUTED] = {{QD_ICON_STRIPES, QD_VERMILION, "methods disagree"},
        WITH(SIGHT), OVER, QD_FIGURE_STRIPED, .shade = 0.1F},
    [QD_MARK_GOAL] = {{QD_ICON_CROSS, QD_AMBER, "agent's goal"}, WITH(AGENTS),
        UNDER, QD_FIGURE_ICON, .line = 0.9F},
    [QD_MARK_NODE] = {{QD_ICON_FRAME, QD_PINK, "node"}, WITH(HIERARCHY),
        UNDER, .shade = 0.04F, .line = 0.7F, .width = 1},
    [QD_MARK_NODE_VISITED] = {{QD_ICON_FIT, QD_YELLOW, "visited"}, WITH(HIERARCHY),
        OVER, QD_FIGURE_BRACKETS, .line = 1, .width = 1},
    [QD_MARK_VELOCITY] = {{QD_ICON_RAY, QD_GREEN, "velocity"}, WITH(COLLISION),
        OVER, QD_FIGURE_VECTOR, .line = 0.85F, .line_by_weight = 0.15F, .width = 2},
    [QD_MARK_OLD_VELOCITY] = {{.colour = QD_INK_SOFT},
        .layer = OVER, QD_FIGURE_VECTOR, .line = 0.6F, .width = 1.2F},
    [QD_MARK_VELOCITY_HANDLE] = {{.icon = QD_ICON_RING, .colour = QD_INK},
        .layer = OVER, .line = 1, .size = 18},
    [QD_MARK_PUSH] = {{QD_ICON_RAY, QD_PINK, "change"}, WITH(COLLISION),
        OVER, QD_FIGURE_VECTOR, .line = 1, .width = 1.5F},
    [QD_MARK_CONTACT] = {{QD_ICON_DIAMOND, QD_YELLOW, "contact"}, WITH(COLLISION),
        OVER, .line = 0.2F, .line_by_weight = 0.8F, .size = 10},
    [QD_MARK_NORMAL] = {{QD_ICON_DOTS, QD_INK, "normal"}, WITH(COLLISION),
        OVER, QD_FIGURE_DASHED, .line = 0.1F, .line_by_weight = 0.6F, .width = 1},
    [QD_MARK_IMPULSE] = {{QD_ICON_TRIANGLE, QD_VERMILION, "impulse"}, WITH(COLLISION),
        OVER, QD_FIGURE_VECTOR, .line = 0.2F, .line_by_weight = 0.8F, .width = 3},
    [QD_MARK_IMPULSE_LABEL] = {{.colour = QD_VERMILION},
        .layer = OVER, .shade = 0.85F, .line = 1},
    [QD_MARK_COLLIDER] = {{.colour = QD_INK},
        .layer = OVER, .line = 0.35F, .line_by_weight = 0.65F, .width = 1.2F},
    [QD_MARK_COLLIDER_LABEL] = {{.colour = QD_INK},
        .layer = OVER, .shade = 0.85F, .line = 1},
    [QD_MARK_PRESSURE] = {{QD_ICON_RAY, QD_AMBER, "pressure"}, WITH(GAS),
        OVER, QD_FIGURE_VECTOR, .line = 1, .width = 3},
    [QD_MARK_PISTON] = {{.colour = QD_WALL_EDGE},
        .layer = UNDER, QD_FIGURE_STRIPED, .shade = 0.45F, .line = 1, .width = 2},
    [QD_MARK_TRAIL] = {{QD_ICON_PATH, QD_YELLOW, "trail"}, WITH(TRAIL),
        OVER, .line = 0.3F, .line_by_weight = 0.7F, .width = 1.5F},
    [QD_MARK_POLYLINE] = {{.colour = QD_WALL_EDGE},
        .layer = UNDER, QD_FIGURE_WALL, .line = 1, .width = 1.2F},
    [QD_MARK_STEER_GOAL] = {{QD_ICON_CROSS, QD_INK, "steered to"},
        .layer = OVER, QD_FIGURE_ICON, .line = 1},
    [QD_MARK_ONE_WAY] = {{QD_ICON_RAY, QD_INK_SOFT, "one way"},
        .layer = OVER, QD_FIGURE_VECTOR, .line = 0.9F, .width = 1.5F},
    [QD_MARK_POLYLINE_LIT] = {{.colour = QD_AMBER},
        .layer = OVER, QD_FIGURE_WALL, .line = 1, .width = 3},
    [QD_MARK_PATH] = {{QD_ICON_PATH, QD_AMBER, "path"}, WITH_SEARCHES,
        UNDER, .line = 0.5F, .line_by_weight = 0.5F, .width = 1.2F},
    [QD_MARK_RAY] = {{.colour = QD_INK},
        .layer = OVER, QD_FIGURE_ARROW, .line = 1, .width = 1.5F},
    [QD_MARK_TILE_GRID] = {{.colour = QD_WALL_EDGE},
        .layer = SHADING, .line = 0.4F, .width = 1},
    [QD_MARK_SMOOTHED] = {{QD_ICON_DOTS, QD_INK, "smoothed"},
        .layer = OVER, QD_FIGURE_DASHED, .line = 1, .width = 2},
    [QD_MARK_UNIT] = {{QD_ICON_FRAME, QD_SKY, "the unit"},
        .layer = OVER, .line = 1, .width = 2},
    [QD_MARK_DEAR] = {{QD_ICON_SQUARE, QD_BROWN, "dear, stronger if more"},
        .layer = SHADING, .shade = 0.22F, .shade_by_weight = 0.55F},
    [QD_MARK_CHEAP] = {{QD_ICON_STRIPES, QD_SKY, "cheap"},
        .layer = SHADING, QD_FIGURE_STRIPED, .shade = 0.1F, .shade_by_weight = 0.3F},
    [QD_MARK_START] = {{QD_ICON_DISC, QD_SKY, "start"}, WITH(SEARCH),
        OVER, .shade = 0.3F, .line = 1, .width = 2, .size = 14},
    [QD_MARK_FINISH] = {{QD_ICON_SQUARE, QD_VERMILION, "goal"}, WITH(SEARCH),
        OVER, .shade = 0.35F, .line = 1, .width = 2, .size = 14},
    [QD_MARK_TILE_CURRENT] = {{QD_ICON_FRAME, QD_YELLOW, "just closed"}, WITH(SEARCH),
        OVER, .shade = 0.12F, .line = 1, .width = 2},
    [QD_MARK_TILE_NEXT] = {{QD_ICON_FIT, QD_INK, "next"}, WITH(SEARCH),
        OVER, QD_FIGURE_BRACKETS, .line = 1, .width = 2},
    [QD_MARK_PARENT] = {{QD_ICON_RAY, QD_INK_SOFT, "to parent"}, WITH(SEARCH),
        UNDER, QD_FIGURE_VECTOR, .line = 0.85F, .width = 1},
    [QD_MARK_JUMP] = {{QD_ICON_RAY, QD_PINK, "jump"}, WITH(SEARCH),
        UNDER, QD_FIGURE_VECTOR, .line = 0.9F, .width = 1.5F},
    [QD_MARK_JUMP_BEND] = {{.colour = QD_PINK},
        .layer = UNDER, .line = 0.9F, .width = 1.5F},
    [QD_MARK_WAY_BACK] = {{.colour = QD_YELLOW},
        .layer = UNDER, .line = 0.9F, .width = 0.9F},
    [QD_MARK_TILE_PLATE] = {{.colour = QD_FLOOR}, .layer = SHADING, .shade = 1},
    [QD_MARK_TILE_COSTS] = {{.colour = QD_INK_SOFT}, .font = QD_FONT_TINY},
    [QD_MARK_TILE_F] = {{.colour = QD_INK}, .font = QD_FONT_TINY},
    [QD_MARK_TILE_HOVERED] = {{.colour = QD_INK}, .panels = 0},
    [QD_MARK_FIELD_COST] = {{QD_ICON_SQUARE, QD_VIOLET, "cost, in bands"}, WITH(FIELD),
        SHADING, .shade = 0.04F, .shade_by_weight = 0.26F},
    [QD_MARK_FIELD_ARROW] = {{QD_ICON_RAY, QD_INK_SOFT, "way to the goal"}, WITH(FIELD),
        UNDER, QD_FIGURE_VECTOR, .line = 0.7F, .width = 1},
    [QD_MARK_FIELD_GOAL] = {{QD_ICON_FLAG, QD_YELLOW, "goal"}, WITH(FIELD),
        OVER, .line = 1, .size = 20},
    [QD_MARK_LINK] = {{.colour = QD_YELLOW},
        .layer = OVER, .line = 0.8F, .width = 1.2F},
};
/* clang-format on */

const qd_legend_item qd_body_looks[QD_BODY_LOOKS] = {
    {QD_ICON_SQUARE, QD_AMBER, "kinematic"},
    {QD_ICON_DOT, QD_VERMILION, "bullet"},
    {QD_ICON_DISC, QD_PINK, "steered"},
    {QD_ICON_RING, QD_GREEN, "sensor"},
};

const qd_legend_item qd_agent_looks[QD_AGENT_LOOKS] = {
    {QD_ICON_RING, QD_VERMILION, "waiting"},
    {QD_ICON_DIAMOND, QD_YELLOW, "searching"},
    {QD_ICON_TRIANGLE, QD_AMBER, "walking"},
    {QD_ICON_SQUARE, QD_GREEN, "arrived"},
};

qd_colour qd_kind_colour(uint32_t kind) {
    /* Vermilion is left to faults, and violet to cells. */
    static const qd_colour colours[] = {QD_SKY, QD_AMBER,  QD_GREEN, QD_PINK,
                                        QD_INK, QD_YELLOW, QD_BLUE,  QD_INK_FAINT};
    return colours[kind % QD_COUNT_OF(colours)];
}

/* A bit for each panel that has something to mark. One may only be saying why it has not. */
static uint32_t marking_panels(const qd_frame *frame) {
    uint32_t panels = 0;
    for (qd_panel panel = 0; panel < QD_PANEL_COUNT; panel++) {
        panels |= (uint32_t)(frame->panels[panel][0] != '\0') << panel;
    }
    return panels & ~(frame->tile_size > 0 ? 0 : WITH_SEARCHES | WITH(SIGHT) | WITH(FIELD)) &
           ~(frame->hierarchy_levels > 0 ? 0 : WITH(HIERARCHY));
}

/* For the special bodies that are in view. */
static void add_body_looks(const qd_frame *frame, qd_legend *legend) {
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < frame->sprite_count; i++) {
        kinds |= 1U << frame->sprites[i].kind;
    }
    for (uint32_t i = 0; i < QD_BODY_LOOKS; i++) {
        if (kinds >> (QD_SPRITE_KINEMATIC + i) & 1) {
            legend->items[legend->count++] = qd_body_looks[i];
        }
    }
}

qd_legend qd_legend_of(const qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    const uint32_t panels = marking_panels(frame);
    const qd_search_report *searches = frame->watch.sides;
    const bool jumps =
        searches[0].method.search == QD_SEARCH_JPS || searches[1].method.search == QD_SEARCH_JPS;
    const qd_meaning unused = !jumps                   ? QD_MARK_JUMP
                              : frame->side_count == 1 ? QD_MARK_PARENT
                                                       : QD_MEANING_COUNT;
    bool is_marked[QD_MEANING_COUNT] = {0};
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        is_marked[frame->marks[i].meaning] = true;
    }
    qd_legend legend = {.count = 0};
    for (qd_meaning meaning = 0; meaning < QD_MEANING_COUNT; meaning++) {
        const qd_mark_style *style = &qd_mark_styles[meaning];
        if (style->panels != 0 ? meaning != unused && (style->panels & panels) != 0
                               : style->key.label != NULL && is_marked[meaning]) {
            legend.items[legend.count++] = style->key;
        }
    }
    add_body_looks(frame, &legend);
    for (uint32_t i = 0; i < QD_AGENT_LOOKS && frame->agents > 0; i++) {
        legend.items[legend.count++] = qd_agent_looks[i];
    }
    for (uint32_t i = 0; i < frame->kinds.count; i++) {
        legend.items[legend.count++] =
            (qd_legend_item){QD_ICON_SQUARE, qd_kind_colour(i), frame->kinds.names[i]};
    }
    if (frame->density.width > 0) {
        legend.items[legend.count++] = (qd_legend_item){QD_ICON_DOTS, QD_SKY, "stronger if denser"};
    } else if (!frame->is_box_list) {
        legend.items[legend.count++] = (qd_legend_item){QD_ICON_DISC, QD_SLOW, "slow"};
        legend.items[legend.count++] = (qd_legend_item){QD_ICON_DISC, QD_FAST, "fast"};
    }
    return legend;
}
