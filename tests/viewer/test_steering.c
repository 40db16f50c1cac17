/* Keys, clicks and dropped files, from SDL's events to the pixels, with no window. */
#include "app/viewer/input/actions.h"
#include "app/viewer/input/cursor.h"
#include "app/viewer/input/events.h"
#include "app/viewer/screen.h"
#include "base/random.h"
#include "support/test.h"

#include <stdatomic.h>

enum {
    WIDTH = 800,
    HEIGHT = 600
};

static qd_host_def def;
static qd_viewer *viewer;
static qd_screen screen;
static qd_events events;
static qd_colour pixels[WIDTH * HEIGHT];

static qd_line input_path(const char *name) {
    return qd_line_of("%s/tests/viewer/inputs/%s", getenv("QUADRILLE_SOURCE"), name);
}

static void update(void) {
    qd_viewer_update(viewer, WIDTH, HEIGHT, 1);
}

static void draw(void) {
    update();
    assert_ok(qd_screen_draw(&screen, viewer, NULL));
}

static int open_table(void **state) {
    (void)state;
    static qd_line path;
    screen.raster = (qd_raster){pixels, WIDTH, .clip = {0, 0, WIDTH, HEIGHT}};
    path = input_path("table.json");
    def = (qd_host_def){QD_HOST_INLINE, path.text, qd_input_options_default(), .threads = 1,
                        .steps_once_a_frame = true};
    assert_ok(qd_viewer_create(&def, &viewer, NULL));
    update();
    return 0;
}

static int close_viewer(void **state) {
    (void)state;
    qd_viewer_destroy(viewer);
    qd_screen_free(&screen);
    return 0;
}

static void take(SDL_Event event) {
    qd_events_take(&events, &event, 2, viewer);
}

/* `typed` may be empty. */
static void strike(SDL_Scancode place, SDL_Keycode code, uint16_t modifiers, const char *typed) {
    take((SDL_Event){.key = {SDL_KEYDOWN, .keysym = {place, code, .mod = modifiers}}});
    SDL_Event text = {.text = {SDL_TEXTINPUT}};
    if (SDL_strlcpy(text.text.text, typed, sizeof text.text.text) > 0) {
        take(text);
    }
    update();
}

static void press(const char *key) {
    qd_key_press(viewer, key, NULL, false);
    update();
}

static void letters_go_by_the_character_typed(void **state) {
    (void)state;
    strike(SDL_SCANCODE_Q, SDLK_a, 0, "a"); /* French */
    assert_true(qd_viewer_shows(viewer, QD_OVERLAY_AGENTS) && !viewer->wants_quit);
    strike(SDL_SCANCODE_COMMA, SDLK_SEMICOLON, KMOD_LSHIFT, ".");
    assert_true(viewer->frame->is_paused);
    strike(SDL_SCANCODE_4, SDLK_QUOTE, KMOD_RALT, "5");
    assert_int_equal(viewer->tool, QD_TOOL_QUERY);
    strike(SDL_SCANCODE_P, 0x437, 0, "з"); /* Russian, which has no P */
    assert_true(qd_viewer_shows(viewer, QD_OVERLAY_PARTITION));
    strike(SDL_SCANCODE_B, SDLK_b, KMOD_CAPS, "B");
    assert_string_equal(viewer->frame->sides[0].broad, "quadtree-heap");
    strike(SDL_SCANCODE_B, SDLK_b, KMOD_CAPS | KMOD_RSHIFT, "b");
    assert_string_equal(viewer->frame->sides[0].broad, "quadtree");
    strike(SDL_SCANCODE_TAB, SDLK_TAB, KMOD_LALT, ""); /* the desktop's */
    assert_string_equal(viewer->frame->scene, "table.json");
}

static void a_chord_or_an_accent_is_not_its_plain_key(void **state) {
    (void)state;
    strike(SDL_SCANCODE_E, SDLK_e, KMOD_LCTRL | KMOD_RALT, "€"); /* AltGr, on Windows */
    strike(SDL_SCANCODE_E, SDLK_e, 0, "é");                      /* after a dead key */
    strike(SDL_SCANCODE_E, SDLK_e, KMOD_RALT, "e");
    assert_string_equal(viewer->frame->solver, "stepped");
    strike(SDL_SCANCODE_PERIOD, 0x44E, KMOD_LSHIFT, "Ю"); /* Russian, which has no > */
    assert_near(viewer->frame->speed, 2, 0);
}

static void drop(const char *name) {
    SDL_Event event = {.drop = {SDL_DROPFILE, .file = SDL_strdup(input_path(name).text)}};
    take(event);
    update(); // NOLINT(clang-analyzer-unix.Malloc): whoever takes the event frees the name
}

static void a_dropped_file_opens_unless_it_is_bad(void **state) {
    (void)state;
    drop("absent.json");
    assert_true(viewer->message.is_error);
    assert_contains(viewer->message.text, "absent.json");
    assert_string_equal(viewer->frame->scene, "table.json");
    assert_int_equal(viewer->frame->step, 2);
    drop("cross.csv");
    assert_true(viewer->frame->is_box_list && !viewer->message.is_error);
}

static void closing_or_dropping_asks_about_edits_that_no_frame_has_shown(void **state) {
    (void)state;
    qd_viewer_send(viewer, &(qd_player_command){QD_DO_ADD_BOX, .point = {500, 100}});
    take((SDL_Event){SDL_QUIT});
    update();
    assert_true(viewer->dialog == QD_DIALOG_UNSAVED && !viewer->wants_quit);
    drop("cross.csv");
    qd_key_press(viewer, "D", "d", true);
    update();
    assert_int_equal(viewer->frame->bodies, 4);
    press("D");
    assert_true(viewer->frame->is_box_list && !viewer->wants_quit);
}

static qd_vec2 pixel_of(double x, double y) {
    const qd_lens lens = qd_viewer_lens(viewer, 0);
    return qd_lens_point(&lens, (qd_vec2){x, y});
}

static qd_colour colour_at(double x, double y) {
    const qd_vec2 pixel = pixel_of(x, y);
    return qd_raster_row(&screen.raster, (int)pixel.y)[(int)pixel.x];
}

static void a_menu_takes_the_keys_while_it_is_open(void **state) {
    (void)state;
    press("Ctrl+B");
    press("Tab");
    qd_key_press(viewer, "Q", "q", false);
    press("Backspace");
    qd_key_press(viewer, "", "grid:cell=50é", false);
    press("Backspace");
    press("Enter");
    assert_false(viewer->wants_quit);
    assert_string_equal(viewer->frame->scene, "table.json");
    assert_string_equal(viewer->frame->sides[0].broad, "grid:cell=50");
    press("Ctrl+B");
    press("Down");
    press("Enter");
    assert_string_equal(viewer->frame->sides[0].broad, "sweep");
}

static void the_mouse_counts_in_points_on_a_dense_display(void **state) {
    (void)state;
    const qd_vec2 pixel = pixel_of(120, 120);
    SDL_Event event = {.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT,
                                  .x = (int)pixel.x / 2, .y = (int)pixel.y / 2}};
    take(event);
    event.type = SDL_MOUSEBUTTONUP;
    take(event);
    update();
    assert_contains(viewer->frame->panels[QD_PANEL_SELECTION], "Body 1 is a box");
    assert_near(pixel_of(120, 120).y, pixel.y, 0);
}

/* A frame made up by hand, drawn halfway through a step. */
static void bodies_are_drawn_between_steps_and_cut_where_space_wraps(void **state) {
    (void)state;
    static qd_frame frame;
    frame.bounds = viewer->frame->bounds;
    frame.is_periodic = true;
    frame.blend_ms = 20;
    frame.stepped_at_ms = viewer->now_ms - 10;
    frame.sprites[0] = (qd_sprite){.at = {400, 100}, .motion = {200, 0}, .half = {10, 10}};
    frame.sprites[1] = (qd_sprite){.at = {0, 300}, .half = {30, 30}};
    frame.sprite_count = 2;
    viewer->frame = &frame;
    def.steps_once_a_frame = false;
    assert_ok(qd_screen_draw(&screen, viewer, NULL));
    assert_int_not_equal(colour_at(300, 100), QD_FLOOR);
    assert_int_equal(colour_at(400, 100), QD_FLOOR);
    assert_int_not_equal(colour_at(8, 300), QD_FLOOR);
    assert_int_equal(colour_at(-8, 300), QD_GROUND);
}

static void thin_marks_show_over_walls_and_a_crowd_of_specks_fades(void **state) {
    (void)state;
    static qd_frame frame;
    frame.bounds = viewer->frame->bounds;
    frame.sprites[0] = (qd_sprite){
        .at = {500, 300}, .half = {50, 50}, .form = QD_FORM_BOX, .kind = QD_SPRITE_WALL};
    frame.sprites[1] = (qd_sprite){.at = {50, 50}, .half = {0.1F, 0.1F}, .speed = UINT8_MAX};
    frame.sprite_count = frame.bodies = 2;
    frame.marks[0] =
        (qd_overlay_mark){{200, 0}, {200, 480}, 0, .meaning = QD_MARK_CELL_AT_WORK, .sides = 1};
    frame.marks[1] =
        (qd_overlay_mark){{400, 300}, {400.1F, 400}, 0, .meaning = QD_MARK_CELL, .sides = 1};
    frame.marks[2] = (qd_overlay_mark){
        {0, 300}, {640, 300}, 0, .form = QD_MARK_FORM_LINE, .meaning = QD_MARK_PATH, .sides = 1};
    frame.marks[3] =
        (qd_overlay_mark){{-20, 200}, {20, 240}, 1, .meaning = QD_MARK_HEAT, .sides = 1};
    frame.mark_count = 4;
    viewer->frame = &frame;
    assert_ok(qd_screen_draw(&screen, viewer, NULL));
    assert_int_equal(colour_at(200, 100), QD_YELLOW);
    assert_int_not_equal(colour_at(400, 350), QD_FLOOR);
    assert_int_not_equal(colour_at(500, 300), QD_WALL);
    assert_int_not_equal(colour_at(8, 220), QD_FLOOR);
    assert_int_equal(colour_at(-8, 220), QD_GROUND);

    const uint8_t lone_blue = (uint8_t)colour_at(50, 50);
    frame.sprite_count = frame.bodies = QD_MAX_SPRITES;
    assert_ok(qd_screen_draw(&screen, viewer, NULL));
    assert_in_range((uint8_t)colour_at(50, 50), (uint8_t)QD_FLOOR + 1, lone_blue * 2 / 3);
}

static void end_goes_to_the_newest_step_though_no_frame_has_shown_it(void **state) {
    (void)state;
    press("Space");
    const uint64_t start = viewer->frame->step;
    qd_key_press(viewer, "}", NULL, false);
    qd_key_press(viewer, "}", NULL, false);
    press("End");
    assert_int_equal(viewer->frame->step, start + 60);
}

static void a_moving_body_is_caught_where_it_was_pressed(void **state) {
    (void)state;
    press("G");
    for (int i = 0; i < 8; i++) {
        press("Right");
    }
    press("Enter");
    qd_mouse_move(viewer, pixel_of(viewer->cursor.latest.x, viewer->cursor.latest.y));
    qd_mouse_press(viewer, true);
    for (int i = 0; i < 15; i++) {
        update();
    }
    draw();
    assert_int_equal(colour_at(viewer->cursor.pressed.x, viewer->cursor.pressed.y), QD_FLOOR);
    qd_mouse_release(viewer);
    update();
    assert_contains(viewer->frame->panels[QD_PANEL_SELECTION], "Body 0 is a circle");
}

static void a_thrown_body_has_the_speed_of_the_mouse(void **state) {
    (void)state;
    qd_mouse_move(viewer, pixel_of(320, 240));
    qd_mouse_press(viewer, true);
    for (int frame = 1; frame <= 10; frame++) {
        update();
        qd_mouse_move(viewer, pixel_of(320 + 4 * frame, 240));
    }
    qd_mouse_release(viewer);
    update();
    update();
    const qd_sprite *sprite = viewer->frame->sprites;
    while (sprite->id != 0) {
        sprite++;
    }
    assert_near(sprite->motion.x, 4, 0.01);
    assert_near(sprite->motion.y, 0, 0.01);
}

/* A broad phase whose step, once stalled, does not end until it is let go. */
static atomic_bool stalls, is_stalled;

static void *create_stalling(void) {
    return &stalls;
}

static void destroy_stalling(void *self) {
    (void)self;
}

static bool build_stalling(void *self, const qd_box *boxes, uint32_t count) {
    (void)self, (void)boxes, (void)count;
    while (atomic_load(&stalls)) {
        atomic_store(&is_stalled, true);
        SDL_Delay(1);
    }
    return true;
}

static void find_no_pairs(void *self, qd_pairs_fn *report, void *user) {
    (void)self, (void)report, (void)user;
}

static uint64_t digest_of(qd_rect rect) {
    uint64_t digest = 0;
    for (int y = rect.y; y < rect.y + rect.h; y++) {
        for (int x = rect.x; x < rect.x + rect.w; x++) {
            digest = qd_mix(digest + qd_raster_row(&screen.raster, y)[x]);
        }
    }
    return digest;
}

static void a_key_shows_in_the_next_frame_however_slow_the_step(void **state) {
    static const qd_broad_plugin plugin = {.struct_size = sizeof plugin,
                                           .name = "stalling",
                                           .create = create_stalling,
                                           .destroy = destroy_stalling,
                                           .build = build_stalling,
                                           .pairs = find_no_pairs};
    static const char *const keys[] = {"P", "B", "Space", "V", "+", "2", "R", "H"};
    (void)state;
    qd_viewer_destroy(viewer);
    def.mode = QD_HOST_THREAD;
    def.steps_once_a_frame = false;
    def.plugin = &plugin;
    def.options.broad = plugin.name;
    assert_ok(qd_viewer_create(&def, &viewer, NULL));
    atomic_store(&stalls, true);
    while (!atomic_load(&is_stalled)) {
        SDL_Delay(1);
    }
    draw();
    /* The rates at the right and the bodies' glide may change by themselves. */
    const qd_rect status = {0, HEIGHT - 20, WIDTH / 3, 20};
    size_t shown = 0;
    for (size_t i = 0; i < QD_COUNT_OF(keys); i++) {
        const qd_rect watched = strcmp(keys[i], "+") == 0
                                    ? (qd_rect){viewer->viewports[0].x, HEIGHT / 2, 40, 1}
                                    : status;
        const uint64_t before = digest_of(watched);
        qd_key_press(viewer, keys[i], NULL, false);
        draw();
        shown += digest_of(watched) != before;
    }
    atomic_store(&stalls, false);
    assert_int_equal(shown, QD_COUNT_OF(keys));
}

static void do_something(qd_random *random) {
    const qd_action action = 1 + qd_random_below(random, QD_ACT_SCENE - 1);
    const qd_key *key = &qd_bindings[action].keys[qd_random_below(random, 2)];
    const uint32_t choice = qd_random_below(random, 8);
    if (choice < 4 && key->name != NULL) {
        qd_key_press(viewer, key->name, NULL, false);
    } else if (choice < 6) {
        const qd_box viewport = qd_rect_box(viewer->backdrop);
        qd_mouse_move(viewer, (qd_vec2){qd_random_between(random, 0, WIDTH),
                                        qd_random_between(random, viewport.min.y, HEIGHT)});
        qd_mouse_wheel(viewer, qd_random_between(random, -4, 4));
    } else if (choice == 6) {
        qd_mouse_press(viewer, true);
    } else {
        qd_mouse_release(viewer);
    }
}

static bool is_every_pixel_drawn(void) {
    size_t blank = 0;
    for (size_t i = 0; i < QD_COUNT_OF(pixels); i++) {
        blank += pixels[i] == 0;
    }
    return blank == 0;
}

static void any_order_of_keys_and_clicks_leaves_a_sound_view(void **state) {
    (void)state;
    qd_random random = {1};
    static const char *const inputs[] = {"table.json", "rooms.json", "cross.csv"};
    for (size_t input = 0; input < QD_COUNT_OF(inputs); input++) {
        drop(inputs[input]);
        if (viewer->dialog == QD_DIALOG_UNSAVED) {
            press("D");
        }
        for (int turn = 0; turn < 30; turn++) {
            for (int i = 0; i < 10; i++) {
                do_something(&random);
                update();
                if (viewer->dialog == QD_DIALOG_UNSAVED) {
                    press("D");
                }
            }
            memset(pixels, 0, sizeof pixels);
            draw();
            assert_true(is_every_pixel_drawn());
            assert_string_equal(viewer->frame->scene, inputs[input]);
            assert_true(qd_box_is_valid(viewer->view.box) && !viewer->ui.is_full);
        }
        viewer->dialog = QD_DIALOG_NONE;
    }
}

#define STEERED(test) cmocka_unit_test_setup_teardown(test, open_table, close_viewer)

int main(void) {
    const struct CMUnitTest tests[] = {
        STEERED(letters_go_by_the_character_typed),
        STEERED(a_chord_or_an_accent_is_not_its_plain_key),
        STEERED(closing_or_dropping_asks_about_edits_that_no_frame_has_shown),
        STEERED(a_dropped_file_opens_unless_it_is_bad),
        STEERED(a_menu_takes_the_keys_while_it_is_open),
        STEERED(the_mouse_counts_in_points_on_a_dense_display),
        STEERED(bodies_are_drawn_between_steps_and_cut_where_space_wraps),
        STEERED(thin_marks_show_over_walls_and_a_crowd_of_specks_fades),
        STEERED(end_goes_to_the_newest_step_though_no_frame_has_shown_it),
        STEERED(a_moving_body_is_caught_where_it_was_pressed),
        STEERED(a_thrown_body_has_the_speed_of_the_mouse),
        STEERED(a_key_shows_in_the_next_frame_however_slow_the_step),
        STEERED(any_order_of_keys_and_clicks_leaves_a_sound_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
