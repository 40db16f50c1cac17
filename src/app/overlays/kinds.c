#include "app/overlays/kinds.h"

#include "app/overlays/inspector.h"

#include <string.h>

uint32_t qd_kinds_number(qd_kinds *kinds, const char *name) {
    name = name[0] != '\0' ? name : "no kind";
    for (uint32_t i = 0; i < kinds->count; i++) {
        if (kinds->names[i][0] == name[0] && strcmp(kinds->names[i], name) == 0) {
            return i;
        }
    }
    if (kinds->count < QD_MAX_KINDS) {
        const bool is_last = kinds->count == QD_MAX_KINDS - 1;
        qd_copy_utf8(kinds->names[kinds->count++], QD_KIND_SIZE, is_last ? "other kinds" : name);
    }
    return kinds->count - 1;
}

qd_status qd_show_kinds(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_frame *frame = context->canvas.frame;
    qd_text text = qd_overlay_panel(context, QD_PANEL_KINDS);
    for (uint32_t i = 0; i < frame->kinds.count; i++) {
        qd_word_row(&text, frame->kinds.names[i], "%s%s",
                    qd_number_grouped(frame->kinds.boxes[i]).text,
                    qd_view_shows_kind(&frame->view, i) ? "" : ", hidden");
    }
    return QD_OK;
}
