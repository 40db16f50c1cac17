#include <quadrille/base.h>

const char *qd_version(void) {
    return QD_VERSION;
}
