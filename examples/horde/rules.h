/* The game, with no window: the same inputs always give the same play. */
#ifndef HORDE_RULES_H
#define HORDE_RULES_H

#include <quadrille/io.h>
#include <quadrille/query.h>

/* A body's kind is its layer and its user data. Walls are on every layer, and their user data is 0,
 * as is that of a body that has been removed. */
typedef enum kind {
    WALL = 1 << 0,
    PLAYER = 1 << 1,
    BULLET = 1 << 2,
    RUNNER = 1 << 3,
    BRUTE = 1 << 4, /* a shot breaks it into runners */
    MEDKIT = 1 << 5,
    BOMB = 1 << 6,
    SPREAD = 1 << 7, /* three bullets a shot, for a while */
    MONSTERS = RUNNER | BRUTE,
    PICKUPS = MEDKIT | BOMB | SPREAD
} kind;

enum {
    TICKS_A_SECOND = 60,
    FULL_HEALTH = 100,
    MAX_MONSTERS = 1000,
    MAX_BURSTS = 128
};

typedef struct input {
    qd_vec2 walk; /* a direction, or zero */
    qd_vec2 aim;  /* a place */
    bool fires;
    bool aims_itself; /* at the nearest monster */
} input;

/* The ring that a death or a bomb leaves for a moment. */
typedef struct burst {
    qd_vec2 centre;
    double radius;
    int tick;
} burst;

/* All that changes and is not in the world. It is plain data, so a copy of it is a save. */
typedef struct state {
    qd_character player;
    qd_entity player_body;
    double facing; /* an angle */
    int tick, health, score, wave;
    int waiting;                /* monsters that have yet to come in */
    int next_shot, spread_ends; /* ticks */
    burst bursts[MAX_BURSTS];
    int burst_count; /* ever; the newest replaces the oldest */
} state;

typedef struct game {
    qd_level *level;
    qd_world *world;
    state now;
} game;

/* Every call of the library goes check(qd_call(..., &failure)), which says why and exits. */
extern qd_error failure;
void check(qd_status status);

game game_open(const char *map_path);
void game_close(game *g);
void game_tick(game *g, input in);
/* Adds a monster or a pickup. */
qd_entity game_add(game *g, kind what, qd_vec2 place);

#endif
