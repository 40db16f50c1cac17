/* quadrille pairs */
#include "app/cli/fault.h"
#include "app/cli/frames.h"
#include "app/cli/terminal.h"
#include "app/os/program.h"
#include "base/os/file.h"
#include "io/text/csv.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct pairs_settings {
    bool count_only, verify;
    qd_touching touching;
    const char *fault;
} pairs_settings;

typedef struct lister {
    qd_cli *cli;
    const pairs_settings *settings;
    qd_input input;
    const qd_box_list *list;
    qd_broad *broad;
    const qd_box_frame *frame; /* whose pairs are being reported */
    uint64_t count;
    bool has_non_utf8;
    bool is_on_terminal;
} lister;

static void write_text(const lister *self, FILE *stream, const char *text) {
    if (self->cli->json) {
        json_t *string = json_string_nocheck(text);
        json_dumpf(string, stream, JSON_ENCODE_ANY);
        json_decref(string);
    } else {
        qd_csv_write_text(stream, text);
    }
}

/* A file or a pipe gets each id as it is, for other programs to match. */
static void print_text(const lister *self, const char *text, char after) {
    if (self->is_on_terminal && text[strspn(text, "0123456789")] != '\0') {
        qd_text_stream gathered;
        qd_text_stream_open(&gathered);
        if (gathered.stream != NULL) {
            write_text(self, gathered.stream, text);
        }
        char *cell = qd_text_stream_close(&gathered);
        qd_cli_print(stdout, cell != NULL ? cell : "");
        free(cell);
    } else {
        write_text(self, stdout, text);
    }
    putchar(after);
}

static void print_pair(const lister *self, const qd_box_frame *frame, qd_pair pair) {
    if (self->cli->json) {
        fputs(self->count > 0 ? ", [" : "[", stdout);
    }
    if (self->list->has_frames) {
        print_text(self, frame->label, ',');
    }
    qd_number_text spare;
    print_text(self, qd_box_frame_id(frame, pair.a, &spare), ',');
    print_text(self, qd_box_frame_id(frame, pair.b, &spare), self->cli->json ? ']' : '\n');
}

static bool print_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    lister *self = user;
    for (uint32_t i = 0; i < count; i++) {
        if (qd_box_frame_is_pair(self->frame, pairs[i], self->settings->touching)) {
            print_pair(self, self->frame, pairs[i]);
            self->count++;
        }
    }
    return !ferror(stdout);
}

static qd_status print_frame(lister *self, const qd_box_frame *frame, qd_error *error) {
    if (self->settings->count_only) {
        uint64_t count;
        QD_TRY(
            qd_box_frame_count_pairs(frame, self->broad, self->settings->touching, &count, error));
        self->count += count;
        return QD_OK;
    }
    self->frame = frame;
    return qd_broad_pairs_in_order(self->broad, print_pairs, self, error);
}

static bool is_utf8(const char *text) {
    return qd_text_utf8_span(text) == strlen(text);
}

static bool check_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    lister *self = user;
    const qd_box_frame *frame = self->frame;
    for (uint32_t i = 0; i < count; i++) {
        self->has_non_utf8 |=
            !is_utf8(frame->label) || (frame->ids != NULL && !(is_utf8(frame->ids[pairs[i].a]) &&
                                                               is_utf8(frame->ids[pairs[i].b])));
    }
    return !self->has_non_utf8;
}

/* JSON is printed as it is found, so a name that it cannot hold must be known beforehand. */
static qd_status check_names(lister *self, const qd_box_frame *frame, qd_error *error) {
    QD_TRY(qd_cli_frame_build(&(qd_cli_frame){.rows = *frame}, self->broad, error));
    self->frame = frame;
    QD_TRY(qd_broad_pairs_in_order(self->broad, check_pairs, self, error));
    return self->has_non_utf8 ? qd_cli_refuse_non_utf8(self->cli, self->list, error) : QD_OK;
}

/* Only the first wrong frame is written out. */
static qd_status verify_frame(const lister *self, qd_cli_frame *frame, qd_error *error) {
    qd_verdict verdict;
    QD_TRY(qd_broad_verify(self->broad, &verdict, error));
    if (verdict.is_right) {
        return QD_OK;
    }
    self->cli->check_failed = true;
    const qd_names names = qd_cli_frame_names(frame);
    qd_fault_file file = qd_fault_file_at(self->settings->fault);
    return qd_cli_report_fault(self->broad, &verdict, &names, qd_cli_frame_place(frame).text, &file,
                               error);
}

static qd_status prepare(lister *self, qd_error *error) {
    qd_cli *cli = self->cli;
    qd_broad_def def;
    QD_TRY(qd_cli_broad_def(cli, &def, error));
    QD_TRY(qd_broad_create(&def, &self->broad, error));
    QD_TRY(qd_cli_input_open(cli, &self->input, error));
    self->list = self->input.boxes;
    if (self->list == NULL) {
        return QD_FAIL(
            error, QD_ERROR_INPUT,
            "%s: this is a scene or a map, and pairs takes a box list; `quadrille run %s "
            "--steps 1 --trace boxes.csv` writes one",
            cli->operand, cli->operand);
    }
    QD_TRY(qd_cli_check_fault_path(cli, self->settings->fault, error));
    qd_cli_warn_of_idle_plugin(cli, self->broad);
    if (cli->json && !self->settings->count_only && self->list->non_utf8_line > 0) {
        for (uint32_t i = 0; i < self->list->frame_count; i++) {
            QD_TRY(check_names(self, &self->list->frames[i], error));
        }
    }
    return QD_OK;
}

static qd_status list_pairs(lister *self, qd_error *error) {
    QD_TRY(prepare(self, error));
    qd_cli *cli = self->cli;
    const bool prints_pairs = !self->settings->count_only;
    if (cli->json) {
        fputs(prints_pairs ? "{\"pairs\": [" : "{", stdout);
    } else if (prints_pairs) {
        puts(self->list->has_frames ? "frame,a,b" : "a,b");
    }
    for (uint32_t i = 0; i < self->list->frame_count && !ferror(stdout); i++) {
        qd_cli_frame frame = {.rows = self->list->frames[i]};
        qd_cli_warn_of_pile(self->input.name, &frame.rows);
        QD_TRY(qd_cli_frame_build(&frame, self->broad, error));
        QD_TRY(print_frame(self, &frame.rows, error));
        if (self->settings->verify && !cli->check_failed) {
            QD_TRY(verify_frame(self, &frame, error));
        }
        qd_cli_check_plugin(cli, self->broad, qd_cli_frame_place(&frame).text);
    }
    if (cli->json) {
        printf("%s\"count\": %" PRIu64 "}\n", prints_pairs ? "], " : "", self->count);
    } else if (!prints_pairs) {
        printf("%" PRIu64 "\n", self->count);
    }
    return QD_OK;
}

static qd_status run(qd_cli *cli, const void *settings, qd_error *error) {
    lister self = {.cli = cli, .settings = settings, .is_on_terminal = qd_is_terminal(stdout)};
    const qd_status status = list_pairs(&self, error);
    qd_broad_destroy(self.broad);
    qd_input_close(&self.input);
    return status;
}

static const qd_option options[] = {
    {.name = "count",
     .help = "print only how many pairs there are",
     .kind = QD_OPTION_FLAG,
     .offset = offsetof(pairs_settings, count_only)},
    {.name = "verify",
     .help = "check each frame's pairs against a brute-force search",
     .kind = QD_OPTION_FLAG,
     .offset = offsetof(pairs_settings, verify)},
    QD_TOUCHING_OPTION(offsetof(pairs_settings, touching)),
    QD_FAULT_OPTION(offsetof(pairs_settings, fault)),
    {0},
};

const qd_command qd_command_pairs = {
    .name = "pairs",
    .operand = "BOXES",
    .summary = "Print every overlapping pair in a box list or recording.",
    .description = "Prints each pair once, in input order, as CSV: a,b, or frame,a,b if the list\n"
                   "has frames. A recording's layers and masks apply. BOXES may be - for standard\n"
                   "input.\n",
    .options = options,
    .shared = QD_OPTIONS_COLUMNS | QD_OPTIONS_BROAD | QD_OPTIONS_THREADS | QD_OPTIONS_JSON,
    .settings_size = sizeof(pairs_settings),
    .run = run,
};
