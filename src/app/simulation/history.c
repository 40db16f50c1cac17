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
    QD_ARRAY_FREE(history->memory, &history->undone);
}

uint64_t qd_history_first_step(const qd_history *history) {
    return qd_keyframe_step(history->keyframes.items[history->first_keyframe]);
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
    size_t bytes = ((size_t)history->edits.count + history->undone.count) * sizeof(qd_edit) +
                   qd_snapshot_bytes(history->keyframes.items[0]);
    for (uint32_t i = 0; i < history->keyframes.count; i++) {
        bytes += qd_snapshot_bytes(history->keyframes.items[i]);
    }
    return bytes;
}

static void drop_keyframe(qd_history *history, uint32_t place) {
    qd_snapshot **keyframes = history->keyframes.items;
    qd_snapshot_destroy(keyframes[place]);
    memmove((void *)(keyframes + place), (const void *)(keyframes + place + 1),
            (--history->keyframes.count - place) * sizeof *keyframes);
    history->first_keyframe -= place < history->first_keyframe;
    const uint64_t oldest = qd_keyframe_step(keyframes[0]);
    const uint32_t stale = edits_before(history, oldest);
    if (stale > 0) {
        history->has_dropped_edits = true;
        history->edits.count -= stale;
        memmove(history->edits.items, history->edits.items + stale,
                history->edits.count * sizeof(qd_edit));
    }
    if (history->undone.count > 0 &&
        history->undone.items[history->undone.count - 1].step < oldest) {
        history->undone.count = 0;
    }
}

/* Whether an undo or the next redo would start from a step in that range. */
static bool is_needed_to_undo(const qd_history *history, uint64_t first, uint64_t end) {
    const qd_edit *edits = history->edits.items;
    for (uint32_t i = edits_before(history, first); i < edits_before(history, end); i++) {
        if (i == 0 ? edits[i].kind != QD_EDIT_LEAD
                   : !qd_edit_is_undone_with(&edits[i], &edits[i - 1])) {
            return true;
        }
    }
    const uint32_t undone = history->undone.count;
    return undone > 0 && history->undone.items[undone - 1].step - first < end - first;
}

static void drop_old_keyframes(qd_history *history) {
    while (history->first_keyframe + 1 < history->keyframes.count) {
        const uint64_t end =
            qd_keyframe_step(history->keyframes.items[history->first_keyframe + 1]);
        if (end + QD_HISTORY_STEPS > history->last_step) {
            break;
        }
        if (is_needed_to_undo(history, qd_history_first_step(history), end)) {
            history->first_keyframe++;
        } else {
            drop_keyframe(history, history->first_keyframe);
        }
    }
    while (history->keyframes.count > 1 && (history->first_keyframe > QD_MOST_UNDO_KEYFRAMES ||
                                            bytes_held(history) > history->most_bytes)) {
        drop_keyframe(history, 0);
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
    drop_old_keyframes(history);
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

static void forget_after(qd_history *history, uint64_t step) {
    history->last_step = step < history->last_step ? step : history->last_step;
    while (qd_keyframe_step(history->keyframes.items[history->keyframes.count - 1]) > step) {
        drop_newest_keyframe(history);
    }
    history->first_keyframe = qd_min_u32(history->first_keyframe, history->keyframes.count - 1);
    if (history->waypoint != NULL && qd_keyframe_step(history->waypoint) > step) {
        drop_waypoint(history);
    }
    history->edits.count = edits_before(history, step + 1);
}

void qd_history_record(qd_history *history, const qd_edit *edit) {
    forget_after(history, edit->step);
    history->undone.count = edit->kind == QD_EDIT_LEAD ? history->undone.count : 0;
    if (history->edits.count > 0 &&
        (edit->kind == QD_EDIT_MOVE || edit->kind == QD_EDIT_VELOCITY)) {
        /* Of a drag during a pause, only the end matters. */
        const qd_edit *latest = &history->edits.items[history->edits.count - 1];
        history->edits.count -= latest->step == edit->step && latest->kind == edit->kind &&
                                latest->value == edit->value &&
                                qd_edit_is_undone_with(edit, latest);
    }
    history->edits.items[history->edits.count++] = *edit;
}

qd_status qd_history_undo(qd_history *history, qd_edit *edit, qd_error *error) {
    const qd_edit *edits = history->edits.items;
    uint32_t earliest = 0;
    while (earliest < history->edits.count && edits[earliest].kind == QD_EDIT_LEAD) {
        earliest++;
    }
    if (earliest == history->edits.count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is nothing to undo");
    }
    uint32_t first = history->edits.count - 1;
    while (first > earliest && qd_edit_is_undone_with(&edits[first], &edits[first - 1])) {
        first--;
    }
    if (!QD_ARRAY_RESERVE(history->memory, &history->undone,
                          (size_t)history->undone.count + history->edits.count - first)) {
        return QD_FAIL_MEMORY(error);
    }
    *edit = edits[first];
    while (history->edits.count > first) {
        history->undone.items[history->undone.count++] = edits[--history->edits.count];
    }
    forget_after(history, edit->step);
    return QD_OK;
}

qd_status qd_history_redo(qd_history *history, qd_edit *edit, qd_error *error) {
    if (history->undone.count == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is nothing to redo");
    }
    if (!QD_ARRAY_RESERVE(history->memory, &history->edits,
                          (size_t)history->edits.count + history->undone.count)) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_edit *undone = history->undone.items;
    const qd_edit first = undone[history->undone.count - 1];
    forget_after(history, first.step);
    do {
        *edit = undone[--history->undone.count];
        history->edits.items[history->edits.count++] = *edit;
    } while (history->undone.count > 0 &&
             qd_edit_is_undone_with(&undone[history->undone.count - 1], edit));
    const uint64_t end = edit->step;
    *edit = first;
    edit->step = end;
    return QD_OK;
}

const qd_snapshot *qd_history_keyframe_for(const qd_history *history, uint64_t step) {
    uint32_t place = history->keyframes.count - 1;
    while (place > history->first_keyframe &&
           qd_keyframe_step(history->keyframes.items[place]) >= step) {
        place--;
    }
    const qd_snapshot *keyframe = history->keyframes.items[place];
    const uint64_t waypoint = history->waypoint != NULL ? qd_keyframe_step(history->waypoint) : 0;
    return waypoint < step && waypoint > qd_keyframe_step(keyframe) ? history->waypoint : keyframe;
}
