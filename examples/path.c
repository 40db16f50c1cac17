/* A shortest path on a grid of your own, found a little at a time, as a game would each frame. */
#include <quadrille/tiles.h>

#include <stdio.h>

enum {
    WIDTH = 16,
    HEIGHT = 5,
    BUDGET = 10 /* tiles to expand in a frame */
};

static char level[HEIGHT][WIDTH + 1] = {
    ".....#..........", //
    ".....#..######..", //
    "..#..#.......#..", //
    "..#..######..#..", //
    "..#..........#..",
};

static qd_status find_and_draw(qd_searcher *searcher, qd_error *error) {
    qd_path_def def = qd_path_def_default();
    def.start = (qd_tile){0, 4};
    def.goal = (qd_tile){15, 4};
    qd_status status = qd_searcher_begin(searcher, &def, error);

    const qd_path *path = qd_searcher_path(searcher);
    int frames = 0;
    for (; status == QD_OK && path->state == QD_PATH_SEARCHING; frames++) {
        status = qd_searcher_run(searcher, BUDGET, error);
    }
    if (path->state == QD_PATH_FOUND) {
        printf("length %.2f, found in %d frames\n", path->length, frames);
        for (uint32_t i = 0; i < path->tile_count; i++) {
            level[path->tiles[i].y][path->tiles[i].x] = 'o';
        }
        for (int y = 0; y < HEIGHT; y++) {
            puts(level[y]);
        }
    }
    return status;
}

int main(void) {
    uint8_t blocked[HEIGHT * WIDTH];
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        blocked[i] = level[i / WIDTH][i % WIDTH] == '#';
    }
    qd_error error;
    qd_tilemap *map = NULL;
    qd_searcher *searcher = NULL;
    const bool worked = qd_tilemap_create(WIDTH, HEIGHT, blocked, NULL, &map, &error) == QD_OK &&
                        qd_searcher_create(map, NULL, &searcher, &error) == QD_OK &&
                        find_and_draw(searcher, &error) == QD_OK;
    if (!worked) {
        fprintf(stderr, "%s\n", error.message);
    }
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
    return worked ? 0 : 1;
}
