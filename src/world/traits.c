#include "world/traits.h"

#include "base/memory.h"
#include "world/limits.h"

#include <string.h>

typedef struct trait {
    const char *name;
    size_t in_def, in_slice; /* offsets: of the value, and of the column's pointer */
    size_t size;             /* 0 for a tag, which is a bool in both */
} trait;

#define TRAIT(column, field, size)                                                                 \
    { "qd_" #column, offsetof(qd_body_def, field), offsetof(qd_body_slice, column), size }

static const trait TRAITS[] = {TRAIT(user_data, user_data, sizeof(uint64_t)),
                               TRAIT(filter, layers, sizeof(qd_filter)),
                               TRAIT(restitution, restitution, sizeof(double)),
                               TRAIT(damping, damping, sizeof(double)),
                               TRAIT(force, force, sizeof(qd_vec2)),
                               TRAIT(one_way, one_way, sizeof(qd_vec2)),
                               TRAIT(steer, steer, sizeof(qd_steer)),
                               TRAIT(is_sensor, is_sensor, 0),
                               TRAIT(is_bullet, is_bullet, 0)};

_Static_assert(QD_COUNT_OF(TRAITS) <= QD_MAX_TRAITS, "qd_trait_columns is too short");

qd_status qd_traits_register(qd_ecs *ecs, qd_trait_columns *columns, qd_error *error) {
    for (size_t i = 0; i < QD_COUNT_OF(TRAITS); i++) {
        qd_component_def def = qd_component_def_default();
        def.name = TRAITS[i].name;
        def.size = TRAITS[i].size;
        QD_TRY(qd_component_register(ecs, &def, &columns->of[i], error));
    }
    return QD_OK;
}

static qd_status check_role(const qd_body_def *def, qd_error *error) {
    const bool is_free = !def->is_static && !def->is_kinematic;
    if (def->is_static && def->is_kinematic) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a body can be static or kinematic, not both");
    }
    if (!is_free && (def->is_bullet || def->force.x != 0 || def->force.y != 0)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a %s body cannot %s",
                       def->is_static ? "static" : "kinematic",
                       def->is_bullet ? "be a bullet" : "take a force");
    }
    if (!is_free && def->steer.speed != 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a %s body cannot steer",
                       def->is_static ? "static" : "kinematic");
    }
    if (is_free && (def->one_way.x != 0 || def->one_way.y != 0)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "one_way needs a static or kinematic body");
    }
    return QD_OK;
}

qd_status qd_traits_check(qd_body_def *def, qd_error *error) {
    if (!def->zero_is_meant) {
        def->layers = def->layers != 0 ? def->layers : UINT32_MAX;
        def->mask = def->mask != 0 ? def->mask : UINT32_MAX;
        def->restitution = def->restitution != 0 ? def->restitution : 1;
    }
    if (!(def->restitution >= 0 && def->restitution <= 1)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the restitution is %s, and must be from 0 to 1",
                       qd_number_exact(def->restitution).text);
    }
    if (!(def->damping >= 0 && def->damping <= QD_MAX_MAGNITUDE)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the damping is %s, and must be from 0 to %g",
                       qd_number_exact(def->damping).text, QD_MAX_MAGNITUDE);
    }
    QD_TRY(qd_check_vector(def->force, "the force", error));
    QD_TRY(qd_check_vector(def->one_way, "one_way", error));
    QD_TRY(qd_check_vector(def->steer.to, "the point to steer to", error));
    QD_TRY(qd_check_range(def->steer.speed, QD_MAX_MAGNITUDE, "the speed to steer at", error));
    def->steer = def->steer.speed != 0 ? def->steer : (qd_steer){0};
    /* Adding 0 turns -0 into 0, whose bytes are the default's. */
    def->damping = def->is_static || def->is_kinematic ? 0 : def->damping + 0;
    def->force = (qd_vec2){def->force.x + 0, def->force.y + 0};
    def->one_way = (qd_vec2){def->one_way.x + 0, def->one_way.y + 0};
    return check_role(def, error);
}

/* A bit for each trait that differs from the default. Unrolled, each comparison is of a known size
 * with a constant. */
static uint32_t traits_used(const qd_body_def *def) {
    const qd_body_def plain = qd_body_def_default();
    uint32_t used = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < QD_COUNT_OF(TRAITS); i++) {
        const size_t at = TRAITS[i].in_def;
        const size_t size = TRAITS[i].size > 0 ? TRAITS[i].size : sizeof(bool);
        used |= (uint32_t)(memcmp((const char *)def + at, (const char *)&plain + at, size) != 0)
                << i;
    }
    return used;
}

uint32_t qd_traits_list(const qd_trait_columns *columns, const qd_body_def *def,
                        qd_component *components) {
    uint32_t count = 0;
    for (uint32_t used = traits_used(def); used != 0; used &= used - 1) {
        components[count++] = columns->of[__builtin_ctz(used)];
    }
    return count;
}

void qd_traits_store(const qd_trait_columns *columns, const qd_body_def *def, const qd_ecs *ecs,
                     qd_entity body) {
    for (uint32_t used = traits_used(def); used != 0; used &= used - 1) {
        const int i = __builtin_ctz(used);
        if (TRAITS[i].size > 0) {
            memcpy(qd_entity_get(ecs, body, columns->of[i], TRAITS[i].size),
                   (const char *)def + TRAITS[i].in_def, TRAITS[i].size);
        }
    }
}

void qd_traits_gather(const qd_trait_columns *columns, const qd_slice *table,
                      qd_body_slice *slice) {
    const qd_entity first = qd_slice_entity(table, 0);
    for (size_t i = 0; i < QD_COUNT_OF(TRAITS); i++) {
        char *field = (char *)slice + TRAITS[i].in_slice;
        if (TRAITS[i].size > 0) {
            const void *column = qd_slice_column(table, columns->of[i], TRAITS[i].size);
            memcpy(field, (const void *)&column, sizeof column);
        } else {
            *(bool *)field = qd_entity_has(table->ecs, first, columns->of[i]);
        }
    }
}

qd_body_def qd_traits_of(qd_body_ref body) {
    qd_body_def def = qd_body_def_default();
    def.is_static = body.slice->role == QD_ROLE_STATIC;
    def.is_kinematic = body.slice->role == QD_ROLE_KINEMATIC;
    for (size_t i = 0; i < QD_COUNT_OF(TRAITS); i++) {
        const char *field = (const char *)body.slice + TRAITS[i].in_slice;
        char *value = (char *)&def + TRAITS[i].in_def;
        if (TRAITS[i].size == 0) {
            memcpy(value, field, sizeof(bool));
            continue;
        }
        const char *column;
        memcpy((void *)&column, field, sizeof column);
        if (column != NULL) {
            memcpy(value, column + body.row * TRAITS[i].size, TRAITS[i].size);
        }
    }
    return def;
}
