/* Traits: the fields of a qd_body_def that have a column only in the bodies that use them. To add
 * one, give it a field there and in qd_body_slice, a row in traits.c, and a scene key in
 * io/scenes/scene_traits.c. */
#ifndef QD_WORLD_TRAITS_H
#define QD_WORLD_TRAITS_H

#include <quadrille/world.h>

enum {
    QD_MAX_TRAITS = 16
};

typedef struct qd_trait_columns {
    qd_component of[QD_MAX_TRAITS];
} qd_trait_columns;

qd_status qd_traits_register(qd_ecs *ecs, qd_trait_columns *columns, qd_error *error);

/* Fills in the defaults of a def that has its full size, and refuses bad values. */
qd_status qd_traits_check(qd_body_def *def, qd_error *error);

/* Writes the components that such a body needs, and returns how many. */
uint32_t qd_traits_list(const qd_trait_columns *columns, const qd_body_def *def,
                        qd_component *components);
/* For a body that has those components. */
void qd_traits_store(const qd_trait_columns *columns, const qd_body_def *def, const qd_ecs *ecs,
                     qd_entity body);

/* Points the slice at its table's traits. */
void qd_traits_gather(const qd_trait_columns *columns, const qd_slice *table, qd_body_slice *slice);
/* The default def, with this body's role and traits. */
qd_body_def qd_traits_of(qd_body_ref body);

#endif
