/* Keeping entities' ids when a world is saved and built again. */
#ifndef QD_WORLD_HANDLES_H
#define QD_WORLD_HANDLES_H

#include "ecs/storage.h"
#include "world/state.h"

typedef enum qd_handle_kind {
    QD_HANDLES_WALLS,     /* in id order */
    QD_HANDLES_BODIES,    /* likewise */
    QD_HANDLES_AGENTS,    /* likewise */
    QD_HANDLES_OTHERS,    /* the user's entities that are not bodies */
    QD_HANDLES_DESTROYED, /* as qd_ecs_list_destroyed gives them */
    QD_HANDLE_KIND_COUNT
} qd_handle_kind;

/* All zero is empty. */
typedef struct qd_handles {
    qd_entity_array of[QD_HANDLE_KIND_COUNT];
} qd_handles;

/* Fills empty `handles`. Release them even if this fails. */
qd_status qd_handles_save(qd_world *world, qd_memory *memory, qd_handles *handles, qd_error *error);
void qd_handles_release(qd_memory *memory, qd_handles *handles);

/* Whether a new world would give just these to its walls, then its bodies, then its agents. */
bool qd_handles_are_default(const qd_handles *handles);

/* Gives a newly built world's walls, bodies and agents the saved handles, in order, and makes the
 * other entities, with no components. Handles left over are destroyed, and bodies left over get new
 * ones. The handles are checked; if this fails, destroy the world. */
qd_status qd_handles_restore(qd_world *world, const qd_handles *saved, qd_error *error);

#endif
