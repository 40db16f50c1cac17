/* One loop, which the compiler vectorises for each width. */
#include "physics/stepped/spin.h"

#include "base/os/cpu.h"
#include "geom/turn.h"

static QD_ALWAYS_INLINE void advance(const qd_body_slice *slice, qd_range rows, double dt) {
    double *restrict angle = slice->angle;
    const double *restrict spin = slice->spin;
    qd_vec2 *restrict turn = slice->turn;
    for (size_t row = rows.begin; row < rows.end; row++) {
        const double turned = qd_angle_wrapped(angle[row] + spin[row] * dt);
        const qd_vec2 direction = qd_turn_of(turned);
        angle[row] = turned;
        turn[row].x = direction.x;
        turn[row].y = direction.y;
    }
}

#if QD_X86
QD_TARGET_AVX2 static void advance_avx2(const qd_body_slice *slice, qd_range rows, double dt) {
    advance(slice, rows, dt);
}

QD_TARGET_AVX512 static void advance_avx512(const qd_body_slice *slice, qd_range rows, double dt) {
    advance(slice, rows, dt);
}
#endif

void qd_spin_advance(const qd_body_slice *slice, qd_range rows, double dt, qd_kernels kernels) {
    switch (qd_cpu_kernels(kernels)) {
#if QD_X86
    case QD_KERNELS_AVX512:
        advance_avx512(slice, rows, dt);
        break;
    case QD_KERNELS_AVX2:
        advance_avx2(slice, rows, dt);
        break;
#endif
    default:
        advance(slice, rows, dt);
    }
}
