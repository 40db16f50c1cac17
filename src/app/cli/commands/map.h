/* What the commands path, field, sight and walls share. */
#ifndef QD_APP_CLI_COMMANDS_MAP_H
#define QD_APP_CLI_COMMANDS_MAP_H

#include "app/cli/command.h"
#include "io/input.h"

#include <stdio.h>

/* Reads the MAP operand into `cli->map`. */
static inline qd_status qd_cli_read_map(qd_cli *cli, qd_error *error) {
    return qd_input_read_map(cli->operand, &cli->input, NULL, &cli->map, error);
}

static inline qd_tile qd_tile_of_option(qd_option_xy option) {
    return (qd_tile){option.x, option.y};
}

/* Prints an item of a JSON list of tiles. Lists can have millions, too many to build in memory. */
static inline void qd_cli_print_json_tile(qd_tile tile, bool is_first) {
    printf("%s[%d, %d]", is_first ? "" : ", ", tile.x, tile.y);
}

#endif
