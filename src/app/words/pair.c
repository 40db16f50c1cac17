/* Why two boxes were or were not tested. */
#include "app/words/words.h"
#include "base/error.h"

static void word_nearest(uint32_t item, const qd_nearest_cell *nearest, bool was_tested,
                         const qd_names *names, qd_text *text) {
    qd_word_item(text, names, item);
    qd_text_add(text, nearest->among > 1 && !was_tested ? " comes no nearer than " : " is in ");
    qd_word_cell(text, &nearest->cell);
}

static void word_cached(const qd_explanation *why, qd_pair pair, const qd_names *names,
                        qd_text *text) {
    const bool is_a = why->reason == QD_REASON_A_CACHED;
    qd_text_add(text, "the stationary cache %s ", why->tests > 0 ? "lists" : "does not list");
    qd_word_item(text, names, is_a ? pair.a : pair.b);
    qd_text_add(text, " as near ");
    qd_word_item(text, names, is_a ? pair.b : pair.a);
    if (why->tests > 0) {
        qd_text_add(text, ", in ");
        qd_word_cell(text, &why->meeting);
    }
}

static void word_reason(const qd_explanation *why, const char *algorithm, qd_pair pair,
                        const qd_names *names, qd_text *text) {
    const bool was_tested = why->tests > 0;
    if (why->reason == QD_REASON_BOTH_STATIC) {
        qd_text_add(text, "both are static");
    } else if (why->reason == QD_REASON_BOTH_CACHED) {
        qd_text_add(text, "neither has moved, so the cache knows the answer");
    } else if (why->reason == QD_REASON_BRUTE_FORCE) {
        qd_text_add(text, "%s tests every pair", algorithm);
    } else if (why->reason == QD_REASON_A_CACHED || why->reason == QD_REASON_B_CACHED) {
        word_cached(why, pair, names, text);
    } else if (why->reason == QD_REASON_SAME_CELL) {
        qd_text_add(text, "both are in ");
        qd_word_cell(text, &why->a.cell);
        qd_text_add(text, was_tested ? ", which holds " : ", but not near enough among its ");
        qd_word_count(text, why->a.cell.load, "box", "boxes");
    } else if (why->reason == QD_REASON_OTHER_CELLS) {
        qd_text_add(text, was_tested ? "the search reaches from one's cell into the other's: "
                                     : "they share no cell: ");
        word_nearest(pair.a, &why->a, was_tested, names, text);
        qd_text_add(text, ", while ");
        word_nearest(pair.b, &why->b, was_tested, names, text);
    } else if (was_tested) {
        qd_text_add(text,
                    "the scanline crosses both at once, and the interval tree does not part them");
    } else if (why->reason == QD_REASON_INTERVAL_TREE) {
        qd_text_add(text,
                    "the interval tree files them apart, though the scanline crosses both at once");
    } else {
        qd_text_add(text, "the scanline, moving along %s, leaves one before it meets the other",
                    why->reason == QD_REASON_APART_ON_Y ? "y" : "x");
    }
}

static void word_outcome(const qd_explanation *why, const char *boxes, qd_text *text) {
    if (why->is_pair) {
        qd_text_add(text, "; %s overlap%s.", boxes,
                    why->reports == 0   ? ", but the pair was missed"
                    : why->reports == 1 ? ""
                                        : ", but the pair was reported more than once");
    } else if (why->overlaps) {
        qd_text_add(text, "; %s overlap, but two static boxes are never a pair.", boxes);
    } else {
        qd_text_add(text, "; %s do not overlap, being %s apart%s.", boxes,
                    qd_word_length(why->gap).text,
                    why->reports > 0 ? ", but were reported as a pair" : "");
    }
}

qd_status qd_pair_describe(qd_broad *broad, qd_pair pair, const qd_names *names, bool are_bodies,
                           qd_text *text, qd_error *error) {
    qd_explanation why;
    QD_TRY(qd_broad_explain_pair(broad, pair, &why, error));
    const char *algorithm = qd_broad_spec(broad)->name;
    qd_text_add(text, are_bodies ? "The boxes of " : "Boxes ");
    qd_word_items(text, names, (const uint32_t[]){pair.a, pair.b}, 2);
    if (why.reason == QD_REASON_UNKNOWN) {
        qd_text_add(text, " were %sreported by %s, which does not show its tests",
                    why.reports > 0 ? "" : "not ", algorithm);
    } else {
        qd_text_add(text, " were %stested", why.tests > 0 ? "" : "not ");
        if (why.tests > 1) {
            qd_text_add(text, " %u times", why.tests);
        }
        qd_text_add(text, ", because ");
        word_reason(&why, algorithm, pair, names, text);
    }
    word_outcome(&why, are_bodies ? "the boxes" : "they", text);
    return QD_OK;
}
