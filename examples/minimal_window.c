/* The whole idea in one window: elastic circles and boxes, and the cells that find their pairs.
 * Space switches the algorithm. The cells and the number of tests change; the motion does not.
 *
 *     cc minimal_window.c $(pkg-config --cflags --libs quadrille sdl2) -lm -o minimal_window */
#include <quadrille/draw.h>

#include <SDL.h>
#include <math.h>
#include <stdio.h>

enum {
    WIDTH = 800, /* one unit of the world is one pixel */
    HEIGHT = 600,
    BODIES = 400,
    CIRCLE_SIDES = 20
};

/* These leaves are smaller than is fastest, to watch them split. `quadrille list` has more. */
static const char *const ALGORITHMS[] = {"quadtree:leaf=4", "partition:leaf=4", "bvh:leaf=4",
                                         "grid", "exhaustive"};
static const size_t ALGORITHM_COUNT = sizeof ALGORITHMS / sizeof *ALGORITHMS;

/* Circles and boxes by turns, in a spiral that spreads out from the middle. */
static qd_status add_bodies(qd_world *world, qd_error *error) {
    const double radius = 5;
    const double sides[] = {10, 8};
    qd_status status = QD_OK;
    for (int i = 0; i < BODIES && status == QD_OK; i++) {
        const qd_vec2 out = {sqrt(i) * cos(2.4 * i), sqrt(i) * sin(2.4 * i)};
        qd_body_def body = qd_body_def_default();
        body.shape = i % 2 ? qd_shape_box() : qd_shape_circle();
        body.geometry = i % 2 ? (qd_geometry){sides, 2} : (qd_geometry){&radius, 1};
        body.position = (qd_vec2){0.5 * WIDTH + 10 * out.x, 0.5 * HEIGHT + 10 * out.y};
        body.velocity = (qd_vec2){40 * cos(i), 40 * sin(i)};
        status = qd_world_add_body(world, &body, NULL, error);
    }
    return status;
}

/* The library draws nothing itself. It calls these two, for cells and bodies alike. */
static bool draw_box(void *renderer, const qd_draw_source *source, qd_box box) {
    if (source->kind == QD_DRAW_CELLS) {
        SDL_SetRenderDrawColor(renderer, 60, 130, 100, 255);
    } else {
        SDL_SetRenderDrawColor(renderer, 240, 170, 60, 255);
    }
    /* An outer cell may reach far past the window. */
    const int left = (int)fmax(box.min.x, 0);
    const int top = (int)fmax(box.min.y, 0);
    const SDL_Rect rect = {left, top, (int)fmin(box.max.x, WIDTH) - left + 1,
                           (int)fmin(box.max.y, HEIGHT) - top + 1};
    return SDL_RenderDrawRect(renderer, &rect) == 0;
}

static bool draw_circle(void *renderer, const qd_draw_source *source, qd_vec2 centre,
                        double radius) {
    (void)source;
    SDL_Point points[CIRCLE_SIDES + 1];
    for (int i = 0; i <= CIRCLE_SIDES; i++) {
        const double angle = 2 * acos(-1) * i / CIRCLE_SIDES;
        points[i] = (SDL_Point){(int)(centre.x + radius * cos(angle)),
                                (int)(centre.y + radius * sin(angle))};
    }
    SDL_SetRenderDrawColor(renderer, 110, 190, 250, 255);
    return SDL_RenderDrawLines(renderer, points, CIRCLE_SIDES + 1) == 0;
}

static qd_status draw_frame(qd_world *world, SDL_Renderer *renderer, qd_error *error) {
    SDL_SetRenderDrawColor(renderer, 16, 20, 28, 255);
    SDL_RenderClear(renderer);
    qd_draw draw = qd_draw_default();
    draw.box = draw_box;
    draw.circle = draw_circle;
    draw.user = renderer;
    draw.view = (qd_box){{0, 0}, {WIDTH, HEIGHT}};
    const qd_status status = qd_world_draw(world, &draw, error);
    SDL_RenderPresent(renderer);
    return status;
}

static void show_cost(SDL_Window *window, const char *algorithm, const qd_world_stats *stats) {
    char title[128];
    snprintf(title, sizeof title, "%s: %u tests for %u pairs (Space switches) - Quadrille",
             algorithm, (unsigned)stats->tests, (unsigned)stats->pairs);
    SDL_SetWindowTitle(window, title);
}

static qd_status play(qd_world *world, SDL_Window *window, SDL_Renderer *renderer,
                      qd_error *error) {
    size_t algorithm = 0;
    for (;;) {
        const Uint64 began_ms = SDL_GetTicks64();
        qd_status status = QD_OK;
        for (SDL_Event event; status == QD_OK && SDL_PollEvent(&event);) {
            const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
            if (event.type == SDL_QUIT || key == SDLK_ESCAPE) {
                return QD_OK;
            }
            if (key == SDLK_SPACE) {
                algorithm = (algorithm + 1) % ALGORITHM_COUNT;
                status = qd_world_set_broad(world, ALGORITHMS[algorithm], error);
            }
        }
        if (status != QD_OK || (status = qd_world_step(world, error)) != QD_OK ||
            (status = draw_frame(world, renderer, error)) != QD_OK) {
            return status;
        }
        show_cost(window, ALGORITHMS[algorithm], qd_world_get_stats(world));
        /* One step a frame, so wait out the rest of its time. */
        const double spent_ms = (double)(SDL_GetTicks64() - began_ms);
        SDL_Delay((Uint32)fmax(0, 1000 * qd_world_get_def(world)->dt - spent_ms));
    }
}

int main(int argc, char **argv) {
    (void)argc, (void)argv; /* SDL asks for this form of main */
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
        fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
        return 1;
    }
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){WIDTH, HEIGHT};
    def.broad = ALGORITHMS[0];

    qd_world *world;
    qd_error error;
    const bool worked = qd_world_create(&def, &world, &error) == QD_OK &&
                        add_bodies(world, &error) == QD_OK &&
                        play(world, window, renderer, &error) == QD_OK;
    if (!worked) {
        fprintf(stderr, "%s\n", error.message);
    }
    qd_world_destroy(world);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return worked ? 0 : 1;
}
