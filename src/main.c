/* The list of commands. */
#include "cli/command.h"

extern const qd_command qd_command_view __attribute__((weak)), qd_command_run __attribute__((weak)),
    qd_command_pairs __attribute__((weak)), qd_command_compare __attribute__((weak)),
    qd_command_explain __attribute__((weak)), qd_command_path __attribute__((weak)),
    qd_command_sight __attribute__((weak)), qd_command_walls __attribute__((weak)), qd_command_list;

int main(int argc, char **argv) {
    const qd_command *all[] = {&qd_command_view,    &qd_command_run,     &qd_command_pairs,
                               &qd_command_compare, &qd_command_explain, &qd_command_path,
                               &qd_command_sight,   &qd_command_walls,   &qd_command_list};
    const qd_command *commands[QD_COUNT_OF(all) + 1] = {0};
    for (size_t i = 0, count = 0; i < QD_COUNT_OF(all); i++) {
        if (all[i] != NULL) {
            commands[count++] = all[i];
        }
    }
    return qd_cli_main(commands, argc, argv);
}
