/* My own structs in the quadtree: it needs only a function that bounds one. */
#include <quadrille/broad.h>

#include <stdio.h>

typedef struct ship {
    const char *name;
    double x, y, radius;
} ship;

static qd_box bounds_of_ship(const void *ships, uint32_t index) {
    const ship *one = (const ship *)ships + index;
    return (qd_box){{one->x - one->radius, one->y - one->radius},
                    {one->x + one->radius, one->y + one->radius}};
}

static bool print_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    const ship *ships = user;
    for (uint32_t i = 0; i < count; i++) {
        printf("%s is close to %s\n", ships[pairs[i].a].name, ships[pairs[i].b].name);
    }
    return true;
}

int main(void) {
    ship ships[] = {{"Heron", 0, 0, 5}, {"Petrel", 30, 0, 4}, {"Tern", 90, 40, 3}};
    const qd_broad_def def = qd_broad_def_default(); /* .algorithm = "grid" would choose another */
    qd_broad *broad;
    qd_error error;
    qd_status status = qd_broad_create(&def, &broad, &error);
    for (int frame = 0; frame < 3 && status == QD_OK; frame++) {
        ships[1].x -= 8;
        status = qd_broad_build(broad, ships, 3, bounds_of_ship, &error);
        if (status == QD_OK) {
            status = qd_broad_pairs(broad, print_pairs, ships, &error);
        }
    }
    if (status != QD_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    qd_broad_destroy(broad);
    return status != QD_OK;
}
