#include "cli/map.h"

#include "io/map_reader.h"

#include <stdio.h>

qd_status qd_cli_with_map(qd_cli *cli, const void *settings, qd_map_job_fn *job, qd_error *error) {
    qd_map_file file;
    QD_TRY(qd_map_read(cli->operand, qd_map_options_of(&cli->input), NULL, &file, error));
    const qd_status status = job(cli, settings, file.map, error);
    qd_tilemap_destroy(file.map);
    return status;
}

void qd_cli_print_json_tile(qd_tile tile, bool is_first) {
    printf("%s[%d, %d]", is_first ? "" : ", ", tile.x, tile.y);
}
