/* Bodies, walls and agents. */
#include "app/viewer/picture/legend.h"

/* In points. */
static const double SPECK_HALF = 0.7; /* nothing is drawn smaller */
static const double RIMMED_HALF = 7;  /* from here on a body has a darker middle */
static const double RIM_WIDTH = 1.5;
static const double LONGEST_STREAK = 60;
static const double LEAST_AGENT = 6.5;
static const double CLEAR_AGENT = 11;

/* Specks are larger than life. Past this share of the floor they fade, or they would hide it. */
static const double MOST_SPECK_COVER = 0.1;
static const double FAINTEST_SPECK = 0.35;

static qd_vec2 centre_of(const qd_picture *picture, const qd_sprite *sprite) {
    return (qd_vec2){sprite->at.x - sprite->motion.x * picture->lag,
                     sprite->at.y - sprite->motion.y * picture->lag};
}

static qd_vec2 half_of(const qd_picture *picture, const qd_sprite *sprite) {
    const double least = SPECK_HALF * picture->point;
    return (qd_vec2){qd_max(least, sprite->half.x * picture->lens.zoom),
                     qd_max(least, sprite->half.y * picture->lens.zoom)};
}

/* `middle` is transparent if there is no rim. */
static void draw_outline(const qd_picture *picture, const qd_sprite *sprite, qd_colour colour,
                         qd_colour middle) {
    qd_vec2 corners[QD_MAX_CONVEX_CORNERS];
    const uint32_t count = sprite->corner_count;
    qd_lens_corners(&picture->lens, centre_of(picture, sprite),
                    (float)(-sprite->turning * picture->lag),
                    &picture->frame->corners[sprite->first_corner].x, count, corners);
    qd_fill_convex(&picture->raster, corners, count, middle != 0 ? middle : colour);
    for (uint32_t i = 0; i < count && middle != 0; i++) {
        qd_stroke_line(&picture->raster, corners[i], corners[(i + 1) % count],
                       RIM_WIDTH * picture->point, colour);
    }
}

static qd_colour colour_of(const qd_picture *picture, const qd_sprite *sprite) {
    if (sprite->kind == QD_SPRITE_STATIC) {
        return QD_WALL_EDGE;
    }
    const qd_colour own = sprite->kind == QD_SPRITE_FREE
                              ? qd_speed_colour(picture->raster.theme, sprite->speed)
                              : qd_body_looks[sprite->kind - QD_SPRITE_KINEMATIC].colour;
    return qd_picture_mix(picture, own, QD_FLOOR, picture->dimming);
}

/* What is inside it shows through. */
static void draw_sensor(const qd_picture *picture, const qd_sprite *sprite) {
    const qd_raster *raster = &picture->raster;
    const qd_vec2 centre = qd_lens_point(&picture->lens, centre_of(picture, sprite));
    const qd_vec2 half = half_of(picture, sprite);
    const qd_colour colour = colour_of(picture, sprite);
    const qd_colour tint = qd_colour_faded(colour, 0.12);
    if (sprite->form == QD_FORM_BOX) {
        const qd_rect rect = qd_raster_snapped(raster, qd_box_around(centre, half));
        qd_fill_rect(raster, rect, tint);
        qd_stroke_rect(raster, rect, qd_picture_width(picture, RIM_WIDTH), colour);
    } else if (sprite->form == QD_FORM_CIRCLE) {
        qd_fill_disc(raster, centre, half.x, tint);
        qd_stroke_circle(raster, centre, half.x, RIM_WIDTH * picture->point, colour);
    } else {
        draw_outline(picture, sprite, colour, tint);
    }
}

/* Back along its latest step. */
static void draw_streak(const qd_picture *picture, const qd_sprite *sprite) {
    const qd_vec2 centre = qd_lens_point(&picture->lens, centre_of(picture, sprite));
    const qd_vec2 motion = {sprite->motion.x, sprite->motion.y};
    const double length = qd_length(motion);
    if (length > 0) {
        const double scale = qd_min(picture->lens.zoom, LONGEST_STREAK * picture->point / length);
        qd_stroke_line(&picture->raster, centre, qd_add_scaled(centre, motion, -scale),
                       RIM_WIDTH * picture->point,
                       qd_colour_faded(colour_of(picture, sprite), 0.6));
    }
}

static void draw_body(const qd_picture *picture, const qd_sprite *sprite, double least_strength) {
    const qd_raster *raster = &picture->raster;
    const qd_vec2 centre = qd_lens_point(&picture->lens, centre_of(picture, sprite));
    const qd_vec2 half = half_of(picture, sprite);
    const qd_box box = qd_box_around(centre, half);
    const qd_colour colour = colour_of(picture, sprite);
    const double rim = RIM_WIDTH * picture->point;
    /* The middle darkens by degrees, so that zooming shows no jump. */
    const double hollow =
        qd_clamp(qd_min(half.x, half.y) / (RIMMED_HALF * picture->point) - 1, 0, 0.3);
    const qd_colour middle =
        hollow > 0 ? qd_picture_mix(picture, colour,
                                    sprite->kind == QD_SPRITE_STATIC ? QD_FLOOR : QD_BODY_MIDDLE,
                                    (uint32_t)(256 * hollow))
                   : 0;
    if (qd_max(half.x, half.y) <= SPECK_HALF * picture->point) {
        const double zoom = picture->lens.zoom;
        const double true_share = sprite->half.x * zoom * sprite->half.y * zoom / (half.x * half.y);
        qd_fill_box(raster, box, qd_colour_faded(colour, qd_max(true_share, least_strength)));
    } else if (sprite->form == QD_FORM_BOX) {
        qd_fill_box(raster, box, colour);
        if (middle != 0) {
            qd_fill_box(raster, qd_box_grown(box, -rim), middle);
        }
    } else if (sprite->form == QD_FORM_CIRCLE) {
        qd_fill_disc(raster, centre, half.x, colour);
        if (middle != 0) {
            qd_fill_disc(raster, centre, half.x - rim, middle);
        }
    } else {
        draw_outline(picture, sprite, colour, middle);
    }
}

/* The boxes of a list may overlap as they please, so each lets the others show through. */
static void draw_listed_box(const qd_picture *picture, const qd_sprite *sprite) {
    const qd_box box = qd_box_around(qd_lens_point(&picture->lens, centre_of(picture, sprite)),
                                     half_of(picture, sprite));
    const qd_rect rect = qd_raster_snapped(&picture->raster, box);
    const qd_colour colour = sprite->kind == QD_SPRITE_STATIC && picture->frame->kinds.count == 0
                                 ? QD_INK_FAINT
                                 : qd_kind_colour(sprite->game_kind);
    qd_fill_rect(&picture->raster, rect, qd_colour_faded(colour, 0.2));
    qd_stroke_rect(&picture->raster, rect, qd_picture_width(picture, 1),
                   qd_colour_faded(colour, 0.85));
}

/* Each kind fades by its own number, so that a few free bodies stand out among many static. */
static double least_speck_strength(const qd_picture *picture, qd_rect floor, qd_sprite_kind kind) {
    uint32_t crowd = 1;
    for (uint32_t i = 0; i < picture->frame->sprite_count; i++) {
        crowd += picture->frame->sprites[i].kind == kind;
    }
    const double speck = 2 * SPECK_HALF * picture->point;
    return qd_clamp(MOST_SPECK_COVER * floor.w * floor.h / (speck * speck * crowd), FAINTEST_SPECK,
                    1);
}

void qd_picture_bodies(const qd_picture *picture, qd_rect floor) {
    const qd_frame *frame = picture->frame;
    const double least_strengths[] = {
        [QD_SPRITE_FREE] = least_speck_strength(picture, floor, QD_SPRITE_FREE),
        [QD_SPRITE_STATIC] = least_speck_strength(picture, floor, QD_SPRITE_STATIC)};
    for (uint32_t i = 0; i < frame->sprite_count; i++) {
        const qd_sprite *sprite = &frame->sprites[i];
        if (frame->is_box_list) {
            draw_listed_box(picture, sprite);
        } else if (sprite->kind <= QD_SPRITE_STATIC) {
            draw_body(picture, sprite, least_strengths[sprite->kind]);
        } else if (sprite->kind == QD_SPRITE_SENSOR) {
            draw_sensor(picture, sprite);
        } else if (sprite->kind < QD_SPRITE_WALL) {
            if (sprite->kind == QD_SPRITE_BULLET) {
                draw_streak(picture, sprite);
            }
            draw_body(picture, sprite, 1);
        }
    }
}

/* On whole pixels, so that no seam shows between them, and never too thin to see. */
void qd_picture_walls(const qd_picture *picture) {
    const qd_frame *frame = picture->frame;
    for (uint32_t i = 0; i < frame->sprite_count; i++) {
        const qd_sprite *sprite = &frame->sprites[i];
        if (sprite->kind == QD_SPRITE_WALL) {
            const qd_vec2 half = {sprite->half.x * picture->lens.zoom,
                                  sprite->half.y * picture->lens.zoom};
            const qd_box box = qd_box_around(qd_picture_point(picture, sprite->at), half);
            qd_rect rect = qd_raster_snapped(&picture->raster, box);
            rect.w = qd_max_i32(rect.w, 1);
            rect.h = qd_max_i32(rect.h, 1);
            qd_fill_rect(&picture->raster, rect, QD_WALL);
        }
    }
}

static void draw_agent(const qd_picture *picture, const qd_sprite *sprite) {
    static const qd_vec2 dart[] = {{0.62, 0}, {-0.42, 0.46}, {-0.42, -0.46}};
    const qd_legend_item *look = &qd_agent_looks[sprite->kind - QD_SPRITE_AGENT_WAITING];
    const qd_vec2 centre = qd_lens_point(&picture->lens, centre_of(picture, sprite));
    const double radius = half_of(picture, sprite).x;
    /* Larger than life, until life is large enough. */
    const double size = qd_max(1.4 * radius, qd_clamp(3 * radius, LEAST_AGENT * picture->point,
                                                      CLEAR_AGENT * picture->point));
    const qd_vec2 motion = {sprite->motion.x, sprite->motion.y};
    /* Its true outline once that is large enough to see, and until then a shadow to set it off. */
    const bool is_large = radius > 0.7 * size;
    qd_fill_disc(&picture->raster, centre, is_large ? radius : 0.7 * size,
                 is_large ? qd_picture_mix(picture, QD_FLOOR, look->colour, 90)
                          : qd_colour_faded(QD_GROUND, 0.55));
    if (look->icon == QD_ICON_TRIANGLE && qd_length(motion) > 0) {
        const qd_vec2 turn = qd_scale(motion, size / qd_length(motion));
        qd_vec2 corners[QD_COUNT_OF(dart)];
        for (size_t i = 0; i < QD_COUNT_OF(dart); i++) {
            corners[i] = qd_add(centre, qd_rotate(dart[i], turn));
        }
        qd_fill_convex(&picture->raster, corners, QD_COUNT_OF(dart), look->colour);
    } else {
        qd_icon_draw(&picture->raster, look->icon, centre, size, look->colour);
    }
}

void qd_picture_agents(const qd_picture *picture) {
    const qd_frame *frame = picture->frame;
    for (uint32_t i = 0; i < frame->sprite_count && frame->agents > 0; i++) {
        if (frame->sprites[i].kind >= QD_SPRITE_AGENT_WAITING) {
            draw_agent(picture, &frame->sprites[i]);
        }
    }
}
