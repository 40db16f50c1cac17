#include "app/viewer/screen.h"

#include "app/viewer/export.h"
#include "app/viewer/picture/picture.h"

static qd_status prepare_fonts(qd_screen *screen, const qd_viewer *viewer, qd_error *error) {
    for (qd_font font = 0; font < QD_FONT_COUNT; font++) {
        const int size = viewer->ui.fonts[font].size;
        if (screen->sizes[font] != size) {
            qd_glyphs *glyphs = NULL;
            QD_TRY(qd_glyphs_create(size, &glyphs, error));
            qd_glyphs_destroy(screen->glyphs[font]);
            screen->glyphs[font] = glyphs;
            screen->sizes[font] = size;
        }
    }
    return QD_OK;
}

static void draw(const qd_screen *screen, const qd_ui *ui, const qd_drawing *drawing) {
    const qd_raster *raster = &screen->raster;
    const qd_box box = qd_rect_box(drawing->rect);
    switch (drawing->kind) {
    case QD_DRAW_FILL:
        qd_fill_rounded(raster, drawing->rect, drawing->radius, drawing->colour);
        break;
    case QD_DRAW_LINE:
        qd_stroke_line(raster, box.min, box.max, 1.6 * ui->scale, drawing->colour);
        break;
    case QD_DRAW_ICON:
        qd_icon_draw(raster, drawing->icon, qd_box_centre(box), drawing->rect.w, drawing->colour);
        break;
    case QD_DRAW_TEXT:
        qd_glyphs_write(screen->glyphs[drawing->font], raster, drawing->rect,
                        ui->fonts[drawing->font].advance, drawing->text, drawing->colour);
        break;
    }
}

static void draw_panels(const qd_screen *screen, const qd_ui *ui, int first_layer, int last_layer) {
    for (uint32_t i = 0; i < ui->drawing_count; i++) {
        if (ui->drawings[i].layer >= first_layer && ui->drawings[i].layer <= last_layer) {
            draw(screen, ui, &ui->drawings[i]);
        }
    }
}

void qd_screen_draw_figure(const qd_screen *screen, const qd_viewer *viewer) {
    const qd_raster backdrop = qd_raster_within(&screen->raster, viewer->backdrop);
    qd_fill_around(&backdrop, viewer->viewports[0], QD_GROUND);
    for (uint32_t side = 0; side < viewer->viewport_count; side++) {
        qd_picture_draw(viewer, screen, side);
    }
    draw_panels(screen, &viewer->ui, 0, viewer->is_bare ? 0 : INT32_MAX);
}

qd_status qd_screen_draw(qd_screen *screen, qd_viewer *viewer, qd_error *error) {
    QD_TRY(prepare_fonts(screen, viewer, error));
    screen->raster.theme = viewer->theme;
    qd_screen_draw_figure(screen, viewer);
    qd_export_serve(viewer, screen);
    if (viewer->is_bare && !viewer->def->steps_once_a_frame) {
        draw_panels(screen, &viewer->ui, 1, INT32_MAX);
    }
    return QD_OK;
}

void qd_screen_free(qd_screen *screen) {
    for (qd_font font = 0; font < QD_FONT_COUNT; font++) {
        qd_glyphs_destroy(screen->glyphs[font]);
    }

    *screen = (qd_screen){0};
}
