#include "picture.h"

#include <quadrille/draw.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static const SDL_Color FLOOR = {20, 24, 33, 255}, STONE = {70, 84, 110, 255};
static const SDL_Color WHITE = {235, 240, 245, 255}, GREY = {150, 162, 182, 255};
static const SDL_Color RED = {240, 90, 80, 255}, PURPLE = {190, 110, 235, 255};
static const SDL_Color GREEN = {90, 215, 130, 255}, BLUE = {90, 190, 255, 255};
static const SDL_Color YELLOW = {255, 220, 110, 255}, DARK_RED = {58, 30, 38, 255};

enum {
    BURST_TICKS = 15
};

static void fill_box(SDL_Renderer *renderer, SDL_Color colour, double x, double y, double width,
                     double height) {
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectF(renderer, &(SDL_FRect){(float)x, (float)y, (float)width, (float)height});
}

/* It is convex, so a fan of triangles covers it. */
static void fill_polygon(SDL_Renderer *renderer, SDL_Color colour, const qd_vec2 *points,
                         int count) {
    SDL_Vertex fan[3 * QD_MAX_OUTLINE];
    for (int i = 0; i < 3 * (count - 2); i++) {
        const qd_vec2 point = points[i % 3 == 0 ? 0 : i / 3 + i % 3];
        fan[i] = (SDL_Vertex){.position = {(float)point.x, (float)point.y}, .color = colour};
    }
    SDL_RenderGeometry(renderer, NULL, fan, 3 * (count - 2), NULL, 0);
}

static void fill_circle(SDL_Renderer *renderer, SDL_Color colour, qd_vec2 centre, double radius) {
    qd_vec2 points[QD_MAX_OUTLINE];
    const int count = (int)fmin(8 + radius, QD_MAX_OUTLINE);
    for (int i = 0; i < count; i++) {
        const double angle = 2 * acos(-1) * i / count;
        points[i] = (qd_vec2){centre.x + radius * cos(angle), centre.y + radius * sin(angle)};
    }
    fill_polygon(renderer, colour, points, count);
}

/* Capitals, digits and a plus, 3 dots wide and 5 high: each octal digit is a row. */
static void write_text(SDL_Renderer *renderer, SDL_Color colour, double x, double y, double dot,
                       const char *text) {
    static const char LETTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+:";
    static const int DOTS[] = {025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755,
                               072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644,
                               025563, 065655, 034216, 072222, 055557, 055552, 055775, 055255,
                               055222, 071247, 075557, 026227, 071747, 071317, 055711, 074717,
                               074757, 071111, 075757, 075717, 002720, 002020};
    for (int i = 0; text[i] != '\0'; i++) {
        const char *letter = strchr(LETTERS, text[i]);
        for (int row = 0; letter != NULL && row < 5; row++) {
            for (int column = 0; column < 3; column++) {
                if (DOTS[letter - LETTERS] & (040000 >> (3 * row + column))) {
                    fill_box(renderer, colour, x + (4 * i + column) * dot, y + row * dot, dot, dot);
                }
            }
        }
    }
}

/* qd_world_draw calls these four for each wall and body, with a painter as `user`. */

typedef struct painter {
    SDL_Renderer *renderer;
    const game *g;
} painter;

static bool on_circle(void *user, const qd_draw_source *source, qd_vec2 centre, double radius) {
    const painter *p = user;
    const uint64_t what = qd_world_user_data(p->g->world, source->entity);
    if (what & PICKUPS) {
        fill_circle(p->renderer,
                    what == MEDKIT ? GREEN
                    : what == BOMB ? WHITE
                                   : YELLOW,
                    centre, radius);
        write_text(p->renderer, FLOOR, centre.x - 3, centre.y - 5, 2,
                   what == MEDKIT ? "+"
                   : what == BOMB ? "B"
                                  : "3");
    } else if (what & MONSTERS) {
        fill_circle(p->renderer, what == BRUTE ? PURPLE : RED, centre, radius);
    } else if (what == PLAYER) {
        const double facing = p->g->now.facing;
        const qd_vec2 gun = {centre.x + radius * cos(facing), centre.y + radius * sin(facing)};
        fill_circle(p->renderer, BLUE, centre, radius);
        fill_circle(p->renderer, WHITE, gun, 4);
    } else {
        fill_circle(p->renderer, what == BULLET ? YELLOW : STONE, centre, radius);
    }
    return true;
}

static bool on_box(void *user, const qd_draw_source *source, qd_box box) {
    (void)source;
    fill_box(((painter *)user)->renderer, STONE, box.min.x, box.min.y, box.max.x - box.min.x,
             box.max.y - box.min.y);
    return true;
}

static bool on_polygon(void *user, const qd_draw_source *source, const qd_vec2 *points,
                       uint32_t count) {
    (void)source;
    fill_polygon(((painter *)user)->renderer, STONE, points, (int)count);
    return true;
}

static bool on_segment(void *user, const qd_draw_source *source, qd_vec2 from, qd_vec2 to,
                       double radius) {
    (void)source, (void)radius;
    SDL_Renderer *renderer = ((painter *)user)->renderer;
    SDL_SetRenderDrawColor(renderer, GREY.r, GREY.g, GREY.b, GREY.a);
    SDL_RenderDrawLineF(renderer, (float)from.x, (float)from.y, (float)to.x, (float)to.y);
    return true;
}

static void draw_floor(SDL_Renderer *renderer, const game *g) {
    SDL_SetRenderDrawColor(renderer, FLOOR.r, FLOOR.g, FLOOR.b, FLOOR.a);
    SDL_RenderClear(renderer);
    const qd_level_object *object;
    for (uint32_t i = 0; (object = qd_level_get_object(g->level, i)) != NULL; i++) {
        const qd_box box = object->bounds;
        if (strcmp(object->class_name, "spawn") == 0) {
            fill_box(renderer, DARK_RED, box.min.x, box.min.y, box.max.x - box.min.x,
                     box.max.y - box.min.y);
        }
    }
    for (int i = 0; i < MAX_BURSTS && i < g->now.burst_count; i++) {
        const burst b = g->now.bursts[i];
        const double age = (double)(g->now.tick - b.tick) / BURST_TICKS;
        if (age < 1) {
            fill_circle(renderer, (SDL_Color){255, 170, 70, (Uint8)(200 * (1 - age))}, b.centre,
                        b.radius * sqrt(age));
        }
    }
}

static void draw_gauge(SDL_Renderer *renderer, SDL_Color colour, double x, double y,
                       const char *name, double share) {
    write_text(renderer, colour, x, y, 3, name);
    fill_box(renderer, STONE, x + 80, y, 160, 15);
    if (share > 0) { /* SDL gives an empty box a pixel */
        fill_box(renderer, colour, x + 80, y, 160 * share, 15);
    }
}

void draw_game(SDL_Renderer *renderer, const game *g, const history *past, const char *banner) {
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    draw_floor(renderer, g);

    qd_draw draw = qd_draw_default();
    draw.kinds = QD_DRAW_WALLS | QD_DRAW_POLYLINES | QD_DRAW_STATIC | QD_DRAW_FREE;
    draw.circle = on_circle;
    draw.box = on_box;
    draw.polygon = on_polygon;
    draw.segment = on_segment;
    draw.user = &(painter){renderer, g};
    check(qd_world_draw(g->world, &draw, &failure));

    const qd_vec2 size = qd_world_get_def(g->world)->size;
    char tally[64];
    snprintf(tally, sizeof tally, "WAVE %d   SCORE %d", g->now.wave, g->now.score);
    draw_gauge(renderer, GREEN, 24, size.y + 10, "HEALTH", (double)g->now.health / FULL_HEALTH);
    draw_gauge(renderer, BLUE, 300, size.y + 10, "REWIND", (double)past->count / HISTORY_TICKS);
    write_text(renderer, WHITE, 576, size.y + 10, 3, tally);
    write_text(renderer, GREY, 24, size.y + 36, 2,
               "WASD OR ARROWS: WALK    MOUSE: SHOOT    SPACE: SHOOT THE NEAREST    HOLD R: REWIND "
               "   ENTER: NEW GAME");

    const double width = 16.0 * (double)strlen(banner);
    if (width > 0) {
        fill_box(renderer, (SDL_Color){0, 0, 0, 200}, 0, size.y / 4 - 22, size.x, 44);
        write_text(renderer, WHITE, (size.x - width) / 2, size.y / 4 - 10, 4, banner);
    }
}
