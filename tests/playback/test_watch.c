/* The numbers that a watched search shows, against Bellman and Ford's lengths and the formulas. */
#include "base/random.h"
#include "playback/rig.h"

enum {
    WIDTH = 12,
    HEIGHT = 9,
    TILE = 80 /* units, and about as many pixels in a view of no size */
};

static const qd_tile START = {1, 4};
static const qd_tile GOAL = {10, 2};
static const double SHOWN = 0.0501; /* tiles have one decimal */

static bool walls[HEIGHT][WIDTH];
static double lengths[HEIGHT][WIDTH];

static bool is_floor(int x, int y) {
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT && !walls[y][x];
}

static void find_lengths(bool has_four) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        lengths[i / WIDTH][i % WIDTH] = i == START.y * WIDTH + START.x ? 0 : INFINITY;
    }
    for (int i = 0; i < WIDTH * HEIGHT * WIDTH * HEIGHT * 9; i++) {
        const int dx = i % 3 - 1;
        const int dy = i / 3 % 3 - 1;
        const int x = i / 9 % WIDTH;
        const int y = i / 9 / WIDTH % HEIGHT;
        if (is_floor(x + dx, y + dy) && is_floor(x + dx, y) && is_floor(x, y + dy) &&
            !(has_four && dx != 0 && dy != 0)) {
            lengths[y + dy][x + dx] = fmin(lengths[y + dy][x + dx], lengths[y][x] + hypot(dx, dy));
        }
    }
}

static rig start_maze(uint64_t seed, const char *method) {
    qd_random random = {seed};
    char json[1024];
    qd_text text = qd_text_over(json, sizeof json);
    qd_text_add(&text, "{\"map\": {\"tile\": %d, \"rows\": [", TILE);
    for (int y = 0; y < HEIGHT; y++) {
        qd_text_add(&text, y > 0 ? ", \"" : "\"");
        for (int x = 0; x < WIDTH; x++) {
            walls[y][x] = qd_random_below(&random, 4) == 0 && x > START.x && x < GOAL.x && y < 8;
            qd_text_add(&text, walls[y][x] ? "#" : ".");
        }
        qd_text_add(&text, "\"");
    }
    qd_text_add(&text, "]}, \"view\": {\"search\": {\"from\": [%d, %d], \"to\": [%d, %d], %s}}}",
                START.x, START.y, GOAL.x, GOAL.y, method);
    return rig_start_text(".json", json);
}

static qd_tile tile_of(const qd_frame *frame, const qd_overlay_mark *mark) {
    return (qd_tile){(int32_t)((frame->origin.x + (mark->a.x + mark->b.x) / 2) / TILE),
                     (int32_t)((frame->origin.y + (mark->a.y + mark->b.y) / 2) / TILE)};
}

static qd_tile marked_tile(const qd_frame *frame, qd_meaning meaning) {
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        if (frame->marks[i].meaning == meaning) {
            return tile_of(frame, &frame->marks[i]);
        }
    }
    fail_msg("no such mark");
    return START;
}

/* NaN if the tile does not show that letter. */
static double shown(const qd_frame *frame, qd_tile tile, char letter) {
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        const qd_overlay_mark *mark = &frame->marks[i];
        const qd_tile at = tile_of(frame, mark);
        if (mark->form == QD_MARK_FORM_LABEL && at.x == tile.x && at.y == tile.y &&
            frame->labels[mark->label] == letter) {
            return strtod(frame->labels + mark->label + 1, NULL);
        }
    }
    return NAN;
}

static double estimate(qd_search_method method, qd_tile tile) {
    const double dx = abs(tile.x - GOAL.x);
    const double dy = abs(tile.y - GOAL.y);
    return method.search == QD_SEARCH_DIJKSTRA          ? 0
           : method.four_neighbours || method.manhattan ? dx + dy
                                                        : fabs(dx - dy) + sqrt(2) * fmin(dx, dy);
}

static void check_tiles(const qd_frame *frame) {
    uint32_t numbered = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const qd_tile tile = {i % WIDTH, i / WIDTH};
        const double g = shown(frame, tile, 'g');
        if (!isnan(g)) {
            const double h = estimate(frame->watch.sides[0].method, tile);
            assert_true(g > lengths[tile.y][tile.x] - SHOWN);
            assert_near(shown(frame, tile, 'h'), h, SHOWN);
            assert_near(shown(frame, tile, 'f'), g + h, 2 * SHOWN);
            numbered++;
        }
    }
    const bool jumps = frame->watch.sides[0].method.search == QD_SEARCH_JPS;
    assert_int_equal(count_marks(frame, jumps ? QD_MARK_JUMP : QD_MARK_PARENT), numbered - 1);
}

static void check_search(uint64_t seed, const char *json) {
    rig player = start_maze(seed, json);
    const qd_search_method method = player.frame->watch.sides[0].method;
    const bool is_exact = !method.manhattan && method.search != QD_SEARCH_JPS;
    find_lengths(method.four_neighbours);
    double last_f = 0;
    while (player.frame->watch.sides[0].state == QD_PATH_SEARCHING) {
        check_tiles(player.frame);
        const qd_tile next = marked_tile(player.frame, QD_MARK_TILE_NEXT);
        const double f = shown(player.frame, next, 'f');
        assert_true(method.manhattan || f >= last_f);
        last_f = f;
        if (is_exact) {
            assert_near(shown(player.frame, next, 'g'), lengths[next.y][next.x], SHOWN);
        }
        const bool is_over = DO(&player, QD_DO_STEP, .amount = 1)->watch.sides[0].length > 0;
        const qd_tile closed = is_over ? GOAL : marked_tile(player.frame, QD_MARK_TILE_CURRENT);
        assert_memory_equal(&closed, &next, sizeof next);
    }
    /* Yellow frames would read as "just closed", which a jump's tiles never were. */
    assert_int_equal(count_marks(player.frame, QD_MARK_WAY_BACK), 0);
    assert_int_equal(player.frame->watch.total, player.frame->step);
    assert_true(player.frame->watch.sides[0].length > lengths[GOAL.y][GOAL.x] - 1e-9);
    assert_near(player.frame->watch.sides[0].length, shown(player.frame, GOAL, 'g'), SHOWN);
    if (!method.manhattan) {
        assert_near(player.frame->watch.sides[0].length, lengths[GOAL.y][GOAL.x], 1e-9);
    }
    qd_host_stop(player.host);
}

static void every_number_is_right_at_every_step(void **state) {
    (void)state;
    static const char *const methods[] = {"\"algorithm\": \"astar\"", "\"algorithm\": \"dijkstra\"",
                                          "\"algorithm\": \"jps\"", "\"neighbours\": 4",
                                          "\"heuristic\": \"manhattan\""};
    for (uint64_t i = 0; i < 4 * QD_COUNT_OF(methods); i++) {
        check_search(i, methods[i % QD_COUNT_OF(methods)]);
    }
}

static void a_search_is_steered_while_it_is_watched(void **state) {
    (void)state;
    rig player = rig_start_text(".json", "{" ROOMS_MAP "}");
    assert_true(DO(&player, QD_DO_NEXT_HEURISTIC)->notice.is_error);
    DO(&player, QD_DO_WATCH_SEARCH, .point = {15, 15}, .to = {105, 35});
    DO(&player, QD_DO_SEEK_SEARCH, .amount = INT64_MAX);
    assert_contains(PANEL(player, SEARCH), "length 9.828.\nIt goes ");
    assert_contains(PANEL(player, SEARCH), "2 down-right");
    DO(&player, QD_DO_TOGGLE_NEIGHBOURS);
    assert_contains(PANEL(player, SEARCH), "length 11.");
    assert_true(DO(&player, QD_DO_NEXT_HEURISTIC)->notice.is_error);
    DO(&player, QD_DO_MOVE_END, .side = 0, .point = {15, 35});
    DO(&player, QD_DO_MOVE_END, .side = 1, .point = {55, 15}); /* a wall */
    assert_contains(PANEL(player, SEARCH), "length 9.\nIt goes 9 right.");
    assert_int_equal(DO(&player, QD_DO_STEP_SEARCH, .amount = -1)->watch.closed, 9);
    assert_contains(PANEL(player, SEARCH), "Next 10, 3:\tg 9.00 h 0.00 f 9.00");
    assert_int_equal(player.frame->step, 0);

    DO(&player, QD_DO_TOGGLE_SPLIT);
    assert_contains(player.frame->notice.text, "astar on the left, dijkstra on the right");
    const qd_watch_report both = DO(&player, QD_DO_SEEK_SEARCH, .amount = INT64_MAX)->watch;
    assert_true(both.sides[0].closed == 10 && both.sides[1].closed > 30);
    assert_contains(PANEL(player, SEARCH), "equally long");
    DO(&player, QD_DO_NEXT_BROAD, .side = 1, .amount = 1);
    assert_int_equal(player.frame->watch.sides[1].closed, 10);

    player.view = (qd_view){.has_cursor = true, .cursor = {45, 35}, .names_cursor = true};
    rig_settle(&player);
    assert_contains(PANEL(player, SEARCH), "closed, by way of 3, 3: g 3.00, h 6.00, f 9.00");
    assert_string_equal(PANEL(player, CURSOR), "tile 4, 3, floor.");
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_number_is_right_at_every_step),
        cmocka_unit_test(a_search_is_steered_while_it_is_watched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
