#include "app/viewer/draw/glyphs.h"

#include "app/viewer/draw/svg.h"
#include "app/viewer/draw/utf8.h"
#include "base/array.h"
#include "base/error.h"
#include "io/asset.h"

#include <SDL_ttf.h>

enum {
    CODE_COUNT = 0x2300 /* the font has nothing above the mathematical operators */
};

typedef struct glyph {
    bool is_made;
    uint32_t first; /* in the atlas */
    int width, height;
} glyph;

struct qd_glyphs {
    qd_memory memory;
    TTF_Font *font;
    int baseline; /* from the top of a mask */
    int size, capital_height;
    QD_ARRAY(uint8_t) atlas;
    glyph glyphs[CODE_COUNT];
};

qd_status qd_glyphs_create(int size, qd_glyphs **glyphs, qd_error *error) {
    const qd_asset *file = qd_asset_find("fonts/NotoMono-Regular.ttf");
    if (file == NULL || TTF_Init() != 0) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot start the font: %s", TTF_GetError());
    }
    TTF_Font *font = TTF_OpenFontRW(SDL_RWFromConstMem(file->bytes, (int)file->size), 1, size);
    *glyphs = font != NULL ? qd_object_allocate(NULL, sizeof **glyphs) : NULL;
    if (*glyphs == NULL) {
        TTF_CloseFont(font);
        TTF_Quit();
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot open the font: %s", TTF_GetError());
    }
    TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
    TTF_GlyphMetrics32(font, 'H', NULL, NULL, NULL, &(*glyphs)->capital_height, NULL);
    (*glyphs)->font = font;
    (*glyphs)->size = size;
    (*glyphs)->baseline = TTF_FontAscent(font);
    return QD_OK;
}

void qd_glyphs_destroy(qd_glyphs *glyphs) {
    if (glyphs != NULL) {
        TTF_CloseFont(glyphs->font);
        TTF_Quit();
        QD_ARRAY_FREE(&glyphs->memory, &glyphs->atlas);
        qd_object_free(glyphs);
    }
}

/* A glyph that cannot be made stays blank. */
static void make_glyph(qd_glyphs *glyphs, uint32_t code) {
    /* With these two colours, a pixel's index in the palette is its coverage. */
    const SDL_Color white = {255, 255, 255, 255};
    const SDL_Color black = {0, 0, 0, 255};
    const uint32_t shown = TTF_GlyphIsProvided32(glyphs->font, code) ? code : '?';
    SDL_Surface *mask = TTF_RenderGlyph32_Shaded(glyphs->font, shown, white, black);
    const uint32_t first = glyphs->atlas.count;
    glyphs->glyphs[code].is_made = true;
    if (mask != NULL &&
        QD_ARRAY_RESIZE(&glyphs->memory, &glyphs->atlas, first + (uint32_t)(mask->w * mask->h))) {
        for (ptrdiff_t y = 0; y < mask->h; y++) {
            memcpy(glyphs->atlas.items + first + y * mask->w,
                   (const uint8_t *)mask->pixels + y * mask->pitch, (size_t)mask->w);
        }
        glyphs->glyphs[code] = (glyph){true, first, mask->w, mask->h};
    }
    SDL_FreeSurface(mask);
}

void qd_glyphs_write(qd_glyphs *glyphs, const qd_raster *raster, qd_rect rect, int advance,
                     const char *text, qd_colour colour) {
    const int top = rect.y + (rect.h + glyphs->capital_height) / 2 - glyphs->baseline;
    colour = qd_themed(raster->theme, colour);
    if (raster->svg != NULL) {
        qd_svg_text(raster, (qd_vec2){rect.x, top + glyphs->baseline}, glyphs->size, advance, text,
                    colour);
        return;
    }
    for (int x = rect.x; *text != '\0'; x += advance) {
        uint32_t code = qd_utf8_next(&text);
        code = code < CODE_COUNT ? code : '?';
        if (code > ' ' && !glyphs->glyphs[code].is_made) {
            make_glyph(glyphs, code);
        }
        const glyph *made = &glyphs->glyphs[code];
        if (made->width > 0) {
            qd_fill_mask(raster, (qd_rect){x, top, made->width, made->height},
                         glyphs->atlas.items + made->first, made->width, colour);
        }
    }
}
