/* The time of impact, against the gap at many moments on the way. */
#include "figure.h"
#include "physics/time_of_impact.h"
#include "support/test.h"

enum {
    PAIRS = 1500,
    MOMENTS = 100
};

static const double SLOP = 1e-8;

/* A polygon, a capsule or a circle. */
static qd_convex random_convex(qd_random *random, figure *own, double *values) {
    const uint32_t kind = qd_random_below(random, 4);
    *own = random_polygon(random, qd_random_between(random, 2, 20));
    memcpy(values, own->points, sizeof own->points);
    qd_convex made = {qd_shape_polygon(),
                      {values, 2 * own->count},
                      qd_scale(qd_random_direction(random), qd_random_between(random, 0, 15)),
                      qd_random_direction(random)};
    if (kind == 0) {
        own->count = 2;
        own->radius = values[4] = qd_random_between(random, 0, 2);
        made.shape = qd_shape_segment();
    } else if (kind == 1) {
        *own = (figure){.count = 1, .radius = qd_random_between(random, 0.01, 2)};
        values[0] = own->radius;
        made.shape = qd_shape_circle();
    }
    return made;
}

static double reach_of(const figure *own) {
    double reach = 0;
    for (uint32_t i = 0; i < own->count; i++) {
        reach = qd_max(reach, qd_length(own->points[i]));
    }
    return reach + own->radius;
}

static figure placed(figure own, const qd_convex *convex, const qd_motion *motion,
                     double fraction) {
    const qd_vec2 turned = {cos(motion->turning * fraction), sin(motion->turning * fraction)};
    for (uint32_t i = 0; i < own.count; i++) {
        own.points[i] = qd_add(qd_rotate(qd_rotate(own.points[i], convex->turn), turned),
                               qd_add_scaled(convex->position, motion->travel, fraction));
    }
    return own;
}

static void the_first_touch_is_found(void **state) {
    qd_random random = {1};
    uint32_t hits = 0;
    for (uint32_t pair = 0; pair < PAIRS; pair++) {
        figure own[2];
        double values[2][2 * MOST_FIGURE_POINTS];
        const qd_convex a = random_convex(&random, &own[0], values[0]);
        const qd_convex b = random_convex(&random, &own[1], values[1]);
        const qd_motion motion = {qd_scale(qd_random_direction(&random),
                                           pair % 3 ? qd_random_between(&random, 0, 40) : 0),
                                  pair % 5 ? qd_random_between(&random, -8, 8) : 0,
                                  reach_of(&own[0]), SLOP};
        const figure wall = placed(own[1], &b, &motion, 0);
        figure body = placed(own[0], &a, &motion, 0);
        if (figure_gap(&body, &wall) <= 0) {
            continue;
        }
        double fraction = 1;
        qd_contact contact;
        const bool is_hit = qd_time_of_impact(&a, &motion, &b, 1, &fraction, &contact);
        for (uint32_t moment = 1; moment <= MOMENTS; moment++) {
            body = placed(own[0], &a, &motion, fraction * moment / MOMENTS);
            assert_true(figure_gap(&body, &wall) > -1.01 * SLOP);
        }
        if (is_hit) {
            const figure point = {{contact.point}, 1, 0};
            assert_near(figure_gap(&body, &wall), -contact.depth, SLOP / 100);
            assert_true(contact.depth > 0);
            assert_true(figure_gap(&point, &body) < 1e-6 && figure_gap(&point, &wall) < 1e-6);
            assert_false(qd_time_of_impact(&a, &motion, &b, 0.99 * fraction, &fraction, &contact));
            hits++;
        }
    }
    assert_true(hits > PAIRS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_first_touch_is_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
