/* Brute force, with the vice that the environment's VICE names. */
#include <quadrille/broad.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct list {
    const qd_box *boxes;
    uint32_t count;
} list;

static bool has(const char *vice) {
    const char *chosen = getenv("VICE");
    return chosen != NULL && strcmp(chosen, vice) == 0;
}

static void *create(void) {
    return calloc(1, sizeof(list));
}

static bool build(void *self, const qd_box *boxes, uint32_t count) {
    *(list *)self = (list){boxes, count};
    while (has("hangs")) {
    }
    if (has("crashes")) {
        *(volatile int *)NULL = 0; /* NOLINT(clang-analyzer-core.NullDereference) */
    }
    if (has("dawdles")) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    return true;
}

static void pairs(void *self, qd_pairs_fn *report, void *user) {
    const list *all = self;
    if (has("strays")) {
        report(user, &(qd_pair){0, all->count}, 1);
    }
    while (has("deaf")) {
        report(user, &(qd_pair){0, 1}, 1);
    }
    do {
        for (uint32_t i = 0; i < all->count; i++) {
            for (uint32_t j = i + 1; j < all->count; j++) {
                const qd_box *a = &all->boxes[i];
                const qd_box *b = &all->boxes[j];
                if (a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
                    b->min.y <= a->max.y && !report(user, &(qd_pair){i, j}, 1)) {
                    return;
                }
            }
        }
    } while (has("repeats") && all->count > 1);
}

QD_EXPORT const qd_broad_plugin quadrille_plugin = {
    sizeof quadrille_plugin, "unruly", create, free, build, pairs};
