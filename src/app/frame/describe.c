/* A frame in words. */
#include "app/frame/frame.h"
#include "app/words/words.h"
#include "io/scenes/scene.h"

#include <inttypes.h>
#include <string.h>

enum {
    TIMELINE_ROWS_READ = 12
};

const char *qd_panel_title(qd_panel panel) {
    static const char *const titles[QD_PANEL_COUNT] = {[QD_PANEL_CURSOR] = "Cursor",
                                                       [QD_PANEL_SELECTION] = "Selection",
                                                       [QD_PANEL_VERIFY] = "Against brute force",
                                                       [QD_PANEL_QUERY] = "Query",
                                                       [QD_PANEL_WORK] = "Unfolded work",
                                                       [QD_PANEL_DIAGNOSIS] = "Diagnosis",
                                                       [QD_PANEL_HEAT] = "Wasted tests",
                                                       [QD_PANEL_CLOSER] = "A closer look",
                                                       [QD_PANEL_PARTITION] = "Partition",
                                                       [QD_PANEL_SEARCH] = "One search",
                                                       [QD_PANEL_AGENTS] = "Agents",
                                                       [QD_PANEL_SIGHT] = "Sight",
                                                       [QD_PANEL_FIELD] = "Flow field",
                                                       [QD_PANEL_HIERARCHY] = "Hierarchy",
                                                       [QD_PANEL_COLLISION] = "Collisions",
                                                       [QD_PANEL_GAS] = "Gas",
                                                       [QD_PANEL_TRAIL] = "Trail",
                                                       [QD_PANEL_GAME] = "The game",
                                                       [QD_PANEL_KINDS] = "Kinds",
                                                       [QD_PANEL_COSTS] = "Costs",
                                                       [QD_PANEL_MEASURES] = "Measurements"};
    return titles[panel];
}

bool qd_panel_is_standing(qd_panel panel) {
    return panel == QD_PANEL_CURSOR || panel == QD_PANEL_VERIFY || panel == QD_PANEL_DIAGNOSIS ||
           panel == QD_PANEL_HEAT || panel == QD_PANEL_PARTITION || panel == QD_PANEL_AGENTS ||
           panel == QD_PANEL_MEASURES || panel == QD_PANEL_GAS || panel == QD_PANEL_TRAIL ||
           panel == QD_PANEL_GAME || panel == QD_PANEL_KINDS || panel == QD_PANEL_COSTS;
}

void qd_lesson_describe(const qd_lesson_report *lesson, qd_text *text) {
    if (lesson->count > 0) {
        qd_text_add(text, "Lesson, step %u of %u: %s%s%s %s", lesson->number, lesson->count,
                    lesson->words.say, lesson->words.task[0] != '\0' ? " Try: " : "",
                    lesson->words.task,
                    lesson->number < lesson->count ? "F5 goes on." : "This is the last step.");
    }
}

static void describe_scene(const qd_frame *frame, qd_text *text) {
    qd_text_add(text, "%s: ", frame->scene);
    qd_word_count(text, frame->bodies, frame->is_box_list ? "box" : "body",
                  frame->is_box_list ? "boxes" : "bodies");
    if (frame->agents > 0) {
        qd_text_add(text, " and ");
        qd_word_count(text, frame->agents, "agent", "agents");
        qd_text_add(text, ", with the %s search and the %s pattern", frame->search, frame->pattern);
    }
    qd_text_add(text, ". %s at %s.", frame->is_paused ? "Paused" : "Running", frame->step_name);
    if (frame->speed != 1) {
        qd_text_add(text, " The speed is %.3g times real time.", frame->speed);
    }
    if (!frame->is_box_list) {
        qd_text_add(text, " The solver is %s.%s", frame->solver,
                    frame->is_periodic ? " Space wraps round." : "");
    }
    qd_text_add(text, " History reaches from %s to %s.\n", frame->first_name, frame->last_name);
    if (frame->caption[0] != '\0') {
        qd_text_add(text, "%s\n", frame->caption);
    }
    if (frame->defects & QD_DEFECT_NO_SEPARATION) {
        qd_text_add(text, "Broken on purpose: bodies are not separated.\n");
    }
    if (frame->defects & QD_DEFECT_CORNERS_ONLY) {
        qd_text_add(text, "Broken on purpose: boxes are tested by their corners alone.\n");
    }
    if (frame->view.pixel > 0) {
        const qd_box box = frame->view.box;
        qd_text_add(text, "The view spans x %s to %s and y %s to %s.\n",
                    qd_word_length(box.min.x).text, qd_word_length(box.max.x).text,
                    qd_word_length(box.min.y).text, qd_word_length(box.max.y).text);
    }
}

static void describe_sides(const qd_frame *frame, qd_text *text) {
    const bool is_exact = strcmp(frame->solver, qd_solver_names[QD_SOLVER_EXACT]) == 0;
    if (is_exact) {
        qd_text_add(text, "The exact solver finds neighbours its own way, with no broad phase.\n");
    }
    for (uint32_t i = 0; i < frame->side_count && !is_exact; i++) {
        const qd_side_report *side = &frame->sides[i];
        if (side->is_game && frame->side_count > 1) {
            qd_text_add(text, "On the left is the game's own.\n");
            continue;
        }
        qd_text_add(text, "%s is %s: ",
                    frame->side_count == 1 ? "The broad phase"
                    : i == 0               ? "On the left"
                                           : "On the right",
                    side->broad);
        if (!side->has_figures) {
            qd_text_add(text, "it is still looking for pairs.\n");
            continue;
        }
        qd_word_count(text, side->tests, "test finds ", "tests find ");
        qd_word_count(text, side->pairs, "pair", "pairs");
        qd_text_add(text, " in %.3g milliseconds.\n", side->ms);
    }
    if (frame->has_hash && frame->side_count > 1 && !frame->sides[0].is_game) {
        qd_text_add(text, "The two sides' hashes %s.\n",
                    frame->sides[0].hash == frame->sides[1].hash ? "are the same" : "differ");
    }
    if (frame->has_hash) {
        qd_text_add(text, "The %s hash is %016" PRIx64 ".\n",
                    frame->is_box_list ? "pairs'" : "state", frame->sides[0].hash);
    }
}

static void describe_costs(const qd_frame *frame, qd_text *text) {
    const qd_recent_steps *recent = &frame->recent;
    if (recent->total_ms > 0) {
        qd_text_add(text,
                    "Step times, over the latest %u: the median is %.3g milliseconds, the 99th "
                    "percentile %.3g and the longest %.3g. By phase:",
                    recent->count, recent->timing.median, recent->timing.p99, recent->timing.max);
        const char *comma = "";
        for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
            if (recent->phase_ms[phase] > 0) {
                qd_text_add(text, "%s %s %s", comma, qd_phase_name((qd_phase)phase),
                            qd_word_share(recent->phase_ms[phase] / recent->total_ms).text);
                comma = ",";
            }
        }
        qd_text_add(text, ". The slowest in history is %s.\n", frame->slowest_name);
    }
    if (!frame->is_box_list) {
        qd_text_add(text, "The energy is %.9g.\n", frame->energy);
    }
}

static void describe_timeline(const qd_recent_steps *recent, qd_text *text) {
    for (uint32_t row = 0; row < qd_min_u32(recent->row_count, TIMELINE_ROWS_READ); row++) {
        uint32_t steps[UINT8_MAX + 1] = {0};
        for (uint32_t i = 0; i < recent->count; i++) {
            steps[(uint8_t)recent->rows[row][i]]++;
        }
        qd_text_add(text, "Timeline: agent %u walked for ", row);
        qd_word_count(text, steps['P'], "step", "steps");
        qd_text_add(text, ", searched for %u, waited for %u and was at its goal for %u.\n",
                    steps['S'], steps['.'], steps['G']);
    }
}

static void describe_panel(const qd_frame *frame, qd_panel panel, qd_text *text) {
    if (frame->panels[panel][0] != '\0') {
        qd_text_add(text, "%s: %s\n", qd_panel_title(panel), frame->panels[panel]);
    }
    for (uint32_t i = 0; i < frame->chart_count; i++) {
        if (frame->charts[i].panel == panel) {
            qd_chart_describe(&frame->charts[i], text);
        }
    }
}

static void describe_panels(const qd_frame *frame, qd_panel skipped, bool are_standing,
                            qd_text *text) {
    for (qd_panel panel = 0; panel < QD_PANEL_COUNT; panel++) {
        if (panel != skipped && qd_panel_is_standing(panel) == are_standing) {
            describe_panel(frame, panel, text);
        }
    }
}

void qd_frame_describe_from(const qd_frame *frame, qd_panel first, qd_text *text) {
    if (first < QD_PANEL_COUNT) {
        describe_panel(frame, first, text);
    }
    describe_panels(frame, first, false, text);
    qd_lesson_describe(&frame->lesson, text);
    qd_text_add(text, "%s", frame->lesson.count > 0 ? "\n" : "");
    describe_scene(frame, text);
    describe_sides(frame, text);
    if ((frame->view.overlays & QD_OVERLAY_STATS) != 0) {
        describe_costs(frame, text);
    }
    if ((frame->view.overlays & QD_OVERLAY_TIMELINE) != 0 && frame->agents == 0) {
        qd_text_add(text, "Timeline: there are no agents.\n");
    }
    describe_timeline(&frame->recent, text);
    describe_panels(frame, first, true, text);
}
