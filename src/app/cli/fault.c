#include "app/cli/fault.h"

#include "app/cli/files_read.h"
#include "app/cli/terminal.h"
#include "app/os/program.h"
#include "base/os/file.h"
#include "io/boxes/box_list.h"

#include <ctype.h>
#include <stdlib.h>

qd_fault_file qd_fault_file_at(const char *path) {
    qd_fault_file file = {0};
    snprintf(file.path, sizeof file.path, "%s", path != NULL ? path : "");
    return file;
}

qd_status qd_cli_check_fault_path(const qd_cli *cli, const char *path, qd_error *error) {
    if (cli->json && path != NULL && qd_output_is_standard(path)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "--json has standard output to itself, so --fault needs a file");
    }
    return qd_cli_check_output(path, false, error);
}

void qd_fault_file_choose(qd_fault_file *file, const char *name, const char *extension) {
    char *path = file->path;
    for (uint32_t attempt = 1; attempt == 1 ? *path == '\0' : qd_file_exists(path); attempt++) {
        qd_text text = qd_text_over(path, QD_PATH_SIZE);
        qd_text_add(&text, "wrong-");
        for (const char *letter = name; *letter != '\0'; letter++) {
            qd_text_add(&text, "%c", isalnum((unsigned char)*letter) ? *letter : '-');
        }
        if (attempt > 1) {
            qd_text_add(&text, "-%u", attempt);
        }
        qd_text_add(&text, "%s", extension);
    }
}

static qd_status write_boxes(const qd_broad *broad, const uint32_t *items, const qd_names *names,
                             const qd_fault_file *file, qd_error *error) {
    qd_output output = {0};
    QD_TRY(qd_cli_output_open(&output, file->path, error));
    const bool is_on_terminal = qd_is_terminal(output.stream);
    qd_box_list_write_header(output.stream, false);
    for (uint32_t i = 0; i < file->boxes; i++) {
        char id[QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(id, sizeof id);
        qd_word_item(&text, names, items[i]);
        char shown[QD_MESSAGE_SIZE];
        text = qd_text_over(shown, sizeof shown);
        qd_text_add_visible(&text, id, false);
        qd_box_list_write_row(output.stream, NULL, is_on_terminal ? shown : id,
                              qd_broad_item_box(broad, items[i]),
                              items[i] < qd_broad_static_count(broad));
    }
    return qd_cli_output_close(&output, QD_OK, error);
}

static void say_where(const qd_fault_file *file, qd_shrink_outcome outcome) {
    static const char *const meanings[] = {
        [QD_SHRUNK_MINIMAL] = "a minimal set that shows it",
        [QD_SHRUNK_PARTLY] = "a set that shows it, though a smaller one may too",
        [QD_SHRUNK_NOT_ALONE] = "the whole frame; it goes wrong only after the frames before it"};
    qd_cli_warn("wrote %s %s to %s: %s", qd_number_grouped(file->boxes).text,
                file->boxes == 1 ? "box" : "boxes", file->path, meanings[outcome]);
}

qd_status qd_cli_report_fault(const qd_broad *broad, const qd_verdict *verdict,
                              const qd_names *names, const char *when, qd_fault_file *file,
                              qd_error *error) {
    const qd_spec *spec = qd_broad_spec(broad);
    char what[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(what, sizeof what);
    qd_verdict_describe(verdict, names, &text);
    qd_cli_warn("%s, %s %s", when, qd_spec_format(spec).text, what);

    uint32_t *items = calloc((size_t)qd_broad_count(broad) + 1, sizeof *items);
    if (items == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    qd_shrink_outcome outcome;
    const qd_status status = qd_broad_shrink(broad, items, &file->boxes, &outcome, error);
    if (status == QD_OK) {
        qd_fault_file_choose(file, spec->name, ".csv");
        /* The wrong pairs are the news; a folder that cannot be written must not hide it. */
        qd_error failure;
        if (write_boxes(broad, items, names, file, &failure) == QD_OK) {
            say_where(file, outcome);
        } else {
            qd_cli_warn("%s", failure.message);
            file->path[0] = '\0';
        }
    }
    free(items);
    return status;
}
