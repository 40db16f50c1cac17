/* LDtk projects and levels, with every choice left to the reader and with each one given. */
#include "fuzz/map_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *const layers[] = {"a", "#1", NULL};
    fuzz_map(data, size, (qd_map_options){.may_take_first_level = true});
    fuzz_map(data, size, (qd_map_options){layers, "0,2-7", "0=2,water=3,1-9=0.5", "a"});
    fuzz_map(data, size, (qd_map_options){.solid = "rock", .costs = "3=2"});
    return 0;
}
