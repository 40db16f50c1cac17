/* Entities and components. Entities that have the same components share a table, with one
 * contiguous column for each component. A system is a loop over the slices that a query returns:
 *
 *     qd_query query = qd_query_of(wanted, 2);
 *     for (qd_slice slice; qd_query_next(ecs, &query, &slice);) {
 *         float *heat = QD_COLUMN(float, &slice, heat_component);
 *         for (uint32_t row = 0; row < slice.count; row++) { ... }
 *     }
 *
 * Slices and pointers to values last until the next call that takes the qd_ecs without const. The
 * values are yours to write, from several threads if they write different ones. A failed call
 * changes nothing. */
#ifndef QUADRILLE_ECS_H
#define QUADRILLE_ECS_H

#include <quadrille/base.h>

enum {
    QD_MAX_COMPONENTS = 255,
    QD_MAX_TABLES = 65535 /* different sets of components */
};

typedef struct qd_ecs qd_ecs;

/* `allocator` may be NULL. */
QD_API qd_status qd_ecs_create(const qd_allocator *allocator, qd_ecs **ecs, qd_error *error);
QD_API void qd_ecs_destroy(qd_ecs *ecs);

/* Never 0, which stands for no component. */
typedef uint32_t qd_component;

/* Values are plain data, moved with memcpy, and need no more alignment than malloc gives. */
typedef struct qd_component_def {
    size_t struct_size;
    const char *name; /* unique; copied */
    size_t size;      /* the sizeof its type; 0 makes a tag, which has no value */
    bool is_list;     /* each entity has its own number of elements of that type */
} qd_component_def;

static inline qd_component_def qd_component_def_default(void) {
    qd_component_def def = QD_ZERO;
    def.struct_size = sizeof def;
    return def;
}

QD_API qd_status qd_component_register(qd_ecs *ecs, const qd_component_def *def,
                                       qd_component *component, qd_error *error);
/* 0 if there is none of that name. */
QD_API qd_component qd_component_find(const qd_ecs *ecs, const char *name);

/* An index may be used again, but an id never is. All zero is no entity. */
typedef struct qd_entity {
    uint32_t index, generation;
} qd_entity;

/* Its values start as zero bytes and its lists empty. It is the last row of its table. */
QD_API qd_status qd_entity_create(qd_ecs *ecs, const qd_component *components, uint32_t count,
                                  qd_entity *entity, qd_error *error);
/* The last row of its table takes its place. Fails if it is gone already, or is a world's body. */
QD_API qd_status qd_entity_destroy(qd_ecs *ecs, qd_entity entity, qd_error *error);
QD_API bool qd_entity_exists(const qd_ecs *ecs, qd_entity entity);

/* Each moves the entity to another table, or does nothing if it is so already. */
QD_API qd_status qd_entity_add(qd_ecs *ecs, qd_entity entity, qd_component component,
                               qd_error *error);
QD_API qd_status qd_entity_remove(qd_ecs *ecs, qd_entity entity, qd_component component,
                                  qd_error *error);
QD_API bool qd_entity_has(const qd_ecs *ecs, qd_entity entity, qd_component component);

/* Its value; NULL unless it exists, has the component, and that is a single value of `size`. */
QD_API void *qd_entity_get(const qd_ecs *ecs, qd_entity entity, qd_component component,
                           size_t size);
#define QD_GET(type, ecs, entity, component)                                                       \
    ((type *)qd_entity_get((ecs), (entity), (component), sizeof(type)))

/* Its elements; NULL, with a count of 0, if it has none of `size`. */
QD_API void *qd_entity_get_list(const qd_ecs *ecs, qd_entity entity, qd_component component,
                                size_t size, uint32_t *count);
/* Replaces the elements of a list that it has with a copy of `elements`, or with zeros if NULL. */
QD_API qd_status qd_entity_set_list(qd_ecs *ecs, qd_entity entity, qd_component component,
                                    const void *elements, uint32_t count, qd_error *error);

/* The entities that have all of one set of components and none of another. */
typedef struct qd_query {
    const qd_component *all, *none; /* borrowed while the query is used */
    uint32_t all_count, none_count;
    uint32_t next_table; /* 0 to start */
} qd_query;

static inline qd_query qd_query_of(const qd_component *all, uint32_t count) {
    qd_query query = QD_ZERO;
    query.all = all;
    query.all_count = count;
    return query;
}

/* The rows of one table. */
typedef struct qd_slice {
    const qd_ecs *ecs;
    uint32_t table;
    uint32_t count; /* never 0 */
} qd_slice;

/* Gives the next table that matches, oldest first, or false after the last. Allocates nothing. */
QD_API bool qd_query_next(const qd_ecs *ecs, qd_query *query, qd_slice *slice);

/* All zero if there is no such row. */
QD_API qd_entity qd_slice_entity(const qd_slice *slice, uint32_t row);

/* A value for each row; NULL unless the table has the component, as single values of `size`. */
QD_API void *qd_slice_column(const qd_slice *slice, qd_component component, size_t size);
#define QD_COLUMN(type, slice, component)                                                          \
    ((type *)qd_slice_column((slice), (component), sizeof(type)))

/* Where one entity's list lies among its table's elements. */
typedef struct qd_span {
    uint32_t offset, count;
} qd_span;

typedef struct qd_lists {
    const qd_span *spans; /* one for each row */
    void *elements;
} qd_lists;

/* All NULL unless the table has the component, as lists of elements of `size`. */
QD_API qd_lists qd_slice_lists(const qd_slice *slice, qd_component component, size_t size);

#endif
