/* quadrille walls */
#include "app/cli/commands/map.h"

static qd_status run(qd_cli *cli, const void *settings, qd_error *error) {
    (void)settings;
    QD_TRY(qd_cli_read_map(cli, error));
    const qd_tile_rect *walls;
    uint32_t count;
    QD_TRY(qd_tilemap_walls(cli->map, &walls, &count, error));
    if (cli->json) {
        printf("{\"width\": %d, \"height\": %d, \"walls\": [", qd_tilemap_width(cli->map),
               qd_tilemap_height(cli->map));
    } else {
        puts("x,y,w,h");
    }
    for (const qd_tile_rect *wall = walls; count > 0; wall++, count--) {
        const char *before = !cli->json ? "" : wall == walls ? "[" : ", [";
        printf("%s%d,%d,%d,%d%s", before, wall->x, wall->y, wall->width, wall->height,
               cli->json ? "]" : "\n");
    }
    if (cli->json) {
        puts("]}");
    }
    return QD_OK;
}

const qd_command qd_command_walls = {
    .name = "walls",
    .operand = "MAP",
    .summary = "Print a map's blocked tiles, merged into boxes.",
    .description = "Prints a box list, x,y,w,h in tile units, whose boxes cover exactly the\n"
                   "blocked tiles and share none of them.\n",
    .shared = QD_OPTIONS_MAP | QD_OPTIONS_JSON,
    .run = run,
};
