#include "fuzz/recording_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_recording((const char *)data, size);
    return 0;
}
