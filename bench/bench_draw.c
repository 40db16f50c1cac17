/* What a frame of the window costs, through SDL's software renderer and with no display. */
#include "support/bench.h"

#ifndef HAS_VIEWER

int main(int argc, char **argv) {
    return bench_main(argc, argv, NULL, 0);
}

#else

#include "app/viewer/layout/layout.h"
#include "app/viewer/screen.h"
#include "app/viewer/window.h"
#include "base/os/thread.h"
#include "base/random.h"

#include <quadrille/record.h>

enum {
    SHOWCASE_FRAMES = 300,
    MILLION_FRAMES = 40,
    LIVE_FRAMES = 120,
    WARM_UP_FRAMES = 8
};

typedef struct window_shape {
    int width, height; /* in points */
    double scale;
} window_shape;

static const window_shape shapes[] = {{1280, 800, 1}, {1920, 1080, 1}, {1440, 900, 2}};

typedef struct frame_costs {
    qd_timing step;  /* the world's alone */
    qd_timing draw;  /* layout, rasterising and presenting */
    qd_timing frame; /* that, and making the frame */
    qd_timing whole; /* that, and the step */
} frame_costs;

static void show(qd_window *window, qd_screen *screen, qd_viewer *viewer) {
    qd_error error;
    const qd_window_size size = qd_window_measure(window);
    qd_layout(viewer, size.width, size.height, size.scale);
    bench_check(qd_window_borrow(window, size, &screen->raster, &error), &error);
    bench_check(qd_screen_draw(screen, viewer, &error), &error);
    qd_window_present(window, viewer->frame);
}

/* One step a frame, with the drawing on the thread that steps. */
static frame_costs measure(const char *scene, const char *broad, uint32_t overlays,
                           window_shape shape, size_t frames) {
    qd_host_def def = {.mode = QD_HOST_INLINE,
                       .input = scene,
                       .options = qd_input_options_default(),
                       .view = {.overlays = overlays},
                       .steps_once_a_frame = true};
    def.options.broad = broad;
    qd_error error;
    qd_viewer *viewer = NULL;
    qd_window window;
    qd_screen screen = {0};
    bench_check(qd_viewer_create(&def, &viewer, &error), &error);
    bench_check(qd_window_open(&window, shape.width, shape.height, shape.scale, &error), &error);
    const qd_window_size size = qd_window_measure(&window);
    double draw_ms[WARM_UP_FRAMES + SHOWCASE_FRAMES];
    double frame_ms[WARM_UP_FRAMES + SHOWCASE_FRAMES];
    double whole_ms[WARM_UP_FRAMES + SHOWCASE_FRAMES];
    for (size_t i = 0; i < WARM_UP_FRAMES + frames; i++) {
        const double began = qd_clock_ms();
        qd_viewer_update(viewer, size.width, size.height, size.scale);
        const double updated = qd_clock_ms();
        show(&window, &screen, viewer);
        draw_ms[i] = qd_clock_ms() - updated;
        whole_ms[i] = qd_clock_ms() - began;
        const qd_recent_steps *recent = &viewer->frame->recent;
        frame_ms[i] = whole_ms[i] -
                      (recent->count > 0 ? qd_step_cost_ms(&recent->costs[recent->count - 1]) : 0);
    }
    const frame_costs costs = {viewer->frame->recent.timing,
                               qd_timing_of(draw_ms + WARM_UP_FRAMES, frames),
                               qd_timing_of(frame_ms + WARM_UP_FRAMES, frames),
                               qd_timing_of(whole_ms + WARM_UP_FRAMES, frames)};
    qd_screen_free(&screen);
    qd_window_close(&window);
    qd_viewer_destroy(viewer);
    return costs;
}

static qd_line label_of(window_shape shape) {
    return qd_line_of("%.0f×%.0f", shape.width * shape.scale, shape.height * shape.scale);
}

static void scene_at_each_size(const char *scene) {
    const uint32_t overlays =
        QD_OVERLAY_PARTITION | QD_OVERLAY_AGENTS | QD_OVERLAY_STATS | QD_OVERLAY_TIMELINE;
    for (size_t i = 0; i < QD_COUNT_OF(shapes); i++) {
        const qd_line label = label_of(shapes[i]);
        if (bench_wants("%s", label.text)) {
            const frame_costs costs = measure(scene, NULL, overlays, shapes[i], SHOWCASE_FRAMES);
            const double rate = 1000 / costs.whole.p99;
            bench_row("%s | %s | %s | %s | %s", label.text, bench_figure(costs.draw.median).text,
                      bench_figure(costs.whole.median).text, bench_figure(costs.whole.p99).text,
                      bench_figure(rate).text);
        }
    }
}

static void opening(void) {
    scene_at_each_size("opening");
}

static void showcase(void) {
    scene_at_each_size("showcase");
}

static void million(void) {
    static const char *const broads[] = {"quadtree", "auto"};
    for (size_t i = 0; i < QD_COUNT_OF(shapes) * QD_COUNT_OF(broads); i++) {
        const char *broad = broads[i / QD_COUNT_OF(shapes)];
        const window_shape shape = shapes[i % QD_COUNT_OF(shapes)];
        const qd_line label = qd_line_of("%s | %s", broad, label_of(shape).text);
        if (bench_wants("%s", label.text)) {
            const frame_costs costs =
                measure("million", broad, QD_OVERLAY_PARTITION, shape, MILLION_FRAMES);
            const double frame_ms = costs.frame.median;
            bench_row("%s | %s | %s | %s | %s", label.text, bench_figure(costs.step.median).text,
                      bench_figure(costs.draw.median).text, bench_figure(frame_ms).text,
                      bench_ratio(frame_ms / costs.step.median).text);
        }
    }
}

typedef struct game {
    uint32_t count;
    bool is_json;
    int pipe_end;
    qd_box *boxes;
    uint64_t dropped;
} game;

static char *json_line_of(const game *self) {
    const size_t room = 100 * (size_t)self->count;
    qd_text text = qd_text_over(bench_allocate(room, 1), room);
    for (uint32_t i = 0; i < self->count; i++) {
        const qd_box box = self->boxes[i];
        qd_text_add(&text, "%s[%u, %.17g, %.17g, %.17g, %.17g]", i > 0 ? ", " : "{\"boxes\": [", i,
                    box.min.x, box.min.y, box.max.x, box.max.y);
    }
    qd_text_add(&text, "]}\n");
    return text.buffer;
}

static void *play(void *user) {
    game *self = user;
    char *line = self->is_json ? json_line_of(self) : NULL;
    FILE *stream = fdopen(self->pipe_end, "w");
    qd_recorder *recorder =
        qd_record_open(self->is_json ? NULL : qd_line_of("/dev/fd/%d", self->pipe_end).text);
    const double start = qd_clock_ms();
    for (int frame = 0; frame < LIVE_FRAMES; frame++) {
        for (uint32_t i = 0; i < self->count && recorder != NULL; i++) {
            const qd_box box = self->boxes[i];
            const double shift = (i % 3) * frame * 0.1;
            qd_record_box(recorder, i, box.min.x + shift, box.min.y, box.max.x + shift, box.max.y);
        }
        qd_record_frame(recorder, 1);
        fputs(line != NULL ? line : "", stream);
        fflush(stream);
        qd_thread_sleep_ms(qd_max(0, start + (frame + 1) * 1000.0 / 60 - qd_clock_ms()));
    }
    self->dropped = qd_record_close(recorder);
    fclose(stream);
    free(line);
    return NULL;
}

static void watch_game(uint32_t count, bool is_json) {
    int ends[2];
    bench_check(pipe(ends) == 0 ? QD_OK : QD_ERROR_SYSTEM, NULL);
    game self = {count, is_json, ends[1], .boxes = bench_allocate(count, sizeof(qd_box))};
    qd_random random = {1};
    const double side = 16 * sqrt(count);
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 centre = {qd_random_between(&random, 0, side),
                                qd_random_between(&random, 0, side)};
        self.boxes[i] = qd_box_around(centre, (qd_vec2){4, 4});
    }
    const qd_line path = qd_line_of("/dev/fd/%d", ends[0]);
    const qd_host_def def = {.input = path.text,
                             .options = qd_input_options_default(),
                             .view = {.overlays = QD_OVERLAY_PARTITION}};
    qd_error error;
    qd_viewer *viewer = NULL;
    qd_window window;
    qd_screen screen = {0};
    bench_check(qd_viewer_create(&def, &viewer, &error), &error);
    bench_check(qd_window_open(&window, shapes[0].width, shapes[0].height, 1, &error), &error);
    qd_thread thread;
    bench_check(qd_thread_start(&thread, play, &self) ? QD_OK : QD_ERROR_SYSTEM, NULL);
    const double start = qd_clock_ms();
    uint32_t shown = 0;
    uint64_t step = UINT64_MAX;
    do {
        qd_viewer_update(viewer, shapes[0].width, shapes[0].height, 1);
        show(&window, &screen, viewer);
        qd_window_keep_time(&window);
        shown += viewer->frame->bodies > 0 && viewer->frame->step != step;
        step = viewer->frame->bodies > 0 ? viewer->frame->step : step;
    } while (viewer->frame->is_arriving);
    const double seconds = (qd_clock_ms() - start) / 1000;
    qd_thread_join(thread);
    bench_row("%s | %s | %s | %s | %u", is_json ? "JSON Lines" : "record.h",
              bench_count(count).text,
              bench_figure((double)(viewer->frame->last_step + 1) / seconds).text,
              bench_figure(shown / seconds).text, (unsigned)self.dropped);
    qd_screen_free(&screen);
    qd_window_close(&window);
    qd_viewer_destroy(viewer);
    close(ends[0]);
    free(self.boxes);
}

static void live(void) {
    watch_game(100000, false);
    watch_game(5000, true);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"draw-opening",
         "pixels | drawing, ms | with the step, ms | p99, ms | frames a second at p99", opening},
        {"draw-showcase",
         "pixels | drawing, ms | with the step, ms | p99, ms | frames a second at p99", showcase},
        {"draw-million",
         "broad phase | pixels | step, ms | drawing, ms | making and drawing the frame, ms | over "
         "a step",
         million},
        {"draw-live", "form | boxes | frames read a second | shown a second | dropped by the game",
         live},
    };
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_setenv("SDL_RENDER_DRIVER", "software", 1);
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}

#endif
