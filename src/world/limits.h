/* Checking numbers against QD_MAX_MAGNITUDE. `what` names the number in the message. */
#ifndef QD_WORLD_LIMITS_H
#define QD_WORLD_LIMITS_H

#include "base/error.h"
#include "base/number.h"

#include <quadrille/world.h>

#include <math.h>

static inline qd_status qd_check_number(double value, const char *what, qd_error *error) {
    if (fabs(value) <= QD_MAX_MAGNITUDE) {
        return QD_OK;
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s is %s, and must be between -%g and %g", what,
                   qd_number_exact(value).text, QD_MAX_MAGNITUDE, QD_MAX_MAGNITUDE);
}

static inline qd_status qd_check_vector(qd_vec2 value, const char *what, qd_error *error) {
    QD_TRY(qd_check_number(value.x, what, error));
    return qd_check_number(value.y, what, error);
}

static inline qd_status qd_check_range(double value, double most, const char *what,
                                       qd_error *error) {
    if (value >= 0 && value <= most) {
        return QD_OK;
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s is %s, and must be from 0 to %g", what,
                   qd_number_exact(value).text, most);
}

static inline qd_status qd_check_size(double value, const char *what, qd_error *error) {
    if (value >= 1 / QD_MAX_MAGNITUDE && value <= QD_MAX_MAGNITUDE) {
        return QD_OK;
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s is %s, and must be more than 0 (from %g to %g)",
                   what, qd_number_exact(value).text, 1 / QD_MAX_MAGNITUDE, QD_MAX_MAGNITUDE);
}

#endif
