/* The palette is made from the theme and not from each frame, so nothing flickers and nothing needs
 * dithering. A frame holds only the pixels that changed. */
#include "app/viewer/draw/gif.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum {
    PALETTE_SIZE = 256,
    UNCHANGED = PALETTE_SIZE - 1, /* the transparent index */
    HUE_SHADES = 12,
    SPEED_SHADES = 32,
    FLAT_RUN = 24, /* so many like pixels in a row earn a colour a place of its own */
    CACHE_BITS = 16
};

struct qd_gif {
    const qd_output *output;
    GifFileType *file;
    int width, height;
    qd_theme theme;
    int colour_count;
    GifColorType palette[PALETTE_SIZE];
    uint32_t cache[1 << CACHE_BITS]; /* a colour, with 1 more than its index as its opacity */
    qd_colour *shown;                /* by the frames so far */
    GifPixelType *line;
};

static void add_colour(qd_gif *gif, qd_colour colour) {
    gif->palette[gif->colour_count++] = (GifColorType){
        (GifByteType)(colour >> 16), (GifByteType)(colour >> 8), (GifByteType)colour};
}

static void start_palette(qd_gif *gif, qd_theme theme) {
    static const qd_colour grounds[] = {QD_GROUND, QD_FLOOR,  QD_PANEL, QD_WELL, QD_CONTROL,
                                        QD_HOVER,  QD_CHOSEN, QD_RULE,  QD_WALL, QD_WALL_EDGE};
    static const qd_colour hues[] = {QD_INK,   QD_INK_SOFT, QD_SKY,   QD_BLUE,
                                     QD_AMBER, QD_YELLOW,   QD_GREEN, QD_VERMILION,
                                     QD_PINK,  QD_VIOLET,   QD_SLOW};
    gif->theme = theme;
    gif->colour_count = 0;
    memset(gif->cache, 0, sizeof gif->cache);
    for (size_t i = 0; i < QD_COUNT_OF(grounds); i++) {
        add_colour(gif, qd_themed(theme, grounds[i]));
    }
    for (uint32_t i = 0; i < QD_COUNT_OF(hues) * HUE_SHADES; i++) {
        add_colour(gif,
                   qd_colour_mix(qd_themed(theme, QD_FLOOR), qd_themed(theme, hues[i / HUE_SHADES]),
                                 256 * (i % HUE_SHADES + 1) / HUE_SHADES));
    }
    for (int i = 0; i < SPEED_SHADES; i++) {
        add_colour(gif, qd_speed_colour(theme, (uint8_t)(UINT8_MAX * i / (SPEED_SHADES - 1))));
    }
}

static int distance(GifColorType entry, qd_colour colour) {
    const int red = entry.Red - (int)(colour >> 16 & 0xFF);
    const int green = entry.Green - (int)(colour >> 8 & 0xFF);
    const int blue = entry.Blue - (int)(colour & 0xFF);
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

static uint32_t *cache_slot(qd_gif *gif, qd_colour colour) {
    return &gif->cache[(colour & 0xFFFFFFU) * 0x9E3779B1U >> (32 - CACHE_BITS)];
}

static GifPixelType index_of(qd_gif *gif, qd_colour colour) {
    uint32_t *slot = cache_slot(gif, colour);
    if (*slot >> 24 == 0 || (*slot ^ colour) << 8 != 0) {
        int nearest = 0;
        for (int i = 0, least = INT32_MAX; i < gif->colour_count; i++) {
            const int found = distance(gif->palette[i], colour);
            nearest = found < least ? i : nearest;
            least = qd_min_i32(least, found);
        }
        *slot = (colour & 0xFFFFFFU) | (uint32_t)(nearest + 1) << 24;
    }
    return (GifPixelType)((*slot >> 24) - 1);
}

/* Shading that lies over shading makes colours that the theme does not name. */
static void learn_flat_colours(qd_gif *gif, const qd_colour *row) {
    enum {
        UNNOTICED = 30
    };
    for (int x = 1, run = 1; x < gif->width && gif->colour_count < UNCHANGED; x++) {
        run = row[x] == row[x - 1] ? run + 1 : 1;
        if (run == FLAT_RUN && distance(gif->palette[index_of(gif, row[x])], row[x]) > UNNOTICED) {
            add_colour(gif, row[x]);
            *cache_slot(gif, row[x]) = 0;
        }
    }
}

static int write_bytes(GifFileType *file, const GifByteType *bytes, int count) {
    const qd_gif *gif = file->UserData;
    return (int)fwrite(bytes, 1, (size_t)count, gif->output->stream);
}

static qd_status check(const qd_gif *gif, bool is_written, qd_error *error) {
    QD_TRY(qd_output_check(gif->output, error));
    return is_written ? QD_OK
                      : QD_FAIL(error, QD_ERROR_SYSTEM, "%s: %s", gif->output->path,
                                GifErrorString(gif->file->Error));
}

qd_status qd_gif_begin(const qd_output *output, int width, int height, qd_gif **gif,
                       qd_error *error) {
    static const char APPLICATION[] = "NETSCAPE2.0";
    static const GifByteType LOOP_FOR_EVER[] = {1, 0, 0};
    qd_gif *made = *gif = calloc(1, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->output = output;
    made->width = width;
    made->height = height;
    made->shown = calloc((size_t)width * (size_t)height, sizeof *made->shown);
    made->line = malloc((size_t)width);
    GifFileType *file = made->file = EGifOpen(made, write_bytes, NULL);
    if (made->shown == NULL || made->line == NULL || file == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    EGifSetGifVersion(file, true);
    return check(made,
                 EGifPutScreenDesc(file, width, height, 8, 0, NULL) &&
                     EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
                     EGifPutExtensionBlock(file, sizeof APPLICATION - 1, APPLICATION) &&
                     EGifPutExtensionBlock(file, sizeof LOOP_FOR_EVER, LOOP_FOR_EVER) &&
                     EGifPutExtensionTrailer(file),
                 error);
}

/* The rows from the first that changed to the last; never none, since a frame must hold a pixel. */
static qd_rect survey(qd_gif *gif, const qd_raster *raster) {
    qd_rect changed = {0, 0, gif->width, 0};
    for (int y = 0; y < gif->height; y++) {
        const qd_colour *row = qd_raster_row(raster, y);
        if (memcmp(row, gif->shown + (ptrdiff_t)y * gif->width, (size_t)gif->width * sizeof *row) !=
            0) {
            learn_flat_colours(gif, row);
            changed.y = changed.h == 0 ? y : changed.y;
            changed.h = y - changed.y + 1;
        }
    }
    changed.h = qd_max_i32(changed.h, 1);
    return changed;
}

qd_status qd_gif_add(qd_gif *gif, const qd_raster *raster, int centiseconds, qd_error *error) {
    if (gif->colour_count == 0 || gif->theme != raster->theme) {
        start_palette(gif, raster->theme);
    }
    const qd_rect rect = survey(gif, raster);
    const ColorMapObject palette = {PALETTE_SIZE, 8, false, gif->palette};
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, centiseconds, UNCHANGED};
    GifByteType extension[4];
    bool is_written = EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE,
                                       (int)EGifGCBToExtension(&control, extension), extension) &&
                      EGifPutImageDesc(gif->file, 0, rect.y, rect.w, rect.h, false, &palette);
    for (int y = rect.y; y < rect.y + rect.h && is_written; y++) {
        const qd_colour *row = qd_raster_row(raster, y);
        qd_colour *shown = gif->shown + (ptrdiff_t)y * gif->width;
        for (int x = 0; x < rect.w; x++) {
            gif->line[x] = row[x] == shown[x] ? UNCHANGED : index_of(gif, row[x]);
            shown[x] = row[x];
        }
        is_written = EGifPutLine(gif->file, gif->line, rect.w);
    }
    return check(gif, is_written, error);
}

void qd_gif_end(qd_gif *gif) {
    if (gif != NULL) {
        if (gif->file != NULL) {
            EGifCloseFile(gif->file, NULL);
        }
        free(gif->shown);
        free(gif->line);
        free(gif);
    }
}
