#include "app/cli/terminal.h"

#include "app/cli/files_read.h"
#include "app/os/program.h"
#include "base/os/clock.h"
#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum {
    BAR_WIDTH = 24,
    QUIET_MS = 500,
    REDRAW_MS = 100,
    LABEL_SIZE = 32
};

static const char erase_line[] = "\r\033[K";

/* A process has one terminal, so these are global. */
static double started_ms, redraw_ms;

void qd_progress_show(const char *label, uint64_t done, uint64_t total) {
    const double now = qd_clock_ms();
    if (started_ms == 0) {
        started_ms = now;
        redraw_ms = now + QUIET_MS;
    }
    if (now < redraw_ms || total == 0) {
        return;
    }
    redraw_ms = now + REDRAW_MS;
    if (!qd_is_terminal(stderr)) {
        return;
    }
    const double share = qd_min(1, (double)done / (double)total);
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    fflush(stdout);
    qd_signals_print(erase_line);
    char shown[LABEL_SIZE];
    qd_text text = qd_text_over(shown, sizeof shown);
    qd_text_add_visible(&text, label, false);
    fprintf(stderr, "%s%s [%s] %3.0f%%", erase_line, shown, bar, 100 * share);
    if (done > 0) {
        fprintf(stderr, ", %.0f s left", (now - started_ms) / 1000 * (1 - share) / share);
    }
}

void qd_progress_clear(void) {
    started_ms = 0;
    if (qd_signals_print(NULL) != NULL) {
        fputs(erase_line, stderr);
    }
}

static void print_visible(FILE *stream, const char *raw, bool keeps_lines) {
    while (*raw != '\0') {
        char part[QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(part, sizeof part);
        raw = qd_text_add_visible(&text, raw, keeps_lines);
        fputs(part, stream);
    }
}

void qd_cli_print(FILE *stream, const char *text) {
    print_visible(stream, text, true);
}

QD_PRINTF(2, 0) static void print_line(FILE *stream, const char *format, va_list arguments) {
    char line[QD_PATH_SIZE + QD_MESSAGE_SIZE];
    vsnprintf(line, sizeof line, format, arguments);
    print_visible(stream, line, false);
    fputc('\n', stream);
}

void qd_cli_print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(stream, format, arguments);
    va_end(arguments);
}

void qd_cli_warn(const char *format, ...) {
    qd_progress_clear();
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs("quadrille: ", stderr);
    print_line(stderr, format, arguments);
    va_end(arguments);
}

qd_status qd_cli_print_json(json_t *result, qd_error *error) {
    qd_progress_clear();
    char *text = result != NULL ? json_dumps(result, 0) : NULL;
    json_decref(result);
    if (text == NULL) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "the result cannot be written as JSON: it holds text that is not UTF-8 or "
                       "a number that is not finite");
    }
    /* The escapes are JSON's own, so the value stays the same. */
    qd_cli_print(stdout, text);
    putchar('\n');
    free(text);
    return QD_OK;
}

static qd_status open_output(qd_output *output, const char *path, bool is_scene, qd_error *error) {
    if (path == NULL) {
        *output = (qd_output){0};
        return QD_OK;
    }
    QD_TRY(qd_cli_check_output(path, is_scene, error));
    QD_TRY(qd_output_open(output, path, error));
    qd_signals_remove_file(NULL, output->temporary);
    return QD_OK;
}

qd_status qd_cli_output_open(qd_output *output, const char *path, qd_error *error) {
    return open_output(output, path, false, error);
}

qd_status qd_cli_output_open_scene(qd_output *output, const char *path, qd_error *error) {
    return open_output(output, path, true, error);
}

qd_status qd_cli_output_close(qd_output *output, qd_status status, qd_error *error) {
    status = qd_output_close(output, status, error);
    qd_signals_remove_file(output->temporary, NULL);
    return status;
}
