/* Both draw by rejection, so that no result passes through a libm function whose last bit
 * differs between platforms. */
#include "base/random.h"

#include <math.h>

qd_vec2 qd_random_direction(qd_random *random) {
    for (;;) {
        const double x = qd_random_between(random, -1, 1);
        const double y = qd_random_between(random, -1, 1);
        const double length = sqrt(x * x + y * y);
        if (length > 1e-3 && length <= 1) {
            return (qd_vec2){x / length, y / length};
        }
    }
}

/* The ratio-of-uniforms method. */
double qd_random_normal(qd_random *random) {
    const double root_two_over_e = 0.8577638849607068;
    for (;;) {
        const double u = 1 - qd_random_between(random, 0, 1);
        const double x = qd_random_between(random, -root_two_over_e, root_two_over_e) / u;
        if (x * x <= -4 * log(u)) {
            return x;
        }
    }
}
