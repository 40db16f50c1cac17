/* A broad phase of your own, for quadrille to time and check: sort by left edge, and sweep.
 *
 *     cc -O2 -shared -fPIC plugin.c -o plugin.so
 *     quadrille compare gas --plugin ./plugin.so */
#include <quadrille/broad.h>

#include <stdlib.h>

typedef struct entry {
    qd_box box;
    uint32_t index;
} entry;

typedef struct sorted_list {
    entry *entries;
    uint32_t count;
} sorted_list;

static void *create(void) {
    return calloc(1, sizeof(sorted_list));
}

static void destroy(void *self) {
    free(((sorted_list *)self)->entries);
    free(self);
}

static int by_left_edge(const void *a, const void *b) {
    const double first = ((const entry *)a)->box.min.x;
    const double second = ((const entry *)b)->box.min.x;
    return (first > second) - (first < second);
}

static bool build(void *self, const qd_box *boxes, uint32_t count) {
    sorted_list *list = self;
    entry *entries = realloc(list->entries, (count + 1) * sizeof *entries);
    if (entries == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (entry){boxes[i], i};
    }
    qsort(entries, count, sizeof *entries, by_left_edge);
    *list = (sorted_list){entries, count};
    return true;
}

/* Boxes that touch overlap. Change a <= to a < here, and see what `compare` makes of it. */
static void pairs(void *self, qd_pairs_fn *report, void *user) {
    const sorted_list *list = self;
    const entry *end = list->entries + list->count;
    for (const entry *a = list->entries; a < end; a++) {
        for (const entry *b = a + 1; b < end && b->box.min.x <= a->box.max.x; b++) {
            const qd_pair pair = {a->index, b->index};
            if (b->box.min.y <= a->box.max.y && a->box.min.y <= b->box.max.y &&
                !report(user, &pair, 1)) {
                return;
            }
        }
    }
}

/* This is the name that --plugin looks for. */
QD_EXPORT const qd_broad_plugin quadrille_plugin = {.struct_size = sizeof(qd_broad_plugin),
                                                    .name = "my-sweep",
                                                    .create = create,
                                                    .destroy = destroy,
                                                    .build = build,
                                                    .pairs = pairs};
