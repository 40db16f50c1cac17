/* The rasteriser and the camera, against geometry. */
#include "app/viewer/camera.h"
#include "app/viewer/draw/glyphs.h"
#include "app/viewer/draw/icons.h"
#include "base/random.h"
#include "support/test.h"

#include <string.h>

enum {
    SIDE = 64,
    TRIALS = 200
};

static const qd_colour WHITE = 0xFFFFFFFFU;
static qd_colour pixels[SIDE * SIDE];

static qd_raster blank(void) {
    memset(pixels, 0, sizeof pixels);
    return (qd_raster){pixels, SIDE, .clip = {0, 0, SIDE, SIDE}};
}

/* In pixels' worth of white. */
static double ink(void) {
    double sum = 0;
    for (size_t i = 0; i < QD_COUNT_OF(pixels); i++) {
        sum += (pixels[i] & 0xFF) / 255.0;
    }
    return sum;
}

static qd_vec2 near_middle(qd_random *random, double reach) {
    return (qd_vec2){SIDE / 2.0 + qd_random_between(random, -reach, reach),
                     SIDE / 2.0 + qd_random_between(random, -reach, reach)};
}

static void each_shape_inks_its_area(void **state) {
    (void)state;
    qd_random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        const qd_vec2 centre = near_middle(&random, 5);
        const qd_vec2 other = near_middle(&random, 20);
        const double radius = qd_random_between(&random, 2, 20);
        const double slack = 0.5 + radius / 8;
        qd_raster raster = blank();
        qd_fill_disc(&raster, centre, radius, WHITE);
        assert_near(ink(), QD_PI * radius * radius, slack);

        raster = blank();
        qd_stroke_circle(&raster, centre, radius, 2, WHITE);
        assert_near(ink(), 4 * QD_PI * radius, 2 * slack);

        raster = blank();
        qd_fill_box(&raster, qd_box_around(centre, (qd_vec2){radius, 1 / radius}), WHITE);
        assert_near(ink(), 4, 0.7);

        raster = blank();
        qd_stroke_line(&raster, centre, other, 4, WHITE);
        assert_near(ink(), 4 * qd_length(qd_sub(other, centre)) + 4 * QD_PI, 2);

        const qd_vec2 arm = {radius * cos(trial), radius * sin(trial)};
        const qd_vec2 across = qd_scale(qd_perpendicular(arm), trial % 2 == 0 ? 1 : -1);
        const qd_vec2 square[] = {qd_add(centre, arm), qd_add(centre, across), qd_sub(centre, arm),
                                  qd_sub(centre, across)};
        raster = blank();
        qd_fill_convex(&raster, square, QD_COUNT_OF(square), WHITE);
        assert_near(ink(), 2 * radius * radius, 2 * slack);
    }
}

static void nothing_leaves_the_clip(void **state) {
    (void)state;
    qd_random random = {2};
    const qd_rect clip = {20, 24, 17, 9};
    const qd_raster whole = blank();
    const qd_raster raster = qd_raster_within(&whole, clip);
    for (int trial = 0; trial < TRIALS; trial++) {
        const double reach = pow(10, trial % 30);
        const qd_vec2 points[] = {near_middle(&random, reach), near_middle(&random, reach),
                                  near_middle(&random, 9)};
        const qd_box box = qd_box_union(qd_box_of_point(points[0]), qd_box_of_point(points[1]));
        qd_fill_disc(&raster, points[0], reach, WHITE);
        qd_stroke_circle(&raster, points[0], reach, 3, WHITE);
        qd_stroke_line(&raster, points[0], points[2], 3, WHITE);
        qd_fill_convex(&raster, points, QD_COUNT_OF(points), WHITE);
        qd_fill_box(&raster, box, WHITE);
        qd_stroke_rect(&raster, qd_raster_snapped(&raster, box), 2, WHITE);
        qd_hatch_rect(&raster, qd_raster_snapped(&raster, box), 4, WHITE);
        qd_fill_rounded(&raster, qd_raster_snapped(&raster, box), 5, WHITE);
    }
    assert_near(ink(), clip.w * clip.h, 0);
    qd_fill_rect(&whole, clip, 0xFF000000U);
    assert_near(ink(), 0, 0);
}

static void a_long_span_blends_as_single_pixels_do(void **state) {
    (void)state;
    qd_random random = {3};
    for (int trial = 0; trial < TRIALS; trial++) {
        const qd_raster raster = blank();
        const qd_colour colour = (qd_colour)qd_random_bits(&random);
        qd_fill_rect(&raster, raster.clip, (qd_colour)qd_random_bits(&random) | 0xFF000000U);
        qd_fill_rect(&raster, (qd_rect){0, 0, SIDE, 1}, colour);
        qd_fill_rect(&raster, (qd_rect){0, 1, 1, 1}, colour);
        assert_int_equal(pixels[0], pixels[SIDE]);
    }
}

static void every_icon_draws_within_its_square(void **state) {
    (void)state;
    for (qd_icon icon = 0; icon < QD_ICON_COUNT; icon++) {
        const qd_raster raster = blank();
        qd_icon_draw(&raster, icon, (qd_vec2){32, 32}, 48, WHITE);
        assert_true((ink() > 0) == (icon != QD_ICON_NONE));
        qd_fill_rect(&raster, (qd_rect){7, 7, 50, 50}, 0xFF000000U);
        assert_near(ink(), 0, 0);
    }
}

static void text_stays_in_its_cells_whatever_its_bytes(void **state) {
    (void)state;
    qd_glyphs *glyphs = NULL;
    assert_ok(qd_glyphs_create(13, &glyphs, NULL));
    static const char *const texts[] = {"Wgé×…", "\xff\xc3 \x80\xe2", "漢字🙂.."};
    for (size_t i = 0; i < QD_COUNT_OF(texts); i++) {
        const qd_raster raster = blank();
        const qd_rect cells = {8, 20, 5 * 8, 18};
        qd_glyphs_write(glyphs, &raster, cells, 8, texts[i], WHITE);
        assert_true(ink() > 10);
        qd_fill_rect(&raster, qd_rect_inset(cells, -1, 0), 0xFF000000U);
        assert_near(ink(), 0, 0);
    }
    qd_glyphs_destroy(glyphs);
}

static void zooming_keeps_the_point_under_the_cursor(void **state) {
    (void)state;
    const qd_box world = {{1e9, 5}, {1e9 + 800, 605}};
    const qd_rect rect = {40, 70, 900, 500};
    const qd_vec2 pixel = {333, 222};
    qd_camera camera = {0};
    const qd_lens fitted = qd_camera_lens(&camera, world, rect);
    const qd_vec2 point = qd_lens_world_point(&fitted, pixel);
    assert_near(qd_box_size(qd_lens_box(&fitted, world)).y, 0.96 * rect.h, 0.01);
    for (int notch = 0; notch < 30; notch++) {
        qd_camera_zoom(&camera, world, rect, pixel, 0.5);
        const qd_lens lens = qd_camera_lens(&camera, world, rect);
        assert_near(qd_length(qd_sub(qd_lens_point(&lens, point), pixel)), 0, 0.05);
        qd_vec2 corner;
        qd_lens_corners(&lens, point, GLM_PI_2f, (const float[]){0, (float)(-10 / lens.zoom)}, 1,
                        &corner);
        assert_near(corner.x, pixel.x + 10, 0.05);
    }
    assert_near(camera.doublings, 15, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_inks_its_area),
        cmocka_unit_test(nothing_leaves_the_clip),
        cmocka_unit_test(a_long_span_blends_as_single_pixels_do),
        cmocka_unit_test(every_icon_draws_within_its_square),
        cmocka_unit_test(text_stays_in_its_cells_whatever_its_bytes),
        cmocka_unit_test(zooming_keeps_the_point_under_the_cursor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
