/* Tiled maps in both syntaxes, with the layer left to the reader and with it named. */
#include "fuzz/map_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_map(data, size, (qd_map_options){0});
    fuzz_map(data, size, (qd_map_options){(const char *[]){"a", "#2", NULL}, "0,3-7"});
    return 0;
}
