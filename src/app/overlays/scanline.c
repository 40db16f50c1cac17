/* The sweep's scanline, its active set, and the boxes' intervals along its axis. A few intervals
 * are drawn one by one, in lanes at the edge of the view; for more, how many overlap at each place.
 * In here the scanline moves along x, and boxes are mirrored on the way in and out. */
#include "app/overlays/cell_tree.h"
#include "app/overlays/marked.h"

#include <stdlib.h>

enum {
    MOST_INTERVALS = 256,
    MOST_LANES = 24,
    SAMPLES = 320 /* places across the view where the active set is counted */
};

static const double BAND_SHARE = 0.16; /* of the view's height */

typedef struct sweep_view {
    const qd_broad *broad;
    qd_canvas *canvas;
    bool is_on_y;
    qd_box view;
    double place;
    qd_marked active;
    uint32_t count;
    qd_box intervals[MOST_INTERVALS];
    int32_t changes[SAMPLES + 1]; /* in the active set's size, from the sample before */
} sweep_view;

static qd_box mirrored(const sweep_view *self, qd_box box) {
    return self->is_on_y ? (qd_box){{box.min.y, box.min.x}, {box.max.y, box.max.x}} : box;
}

static void mark(const sweep_view *self, qd_meaning meaning, qd_box box, double weight) {
    qd_canvas_box(self->canvas, meaning, mirrored(self, box), weight);
}

static void add_interval(sweep_view *self, uint32_t item) {
    const qd_box box = mirrored(self, qd_broad_item_box(self->broad, item));
    if (box.min.x <= self->place && self->place <= box.max.x) {
        qd_marked_item(&self->active, item, QD_MARK_ACTIVE, 0);
    }
    if (box.max.x < self->view.min.x || box.min.x > self->view.max.x) {
        return;
    }
    if (self->count < MOST_INTERVALS) {
        self->intervals[self->count] = box;
    }
    self->count++;
    const double scale = SAMPLES / qd_box_size(self->view).x;
    self->changes[(int)qd_clamp((box.min.x - self->view.min.x) * scale + 0.5, 0, SAMPLES)]++;
    self->changes[(int)qd_clamp((box.max.x - self->view.min.x) * scale + 0.5, 0, SAMPLES)]--;
}

static int by_start(const void *a, const void *b) {
    const double first = ((const qd_box *)a)->min.x;
    const double second = ((const qd_box *)b)->min.x;
    return (first > second) - (first < second);
}

/* Each takes the first lane that is free. False, with nothing drawn, if the lanes run out. */
static bool show_lanes(sweep_view *self) {
    uint8_t lane_of[MOST_INTERVALS];
    double ends[MOST_LANES];
    uint32_t lanes = 0;
    qsort(self->intervals, self->count, sizeof *self->intervals, by_start);
    for (uint32_t i = 0; i < self->count; i++) {
        uint32_t lane = 0;
        while (lane < lanes && ends[lane] >= self->intervals[i].min.x) {
            lane++;
        }
        if (lane == MOST_LANES) {
            return false;
        }
        lanes = qd_max_u32(lanes, lane + 1);
        ends[lane] = self->intervals[i].max.x;
        lane_of[i] = (uint8_t)lane;
    }
    const double pitch = BAND_SHARE * qd_box_size(self->view).y / qd_max(lanes, MOST_LANES / 2.0);
    for (uint32_t i = 0; i < self->count; i++) {
        qd_box bar = self->intervals[i];
        bar.max.y = self->view.max.y - (lane_of[i] + 0.4) * pitch;
        bar.min.y = bar.max.y - 0.6 * pitch;
        const bool is_active = bar.min.x <= self->place && self->place <= bar.max.x;
        mark(self, is_active ? QD_MARK_ACTIVE : QD_MARK_INTERVAL, bar, 0);
    }
    return true;
}

/* Returns the tallest. */
static uint32_t show_profile(sweep_view *self) {
    int32_t *sizes = self->changes;
    int32_t most = qd_max_i32(1, sizes[0]);
    for (uint32_t i = 1; i < SAMPLES; i++) {
        sizes[i] += sizes[i - 1];
        most = qd_max_i32(most, sizes[i]);
    }
    const qd_vec2 size = qd_box_size(self->view);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const double left = self->view.min.x + size.x * i / SAMPLES;
        const double top = self->view.max.y - BAND_SHARE * size.y * sizes[i] / most;
        if (sizes[i] > 0) {
            mark(self, QD_MARK_INTERVAL,
                 (qd_box){{left, top}, {left + size.x / SAMPLES, self->view.max.y}}, 0);
        }
    }
    return (uint32_t)most;
}

void qd_show_scanline(qd_overlay_context *context, const qd_broad *broad, bool is_on_y,
                      double place, qd_text *text) {
    const qd_frame *frame = context->canvas.frame;
    sweep_view self = {broad, &context->canvas, is_on_y, .place = place, .active.context = context};
    const qd_box seen = frame->view.pixel > 0 ? frame->view.box : frame->bounds;
    self.view = mirrored(&self, (qd_box){qd_box_clamp(seen, frame->bounds.min),
                                         qd_box_clamp(seen, frame->bounds.max)});
    const bool has_room = qd_box_size(self.view).x > 0;
    self.view.max.x += has_room ? 0 : context->canvas.pixel;
    mark(&self, QD_MARK_FOCUS, (qd_box){{place, self.view.min.y}, {place, self.view.max.y}}, 0);
    for (uint32_t item = 0; item < qd_broad_count(broad); item++) {
        add_interval(&self, item);
    }
    qd_text_add(text, "At %s %s, the scanline's active set has ", is_on_y ? "y" : "x",
                qd_word_length(place).text);
    qd_word_count(text, self.active.count, "box", "boxes");
    qd_marked_describe(text, &self.active);
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    if (self.count <= MOST_INTERVALS && show_lanes(&self)) {
        qd_text_add(text, " Each bar at the edge is one box's interval.");
    } else {
        qd_text_add(text, " The bars at the edge stack the intervals; the tallest has %s.",
                    qd_number_grouped(show_profile(&self)).text);
    }
}
