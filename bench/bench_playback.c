/* What the window costs the simulation: making frames and keeping history. */
#include "app/playback/player.h"
#include "io/input.h"
#include "support/bench.h"

enum {
    WINDOW_WIDTH = 1280,
    WINDOW_HEIGHT = 720
};

static const double ALWAYS_DUE_MS = 1000; /* a jump of the clock that leaves steps owing */

static qd_frame frame;

typedef struct running {
    qd_player *player;
    double clock_ms;
} running;

static qd_input_options options_for(int64_t bodies) {
    qd_input_options options = qd_input_options_default();
    options.bodies = bodies;
    return options;
}

static running start(const char *scene, int64_t bodies, uint32_t threads) {
    const qd_host_def def = {.input = scene, .options = options_for(bodies), .threads = threads};
    running self = {0};
    qd_error error;
    bench_check(qd_player_create(&def, (qd_interrupt){0}, &self.player, &error), &error);
    qd_player_handle(self.player, &(qd_player_command){.verb = QD_DO_SCALE_SPEED, .factor = 1000});
    qd_player_advance_once(self.player);
    qd_player_publish(self.player, false, &frame);
    return self;
}

/* `zoom` is 1 for the whole world in the window. */
static void look(running *self, double zoom, uint32_t overlays) {
    const double pixel = qd_box_size(frame.bounds).y / WINDOW_HEIGHT / zoom;
    const qd_vec2 half = {pixel * WINDOW_WIDTH / 2, pixel * WINDOW_HEIGHT / 2};
    qd_player_look(self->player, &(qd_view){qd_box_around(qd_box_centre(frame.bounds), half), pixel,
                                            .overlays = overlays});
}

static void publishing_row(running *self, const char *label, double zoom, uint32_t overlays) {
    enum {
        SAMPLES = 17
    };
    double steps[SAMPLES];
    double frames[SAMPLES];
    look(self, zoom, overlays);
    for (int i = 0; i < SAMPLES; i++) {
        const double begin = qd_clock_ms();
        qd_player_advance_once(self->player);
        const double stepped = qd_clock_ms();
        qd_player_publish(self->player, false, &frame);
        steps[i] = stepped - begin;
        frames[i] = qd_clock_ms() - stepped;
    }
    const double step_ms = qd_timing_of(steps, SAMPLES).median;
    const double frame_ms = qd_timing_of(frames, SAMPLES).median;
    const double percent = 100 * frame_ms / step_ms;
    bench_row("%s | %s | %s | %s | %s | %s%%", label, bench_count(frame.sprite_count).text,
              bench_count(frame.mark_count).text, bench_figure(step_ms).text,
              bench_figure(frame_ms).text, bench_figure(percent).text);
}

static void publishing(void) {
    static const struct {
        const char *label;
        double zoom;
        uint32_t overlays;
    } views[] = {{"whole world", 1, 0},
                 {"whole world, partition", 1, QD_OVERLAY_PARTITION},
                 {"zoom 3", 3, 0},
                 {"zoom 8", 8, 0},
                 {"zoom 9, the most sprites", 9, 0},
                 {"zoom 12", 12, 0},
                 {"zoom 30, partition", 30, QD_OVERLAY_PARTITION}};
    running self = start("million", QD_NOT_GIVEN, 0);
    for (size_t i = 0; i < QD_COUNT_OF(views); i++) {
        if (bench_wants("%s", views[i].label)) {
            publishing_row(&self, views[i].label, views[i].zoom, views[i].overlays);
        }
    }
    qd_player_destroy(self.player);
}

/* The two take turns over the same steps, so that the machine's moods fall on both alike. */
static void overhead_row(int64_t bodies, double budget_ms) {
    running self = start("gas", bodies, 1);
    look(&self, 1, 0);
    const qd_input_options options = options_for(bodies);
    const qd_world_def host = qd_world_def_default();
    qd_input input;
    qd_error error;
    bench_check(qd_input_open("gas", &options, &host, &input, &error), &error);
    bench_check(qd_world_step(input.world, &error), &error);
    double headless_ms = 0;
    double played_ms = 0;
    double published_ms = 0;
    while (headless_ms < budget_ms) {
        const double begin = qd_clock_ms();
        self.clock_ms += ALWAYS_DUE_MS;
        (void)qd_player_advance(self.player, self.clock_ms);
        const double played = qd_clock_ms();
        qd_player_publish(self.player, false, &frame);
        const double published = qd_clock_ms();
        while (qd_world_get_stats(input.world)->steps < frame.step) {
            bench_check(qd_world_step(input.world, &error), &error);
        }
        headless_ms += qd_clock_ms() - published;
        played_ms += played - begin;
        published_ms += published - played;
    }
    const double steps = (double)frame.step - 1;
    const double percent = 100 * (played_ms / headless_ms - 1);
    bench_row("%s | %s | %s | %+.1f%% | %+.1f%%", bench_count((uint64_t)bodies).text,
              bench_figure(headless_ms / steps).text, bench_figure(played_ms / steps).text, percent,
              100 * ((played_ms + published_ms) / headless_ms - 1));
    qd_input_close(&input);
    qd_player_destroy(self.player);
}

static void overhead(void) {
    static const int64_t counts[] = {1000, 10000, 100000};
    for (size_t i = 0; i < QD_COUNT_OF(counts); i++) {
        if (bench_wants("%lld", (long long)counts[i])) {
            overhead_row(counts[i], counts[i] < 100000 ? 700 : 2000);
        }
    }
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"playback-publishing",
         "view of `million` | sprites | marks | step, ms | frame, ms | share", publishing},
        {"playback-overhead",
         "bodies | headless step, ms | with history, ms | more | with frames too", overhead}};
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
