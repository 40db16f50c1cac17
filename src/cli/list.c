/* quadrille list */
#include "cli/command.h"
#include "cli/help.h"
#include "io/asset.h"

#include <stdio.h>

static qd_status run(qd_cli *cli, const void *settings, qd_error *error) {
    (void)cli, (void)settings, (void)error;
    for (const qd_asset *asset = qd_assets; asset->name != NULL; asset++) {
        puts(asset->name);
    }
    return QD_OK;
}

const qd_command qd_command_list = {
    .name = "list",
    .summary = "Name the scenes, broad phases, solvers and searches.",
    .description = "Names the built-in scenes, the broad phases with their parameters, the\n"
                   "solvers, the searches and the search patterns.\n",
    .shared = QD_OPTIONS_JSON,
    .run = run,
};
