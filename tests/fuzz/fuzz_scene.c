/* Any text is refused by name, or gives a world that steps, and that saves and opens unchanged. */
#include "fuzz/harness.h"
#include "io/scenes/scene.h"

enum {
    MOST_POLLS = 200
};

static bool has_taken_long(void *polls) {
    return ++*(_Atomic int *)polls > MOST_POLLS;
}

static qd_status parse(const qd_source *source, _Atomic int *polls, qd_world **world,
                       qd_error *error) {
    const qd_input_options options = qd_input_options_default();
    const qd_world_def host = {.allocator = {fuzz_resize, NULL},
                               .interrupt = {has_taken_long, (void *)polls}};
    return qd_scene_parse(source, &(qd_scene_request){.options = &options, .host = &host}, world,
                          error);
}

static void save_and_open(qd_world *world) {
    qd_source saved = {.name = "saved.json"};
    FILE *stream = open_memstream(&saved.owned, &saved.size);
    qd_status status = qd_scene_write(world, NULL, true, stream, NULL);
    fclose(stream);
    saved.text = saved.owned;
    _Atomic int polls = 0;
    qd_world *again = NULL;
    qd_error error;
    if (status == QD_OK) {
        status = parse(&saved, &polls, &again, &error);
        fuzz_check(status == QD_OK || status == QD_ERROR_MEMORY || status == QD_INTERRUPTED,
                   error.message);
    }
    fuzz_check(again == NULL || qd_world_hash(again) == qd_world_hash(world), "the state changed");
    qd_world_destroy(again);
    free(saved.owned);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const qd_source source = fuzz_source("s.json", data, size);
    _Atomic int polls = 0;
    qd_world *world = NULL;
    qd_error error;
    /* A map's file would be read from the disk, and has targets of its own. */
    if (strstr(source.text, "\"file\"") == NULL &&
        parse(&source, &polls, &world, &error) != QD_OK) {
        fuzz_check(strncmp(error.message, "s.json:", strlen("s.json:")) == 0 ||
                       error.status == QD_ERROR_MEMORY,
                   error.message);
    }
    if (world != NULL) {
        save_and_open(world);
        (void)qd_world_step(world, NULL);
    }
    qd_world_destroy(world);
    free(source.owned);
    return 0;
}
