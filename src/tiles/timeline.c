#include "tiles/timeline.h"

#include "base/compiler.h"

static const char LETTERS[] = {[QD_AGENT_WAITING] = '.',
                               [QD_AGENT_SEARCHING] = 'S',
                               [QD_AGENT_WALKING] = 'P',
                               [QD_AGENT_AT_GOAL] = 'G',
                               [QD_AGENT_UNREACHABLE] = '.'};

static uint8_t *column_of(const qd_timeline *timeline, uint64_t step) {
    return timeline->states + (size_t)(step % QD_TIMELINE_STEPS) * timeline->row_count;
}

uint8_t *qd_timeline_advance(qd_timeline *timeline) {
    return column_of(timeline, timeline->recorded++);
}

qd_agent_state qd_timeline_at(const qd_timeline *timeline, uint32_t row, uint32_t age) {
    return (qd_agent_state)column_of(timeline, timeline->recorded - 1 - age)[row];
}

uint32_t qd_timeline_text(const qd_timeline *timeline, uint32_t row, uint32_t length,
                          uint32_t width, char *text) {
    const uint32_t span = qd_max_u32(1, (length + width - 1) / width);
    for (uint32_t first = 0; first < length; first += span) {
        qd_agent_state shown = QD_AGENT_WAITING;
        const uint32_t end = qd_min_u32(first + span, length);
        for (uint32_t step = first; step < end && shown != QD_AGENT_SEARCHING; step++) {
            shown = qd_timeline_at(timeline, row, length - 1 - step);
        }
        *text++ = LETTERS[shown];
    }
    *text = '\0';
    return span;
}
