#include "app/cli/terminal.h"

#include "app/cli/files_read.h"
#include "base/os/clock.h"
#include "base/text.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
    QUIET_MS = 500,
    REDRAW_MS = 100,
    LABEL_SIZE = 32,
    MOST_OUTPUTS = 8
};

static const char erase_line[] = "\r\033[K";

/* A process has one terminal and one set of signal handlers, so these are global. */
static double started_ms, redraw_ms;
static atomic_bool bar_is_drawn;
static _Atomic(const char *) temporary_files[MOST_OUTPUTS];

static void tidy_and_end(int number) {
    for (int i = 0; i < MOST_OUTPUTS; i++) {
        const char *path = temporary_files[i];
        if (path != NULL) {
            unlink(path);
        }
    }
    if (bar_is_drawn) {
        const ssize_t written = write(STDERR_FILENO, erase_line, sizeof erase_line - 1);
        (void)written;
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void report_crash(int number) {
    static const char message[] =
        "quadrille: crashed with a plugin loaded; build the plugin with -g, and run this under a "
        "debugger with --threads 1 to see where\n";
    const ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    tidy_and_end(number);
}

/* Leaves alone a signal that is ignored or that the window handles. */
static void catch_signals(const int *numbers, size_t count, void (*handler)(int)) {
    for (size_t i = 0; i < count; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = handler;
            sigaction(numbers[i], &action, NULL);
        }
    }
}

static void catch_ending_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    catch_signals(numbers, QD_COUNT_OF(numbers), tidy_and_end);
}

void qd_cli_watch_plugin(void) {
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    catch_signals(numbers, QD_COUNT_OF(numbers), report_crash);
}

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
    if (!isatty(STDERR_FILENO)) {
        return;
    }
    catch_ending_signals();
    const double share = qd_min(1, (double)done / (double)total);
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    bar_is_drawn = true;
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
    if (atomic_exchange(&bar_is_drawn, false)) {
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
    char line[PATH_MAX + QD_MESSAGE_SIZE];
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

static void replace_temporary_file(const char *old, const char *new) {
    for (int i = 0; i < MOST_OUTPUTS; i++) {
        if (temporary_files[i] == old) {
            temporary_files[i] = new;
            return;
        }
    }
}

static qd_status open_output(qd_output *output, const char *path, bool is_scene, qd_error *error) {
    if (path == NULL) {
        *output = (qd_output){0};
        return QD_OK;
    }
    QD_TRY(qd_cli_check_output(path, is_scene, error));
    catch_ending_signals();
    QD_TRY(qd_output_open(output, path, error));
    replace_temporary_file(NULL, output->temporary);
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
    replace_temporary_file(output->temporary, NULL);
    return status;
}
