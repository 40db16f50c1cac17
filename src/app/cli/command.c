/* From the program's arguments to a command, and from its result to an exit status. */
#include "app/cli/command.h"

#include "app/cli/files_read.h"
#include "app/cli/help.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/os/program.h"
#include "base/os/file.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define PLUGIN_SYMBOL "quadrille_plugin"

qd_status qd_cli_broad_def(qd_cli *cli, qd_broad_def *def, qd_error *error) {
    if (cli->pool == NULL) {
        const uint32_t threads = cli->threads > 0 ? (uint32_t)cli->threads : 0;
        QD_TRY(qd_pool_create(threads, NULL, &cli->pool, error));
    }
    *def = qd_broad_def_default();
    def->algorithm = cli->input.broad;
    def->plugin = cli->plugin;
    def->jobs = qd_pool_jobs(cli->pool);
    def->kernels = cli->kernels;
    return QD_OK;
}

static qd_status load_plugin(qd_cli *cli, qd_error *error) {
    const void *symbol = NULL;
    QD_TRY(qd_plugin_load(cli->plugin_path, PLUGIN_SYMBOL, &symbol, error));
    cli->plugin = symbol;
    if (cli->plugin == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "%s: not a plugin; it must export `const qd_broad_plugin " PLUGIN_SYMBOL "`",
                       cli->plugin_path);
    }
    return qd_cli_note_file_read(cli->plugin_path, false, error);
}

static int report(const qd_error *error) {
    /* An error about a file starts with its name, where editors look for it. */
    const bool names_place =
        error->message[strcspn(error->message, ": ")] == ':' || error->status == QD_ERROR_INPUT;
    fflush(stdout);
    qd_program_fail(error->message);
    qd_cli_print_line(stderr, "%s%s", names_place ? "" : "quadrille: ", error->message);
    return QD_EXIT_BAD_INPUT;
}

static void print_warning(void *user, const char *message) {
    (void)user;
    qd_cli_warn("%s", message);
}

static int run_command(const qd_command *command, void *settings, int argc, char **argv) {
    qd_cli cli = {.input = qd_input_options_default(), .threads = QD_NOT_GIVEN};
    cli.input.warnings.warn = print_warning;
    cli.input.on_read = qd_cli_note_file_read;
    qd_error error = {0};
    bool wants_help = false;
    if (qd_options_read(command, argc, argv, &cli, settings, &wants_help, &error) != QD_OK) {
        qd_program_fail(error.message);
        qd_cli_warn("%s", error.message);
        fprintf(stderr, "Try `quadrille %s --help`.\n", command->name);
        return QD_EXIT_BAD_INPUT;
    }
    if (wants_help) {
        qd_help_command(command);
        return QD_EXIT_DONE;
    }
    qd_status status = cli.plugin_path != NULL ? load_plugin(&cli, &error) : QD_OK;
    if (status == QD_OK) {
        status = command->run(&cli, settings, &error);
    }
    qd_tilemap_destroy(cli.map);
    qd_pool_destroy(cli.pool);
    qd_progress_clear();
    if (status != QD_OK) {
        return report(&error);
    }
    return cli.check_failed ? QD_EXIT_CHECK_FAILED : QD_EXIT_DONE;
}

static int run_with_defaults(const qd_command *command, int argc, char **argv) {
    if (command->run == NULL) {
        fprintf(stderr, "quadrille: %s", command->description);
        return QD_EXIT_BAD_INPUT;
    }
    void *settings = calloc(1, command->settings_size + 1);
    if (settings == NULL) {
        return report(&(qd_error){QD_ERROR_MEMORY, "out of memory"});
    }
    if (command->defaults != NULL) {
        memcpy(settings, command->defaults, command->settings_size);
    }
    const int status = run_command(command, settings, argc, argv);
    free(settings);
    return status;
}

static const qd_command *find_command(const qd_command *const *commands, const char *word,
                                      uint32_t most_edits) {
    for (; *commands != NULL; commands++) {
        if (most_edits > 0 ? qd_text_distance((*commands)->name, word) <= most_edits
                           : strcmp((*commands)->name, word) == 0) {
            return *commands;
        }
    }
    return NULL;
}

static int dispatch(const qd_command *const *commands, int argc, char **argv) {
    const char *word = argc > 1 ? argv[1] : "";
    if (strcmp(word, "--version") == 0) {
        printf("quadrille %s\n", qd_version());
        return QD_EXIT_DONE;
    }
    if (strcmp(word, "--man") == 0) {
        qd_help_man_page(commands);
        return QD_EXIT_DONE;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        const qd_command *topic = argc > 2 ? find_command(commands, argv[2], 0) : NULL;
        if (topic != NULL) {
            qd_help_command(topic);
        } else {
            qd_help_program(commands);
        }
        return QD_EXIT_DONE;
    }
    const qd_command *command = find_command(commands, word, 0);
    if (command != NULL) {
        return run_with_defaults(command, argc - 1, argv + 1);
    }
    const qd_command *meant = find_command(commands, word, 1);
    if (meant != NULL && !qd_file_exists(word)) {
        qd_cli_warn("unknown command \"%s\"; the nearest is \"%s\"", word, meant->name);
        return QD_EXIT_BAD_INPUT;
    }
    return run_with_defaults(commands[0], argc, argv);
}

int qd_cli_main(const qd_command *const *commands, int argc, char **argv) {
    qd_program_start(&argc, &argv);
    const int status = dispatch(commands, argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != QD_EXIT_BAD_INPUT) {
        qd_error error;
        qd_error_set(&error, QD_ERROR_SYSTEM, "cannot write the results: %s", strerror(errno));
        return report(&error);
    }
    return status;
}
