/* The store itself, and its components. */
#include "base/def.h"
#include "ecs/state.h"

qd_status qd_ecs_create(const qd_allocator *allocator, qd_ecs **ecs, qd_error *error) {
    *ecs = qd_object_allocate(allocator, sizeof **ecs);
    if (*ecs == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    (*ecs)->version = 1;
    return QD_OK;
}

void qd_ecs_truncate(qd_ecs *ecs, uint32_t table_count, uint32_t component_count) {
    while (ecs->tables.count > table_count) {
        qd_table_release(&ecs->memory, &ecs->tables.items[--ecs->tables.count]);
    }
    while (ecs->component_count > component_count) {
        qd_free(&ecs->memory, ecs->types[ecs->component_count--].name);
    }
}

void qd_ecs_destroy(qd_ecs *ecs) {
    if (ecs == NULL) {
        return;
    }
    qd_ecs_truncate(ecs, 0, 0);
    QD_ARRAY_FREE(&ecs->memory, &ecs->tables);
    qd_free(&ecs->memory, ecs->slots);
    qd_object_free(ecs);
}

uint64_t qd_ecs_version(const qd_ecs *ecs) {
    return ecs->version;
}

static qd_status check_definition(const qd_ecs *ecs, const qd_component_def *def, qd_error *error) {
    if (def->name == NULL || def->name[0] == '\0') {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a component needs a name");
    }
    if (qd_component_find(ecs, def->name) != 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is already a component named \"%s\"",
                       def->name);
    }
    if (def->is_list && def->size == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the list \"%s\" needs the size of an element",
                       def->name);
    }
    if (def->size > INT32_MAX) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a value of \"%s\" must be smaller than 2 GiB",
                       def->name);
    }
    if (ecs->component_count == QD_MAX_COMPONENTS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "no room for \"%s\": the limit is %d components",
                       def->name, QD_MAX_COMPONENTS);
    }
    return QD_OK;
}

qd_status qd_component_register(qd_ecs *ecs, const qd_component_def *def, qd_component *component,
                                qd_error *error) {
    qd_component_def full;
    *component = 0;
    QD_TRY(qd_def_read(&full, sizeof full, def, "qd_component_def", error));
    QD_TRY(check_definition(ecs, &full, error));
    const size_t name_size = strlen(full.name) + 1;
    char *name = qd_allocate(&ecs->memory, name_size, 1);
    if (name == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    memcpy(name, full.name, name_size);
    *component = ++ecs->component_count;
    ecs->types[*component] = (qd_component_type){name, (uint32_t)full.size, full.is_list};
    return QD_OK;
}

qd_component qd_component_find(const qd_ecs *ecs, const char *name) {
    for (qd_component component = 1; name != NULL && component <= ecs->component_count;
         component++) {
        if (strcmp(ecs->types[component].name, name) == 0) {
            return component;
        }
    }
    return 0;
}

qd_status qd_ecs_check_component(const qd_ecs *ecs, qd_component component, qd_error *error) {
    if (component == 0 || component > ecs->component_count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "%u is not a component; get one from qd_component_register", component);
    }
    return QD_OK;
}
