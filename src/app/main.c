/* The list of commands. */
#include "app/cli/command.h"
#include "base/os/system.h"

extern const qd_command qd_command_view, qd_command_run, qd_command_check, qd_command_pairs,
    qd_command_compare, qd_command_explain, qd_command_path, qd_command_field, qd_command_sight,
    qd_command_walls, qd_command_list;

#ifndef QD_HAS_VIEWER
const qd_command qd_command_view = {
    .name = "view",
    .summary = "Not in this build, which has no window.",
    .description = "this program was built without its window (QUADRILLE_VIEWER=OFF).\n"
                   "`quadrille --help` lists the commands that need none.\n",
};
#endif

int main(int argc, char **argv) {
#if QD_IS_IN_BROWSER
    static const qd_command *const commands[] = {&qd_command_view, NULL};
#else
    static const qd_command *const commands[] = {
        &qd_command_view,    &qd_command_run,     &qd_command_check, &qd_command_pairs,
        &qd_command_compare, &qd_command_explain, &qd_command_path,  &qd_command_field,
        &qd_command_sight,   &qd_command_walls,   &qd_command_list,  NULL};
#endif
    return qd_cli_main(commands, argc, argv);
}
