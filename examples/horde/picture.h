/* Draws the game, in the map's pixels, with a panel below it. */
#ifndef HORDE_PICTURE_H
#define HORDE_PICTURE_H

#include "history.h"

#include <SDL.h>

enum {
    PANEL_HEIGHT = 56
};

/* `banner` goes across the middle, and may be empty. */
void draw_game(SDL_Renderer *renderer, const game *g, const history *past, const char *banner);

#endif
