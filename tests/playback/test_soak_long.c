#include "playback/soak.h"

static void a_million_steps_of_random_commands_do_no_harm(void **state) {
    (void)state;
    for (size_t i = 0; i < QD_COUNT_OF(SOAK_SCENES); i++) {
        soak(SOAK_SCENES[i], 1000000 / QD_COUNT_OF(SOAK_SCENES), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_steps_of_random_commands_do_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
