/* All that the window and the player share. It has no locks, so neither can wait for the other,
 * even if the other is killed, and no pointers, so it works in shared memory. */
#ifndef QD_APP_PLAYBACK_HOSTS_EXCHANGE_H
#define QD_APP_PLAYBACK_HOSTS_EXCHANGE_H

#include "app/playback/checkpoint.h"

#include <stdatomic.h>

enum {
    QD_TRIPLE_SLOTS = 3,
    QD_QUEUE_SLOTS = 256
};

/* Deals out three slots so that a writer and a reader each always have one to themselves. */
typedef struct qd_triple {
    uint32_t writing, reading;
    atomic_uint spare; /* with a flag if it was written since the reader last came */
} qd_triple;

/* The writer's: gives up the slot that it has filled, for another. */
void qd_triple_publish(qd_triple *triple);
/* The reader's: moves to the newest slot. False if it has that already. */
bool qd_triple_take(qd_triple *triple);

/* What may differ between one physics process and the next, of their qd_host_def. */
typedef struct qd_opening {
    char input[QD_PATH_SIZE];
    qd_view view;
    bool drops_options, has_link, takes_overlays, starts_paused;
} qd_opening;

typedef struct qd_exchange {
    /* From the window. */
    qd_opening opening;
    atomic_uint queued;
    atomic_uint interrupts; /* goes up to ask that slow work be abandoned */
    atomic_bool is_stopping;
    qd_triple view_slots;
    qd_view views[QD_TRIPLE_SLOTS];
    qd_player_command queue[QD_QUEUE_SLOTS];

    /* From the player. */
    atomic_uint dequeued;
    qd_error start_error;           /* of a player in another process */
    qd_checkpoint_index checkpoint; /* likewise */
    qd_triple frame_slots;
    qd_frame frames[QD_TRIPLE_SLOTS];
} qd_exchange;

/* NULL on failure. */
qd_exchange *qd_exchange_create(bool is_shared);
void qd_exchange_destroy(qd_exchange *exchange);

/* False if there is no room. The last of the room is for urgent commands alone. */
bool qd_exchange_push(qd_exchange *exchange, const qd_player_command *command, bool is_urgent);
bool qd_exchange_pop(qd_exchange *exchange, qd_player_command *command);

#endif
