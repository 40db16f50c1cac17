/* Rollback, as a networked game does it: an input arrives late, so the world goes back to the step
 * that it belongs to and plays on from there. The quadtree's cells are drawn as text. */
#include <quadrille/draw.h>
#include <quadrille/snapshot.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 64, /* of text, and units of the world's width */
    ROWS = 32,    /* each of two units, since a character is tall */
    BALLS = 48,
    STEPS_LATE = 90
};

typedef struct picture {
    char rows[ROWS + 1][COLUMNS + 1];
} picture;

static qd_error error;

static void check(qd_status status) {
    if (status != QD_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* An outer cell may reach far past the world. */
static int place(double at, int last) {
    return at < 0 ? 0 : at > last ? last : (int)(at + 0.5);
}

static void mark_edge(char *spot, char edge) {
    *spot = (char)(*spot == ' ' || *spot == edge ? edge : '+');
}

static bool draw_cell(void *user, const qd_draw_source *source, qd_box box) {
    (void)source;
    picture *text = user;
    const int left = place(box.min.x, COLUMNS);
    const int right = place(box.max.x, COLUMNS);
    const int top = place(box.min.y / 2, ROWS);
    const int bottom = place(box.max.y / 2, ROWS);
    for (int x = left; x <= right; x++) {
        mark_edge(&text->rows[top][x], '-');
        mark_edge(&text->rows[bottom][x], '-');
    }
    for (int y = top; y <= bottom; y++) {
        mark_edge(&text->rows[y][left], '|');
        mark_edge(&text->rows[y][right], '|');
    }
    return true;
}

static bool draw_ball(void *user, const qd_draw_source *source, qd_vec2 centre, double radius) {
    (void)source;
    picture *text = user;
    text->rows[place(centre.y / 2, ROWS)][place(centre.x, COLUMNS)] = radius > 1 ? '@' : 'o';
    return true;
}

static void show(qd_world *world, const char *title) {
    picture text;
    memset(&text, ' ', sizeof text);
    qd_draw draw = qd_draw_default();
    draw.kinds = QD_DRAW_CELLS | QD_DRAW_FREE;
    draw.box = draw_cell;
    draw.circle = draw_ball;
    draw.user = &text;
    check(qd_world_build_broad(world, &error));
    check(qd_world_draw(world, &draw, &error));
    printf("%s, step %llu:\n", title, (unsigned long long)qd_world_get_stats(world)->steps);
    for (int y = 0; y <= ROWS; y++) {
        printf("%.*s\n", COLUMNS + 1, text.rows[y]);
    }
}

static void add_ball(qd_world *world, double radius, qd_vec2 position, qd_vec2 velocity) {
    qd_body_def ball = qd_body_def_default();
    ball.shape = qd_shape_circle();
    ball.geometry = (qd_geometry){&radius, 1};
    ball.position = position;
    ball.velocity = velocity;
    check(qd_world_add_body(world, &ball, NULL, &error));
}

static uint64_t play(qd_world *world) {
    for (int step = 0; step < STEPS_LATE; step++) {
        check(qd_world_step(world, &error));
    }
    return qd_world_hash(world);
}

int main(void) {
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){COLUMNS, 2 * ROWS};
    def.broad = "quadtree:leaf=4";
    qd_world *world;
    check(qd_world_create(&def, &world, &error));
    for (int i = 0; i < BALLS; i++) {
        const div_t spot = div(i, 8);
        add_ball(world, 1, (qd_vec2){3 + 3.5 * spot.rem, 5 + 4.5 * spot.quot},
                 (qd_vec2){i % 7 - 3, i % 5 - 2});
    }

    /* A game keeps a ring of these, and calls qd_snapshot_retake on the oldest at each step. */
    qd_snapshot *snapshot;
    check(qd_snapshot_create(world, &snapshot, &error));
    const uint64_t predicted = play(world);
    show(world, "As predicted");

    check(qd_snapshot_restore(snapshot, world, &error));
    add_ball(world, 3, (qd_vec2){50, 50}, (qd_vec2){-50, -45});
    const uint64_t corrected = play(world);
    show(world, "Rolled back, with the late shot");

    check(qd_snapshot_restore(snapshot, world, &error));
    const bool repeats = play(world) == predicted;
    printf("Rolled back without it, the world %s to the last bit.\n",
           repeats ? "repeats" : "does not repeat");

    qd_snapshot_destroy(snapshot);
    qd_world_destroy(world);
    return repeats && corrected != predicted ? EXIT_SUCCESS : EXIT_FAILURE;
}
