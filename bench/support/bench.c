#include "support/bench.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SAMPLES = 3,
    MOST_SAMPLES = 4096,
    PAIRED_TURNS = 11,
    LABEL_SIZE = 256
};

static const char *wanted_row = "";

static void print_table(const bench_table *table) {
    printf("<!-- table %s -->\n| %s |\n|---|", table->name, table->columns);
    for (const char *bar = table->columns; (bar = strchr(bar, '|')) != NULL; bar++) {
        printf("--:|");
    }
    printf("\n");
    table->run();
    printf("<!-- end %s -->\n\n", table->name);
}

int bench_main(int argc, char **argv, const bench_table *tables, size_t count) {
    const char *wanted_table = argc > 1 ? argv[1] : "";
    wanted_row = argc > 2 ? argv[2] : "";
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (strstr(tables[i].name, wanted_table) != NULL) {
            print_table(&tables[i]);
            found = true;
        }
    }
    if (found) {
        return 0;
    }
    fprintf(stderr, "usage: %s [TABLE [ROW]], where TABLE is one of:\n", argv[0]);
    for (size_t i = 0; i < count; i++) {
        fprintf(stderr, "  %s\n", tables[i].name);
    }
    return 2;
}

bool bench_wants(const char *label, ...) {
    char text[LABEL_SIZE];
    va_list arguments;
    va_start(arguments, label);
    vsnprintf(text, sizeof text, label, arguments);
    va_end(arguments);
    /* "1,000" is not a part of "1,000,000". */
    const char *found = strstr(text, wanted_row);
    const size_t length = strlen(wanted_row);
    return found != NULL && (length == 0 || !isdigit((unsigned char)wanted_row[length - 1]) ||
                             strspn(found + length, ",0123456789") == 0);
}

void bench_row(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("| ");
    vprintf(format, arguments);
    printf(" |\n");
    va_end(arguments);
    fflush(stdout);
}

qd_timing bench_time_prepared(void (*prepare)(void *user), void (*work)(void *user), void *user,
                              double budget_ms) {
    double samples[1 + MOST_SAMPLES]; /* the first is the warm-up */
    size_t count = 0;
    for (double now = 0, deadline = 0;
         count <= LEAST_SAMPLES || (count <= MOST_SAMPLES && now < deadline); count++) {
        if (prepare != NULL) {
            prepare(user);
        }
        const double start = qd_clock_ms();
        work(user);
        now = qd_clock_ms();
        samples[count] = now - start;
        deadline = count == 0 ? now + budget_ms : deadline;
    }
    return qd_timing_of(samples + 1, count - 1);
}

qd_timing bench_time(void (*work)(void *user), void *user, double budget_ms) {
    return bench_time_prepared(NULL, work, user, budget_ms);
}

static double time_turn(bench_side side, double turn_ms) {
    return bench_time_prepared(side.prepare, side.work, side.user, turn_ms).median;
}

double bench_paired_ratio(bench_side above, bench_side below, double turn_ms) {
    double ratios[PAIRED_TURNS];
    for (size_t turn = 0; turn < PAIRED_TURNS; turn++) {
        const double above_ms = time_turn(above, turn_ms);
        ratios[turn] = above_ms / time_turn(below, turn_ms);
    }
    return qd_timing_of(ratios, PAIRED_TURNS).median;
}

bench_text bench_count(uint64_t count) {
    char digits[sizeof(bench_text) / 2];
    const int length = snprintf(digits, sizeof digits, "%llu", (unsigned long long)count);
    bench_text result = {{0}};
    char *next = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = digits[i];
    }
    return result;
}

bench_text bench_figure(double value) {
    if (!isfinite(value)) {
        return (bench_text){"–"};
    }
    const int decimals = value == 0 ? 0 : 2 - (int)floor(log10(fabs(value)));
    if (value > 0 && decimals <= 0) {
        const double unit = pow(10, -decimals);
        return bench_count((uint64_t)(round(value / unit) * unit));
    }
    bench_text result;
    snprintf(result.text, sizeof result.text, "%.*f", qd_max_i32(decimals, 0), value);
    return result;
}

bench_text bench_ratio(double ratio) {
    bench_text result = bench_figure(ratio);
    const size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, "%s", isfinite(ratio) ? "×" : "");
    return result;
}

void bench_check(qd_status status, const qd_error *error) {
    if (status != QD_OK) {
        fprintf(stderr, "the benchmark failed: %s\n", error != NULL ? error->message : "no detail");
        exit(1);
    }
}

void *bench_allocate(size_t count, size_t size) {
    void *block = calloc(count > 0 ? count : 1, size);
    if (block == NULL) {
        fprintf(stderr, "the benchmark ran out of memory\n");
        exit(1);
    }
    return block;
}
