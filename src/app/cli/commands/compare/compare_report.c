#include "app/cli/commands/compare/compare.h"
#include "app/cli/terminal.h"
#include "base/jobs.h"

#include <math.h>
#include <string.h>

const qd_contender *qd_compare_best(const qd_comparison *comparison) {
    const qd_contender *best = NULL;
    for (uint32_t i = 0; i < comparison->contenders.count; i++) {
        const qd_contender *next = &comparison->contenders.items[i];
        if (next->skipped_ms == 0 && !next->is_wrong &&
            (best == NULL || next->ms.median < best->ms.median)) {
            best = next;
        }
    }
    return best;
}

static json_t *result_as_json(const qd_contender *contender) {
    const char *fault = contender->fault.path[0] != '\0' ? contender->fault.path : NULL;
    return json_pack(
        "{s:s, s:f, s:f, s:f, s:I, s:I, s:I, s:I, s:b, s:s*}", "broad",
        qd_spec_format(&contender->spec).text, "ms_median", contender->ms.median, "ms_p99",
        contender->ms.p99, "ms_max", contender->ms.max, "tests", (json_int_t)contender->tests,
        "pairs", (json_int_t)contender->pairs, "bytes", (json_int_t)contender->bytes, "allocations",
        (json_int_t)contender->allocations, "correct", !contender->is_wrong, "fault", fault);
}

static qd_status print_json(const qd_comparison *comparison, qd_error *error) {
    json_t *results = json_array();
    json_t *skipped = json_array();
    for (uint32_t i = 0; i < comparison->contenders.count; i++) {
        const qd_contender *contender = &comparison->contenders.items[i];
        if (contender->skipped_ms == 0) {
            json_array_append_new(results, result_as_json(contender));
        } else {
            json_array_append_new(
                skipped, json_pack("{s:s, s:f, s:b}", "broad",
                                   qd_spec_format(&contender->spec).text, "estimated_seconds",
                                   contender->skipped_ms / 1000, "stopped", contender->is_stopped));
        }
    }
    const qd_contender *best = qd_compare_best(comparison);
    return qd_cli_print_json(
        json_pack("{s:I, s:I, s:o, s:o, s:s?}", "boxes", (json_int_t)comparison->frames.most_boxes,
                  "frames", (json_int_t)comparison->frame_count, "results", results, "skipped",
                  skipped, "best", best != NULL ? qd_spec_format(&best->spec).text : NULL),
        error);
}

static void print_heading(const qd_comparison *comparison) {
    char line[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(line, sizeof line);
    qd_word_count(&text, comparison->frames.most_boxes, "box, ", "boxes, ");
    qd_word_count(&text, comparison->frame_count, "frame, ", "frames, ");
    qd_word_count(&text, qd_max_u32(1, comparison->def.jobs.lanes), "thread", "threads");
    qd_cli_print_line(stdout, "%s: %s. Times, tests and pairs are for one frame.",
                      comparison->frames.input.name, line);
    if (comparison->frame_count == 1) {
        puts("With one frame, each time is of a build from nothing; a list with a frame column\n"
             "would also show what updating in place and the stationary cache save.");
    }
    putchar('\n');
}

static void print_row(const qd_contender *contender, int width) {
    printf("%-*s", width, qd_spec_format(&contender->spec).text);
    if (contender->is_stopped) {
        printf("  skipped: it was stopped after %.3g seconds, and is slow or in a loop\n",
               contender->skipped_ms / 1000);
        return;
    }
    if (contender->skipped_ms > 0) {
        const double seconds = contender->skipped_ms / 1000;
        const bool in_minutes = seconds >= 120;
        printf("  skipped: it would take about %s %s\n",
               qd_number_grouped((uint64_t)ceil(in_minutes ? seconds / 60 : seconds)).text,
               in_minutes ? "minutes" : "seconds");
        return;
    }
    /* A plugin counts no tests, and allocates for itself. */
    const bool is_open = !contender->spec.algorithm->is_plugin;
    printf(" %9.3f %9.3f %13s %10s %9s %7s  %s\n", contender->ms.median, contender->ms.max,
           is_open ? qd_number_grouped(contender->tests).text : "unknown",
           qd_number_grouped(contender->pairs).text,
           is_open ? qd_number_grouped((contender->bytes + 999) / 1000).text : "unknown",
           is_open ? qd_number_grouped(contender->allocations).text : "unknown",
           contender->is_wrong ? "WRONG" : "right");
}

static void print_table(const qd_comparison *comparison) {
    const qd_contender *contenders = comparison->contenders.items;
    int width = (int)strlen("broad phase");
    for (uint32_t i = 0; i < comparison->contenders.count; i++) {
        width = qd_max_i32(width, (int)strlen(qd_spec_format(&contenders[i].spec).text));
    }
    print_heading(comparison);
    printf("%-*s %9s %9s %13s %10s %9s %7s  %s\n", width, "broad phase", "median ms", "worst ms",
           "tests", "pairs", "memory kB", "allocs", "check");
    for (uint32_t i = 0; i < comparison->contenders.count; i++) {
        print_row(&contenders[i], width);
    }
    const qd_contender *best = qd_compare_best(comparison);
    if (best != NULL) {
        printf("\nFastest: --broad %s\n", qd_spec_format(&best->spec).text);
    } else {
        puts("\nNone ran to the end with the right pairs. Try a larger --limit or fewer --frames.");
    }
}

qd_status qd_compare_report(const qd_comparison *comparison, qd_error *error) {
    qd_progress_clear();
    if (comparison->cli->json) {
        return print_json(comparison, error);
    }
    print_table(comparison);
    return QD_OK;
}
