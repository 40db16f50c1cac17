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

enum {
    SHOWCASE_FRAMES = 300,
    MILLION_FRAMES = 40,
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
    };
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_setenv("SDL_RENDER_DRIVER", "software", 1);
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}

#endif
