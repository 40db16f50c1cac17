/* What a command is, and what the command line gives it. Each command is one file that defines a
 * qd_command, and one entry in src/app/main.c. */
#ifndef QD_APP_CLI_COMMAND_H
#define QD_APP_CLI_COMMAND_H

#include "base/error.h"
#include "io/input_options.h"

#include <quadrille/broad.h>
#include <quadrille/tiles.h>

enum {
    QD_EXIT_DONE = 0,
    QD_EXIT_CHECK_FAILED = 1,
    QD_EXIT_BAD_INPUT = 2
};

/* Each names the type of the field that takes the value. */
typedef enum qd_option_kind {
    QD_OPTION_FLAG,     /* bool */
    QD_OPTION_TEXT,     /* const char *; one of `choices`, if there are any */
    QD_OPTION_TEXTS,    /* const char *[most + 1], ending with NULL: the option may be repeated */
    QD_OPTION_CHOICE,   /* int or an enum: the place in `choices` */
    QD_OPTION_COUNT,    /* int64_t from `least` to `most`; 1e6 and 1_000_000 are understood */
    QD_OPTION_POSITIVE, /* double, finite and above 0; 1/60 is understood */
    QD_OPTION_XY        /* qd_option_xy */
} qd_option_kind;

/* Two whole numbers, typed as X,Y. */
typedef struct qd_option_xy {
    int32_t x, y;
    bool is_given;
} qd_option_xy;

typedef struct qd_option {
    const char *name;  /* without the dashes */
    const char *value; /* for the help, such as "N"; NULL for a flag */
    const char *help;  /* wrapped when shown, and followed by the choices */
    qd_option_kind kind;
    size_t offset; /* of the field, in the command's settings */
    int64_t least, most;
    const char *const *choices; /* ends with NULL */
    bool is_list;               /* a text of items with commas between them */
} qd_option;

/* Options that several commands take. Their values arrive in qd_cli. */
enum {
    QD_OPTIONS_SCENE = 1 << 0,   /* --bodies --agents --seed --dt --solver --pattern */
    QD_OPTIONS_SEARCH = 1 << 1,  /* --search --neighbours --heuristic */
    QD_OPTIONS_MAP = 1 << 2,     /* --layer --solid --costs --level */
    QD_OPTIONS_COLUMNS = 1 << 3, /* --columns --encoding --quotes */
    QD_OPTIONS_BROAD = 1 << 4,   /* --broad --plugin */
    QD_OPTIONS_THREADS = 1 << 5, /* --threads --kernels */
    QD_OPTIONS_JSON = 1 << 6,    /* --json */
    QD_OPTIONS_ANY_INPUT =
        QD_OPTIONS_SCENE | QD_OPTIONS_SEARCH | QD_OPTIONS_MAP | QD_OPTIONS_COLUMNS
};

typedef struct qd_cli {
    const char *operand; /* the INPUT, BOXES or MAP */
    qd_input_options input;
    const char *plugin_path;
    const qd_broad_plugin *plugin; /* loaded from it, or NULL */
    int64_t threads;               /* QD_NOT_GIVEN for one a core */
    qd_kernels kernels;
    bool json;
    bool check_failed; /* the command sets this to exit with QD_EXIT_CHECK_FAILED */
    qd_pool *pool;     /* see qd_cli_broad_def */
    qd_tilemap *map;   /* if the command reads one; destroyed when it returns */
} qd_cli;

typedef struct qd_command {
    const char *name;
    const char *operand;         /* for the help, such as "MAP"; NULL if it takes none */
    const char *default_operand; /* NULL if it must be given */
    const char *summary;         /* one line, for the list of commands */
    const char *description;     /* lines of at most 80 columns, each ending in a newline */
    const qd_option *options;    /* its own, ending with {0}; may be NULL */
    unsigned shared;             /* QD_OPTIONS_ bits */
    const void *defaults;        /* its settings before the options are read; may be NULL */
    size_t settings_size;
    /* A failure is printed, and gives QD_EXIT_BAD_INPUT; so does a failed write to stdout. NULL for
     * a command that this build lacks, whose description then says why. */
    qd_status (*run)(qd_cli *cli, const void *settings, qd_error *error);
} qd_command;

/* What --broad, --plugin, --threads and --kernels ask for. The first call starts the threads,
 * which last until the command returns. */
qd_status qd_cli_broad_def(qd_cli *cli, qd_broad_def *def, qd_error *error);

/* The whole program. `commands` ends with NULL; the first runs when none is named. */
int qd_cli_main(const qd_command *const *commands, int argc, char **argv);

#endif
