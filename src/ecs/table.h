/* An archetype table: the rows of the entities that have one set of components. */
#ifndef QD_ECS_TABLE_H
#define QD_ECS_TABLE_H

#include "base/memory.h"

#include <quadrille/ecs.h>

typedef struct qd_component_type {
    char *name;
    uint32_t size;
    bool is_list;
} qd_component_type;

typedef struct qd_component_set {
    uint64_t words[(QD_MAX_COMPONENTS + 64) / 64];
} qd_component_set;

static inline bool qd_component_set_has(const qd_component_set *set, qd_component component) {
    return component <= QD_MAX_COMPONENTS && (set->words[component / 64] >> component % 64 & 1);
}

static inline void qd_component_set_flip(qd_component_set *set, qd_component component) {
    set->words[component / 64] ^= (uint64_t)1 << component % 64;
}

/* The elements of every list in a column. Those that no span covers any more are dropped when the
 * pool is next packed. */
typedef struct qd_element_pool {
    char *elements;
    uint32_t size; /* of one element; 0 if the column is not of lists */
    uint32_t live, used, capacity;
} qd_element_pool;

typedef struct qd_column {
    char *cells;        /* values, or a qd_span for each list */
    uint32_t cell_size; /* never 0: a tag has no column */
    qd_component component;
    qd_element_pool pool;
} qd_column;

typedef struct qd_table {
    qd_component_set components;
    qd_column *columns; /* the first holds each row's entity index */
    uint32_t column_count;
    uint32_t count, capacity;
    uint8_t column_of[QD_MAX_COMPONENTS + 1]; /* 0 for a tag or a component that it lacks */
} qd_table;

static inline uint32_t *qd_table_indices(const qd_table *table) {
    return (void *)table->columns[0].cells;
}

/* NULL for a tag or a component that the table lacks. */
static inline qd_column *qd_table_column(const qd_table *table, qd_component component) {
    const uint32_t place = component <= QD_MAX_COMPONENTS ? table->column_of[component] : 0;
    return place != 0 ? &table->columns[place] : NULL;
}

static inline void *qd_column_cell(const qd_column *column, uint32_t row) {
    return column->cells + (size_t)row * column->cell_size;
}

/* The capacity to ask for when `needed` does not fit: small arrays double, large ones waste at
 * most a sixteenth. */
uint32_t qd_capacity_for(uint32_t needed);

/* Each function that returns bool gives false, with the rows untouched, if memory ran out. `types`
 * is indexed by component. */
bool qd_table_init(qd_memory *memory, qd_table *table, const qd_component_set *components,
                   const qd_component_type *types);
void qd_table_release(qd_memory *memory, qd_table *table);

/* `capacity` is at least the count. */
bool qd_table_set_capacity(qd_memory *memory, qd_table *table, uint32_t capacity);

/* Appends a row of zeros. */
bool qd_table_push(qd_memory *memory, qd_table *table, uint32_t index);
/* Appends a row with the values that the two tables share. */
bool qd_table_push_copy(qd_memory *memory, qd_table *table, const qd_table *from, uint32_t row);
/* The last row takes its place. */
void qd_table_remove(qd_table *table, uint32_t row);

/* `elements` may be NULL for zeros, and may lie in the column's own pool. */
bool qd_table_set_list(qd_memory *memory, const qd_table *table, qd_column *column, uint32_t row,
                       const void *elements, uint32_t count);

#endif
