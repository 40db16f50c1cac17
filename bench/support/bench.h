/* What the benchmark programs share: choosing tables, timing, and printing Markdown.
 *
 * A program prints named tables and nothing else. `bench_NAME [TABLE [ROW]]` runs only the tables
 * whose name contains TABLE, and the rows whose label contains ROW. scripts/bench copies each table
 * into the docs, between the two comments that carry its name. */
#ifndef QD_BENCH_SUPPORT_BENCH_H
#define QD_BENCH_SUPPORT_BENCH_H

#include "base/compiler.h"
#include "base/os/clock.h"

#include <quadrille/base.h>

typedef struct bench_table {
    const char *name;    /* unique among all programs, such as "step-peers" */
    const char *columns; /* "bodies | ms | ratio" */
    void (*run)(void);   /* measures, and calls bench_row */
} bench_table;

/* The whole of a program's main. */
int bench_main(int argc, char **argv, const bench_table *tables, size_t count);

/* Whether the command line asks for the row with this label. */
bool bench_wants(const char *label, ...) QD_PRINTF(1, 2);
/* Prints one row; the cells are split by " | ". */
void bench_row(const char *format, ...) QD_PRINTF(1, 2);

/* Calls `work` once to warm up, then for about `budget_ms` and at least three times. */
qd_timing bench_time(void (*work)(void *user), void *user, double budget_ms);

/* The same, calling `prepare` before each, off the clock. */
qd_timing bench_time_prepared(void (*prepare)(void *user), void (*work)(void *user), void *user,
                              double budget_ms);

/* One side of a ratio. `prepare` may be NULL. */
typedef struct bench_side {
    void (*prepare)(void *user);
    void (*work)(void *user);
    void *user;
} bench_side;

/* The time of `above` over that of `below`. They take turns of about `turn_ms`, and the result is
 * the median of the turns' ratios, so that a busy spell on the machine falls on both. */
double bench_paired_ratio(bench_side above, bench_side below, double turn_ms);

/* Text for a cell, as in bench_row("%s", bench_figure(ms).text). */
typedef struct bench_text {
    char text[48];
} bench_text;

/* Three significant digits, with commas for thousands; a dash for NaN, which stands for a peer that
 * is not installed. */
bench_text bench_figure(double value);
/* Every digit, with commas. */
bench_text bench_count(uint64_t count);
/* "12.3×". */
bench_text bench_ratio(double ratio);

/* Ends the program with the error's message unless `status` is QD_OK. `error` may be NULL. */
void bench_check(qd_status status, const qd_error *error);
/* Zeroed memory, or the end of the program. */
void *bench_allocate(size_t count, size_t size);

#endif
