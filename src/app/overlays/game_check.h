/* What `quadrille check` says, of the frames that the window has come by. */
#ifndef QD_APP_OVERLAYS_GAME_CHECK_H
#define QD_APP_OVERLAYS_GAME_CHECK_H

#include "app/check/check.h"

typedef struct qd_game_check qd_game_check;

/* Accepts NULL. */
void qd_game_check_destroy(qd_game_check *check);

#endif
