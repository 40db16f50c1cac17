#include "app/cli/input.h"

#include "app/cli/terminal.h"
#include "app/words/words.h"

#include <string.h>

qd_status qd_cli_input_open(qd_cli *cli, qd_input *input, qd_error *error) {
    *input = (qd_input){0};
    qd_broad_def broad;
    QD_TRY(qd_cli_broad_def(cli, &broad, error));
    qd_world_def host = qd_world_def_default();
    host.plugin = broad.plugin;
    host.jobs = broad.jobs;
    host.kernels = broad.kernels;
    const qd_input_options *given = &cli->input;
    QD_TRY(qd_input_open(cli->operand, given, &host, input, error));
    if (input->boxes != NULL && (given->bodies >= 0 || given->agents >= 0 || given->seed >= 0 ||
                                 given->dt > 0 || given->solver != NULL)) {
        qd_cli_warn("%s is a box list, so --bodies, --agents, --seed, --dt and --solver do nothing",
                    input->name);
    }
    const bool has_map = input->world != NULL && qd_world_get_def(input->world)->map != NULL;
    if (!has_map && (given->costs != NULL || given->level != NULL)) {
        qd_cli_warn("%s has no tile map, so --costs and --level do nothing", input->name);
    }
    return QD_OK;
}

void qd_cli_warn_of_idle_plugin(const qd_cli *cli, const qd_broad *broad) {
    if (cli->plugin != NULL && cli->plugin->name != NULL &&
        !qd_broad_spec(broad)->algorithm->is_plugin) {
        qd_cli_warn("the plugin is loaded but not used; add --broad %s", cli->plugin->name);
    }
}

qd_status qd_cli_refuse_non_utf8(const qd_cli *cli, const qd_box_list *list, qd_error *error) {
    return QD_FAIL_AT(error, strcmp(cli->operand, "-") == 0 ? "stdin" : cli->operand,
                      list->non_utf8_line,
                      "the id or frame is not UTF-8, which JSON needs; name the file's encoding, "
                      "as in --encoding CP1252");
}

void qd_cli_check_plugin(qd_cli *cli, const qd_broad *broad, const char *when) {
    const qd_plugin_faults faults = qd_broad_plugin_faults(broad);
    if (cli->check_failed || (faults.nonsense == 0 && !faults.is_endless)) {
        return;
    }
    cli->check_failed = true;
    const char *name = qd_broad_spec(broad)->name;
    if (faults.nonsense > 0) {
        char what[QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(what, sizeof what);
        qd_verdict_describe(&(qd_verdict){.nonsense = faults.nonsense}, NULL, &text);
        qd_cli_warn("%s, %s %s; --verify finds the boxes that show it", when, name, what);
    }
    if (faults.is_endless) {
        qd_cli_warn("%s, %s kept repeating itself, and was stopped", when, name);
    }
}
