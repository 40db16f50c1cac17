/* Moving AI maps. */
#include "fuzz/map_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_map(data, size, (qd_map_options){0});
    return 0;
}
