#include "app/cli/frames.h"

#include "app/cli/terminal.h"
#include "base/random.h"
#include "geom/survey.h"
#include "io/scenes/dump.h"

enum {
    PILE_SAMPLES = 1 << 16,
    LEAST_PILE_HITS = 32 /* fewer say little about the whole */
};

static const double PILE_PAIRS = 1e9;

static qd_status keep_world(qd_cli_frames *frames, qd_error *error) {
    qd_world *world = frames->input.world;
    QD_TRY(qd_world_build_broad(world, error));
    if (!QD_ARRAY_PUSH(&frames->memory, &frames->list, (qd_cli_frame){0})) {
        return QD_FAIL_MEMORY(error);
    }
    qd_cli_frame *frame = &frames->list.items[frames->list.count - 1];
    QD_TRY(qd_capture_create(qd_world_broad(world), NULL, &frame->capture, error));
    frame->rows.boxes = qd_capture_boxes(frame->capture, &frame->rows.count);
    frame->step = qd_world_get_stats(world)->steps;
    frame->body_ids = qd_allocate(&frames->memory, frame->rows.count, sizeof *frame->body_ids);
    if (frame->body_ids == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t item = 0; item < frame->rows.count; item++) {
        frame->body_ids[item] = qd_world_id_of(world, item);
    }
    frames->most_boxes = qd_max_u32(frames->most_boxes, frame->rows.count);
    return QD_OK;
}

qd_status qd_cli_frames_open(qd_cli *cli, qd_cli_frames *frames, qd_error *error) {
    *frames = (qd_cli_frames){0};
    QD_TRY(qd_cli_input_open(cli, &frames->input, error));
    const qd_box_list *list = frames->input.boxes;
    if (list == NULL) {
        return keep_world(frames, error);
    }
    if (!QD_ARRAY_RESIZE(&frames->memory, &frames->list, list->frame_count)) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < list->frame_count; i++) {
        frames->list.items[i] = (qd_cli_frame){.rows = list->frames[i]};
        frames->most_boxes = qd_max_u32(frames->most_boxes, list->frames[i].count);
    }
    return QD_OK;
}

static void drop_frames(qd_cli_frames *frames) {
    while (frames->list.count > 0) {
        const qd_cli_frame *frame = &frames->list.items[--frames->list.count];
        qd_capture_destroy(frame->capture);
        qd_free(&frames->memory, frame->body_ids);
    }
}

void qd_cli_frames_close(qd_cli_frames *frames) {
    drop_frames(frames);
    QD_ARRAY_FREE(&frames->memory, &frames->list);
    qd_input_close(&frames->input);
}

qd_status qd_cli_frames_simulate(qd_cli_frames *frames, uint64_t steps, bool keeps_all,
                                 qd_error *error) {
    for (uint64_t step = 1; step <= steps; step++) {
        qd_progress_show(frames->input.name, step, steps);
        QD_TRY(qd_world_step(frames->input.world, error));
        if (!keeps_all) {
            drop_frames(frames);
        }
        if (keeps_all || step == steps) {
            QD_TRY(keep_world(frames, error));
        }
    }
    qd_progress_clear();
    return QD_OK;
}

qd_status qd_cli_frame_build(const qd_cli_frame *frame, qd_broad *broad, qd_error *error) {
    if (frame->capture != NULL) {
        return qd_broad_build_captured(broad, frame->capture, error);
    }
    return qd_broad_build(broad, frame->rows.boxes, frame->rows.count, qd_bounds_in_array, error);
}

double qd_cli_pairs_in_pile(const qd_box_frame *rows) {
    const double possible = (double)rows->count * (rows->count - 1.0) / 2;
    if (possible < PILE_PAIRS) {
        return 0;
    }
    qd_random random = {0};
    uint32_t hits = 0;
    for (uint32_t i = 0; i < PILE_SAMPLES; i++) {
        const uint64_t a = qd_random_bits(&random) % rows->count;
        const uint64_t b = qd_random_bits(&random) % rows->count;
        hits += qd_box_overlaps(rows->boxes[a], rows->boxes[b]);
    }
    const double pairs = possible * hits / PILE_SAMPLES;
    return hits >= LEAST_PILE_HITS && pairs >= PILE_PAIRS ? pairs : 0;
}

void qd_cli_warn_of_pile(const char *name, const qd_box_frame *rows) {
    const double pairs = qd_cli_pairs_in_pile(rows);
    if (pairs > 0) {
        qd_cli_warn("about %.2g pairs overlap in frame %s of %s, so this will take a while; "
                    "`quadrille explain` says why",
                    pairs, rows->label, name);
    }
}

void qd_cli_row_name(void *rows, uint32_t row, qd_text *text) {
    qd_number_text spare;
    qd_text_add(text, "%s", qd_box_frame_id(rows, row, &spare));
}

static void add_body_name(void *ids, uint32_t item, qd_text *text) {
    qd_dump_id_name(((const uint32_t *)ids)[item], text);
}

qd_names qd_cli_frame_names(qd_cli_frame *frame) {
    return frame->body_ids != NULL ? (qd_names){add_body_name, frame->body_ids}
                                   : (qd_names){qd_cli_row_name, &frame->rows};
}

qd_frame_place qd_cli_frame_place(const qd_cli_frame *frame) {
    qd_frame_place place;
    qd_text text = qd_text_over(place.text, sizeof place.text);
    if (frame->body_ids != NULL) {
        qd_text_add(&text, "in step %s", qd_number_exact((double)frame->step).text);
    } else {
        qd_text_add(&text, "in frame %s", frame->rows.label);
    }
    return place;
}
