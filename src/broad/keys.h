/* Numbers as sort keys: the bits, changed so that they rise as the number does. */
#ifndef QD_BROAD_KEYS_H
#define QD_BROAD_KEYS_H

#include <stdint.h>
#include <string.h>

static inline uint64_t qd_key_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t sign = (uint64_t)1 << 63;
    return (bits & sign) != 0 ? ~bits : bits | sign;
}

static inline uint32_t qd_key_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t sign = (uint32_t)1 << 31;
    return (bits & sign) != 0 ? ~bits : bits | sign;
}

#endif
