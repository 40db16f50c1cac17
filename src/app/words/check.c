#include "app/words/check.h"

#include "app/words/words.h"

enum {
    CELLS_NAMED = 4
};

static const struct {
    const char *name, *phrase, *advice;
} traits[QD_TRAITS] = {
    [QD_TRAIT_TOUCHES] = {"touch", "only touch",
                          "Compare edges with <= in place of <. If touching is no pair in your "
                          "game, give --touching no."},
    [QD_TRAIT_OUTSIDE] = {"outside", "lie outside the root",
                          "Grow the root to hold every box, or put a box that sticks out of it in "
                          "the nearest cells."},
    [QD_TRAIT_CROSSES] = {"cross", "cross with no corner inside",
                          "Do not look for one box's corners in the other: test whether their "
                          "ranges overlap on x and on y."},
    [QD_TRAIT_STRADDLES] = {"straddle", "straddle a cell's edge",
                            "Put a box in every cell that it reaches into, or keep it in the "
                            "parent and test it against all below."},
    [QD_TRAIT_NEW] = {"stale", "overlap now but did not a frame ago",
                      "Move the boxes first, then update the partition, then look for pairs."},
    [QD_TRAIT_OVERFULL] = {"overfull", "sit in an overfull cell",
                           "A cell that cannot split must keep every box, however many there are."},
};

static const struct {
    const char *phrase, *advice;
} reasons[QD_EXTRA_REASONS] = {
    [QD_EXTRA_SELF] = {"are one and the same box", "Leave a box out of its own query's results."},
    [QD_EXTRA_LAYERS] = {"are kept apart by their layers and masks",
                         "Each must be on a layer in the other's mask."},
    [QD_EXTRA_TOUCHES] = {"only touch",
                          "If touching is a pair in your game, leave out --touching no."},
    [QD_EXTRA_OLD] = {"overlapped a frame ago but do not now",
                      "The pairs may be older than the boxes that are recorded with them."},
    [QD_EXTRA_APART] = {"do not overlap",
                        "Record a pair after the test of its boxes, not each that shares a cell."},
};

const char *qd_trait_name(qd_trait trait) {
    return traits[trait].name;
}

const char *qd_check_kind_name(qd_check_kind kind) {
    static const char *const names[] = {"missed", "extra", "repeated", "passed"};
    return names[kind];
}

static void word_box(const qd_box_frame *frame, uint32_t row, qd_text *text) {
    qd_number_text spare;
    const char *kind = frame->kinds != NULL ? frame->kinds[row] : "";
    qd_text_add(text, "%.100s%s%.100s", kind, *kind != '\0' ? " " : "",
                qd_box_frame_id(frame, row, &spare));
}

static void word_cells(const qd_checker *checker, uint32_t row, qd_text *text) {
    uint32_t count;
    const qd_cell *cells = qd_checker_cells(checker, &count);
    if (count == 0) {
        return;
    }
    uint32_t own[CELLS_NAMED];
    count = qd_checker_cells_of(checker, row, own, CELLS_NAMED);
    qd_number_text spare;
    qd_text_add(text, "\nBox %.100s is in %s",
                qd_box_frame_id(qd_checker_frame(checker), row, &spare),
                count == 0 ? "no cell" : "");
    for (uint32_t i = 0; i < qd_min_u32(count, CELLS_NAMED); i++) {
        qd_text_add(text, "%s", i == 0 ? "" : i + 1 < count ? ", " : ", and ");
        qd_word_cell(text, &cells[own[i]]);
    }
    if (count > CELLS_NAMED) {
        qd_text_add(text, ", and %s more", qd_number_grouped(count - CELLS_NAMED).text);
    }
    qd_text_add(text, ".");
}

static void word_traits(const qd_checker *checker, const qd_check_fault *miss, qd_text *text) {
    /* Beyond the root, a cell's edge is only taken to run on; "in no cell" would contradict it. */
    const bool has_cell = qd_checker_cells_of(checker, miss->pair.a, NULL, 0) > 0 ||
                          qd_checker_cells_of(checker, miss->pair.b, NULL, 0) > 0;
    const char *before = ", which ";
    for (qd_trait trait = 0; trait < QD_TRAIT_OVERFULL; trait++) {
        if ((miss->traits >> trait & 1) && (has_cell || trait != QD_TRAIT_STRADDLES)) {
            qd_text_add(text, "%s%s", before, traits[trait].phrase);
            before = ", and ";
        }
    }
    if (miss->load >= QD_PLAINLY_FULL) {
        qd_text_add(text, "%ssit in a cell of %s boxes", before,
                    qd_number_grouped(miss->load).text);
    }
}

void qd_check_fault_describe(const qd_checker *checker, const qd_check_fault *fault,
                             qd_text *text) {
    static const char *const openings[] = {"the game missed ", "the game reported ",
                                           "the game repeated ", ""};
    const qd_box_frame *frame = qd_checker_frame(checker);
    qd_text_add(text, "%s", openings[fault->kind]);
    word_box(frame, fault->pair.a, text);
    qd_text_add(text, " and ");
    word_box(frame, fault->pair.b, text);
    if (fault->kind == QD_CHECK_MISSED) {
        word_traits(checker, fault, text);
    } else if (fault->kind == QD_CHECK_EXTRA) {
        qd_text_add(text, ", which %s", reasons[fault->reason].phrase);
    } else if (fault->kind == QD_CHECK_PASSED) {
        qd_text_add(text, " passed through each other since the frame before");
    }
    qd_text_add(text, ".");
    if (fault->kind == QD_CHECK_MISSED) {
        word_cells(checker, fault->pair.a, text);
        word_cells(checker, fault->pair.b, text);
    }
}

void qd_check_describe(const qd_check_tally *tally, qd_text *text) {
    const qd_verdict verdict = {.is_right = tally->wrong_frames == 0,
                                .true_pairs = tally->true_pairs,
                                .missed = tally->faults[QD_CHECK_MISSED],
                                .extra = tally->faults[QD_CHECK_EXTRA],
                                .repeated = tally->faults[QD_CHECK_REPEATED]};
    if (tally->frames_with_pairs == 0) {
        qd_text_add(text, "did not record its pairs");
    } else {
        qd_verdict_describe(&verdict, NULL, text);
    }
}

static void word_cause(const qd_likely_cause *cause, bool is_first, qd_text *text) {
    qd_text_add(text, "%s: the missed pairs %s", is_first ? "Likely cause" : "Another likely cause",
                traits[cause->trait].phrase);
    if (cause->trait == QD_TRAIT_OVERFULL) {
        qd_text_add(text, ", of %u boxes or more", cause->load);
    }
    qd_text_add(text, ". The game missed %s of ", qd_number_grouped(cause->missed).text);
    qd_word_count(text, cause->pairs, "such pair", "such pairs");
    if (cause->other_pairs > 0) {
        qd_text_add(text, ", and %s of ",
                    cause->other_missed > 0 ? qd_number_grouped(cause->other_missed).text : "none");
        qd_word_count(text, cause->other_pairs, "other", "others");
    }
    qd_text_add(text, ".\n%s\n", traits[cause->trait].advice);
}

static void word_misses(const qd_check_tally *tally, qd_text *text) {
    qd_likely_cause causes[QD_TRAITS];
    const uint32_t count = qd_likely_causes(tally, causes);
    for (uint32_t i = 0; i < count; i++) {
        word_cause(&causes[i], i == 0, text);
    }
    if (count == 0 && tally->listed_pairs == 0) {
        qd_text_add(text, "The game listed no pair at all. Does it record those that it finds?\n");
    } else if (count == 0) {
        qd_text_add(text, "The missed pairs share no cause that sets them apart from the rest.%s\n",
                    tally->frames_with_cells == 0
                        ? " Record the game's cells too, and more causes can be tried."
                        : "");
    }
}

void qd_check_describe_causes(const qd_check_tally *tally, qd_text *text) {
    if (tally->faults[QD_CHECK_MISSED] > 0) {
        word_misses(tally, text);
    }
    for (qd_extra_reason reason = 0; reason < QD_EXTRA_REASONS; reason++) {
        if (tally->extras[reason] > 0) {
            qd_text_add(text, "In ");
            qd_word_count(text, tally->extras[reason], "extra pair", "extra pairs");
            qd_text_add(text, ", the two %s. %s\n", reasons[reason].phrase, reasons[reason].advice);
        }
    }
    if (tally->faults[QD_CHECK_REPEATED] > 0) {
        qd_text_add(text, "A pair is repeated if it is listed both ways round, or by each cell "
                          "that the two share.\n");
    }
    if (tally->faults[QD_CHECK_PASSED] > 0) {
        qd_word_count(text, tally->faults[QD_CHECK_PASSED], "pair", "pairs");
        qd_text_add(text, " of boxes passed through each other between frames. Take smaller steps, "
                          "or sweep a fast box along its path.\n");
    }
    if (tally->frames_cut_short > 0) {
        qd_text_add(text, "In ");
        qd_word_count(text, tally->frames_cut_short, "frame", "frames");
        qd_text_add(text,
                    ", too many boxes moved far to follow them all. Does each keep its id?\n");
    }
}
