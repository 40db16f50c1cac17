/* Figures and animations, read back by other code than wrote them; and the themes' contrast. */
#include "app/frame/canvas.h"
#include "app/viewer/export.h"
#include "app/viewer/input/actions.h"
#include "app/viewer/layout/layout.h"
#include "app/viewer/picture/legend.h"
#include "support/test.h"

#include <SDL_image.h>
#include <expat.h>
#include <gif_lib.h>
#include <string.h>

enum {
    WIDTH = 600,
    HEIGHT = 450,
    AREA = WIDTH * HEIGHT,
    FRAMES = 4
};

static qd_host_def def;
static qd_viewer *viewer;
static qd_screen screen;
static qd_colour pixels[AREA];
static char svg[1 << 22];
static char words[1 << 14];

static void draw(void) {
    qd_viewer_update(viewer, WIDTH, HEIGHT, 1);
    assert_ok(qd_screen_draw(&screen, viewer, NULL));
}

static int open_scene(void **state) {
    (void)state;
    screen.raster = (qd_raster){pixels, WIDTH, .clip = {0, 0, WIDTH, HEIGHT}};
    def = (qd_host_def){QD_HOST_INLINE,
                        "showcase",
                        qd_input_options_default(),
                        .threads = 1,
                        .steps_once_a_frame = true,
                        .view.overlays = QD_OVERLAY_AGENTS};
    assert_ok(qd_viewer_create(&def, &viewer, NULL));
    viewer->is_bare = true;
    draw();
    draw();
    return 0;
}

static int close_scene(void **state) {
    (void)state;
    qd_screen_free(&screen);
    qd_viewer_destroy(viewer);
    return 0;
}

static double difference(qd_colour colour, int red, int green, int blue) {
    return (abs((int)(colour >> 16 & 0xFF) - red) + abs((int)(colour >> 8 & 0xFF) - green) +
            abs((int)(colour & 0xFF) - blue)) /
           3.0;
}

static void gather_words(void *text, const char *characters, int length) {
    qd_text_add(text, "%.*s", characters[0] == '\n' ? 0 : length, characters);
}

/* Leaves the file in `svg`, and all its text in `words`. */
static void save_figure(void) {
    assert_ok(qd_export_screenshot(viewer, &screen, "export.svg", NULL));
    FILE *file = fopen("export.svg", "rb");
    assert_non_null(file);
    const size_t size = fread(svg, 1, sizeof svg - 1, file);
    svg[size] = '\0';
    fclose(file);
    remove("export.svg");
    qd_text text = qd_text_over(words, sizeof words);
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &text);
    XML_SetCharacterDataHandler(parser, gather_words);
    assert_int_equal(XML_Parse(parser, svg, (int)size, true), XML_STATUS_OK);
    XML_ParserFree(parser);
}

static void a_figure_looks_like_the_window(void **state) {
    (void)state;
    for (viewer->theme = 0; viewer->theme < QD_THEME_COUNT; viewer->theme++) {
        draw();
        save_figure();
        assert_null(strstr(svg, "<image"));
        SDL_Surface *drawn = IMG_LoadTyped_RW(SDL_RWFromConstMem(svg, (int)strlen(svg)), 1, "SVG");
        assert_non_null(drawn);
        assert_true(drawn->w == WIDTH && drawn->h == HEIGHT);
        /* That reader draws no text, so the legend is left out. */
        const int count = viewer->viewports[0].h * WIDTH;
        int astray = 0;
        for (ptrdiff_t i = 0; i < count; i++) {
            const uint8_t *rgba = (const uint8_t *)drawn->pixels + 4 * i;
            astray += difference(pixels[i], rgba[0], rgba[1], rgba[2]) > 32;
        }
        SDL_FreeSurface(drawn);
        assert_in_range(astray, 0, count / 200);
    }
}

static void text_stays_text_and_a_label_needs_room(void **state) {
    (void)state;
    static qd_frame frame = {.bounds = {{0, 0}, {600, 400}}, .scene = "a\x01\xff\xed\xa0\x80z"};
    qd_canvas canvas = qd_canvas_over(&frame);
    qd_canvas_begin(&canvas, QD_BOTH_SIDES);
    const qd_box spot = qd_box_of_point((qd_vec2){300, 200});
    qd_canvas_label(&canvas, QD_MARK_HIT, frame.bounds, "</text><script>&amp; é ]]>");
    qd_canvas_label(&canvas, QD_MARK_HIT, qd_box_grown(spot, 12), "cramped");
    for (int i = 0; i < 5; i++) {
        qd_canvas_callout(&canvas, QD_MARK_HIT, qd_box_grown(spot, 30), "callout %d", i);
    }
    viewer->frame = &frame;
    qd_layout(viewer, WIDTH, HEIGHT, 1);
    save_figure();
    assert_contains(words, "</text><script>&amp; é ]]>");
    assert_contains(words, "a???z");
    assert_null(strstr(svg, "<script"));
    assert_null(strstr(words, "cramped"));
    assert_contains(words, "callout 3");
    assert_null(strstr(words, "callout 4"));
}

/* Paints one frame of the file over those before, and gives its delay. */
static int paint(GifFileType *file, int index, GifColorType *shown) {
    const SavedImage *image = &file->SavedImages[index];
    const GifImageDesc *place = &image->ImageDesc;
    GraphicsControlBlock control;
    assert_int_equal(DGifSavedExtensionToGCB(file, index, &control), GIF_OK);
    for (int i = 0; i < place->Width * place->Height; i++) {
        if (image->RasterBits[i] != control.TransparentColor) {
            shown[(place->Top + i / place->Width) * WIDTH + place->Left + i % place->Width] =
                place->ColorMap->Colors[image->RasterBits[i]];
        }
    }
    return control.DelayTime;
}

static void an_animation_plays_back_as_it_was_drawn(void **state) {
    (void)state;
    static const char *const keys[FRAMES] = {"P", "Space", "", "Ctrl+L"};
    static qd_colour drawn[FRAMES][AREA];
    static GifColorType shown[AREA];
    assert_ok(qd_animation_begin(viewer, "export.gif", NULL));
    for (int i = 0; i < FRAMES; i++) {
        qd_key_press(viewer, keys[i], NULL, false);
        draw();
        memcpy(drawn[i], pixels, sizeof pixels);
        assert_ok(qd_animation_add(viewer, &screen.raster, 35, NULL));
    }
    assert_ok(qd_animation_end(viewer, QD_OK, NULL));
    GifFileType *file = DGifOpenFileName("export.gif", NULL);
    assert_non_null(file);
    assert_int_equal(DGifSlurp(file), GIF_OK);
    assert_int_equal(file->ImageCount, FRAMES);
    int centiseconds = 0;
    for (int i = 0; i < FRAMES; i++) {
        centiseconds += paint(file, i, shown);
        double sum = 0;
        for (int at = 0; at < AREA; at++) {
            sum += difference(drawn[i][at], shown[at].Red, shown[at].Green, shown[at].Blue);
        }
        assert_near(sum / AREA, 0, 2);
    }
    assert_int_equal(centiseconds, 14);
    DGifCloseFile(file, NULL);
    remove("export.gif");
}

/* As the Web Content Accessibility Guidelines define it, with their allowance for glare. */
static double luminance(qd_theme theme, qd_colour colour) {
    static const double weights[] = {0.0722, 0.7152, 0.2126};
    double sum = 0.05;
    for (int i = 0; i < 3; i++) {
        const double level = (qd_themed(theme, colour) >> 8 * i & 0xFF) / 255.0;
        sum += weights[i] * (level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    return sum;
}

static void text_can_be_read_in_both_themes(void **state) {
    (void)state;
    static const qd_colour grounds[] = {QD_GROUND, QD_FLOOR, QD_PANEL, QD_WELL};
    static const qd_colour inks[] = {QD_INK,    QD_INK_SOFT, QD_INK_FAINT, QD_SKY,  QD_AMBER,
                                     QD_YELLOW, QD_GREEN,    QD_VERMILION, QD_PINK, QD_VIOLET};
    for (qd_theme theme = 0; theme < QD_THEME_COUNT; theme++) {
        for (size_t i = 0; i < QD_COUNT_OF(grounds) * QD_COUNT_OF(inks); i++) {
            const double ratio = luminance(theme, grounds[i / QD_COUNT_OF(inks)]) /
                                 luminance(theme, inks[i % QD_COUNT_OF(inks)]);
            assert_true((theme == QD_THEME_LIGHT ? ratio : 1 / ratio) >= 4.5);
        }
    }
}

static void no_body_has_the_colour_of_dear_ground(void **state) {
    (void)state;
    for (size_t i = 0; i < QD_BODY_LOOKS; i++) {
        assert_int_not_equal(qd_body_looks[i].colour, qd_mark_styles[QD_MARK_DEAR].key.colour);
    }
}

#define ON_SCENE(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_SCENE(a_figure_looks_like_the_window),
        ON_SCENE(text_stays_text_and_a_label_needs_room),
        ON_SCENE(an_animation_plays_back_as_it_was_drawn),
        cmocka_unit_test(text_can_be_read_in_both_themes),
        cmocka_unit_test(no_body_has_the_colour_of_dear_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
