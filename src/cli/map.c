#include "cli/map.h"

#include "cli/terminal.h"
#include "io/map_reader.h"

qd_status qd_cli_with_map(qd_cli *cli, const void *settings, qd_map_job_fn *job, qd_error *error) {
    qd_map_file file;
    const qd_map_options options = {cli->input.layer, cli->input.solid};
    QD_TRY(qd_map_read(cli->operand, options, NULL, &file, error));
    if (file.note[0] != '\0') {
        qd_cli_warn("%s: %s", cli->operand, file.note);
    }
    const qd_status status = job(cli, settings, file.map, error);
    qd_tilemap_destroy(file.map);
    return status;
}

void qd_cli_print_json_tile(qd_tile tile, bool is_first) {
    printf("%s[%d, %d]", is_first ? "" : ", ", tile.x, tile.y);
}
