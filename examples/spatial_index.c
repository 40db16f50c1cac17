/* A spatial index: boxes by handle, layers, pairs, a ray and a nearest neighbour. */
#include <quadrille/index.h>

#include <math.h>
#include <stdio.h>

enum {
    WALLS = 1,
    CREATURES = 2
};

static bool print_pair(void *user, const qd_index_entry *a, const qd_index_entry *b) {
    (void)user;
    printf("%s touches %s\n", (const char *)a->data, (const char *)b->data);
    return true;
}

static bool play(qd_index *index, qd_error *error) {
    qd_handle wall, fox, hen;
    if (qd_index_add(index, (qd_box){{50, 0}, {52, 100}}, "the wall", &wall, error) ||
        qd_index_add(index, (qd_box){{0, 0}, {4, 4}}, "the fox", &fox, error) ||
        qd_index_add(index, (qd_box){{20, 0}, {22, 2}}, "the hen", &hen, error) ||
        qd_index_set_layers(index, wall, WALLS, CREATURES, error) ||
        qd_index_move(index, fox, (qd_box){{17, 0}, {21, 4}}, error) ||
        qd_index_pairs(index, print_pair, NULL, error) || qd_index_remove(index, hen, error)) {
        return false;
    }
    qd_index_hit hit;
    if (qd_index_cast_ray(index, (qd_vec2){30, 1}, (qd_vec2){1, 0}, INFINITY, WALLS, &hit)) {
        printf("%s is %g ahead\n", (const char *)hit.entry.data, hit.distance);
    }
    if (qd_index_query_nearest(index, (qd_vec2){45, 1}, INFINITY, CREATURES, &hit, 1) == 1) {
        printf("%s is the nearest creature\n", (const char *)hit.entry.data);
    }
    return true;
}

int main(void) {
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = "auto";
    qd_index *index;
    qd_error error;
    const bool went_well = qd_index_create(&def, &index, &error) == QD_OK && play(index, &error);
    if (!went_well) {
        fprintf(stderr, "%s\n", error.message);
    }
    qd_index_destroy(index);
    return !went_well;
}
