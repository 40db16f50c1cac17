#include "app/words/words.h"
#include "geom/box.h"

#include <string.h>

enum {
    FINDING_SIZE = 512 /* so that long names do not crowd out the advice */
};

static const char TRY_AUTO[] = "Try the auto broad phase, or let compare find the fastest.";

/* A cause is a group of boxes, `one` or `many`, or else a fault of the `whole`. */
static const struct {
    const char *name, *one, *many, *whole, *advice;
} CAUSES[] = {
    [QD_CAUSE_NONE] = {.name = "none"},
    [QD_CAUSE_BRUTE_FORCE] = {.name = "brute-force",
                              .whole = "Brute force tests every box against every other",
                              .advice = TRY_AUTO},
    [QD_CAUSE_LONG_BOXES] = {"long-boxes", "long, thin box, such as a wall,",
                             "long, thin boxes, such as walls,", NULL,
                             "Cut long boxes into shorter pieces, or try the bvh broad phase, "
                             "which files each box once."},
    [QD_CAUSE_LARGE_BOXES] =
        {"large-boxes", "very large box", "very large boxes", NULL,
         "Try the bvh broad phase, which files each box once, or test the largest boxes yourself."},
    [QD_CAUSE_PILE] =
        {"pile", "box", "boxes in a pile on one spot", NULL,
         "No algorithm can part boxes that overlap. Spread them out, or leave out those that are "
         "not in play: pooled objects parked on one spot are a usual cause."},
    [QD_CAUSE_OUTLIER] = {"outlier", "far outlier", "far outliers", NULL,
                          "Remove or clamp what has left the world, or allow a greater depth."},
    [QD_CAUSE_PARAMETER] = {.name = "parameter"},
    [QD_CAUSE_CROWDING] = {.name = "crowding",
                           .whole = "The structure parts these boxes poorly",
                           .advice = TRY_AUTO},
    [QD_CAUSE_ROUNDING] = {.name = "crowding",
                           .whole =
                               "Many boxes lie so far from the rest that floats cannot part them",
                           .advice = "Give each distant group a broad phase of its own."},
};

const char *qd_cause_name(qd_cause cause) {
    return CAUSES[cause].name;
}

static void word_worst(const qd_broad *broad, const qd_finding *finding, const qd_names *names,
                       qd_text *text) {
    qd_text_add(text, finding->worst_count == 1 ? " It is box " : " The worst are boxes ");
    qd_word_items(text, names, finding->worst, finding->worst_count);
    qd_text_add(text, finding->worst_count == 1 ? ", which is " : "; the first is ");
    if (finding->cause == QD_CAUSE_OUTLIER) {
        qd_text_add(text, "%s away from the middle of the rest.",
                    qd_word_length(finding->first_distance).text);
        return;
    }
    const qd_vec2 size = qd_box_size(qd_broad_item_box(broad, finding->worst[0]));
    qd_text_add(text, "%s by %s, overlaps ", qd_word_length(size.x).text,
                qd_word_length(size.y).text);
    qd_word_count(text, finding->first_overlaps, "box", "boxes");
    qd_text_add(text, " and takes part in ");
    qd_word_count(text, finding->first_tests, "test.", "tests.");
}

static void word_setting(const qd_spec *spec, double side, const qd_finding *finding,
                         qd_text *text) {
    const int cell = qd_spec_find(spec, "cell");
    if (cell >= 0 && spec->parameters[cell] != spec->algorithm->parameters[cell].usual) {
        const double size = spec->parameters[cell];
        qd_text_add(text, "The cell size, %s, is too %s for boxes about %s across.",
                    qd_word_length(size).text, size > side ? "large" : "small",
                    qd_word_length(side).text);
    } else {
        qd_text_add(text, "The parameters of %s do not suit these boxes.",
                    qd_spec_format(spec).text);
    }
    qd_text_add(text, " That takes %s tests in %s cells, against %s in %s by default.",
                qd_number_grouped(finding->cost.tests).text,
                qd_number_grouped(finding->cost.cells).text,
                qd_number_grouped(finding->usual_cost.tests).text,
                qd_number_grouped(finding->usual_cost.cells).text);
}

static void word_finding(const qd_broad *broad, const qd_diagnosis *diagnosis,
                         const qd_finding *finding, const qd_names *names, qd_text *text) {
    const qd_cause cause = finding->cause;
    if (cause == QD_CAUSE_PARAMETER) {
        word_setting(qd_broad_spec(broad), diagnosis->usual_side, finding, text);
    } else if (CAUSES[cause].whole != NULL) {
        qd_text_add(text, "%s: %s of the tests find nothing.", CAUSES[cause].whole,
                    qd_word_share(finding->share).text);
    } else {
        qd_word_count(text, finding->boxes, CAUSES[cause].one, CAUSES[cause].many);
        if (cause == QD_CAUSE_PILE) {
            qd_text_add(text, ", at x %s and y %s,", qd_word_length(diagnosis->pile.x).text,
                        qd_word_length(diagnosis->pile.y).text);
        }
        qd_text_add(text, " cause%s %s of the tests.", finding->boxes == 1 ? "s" : "",
                    qd_word_share(finding->share).text);
    }
    if (finding->worst_count > 0) {
        word_worst(broad, finding, names, text);
    }
}

static void word_advice(const char *algorithm, qd_cause cause, qd_text *text) {
    const bool is_size = cause == QD_CAUSE_LONG_BOXES || cause == QD_CAUSE_LARGE_BOXES;
    if (cause == QD_CAUSE_PARAMETER) {
        qd_text_add(text, "Try plain %s, or let compare --tune find the best values.\n", algorithm);
    } else if (is_size && strcmp(algorithm, "bvh") == 0) {
        qd_text_add(text, "Cut such boxes into smaller pieces.\n");
    } else {
        qd_text_add(text, "%s\n", CAUSES[cause].advice);
    }
}

void qd_diagnosis_describe(const qd_broad *broad, const qd_diagnosis *diagnosis,
                           const qd_names *names, qd_text *text) {
    if (diagnosis->uncached > 0) {
        qd_text_add(text, "The stationary cache answers for ");
        qd_word_count(text, diagnosis->uncached, "box", "boxes");
        qd_text_add(text, "; what follows is the work without it.\n");
    }
    if (diagnosis->tests > 0) {
        qd_word_count(text, diagnosis->tests, "test found ", "tests found ");
    } else {
        qd_text_add(text, "It found ");
    }
    qd_word_count(text, diagnosis->pairs, "pair.\n", "pairs.\n");
    if (diagnosis->cause == QD_CAUSE_NONE) {
        qd_text_add(text, "Nothing here wastes much work.\n");
    }
    for (uint32_t i = 0; i < diagnosis->finding_count; i++) {
        const qd_finding *finding = &diagnosis->findings[i];
        char what[FINDING_SIZE];
        qd_text line = qd_text_over(what, sizeof what);
        word_finding(broad, diagnosis, finding, names, &line);
        qd_text_add(text, "%s%s\n", finding->is_costly ? "" : "Worth knowing: ", what);
        if (finding->is_costly || i == 0) {
            qd_text_add(text, "What to try%s: ", finding->is_costly ? "" : ", should that grow");
            word_advice(qd_broad_spec(broad)->name, finding->cause, text);
        }
    }
}
