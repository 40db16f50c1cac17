/* A Tiled map with the files "a" and "b" beside it, for tilesets and templates. In the input, a |
 * comes before each of those. */
#include "fuzz/map_checks.h"
#include "io/text/chars.h"

#include <unistd.h>

static char folder[] = "/tmp/quadrille-fuzz-XXXXXX";
static char paths[3][sizeof folder + sizeof "/map"];

static void remove_folder(void) {
    (void)remove(paths[1]);
    (void)remove(paths[2]);
    (void)rmdir(folder);
}

static void make_folder(void) {
    static const char *const names[] = {"map", "a", "b"};
    fuzz_check(mkdtemp(folder) != NULL && atexit(remove_folder) == 0, "cannot make a folder");
    for (size_t i = 0; i < QD_COUNT_OF(paths); i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
    }
}

static qd_status allow_own_files(const char *path, bool is_scene, qd_error *error) {
    (void)is_scene;
    if (strcmp(path, paths[1]) != 0 && strcmp(path, paths[2]) != 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "not one of the input's files");
    }
    return QD_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const solids[] = {NULL, "a=1", "1-3"};
    if (paths[0][0] == '\0') {
        make_folder();
    }
    const qd_source all = fuzz_source("input", data, size);
    qd_chars rest = {all.text, all.text + all.size};
    const qd_chars map = qd_chars_take_until(&rest, '|');
    for (size_t i = 1; i < QD_COUNT_OF(paths); i++) {
        const qd_chars part = qd_chars_take_until(&rest, '|');
        FILE *file = fopen(paths[i], "wb");
        fuzz_check(file != NULL, "cannot write a file");
        fwrite(part.begin, 1, qd_chars_length(part), file);
        fclose(file);
    }
    for (size_t i = 0; i < QD_COUNT_OF(solids); i++) {
        fuzz_named_map(paths[0], (const uint8_t *)map.begin, qd_chars_length(map),
                       (qd_map_options){.solid = solids[i],
                                        .on_read = allow_own_files,
                                        .detail = i == 0 ? QD_MAP_OBJECTS : QD_MAP_SHAPES});
    }
    free(all.owned);
    return 0;
}
