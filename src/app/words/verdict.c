#include "app/words/words.h"

static void word_example(const qd_verdict *verdict, qd_fault_kind kind, const qd_names *names,
                         qd_text *text) {
    for (uint32_t i = 0; i < verdict->fault_count; i++) {
        const qd_fault *fault = &verdict->faults[i];
        if (fault->kind == kind) {
            qd_text_add(text, ", such as ");
            qd_word_items(text, names, (const uint32_t[]){fault->pair.a, fault->pair.b}, 2);
            return;
        }
    }
}

void qd_verdict_describe(const qd_verdict *verdict, const qd_names *names, qd_text *text) {
    const size_t start = text->length;
    const char *least = verdict->is_partial ? "at least " : "";
    if (verdict->is_right) {
        qd_text_add(text, "found the same ");
        qd_word_count(text, verdict->true_pairs, "pair as brute force", "pairs as brute force");
    }
    if (verdict->missed > 0) {
        qd_text_add(text, "missed %s%s of ", least, qd_number_grouped(verdict->missed).text);
        qd_word_count(text, verdict->true_pairs, "pair", "pairs");
        word_example(verdict, QD_FAULT_MISSED, names, text);
    }
    if (verdict->extra > 0) {
        qd_text_add(text, "%sreported %s", text->length > start ? "; " : "", least);
        qd_word_count(text, verdict->extra, "extra pair", "extra pairs");
        word_example(verdict, QD_FAULT_EXTRA, names, text);
    }
    if (verdict->repeated > 0) {
        qd_text_add(text, "%srepeated %s", text->length > start ? "; " : "", least);
        qd_word_count(text, verdict->repeated, "pair", "pairs");
        word_example(verdict, QD_FAULT_REPEATED, names, text);
    }
    if (verdict->nonsense > 0) {
        qd_text_add(text, "%sreported ", text->length > start ? "; " : "");
        qd_word_count(text, verdict->nonsense, "pair", "pairs");
        qd_text_add(text, " of a box with itself or with a number out of range");
    }
    if (text->length == start) {
        qd_text_add(text, "gave wrong pairs, and then other ones when asked again");
    }
}
