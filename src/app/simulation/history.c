#include "app/simulation/history.h"

#include <string.h>

enum {
    SHORTEST_KEYFRAME_GAP = 30,
    WAYPOINT_LEAD = 24, /* steps before the replay's end */
    /* Steps must have taken this many times as long as a keyframe before the next is due. */
    STEPPING_PER_KEYFRAME = 120
};

static qd_status add_keyframe(qd_history *history, const qd_side *side, qd_error *error) {
    if (!QD_ARRAY_RESERVE(history->memory, &history->keyframes, history->keyframes.count + 1)) {
        return QD_FAIL_MEMORY(error);
    }
    const double start = qd_clock_ms();
    history->stepped_ms = 0;
    QD_TRY(qd_snapshot_create(side->world, &history->keyframes.items[history->keyframes.count],
                              error));
    history->keyframes.count++;
    history->keyframe_ms = qd_clock_ms() - start;
    return QD_OK;
}

qd_status qd_history_begin(qd_history *history, const qd_side *side, qd_error *error) {
    history->last_step = qd_world_get_stats(side->world)->steps;
    return add_keyframe(history, side, error);
}

static void drop_waypoint(qd_history *history) {
    qd_snapshot_destroy(history->waypoint);
    history->waypoint = NULL;
}

static void drop_newest_keyframe(qd_history *history) {
    qd_snapshot_destroy(history->keyframes.items[--history->keyframes.count]);
}

void qd_history_release(qd_history *history) {
    while (history->keyframes.count > 0) {
        drop_newest_keyframe(history);
    }
    drop_waypoint(history);
    QD_ARRAY_FREE(history->memory, &history->keyframes);
    QD_ARRAY_FREE(history->memory, &history->edits);
}

uint64_t qd_history_first_step(const qd_history *history) {
    return qd_keyframe_step(history->keyframes.items[0]);
}

/* How many edits were made before `step`. */
static uint32_t edits_before(const qd_history *history, uint64_t step) {
    uint32_t low = 0;
    for (uint32_t high = history->edits.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (history->edits.items[middle].step < step) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

qd_range qd_history_edits_at(const qd_history *history, uint64_t step) {
    return (qd_range){edits_before(history, step), edits_before(history, step + 1)};
}

static size_t bytes_held(const qd_history *history) {
    /* Room is left for a waypoint. */
    size_t bytes =
        history->edits.count * sizeof(qd_edit) + qd_snapshot_bytes(history->keyframes.items[0]);
    for (uint32_t i = 0; i < history->keyframes.count; i++) {
        bytes += qd_snapshot_bytes(history->keyframes.items[i]);
    }
    return bytes;
}

static void drop_oldest_keyframe(qd_history *history) {
    qd_snapshot **keyframes = history->keyframes.items;
    qd_snapshot_destroy(keyframes[0]);
    memmove((void *)keyframes, (const void *)(keyframes + 1),
            --history->keyframes.count * sizeof *keyframes);
    const uint32_t stale = edits_before(history, qd_history_first_step(history));
    if (stale > 0) {
        history->edits.count -= stale;
        memmove(history->edits.items, history->edits.items + stale,
                history->edits.count * sizeof(qd_edit));
    }
}

void qd_history_extend(qd_history *history, const qd_side *side) {
    history->last_step = qd_world_get_stats(side->world)->steps;
    history->stepped_ms += qd_step_cost_ms(&side->cost);
    const uint64_t gap = history->last_step -
                         qd_keyframe_step(history->keyframes.items[history->keyframes.count - 1]);
    const bool is_earned = history->stepped_ms >= STEPPING_PER_KEYFRAME * history->keyframe_ms;
    if (gap < (is_earned ? SHORTEST_KEYFRAME_GAP : QD_LONGEST_KEYFRAME_GAP)) {
        return;
    }
    drop_waypoint(history);
    /* Without memory for one, going back merely has more steps to do again. */
    (void)add_keyframe(history, side, NULL);
    while (
        history->keyframes.count > 1 &&
        (qd_keyframe_step(history->keyframes.items[1]) + QD_HISTORY_STEPS <= history->last_step ||
         bytes_held(history) > history->most_bytes)) {
        drop_oldest_keyframe(history);
    }
}

void qd_history_pass(qd_history *history, const qd_side *side, uint64_t target) {
    const uint64_t step = qd_world_get_stats(side->world)->steps;
    if (step + WAYPOINT_LEAD == target &&
        step - qd_keyframe_step(qd_history_keyframe_for(history, step + 1)) > WAYPOINT_LEAD) {
        drop_waypoint(history);
        (void)qd_snapshot_create(side->world, &history->waypoint, NULL);
    }
}

qd_status qd_history_reserve(qd_history *history, qd_error *error) {
    return QD_ARRAY_RESERVE(history->memory, &history->edits, (size_t)history->edits.count + 1)
               ? QD_OK
               : QD_FAIL_MEMORY(error);
}

void qd_history_record(qd_history *history, const qd_edit *edit) {
    history->last_step = edit->step;
    while (qd_keyframe_step(history->keyframes.items[history->keyframes.count - 1]) > edit->step) {
        drop_newest_keyframe(history);
    }
    if (history->waypoint != NULL && qd_keyframe_step(history->waypoint) > edit->step) {
        drop_waypoint(history);
    }
    uint32_t count = edits_before(history, edit->step + 1);
    if (count > 0 && edit->kind == QD_EDIT_MOVE) {
        /* Of a drag during a pause, only the end matters. */
        const qd_edit *latest = &history->edits.items[count - 1];
        count -= latest->step == edit->step && latest->kind == QD_EDIT_MOVE &&
                 latest->value == edit->value;
    }
    history->edits.items[count] = *edit;
    history->edits.count = count + 1;
}

const qd_snapshot *qd_history_keyframe_for(const qd_history *history, uint64_t step) {
    uint32_t place = history->keyframes.count - 1;
    while (place > 0 && qd_keyframe_step(history->keyframes.items[place]) >= step) {
        place--;
    }
    const qd_snapshot *keyframe = history->keyframes.items[place];
    const uint64_t waypoint = history->waypoint != NULL ? qd_keyframe_step(history->waypoint) : 0;
    return waypoint < step && waypoint > qd_keyframe_step(keyframe) ? history->waypoint : keyframe;
}
