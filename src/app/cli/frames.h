/* Frames of boxes from any INPUT, kept so that many broad phases can be given the same ones. */
#ifndef QD_APP_CLI_FRAMES_H
#define QD_APP_CLI_FRAMES_H

#include "app/cli/input.h"
#include "app/words/words.h"
#include "base/array.h"

typedef struct qd_cli_frame {
    qd_box_frame rows;
    /* A world's boxes are given to a broad phase as the world gives them. NULL for a box list. */
    qd_capture *capture;
    uint32_t *body_ids;
    uint64_t step;
} qd_cli_frame;

typedef struct qd_cli_frames {
    qd_memory memory;
    qd_input input;
    QD_ARRAY(qd_cli_frame) list;
    uint32_t most_boxes;
} qd_cli_frames;

/* Opens the input, with every frame of a box list, or a world's present one. Close it even after a
 * failure. */
qd_status qd_cli_frames_open(qd_cli *cli, qd_cli_frames *frames, qd_error *error);
void qd_cli_frames_close(qd_cli_frames *frames);

/* Steps the world `steps` times, keeping either every frame or only the last. */
qd_status qd_cli_frames_simulate(qd_cli_frames *frames, uint64_t steps, bool keeps_all,
                                 qd_error *error);

qd_status qd_cli_frame_build(const qd_cli_frame *frame, qd_broad *broad, qd_error *error);

/* About how many pairs overlap, if so many that going through them takes long; otherwise 0. */
double qd_cli_pairs_in_pile(const qd_box_frame *rows);
void qd_cli_warn_of_pile(const char *name, const qd_box_frame *rows);

qd_names qd_cli_frame_names(qd_cli_frame *frame);
/* Fits qd_names, over a qd_box_frame. */
void qd_cli_row_name(void *rows, uint32_t row, qd_text *text);

/* The qd_option for a qd_touching at `field_offset`. */
#define QD_TOUCHING_OPTION(field_offset)                                                           \
    {                                                                                              \
        .name = "touching", .value = "WORD", .help = "whether boxes that only touch are a pair",   \
        .kind = QD_OPTION_CHOICE, .offset = (field_offset), .choices = (const char *const[]) {     \
            "yes", "no", NULL                                                                      \
        }                                                                                          \
    }

typedef struct qd_frame_place {
    char text[96];
} qd_frame_place;

/* "in frame 3" or "in step 3". */
qd_frame_place qd_cli_frame_place(const qd_cli_frame *frame);

#endif
