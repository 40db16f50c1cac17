#include "app/simulation/backlog.h"

#include "base/error.h"

#include <string.h>

enum {
    MOST_FRAMES = 18000 /* five minutes at 60 a second */
};

void qd_backlog_init(qd_backlog *backlog, const qd_allocator *allocator, size_t most_bytes) {
    *backlog = (qd_backlog){.memory = qd_memory_on(allocator), .most_bytes = most_bytes};
    qd_monitor_init(&backlog->monitor);
}

void qd_backlog_release(qd_backlog *backlog) {
    for (uint32_t i = 0; i < backlog->kept.count; i++) {
        qd_free(&backlog->memory, backlog->kept.items[i].frame);
    }
    QD_ARRAY_FREE(&backlog->memory, &backlog->kept);
    qd_monitor_destroy(&backlog->monitor);
}

/* Of the first that is not before `step`, or else of the last. */
static uint32_t place_of(const qd_backlog *self, uint64_t step) {
    uint32_t low = 0;
    for (uint32_t high = self->kept.count - 1; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (self->kept.items[middle].step < step) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The frame before the slowest stays with it, since a check looks a frame back. */
static bool is_by_slowest(const qd_backlog *self, uint32_t place) {
    return self->slowest_ms > 0 && self->slowest - self->kept.items[place].step <= 1;
}

static bool forget_one(qd_backlog *self) {
    qd_kept_frame *kept = self->kept.items;
    const uint64_t reach = self->kept.count / 4;
    for (uint32_t i = 0; i + 1 < self->kept.count; i++) {
        const bool is_by_shown =
            kept[i].step + reach >= self->shown && kept[i].step <= self->shown + reach;
        if (!is_by_shown && !is_by_slowest(self, i)) {
            qd_free(&self->memory, kept[i].frame);
            memmove(kept + i, kept + i + 1, (--self->kept.count - i) * sizeof *kept);
            return true;
        }
    }
    return false;
}

static void note_time(qd_backlog *self, uint64_t step, double ms) {
    if (ms > self->slowest_ms) {
        self->slowest = step;
        self->slowest_ms = ms;
    }
}

qd_status qd_backlog_add(qd_backlog *backlog, const qd_box_frame *frame, qd_error *error) {
    qd_box_frame *copy = qd_box_frame_copy(&backlog->memory, frame);
    qd_monitor_lock(&backlog->monitor);
    const qd_kept_frame added = {backlog->arrived, copy};
    const bool is_kept = copy != NULL && QD_ARRAY_PUSH(&backlog->memory, &backlog->kept, added);
    if (is_kept) {
        note_time(backlog, backlog->arrived++, frame->has_ms ? frame->ms : 0);
    }
    while ((backlog->memory.bytes > backlog->most_bytes || backlog->kept.count > MOST_FRAMES) &&
           forget_one(backlog)) {
    }
    qd_monitor_unlock(&backlog->monitor);
    if (!is_kept) {
        qd_free(&backlog->memory, copy);
    }
    return is_kept ? QD_OK : QD_FAIL_MEMORY(error);
}

qd_backlog_span qd_backlog_span_of(qd_backlog *backlog) {
    qd_monitor_lock(&backlog->monitor);
    const qd_kept_frame *kept = backlog->kept.items;
    qd_backlog_span span = {backlog->arrived, 0, backlog->slowest, backlog->kept.count};
    if (span.kept > 0) {
        uint32_t next = 0;
        while (next + 1 < span.kept && is_by_slowest(backlog, next)) {
            next++;
        }
        span.first = kept[kept[next].step == kept[0].step + next ? 0 : next].step;
    }
    qd_monitor_unlock(&backlog->monitor);
    return span;
}

qd_kept_frame qd_backlog_show(qd_backlog *backlog, uint64_t step) {
    qd_monitor_lock(&backlog->monitor);
    uint32_t place = place_of(backlog, step);
    place -= place > 0 && step < backlog->shown && backlog->kept.items[place].step > step;
    const qd_kept_frame found = backlog->kept.items[place];
    backlog->shown = found.step;
    qd_monitor_unlock(&backlog->monitor);
    return found;
}

void qd_backlog_time(qd_backlog *backlog, double ms) {
    qd_monitor_lock(&backlog->monitor);
    note_time(backlog, backlog->shown, ms);
    qd_monitor_unlock(&backlog->monitor);
}

qd_box_frame *qd_backlog_copy(qd_backlog *backlog, uint64_t step, qd_memory *memory) {
    qd_monitor_lock(&backlog->monitor);
    const qd_kept_frame *found =
        backlog->kept.count > 0 ? &backlog->kept.items[place_of(backlog, step)] : NULL;
    qd_box_frame *copy =
        found != NULL && found->step == step ? qd_box_frame_copy(memory, found->frame) : NULL;
    qd_monitor_unlock(&backlog->monitor);
    return copy;
}

void qd_backlog_name(qd_backlog *backlog, uint64_t step, qd_text *text) {
    qd_monitor_lock(&backlog->monitor);
    qd_text_add(text, "frame %s", backlog->kept.items[place_of(backlog, step)].frame->label);
    qd_monitor_unlock(&backlog->monitor);
}
