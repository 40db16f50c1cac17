#include "playback/soak.h"

static void random_commands_do_no_harm(void **state) {
    (void)state;
    for (size_t i = 0; i < QD_COUNT_OF(SOAK_SCENES); i++) {
        soak(SOAK_SCENES[i], 20000 / QD_COUNT_OF(SOAK_SCENES), 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_commands_do_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
