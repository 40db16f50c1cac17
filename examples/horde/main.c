/* Horde: outlast the waves, and hold R to take back a mistake. In a copy of this folder:
 *
 *     cc *.c $(pkg-config --cflags --libs quadrille-io sdl2) -lm -o horde
 *
 * It plays the arena.tmx that is beside the program, or the Tiled map that you name. */
#include "picture.h"

#include <stdio.h>

/* After a longer stall the game slows, where catching up would lose it. */
static const double LONGEST_FRAME = 0.1;

static void check_sdl(bool worked) {
    if (!worked) {
        fprintf(stderr, "horde: %s\n", SDL_GetError());
        exit(1);
    }
}

static game open_arena(void) {
    char *folder = SDL_GetBasePath();
    char *path = NULL;
    check_sdl(folder != NULL && SDL_asprintf(&path, "%sarena.tmx", folder) >= 0);
    const game g = game_open(path);
    SDL_free(path);
    SDL_free(folder);
    return g;
}

/* By where the keys are, so W, A, S and D are a cross on any keyboard. */
static input read_input(SDL_Renderer *renderer) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    int x, y;
    const bool clicks = (SDL_GetMouseState(&x, &y) & SDL_BUTTON_LMASK) != 0;
    SDL_FPoint aim;
    SDL_RenderWindowToLogical(renderer, x, y, &aim.x, &aim.y);
    const int left = held[SDL_SCANCODE_A] || held[SDL_SCANCODE_LEFT];
    const int right = held[SDL_SCANCODE_D] || held[SDL_SCANCODE_RIGHT];
    const int up = held[SDL_SCANCODE_W] || held[SDL_SCANCODE_UP];
    const int down = held[SDL_SCANCODE_S] || held[SDL_SCANCODE_DOWN];
    return (input){.walk = {right - left, down - up},
                   .aim = {aim.x, aim.y},
                   .fires = clicks || held[SDL_SCANCODE_SPACE],
                   .aims_itself = !clicks && held[SDL_SCANCODE_SPACE]};
}

static void show(SDL_Window *window, const game *g, const history *past, const char *banner) {
    char title[128];
    snprintf(title, sizeof title, "Horde: wave %d, health %d, score %d - Quadrille", g->now.wave,
             g->now.health, g->now.score);
    SDL_SetWindowTitle(window, title);
    draw_game(SDL_GetRenderer(window), g, past, banner);
    SDL_RenderPresent(SDL_GetRenderer(window));
}

static void play(SDL_Window *window, game *g, history *past, const save *start) {
    double owed = 0; /* seconds that have passed and not been played */
    for (Uint64 before = SDL_GetTicks64();;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
            if (event.type == SDL_QUIT || key == SDLK_ESCAPE) {
                return;
            }
            if (key == SDLK_RETURN) {
                save_restore(start, g);
                past->count = 0;
            }
        }
        const input in = read_input(SDL_GetRenderer(window));
        const bool rewinds = SDL_GetKeyboardState(NULL)[SDL_GetScancodeFromKey(SDLK_r)];
        const bool waits = g->now.tick == 0 && !in.fires && in.walk.x == 0 && in.walk.y == 0;

        const Uint64 now = SDL_GetTicks64();
        owed += SDL_min((double)(now - before) / 1000, LONGEST_FRAME);
        before = now;
        while (owed >= 1.0 / TICKS_A_SECOND) {
            owed -= 1.0 / TICKS_A_SECOND;
            if (rewinds) {
                history_rewind(past, g);
            } else if (!waits && g->now.health > 0) {
                history_record(past, g);
                game_tick(g, in);
            }
        }
        const char *banner = g->now.health == 0 ? "OVERRUN: HOLD R TO REWIND" : "";
        show(window, g, past, waits ? "WALK OR SHOOT TO BEGIN" : rewinds ? "REWINDING" : banner);
        SDL_Delay(1); /* in case the display does not pace us */
    }
}

int main(int argc, char **argv) {
    game g = argc > 1 ? game_open(argv[1]) : open_arena();
    const qd_vec2 size = qd_world_get_def(g.world)->size;
    const int width = (int)size.x, height = (int)size.y + PANEL_HEIGHT;

    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    check_sdl(
        SDL_Init(SDL_INIT_VIDEO) == 0 &&
        SDL_CreateWindowAndRenderer(width, height, SDL_WINDOW_RESIZABLE, &window, &renderer) == 0);
    SDL_RenderSetLogicalSize(renderer, width, height);

    static history past; /* too large for a small stack */
    save start = {0};
    save_take(&start, &g);
    play(window, &g, &past, &start);

    qd_snapshot_destroy(start.world);
    history_destroy(&past);
    game_close(&g);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}
