#include "app/playback/hosts/exchange.h"

#include "app/os/process.h"

enum {
    FRESH = 1 << 2,
    URGENT_ROOM = QD_QUEUE_SLOTS / 4
};

_Static_assert(ATOMIC_INT_LOCK_FREE == 2 && ATOMIC_BOOL_LOCK_FREE == 2,
               "only lock-free atomics work between processes");

static void init_triple(qd_triple *triple) {
    triple->writing = 0;
    triple->reading = 1;
    atomic_init(&triple->spare, 2);
}

void qd_triple_publish(qd_triple *triple) {
    triple->writing = atomic_exchange(&triple->spare, triple->writing | FRESH) % FRESH;
}

bool qd_triple_take(qd_triple *triple) {
    if ((atomic_load(&triple->spare) & FRESH) == 0) {
        return false;
    }
    triple->reading = atomic_exchange(&triple->spare, triple->reading) % FRESH;
    return true;
}

qd_exchange *qd_exchange_create(bool is_shared) {
    qd_exchange *exchange = qd_pages_allocate(sizeof *exchange, is_shared);
    if (exchange == NULL) {
        return NULL;
    }
    init_triple(&exchange->view_slots);
    init_triple(&exchange->frame_slots);
    return exchange;
}

void qd_exchange_destroy(qd_exchange *exchange) {
    if (exchange != NULL) {
        qd_pages_free(exchange, sizeof *exchange);
    }
}

bool qd_exchange_push(qd_exchange *exchange, const qd_player_command *command, bool is_urgent) {
    const uint32_t queued = atomic_load(&exchange->queued);
    const uint32_t room = QD_QUEUE_SLOTS - (queued - atomic_load(&exchange->dequeued));
    if (room <= (is_urgent ? 0 : URGENT_ROOM)) {
        return false;
    }
    exchange->queue[queued % QD_QUEUE_SLOTS] = *command;
    atomic_store(&exchange->queued, queued + 1);
    return true;
}

bool qd_exchange_pop(qd_exchange *exchange, qd_player_command *command) {
    const uint32_t dequeued = atomic_load(&exchange->dequeued);
    if (dequeued == atomic_load(&exchange->queued)) {
        return false;
    }
    *command = exchange->queue[dequeued % QD_QUEUE_SLOTS];
    command->text[sizeof command->text - 1] = '\0';
    atomic_store(&exchange->dequeued, dequeued + 1);
    return true;
}
