#include "app/cli/commands/map.h"

#include "io/input.h"

#include <stdio.h>

qd_status qd_cli_with_map(qd_cli *cli, const void *settings, qd_map_job_fn *job, qd_error *error) {
    qd_tilemap *map;
    QD_TRY(qd_input_read_map(cli->operand, &cli->input, NULL, &map, error));
    const qd_status status = job(cli, settings, map, error);
    qd_tilemap_destroy(map);
    return status;
}

void qd_cli_print_json_tile(qd_tile tile, bool is_first) {
    printf("%s[%d, %d]", is_first ? "" : ", ", tile.x, tile.y);
}
