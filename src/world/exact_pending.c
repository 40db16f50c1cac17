/* Refuses the exact solver when it is not linked in. */
#include "base/error.h"
#include "world/exact_system.h"

__attribute__((weak)) qd_status qd_exact_system_check(qd_world *world, qd_error *error) {
    (void)world;
    return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "this build has no exact solver");
}

__attribute__((weak)) qd_status qd_exact_system_step(qd_world *world, qd_error *error) {
    return qd_exact_system_check(world, error);
}

__attribute__((weak)) void qd_exact_system_destroy(qd_world *world) {
    (void)world;
}
