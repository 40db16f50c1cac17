/* A browser has no processes, signals, plugins or terminal. */
#include "app/os/page.h"
#include "app/os/process.h"
#include "app/os/program.h"

#include <emscripten.h>
#include <emscripten/html5.h>
#include <stdlib.h>

void qd_page_return(void) {
    emscripten_exit_with_live_runtime();
    abort();
}

EM_JS(int, has_input, (void), { return Module.hasInput(); })

EM_JS(void, present, (const uint32_t *pixels, int width, int height),
      { Module.present(HEAPU8.buffer, pixels, width, height); })

void qd_page_measure(int *width, int *height) {
    emscripten_get_canvas_element_size("#canvas", width, height);
}

/* A canvas takes red first. */
void qd_page_present(uint32_t *pixels, int width, int height) {
    for (uint32_t *pixel = pixels; pixel < pixels + (size_t)width * (size_t)height; pixel++) {
        *pixel = 0xFF000000U | (*pixel & 0xFF00U) | *pixel << 16 | (*pixel >> 16 & 0xFFU);
    }
    present(pixels, width, height);
}

bool qd_page_has_input(void) {
    return has_input() != 0;
}

static qd_status refuse(const char *what, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "a browser has no %s", what);
}

bool qd_is_terminal(FILE *stream) {
    (void)stream;
    return false;
}

bool qd_may_have_desktop(void) {
    return true;
}

qd_status qd_plugin_load(const char *path, const char *name, const void **symbol, qd_error *error) {
    (void)path, (void)name, (void)symbol;
    return refuse("plugins", error);
}

void qd_program_start(int *argc, char ***argv) { /* NOLINT(readability-non-const-parameter) */
    (void)argc, (void)argv;
}

void qd_program_fail(const char *message) {
    (void)message;
}

void qd_terminal_show(bool is_shown) {
    (void)is_shown;
}

void qd_signals_remove_file(const char *dropped, const char *added) {
    (void)dropped, (void)added;
}

const char *qd_signals_print(const char *text) {
    (void)text;
    return NULL;
}

bool qd_signals_ask_to_end(void) {
    return false;
}

bool qd_process_is_rerun(void) {
    return false;
}

FILE *qd_process_file_open(uint32_t number) {
    (void)number;
    return NULL;
}

qd_status qd_process_start(qd_process *process, bool (*prepare)(void *), void (*work)(void *),
                           void *user, qd_error *error) {
    (void)process, (void)prepare, (void)work, (void)user;
    return refuse("processes", error);
}

const char *qd_process_failure(qd_process *process) {
    (void)process;
    return NULL;
}

void qd_process_end(qd_process *process) {
    (void)process;
}

void *qd_pages_allocate(size_t size, bool is_shared) {
    return is_shared ? NULL : calloc(1, size);
}

void qd_pages_free(void *pages, size_t size) {
    (void)size;
    free(pages);
}

qd_status qd_doorbell_open(qd_doorbell *bell, qd_error *error) {
    (void)bell;
    return refuse("threads", error);
}

void qd_doorbell_close(qd_doorbell *bell) {
    (void)bell;
}

void qd_doorbell_ring(const qd_doorbell *bell) {
    (void)bell;
}

void qd_doorbell_wait(const qd_doorbell *bell, double most_ms) {
    (void)bell, (void)most_ms;
}
