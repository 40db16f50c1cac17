/* The free bodies as a gas: heating and compressing it. */
#ifndef QD_APP_SIMULATION_GAS_H
#define QD_APP_SIMULATION_GAS_H

#include "world/unstable.h"

/* Multiplies the temperature, by scaling every velocity. */
qd_status qd_gas_heat(qd_world *world, double factor, qd_error *error);
/* Multiplies the world's width and each body's x, at the same temperature. */
qd_status qd_gas_widen(qd_world *world, double factor, qd_error *error);

#endif
