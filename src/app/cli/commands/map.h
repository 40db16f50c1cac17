/* What the commands path, sight and walls share. */
#ifndef QD_APP_CLI_COMMANDS_MAP_H
#define QD_APP_CLI_COMMANDS_MAP_H

#include "app/cli/command.h"

#include <quadrille/tiles.h>

typedef qd_status qd_map_job_fn(qd_cli *cli, const void *settings, qd_tilemap *map,
                                qd_error *error);

/* Reads the MAP operand, and lends it to `job`. */
qd_status qd_cli_with_map(qd_cli *cli, const void *settings, qd_map_job_fn *job, qd_error *error);

static inline qd_tile qd_tile_of_option(qd_option_xy option) {
    return (qd_tile){option.x, option.y};
}

/* Prints an item of a JSON list of tiles. Lists can have millions, too many to build in memory. */
void qd_cli_print_json_tile(qd_tile tile, bool is_first);

#endif
