/* Tile maps for tests. Every helper asserts that it worked. */
#ifndef QD_TESTS_SUPPORT_MAPS_H
#define QD_TESTS_SUPPORT_MAPS_H

#include "base/random.h"
#include "support/test.h"

#include <quadrille/tiles.h>

/* Rows are split by '/', and '#' blocks. */
qd_tilemap *map_of_rows(const char *rows);
/* Up to `most_side` tiles each way, with scattered walls, bars, or hardly any. (0, 0) is open. */
qd_tilemap *random_map(qd_random *random, uint32_t most_side);
/* Gives patches of the map other costs: a few round ones, any, or some at the limits. */
void scatter_costs(qd_random *random, qd_tilemap *map);
/* 100 by 100, with one corridor that winds from (0, 0) to the last two rows. Its paths outgrow the
 * room that a searcher starts with. */
qd_tilemap *winding_map(void);
/* One of the Moving AI maps, such as "arena". Each skips the test if it is absent. */
const char *movingai_or_skip(const char *name, const char *extension);
qd_tilemap *public_map_or_skip(const char *name);

qd_tile random_tile(qd_random *random, const qd_tilemap *map);
qd_tile random_open_tile(qd_random *random, const qd_tilemap *map);

/* To a neighbour, into no wall and past no corner. */
bool is_legal_move(const qd_tilemap *map, qd_tile from, qd_tile to, bool four_neighbours);

qd_searcher *searcher_on(const qd_tilemap *map);
/* Runs a whole search. */
const qd_path *search_whole(qd_searcher *searcher, const qd_path_def *def);
/* The path is found, joins the ends by legal moves, and is as long and as dear as it says. */
void check_path(const qd_tilemap *map, const qd_path_def *def, const qd_path *path);

#endif
