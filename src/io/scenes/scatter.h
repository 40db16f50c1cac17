/* Filling a world with random bodies that do not overlap. */
#ifndef QD_IO_SCENES_SCATTER_H
#define QD_IO_SCENES_SCATTER_H

#include "base/random.h"
#include "io/text/json.h"

#include <quadrille/world.h>

enum {
    QD_MAX_SCATTER_GROUPS = 1000,
    QD_MAX_CLUSTERS = 1000000
};

/* Each interval is drawn from evenly. */
typedef struct qd_scatter_group {
    const qd_shape *shape;
    uint32_t count;
    bool keeps_count; /* under --bodies */
    bool is_static;
    bool may_overlap;
    qd_interval width, height; /* a circle's or a polygon's diameter is its width */
    qd_interval sides, spin;   /* of a polygon, which is regular */
    qd_interval mass;          /* 0 means the area */
    qd_interval speed;
    double temperature; /* kT; above 0, it takes the place of `speed` */
    qd_vec2 velocity;   /* added to each body's */
    bool has_region;
    qd_box region;
    uint32_t clusters;  /* 0 spreads the bodies evenly */
    double spread;      /* a cluster's standard deviation */
    qd_body_def traits; /* its fields from user_data on; all zero is the default */
} qd_scatter_group;

typedef struct qd_scatter {
    qd_scatter_group *groups;
    uint32_t group_count;
    uint64_t seed;
} qd_scatter;

/* Shares `total` among the groups in the proportions that they have. With `shrinks`, more bodies
 * are smaller ones, and cover what the fewer did. False if no group can grow. */
bool qd_scatter_set_total(qd_scatter *scatter, uint32_t total, bool shrinks);

/* Scales `size`, with the regions and clusters, until the bodies cover that share of it. */
void qd_scatter_fit_world(qd_scatter *scatter, double cover, qd_vec2 *size);

/* Adds the bodies in the groups' order, clear of each other and of all that the world holds. After
 * a failure, `failed_group` is the group at fault. */
qd_status qd_scatter_into(const qd_scatter *scatter, qd_world *world, uint32_t *failed_group,
                          qd_error *error);

/* Adds up to `count` copies of the models in turn, wherever their boxes meet no other, each with
 * its model's speed in a random direction. `items` has the models' item numbers. Refuses if none
 * fits. The places depend on the world alone. */
qd_status qd_scatter_copies(qd_world *world, const qd_entity *models, const uint32_t *items,
                            uint32_t model_count, uint32_t count, qd_error *error);

#endif
