/* A polyline's hierarchy against a plain list of segments. */
#include "base/random.h"
#include "geom/polyline.h"
#include "geom/spiral.h"
#include "support/bench.h"

#include <stdlib.h>

enum {
    SEGMENTS = 1000000,
    QUERIES = 100000, /* enough that their nodes do not all stay in the cache */
    SCANNED_QUERIES = 100,
    BUDGET_MS = 300
};

static const double RADIUS = 1;

typedef struct path {
    qd_vec2 *points;
    uint32_t segment_count;
    qd_segment *segments;
    qd_box bounds;
    qd_polyline *polyline;
    qd_vec2 *queries;
    uint32_t inside;
} path;

/* The snake scene's spiral, whose segments are far shorter than its radius; or a walk of unit steps
 * in random directions, which crosses itself all the time. */
static path make_path(bool is_spiral, uint32_t segments) {
    path made = {bench_allocate(segments + 1, sizeof(qd_vec2)), segments};
    qd_polyline *spiral;
    bench_check(qd_spiral_polyline(&(qd_spiral){{{0, 0}, {1520, 920}}, 4, segments}, RADIUS, NULL,
                                   &spiral, NULL),
                NULL);
    qd_random random = {1};
    for (uint32_t i = 0; i <= segments; i++) {
        made.points[i] = is_spiral || i == 0
                             ? spiral->points[i]
                             : qd_add(made.points[i - 1], qd_random_direction(&random));
    }
    qd_polyline_destroy(spiral);
    return made;
}

static void free_path(path *p) {
    free(p->points);
    free(p->segments);
    free(p->queries);
    qd_polyline_destroy(p->polyline);
}

static void build_list(void *user) {
    path *p = user;
    free(p->segments);
    qd_segment *segments = malloc(p->segment_count * sizeof *segments);
    if (segments == NULL) {
        abort();
    }
    const qd_vec2 *points = p->points;
    qd_box bounds = qd_box_of_point(points[0]);
    for (size_t i = 0; i < p->segment_count; i++) {
        segments[i] = (qd_segment){points[i], points[i + 1]};
        bounds = qd_box_union(bounds, qd_box_of_point(points[i + 1]));
    }
    p->segments = segments;
    p->bounds = bounds;
}

static void build_hierarchy(void *user) {
    path *p = user;
    qd_polyline_destroy(p->polyline);
    bench_check(
        qd_polyline_create(p->points, p->segment_count + 1, RADIUS, NULL, &p->polyline, NULL),
        NULL);
}

static void compare_builds(void) {
    for (uint32_t segments = SEGMENTS / 100; segments <= SEGMENTS; segments *= 10) {
        if (bench_wants("%u", segments)) {
            path p = make_path(false, segments);
            const double plain = bench_time(build_list, &p, BUDGET_MS).median;
            const double tree = bench_time(build_hierarchy, &p, BUDGET_MS).median;
            bench_row("%s | %s | %s | %s", bench_count(segments).text, bench_figure(plain).text,
                      bench_figure(tree).text, bench_ratio(tree / plain).text);
            free_path(&p);
        }
    }
}

/* The same test of a segment as the hierarchy's, and it too stops at the first hit. */
static bool scan_contains(const path *p, qd_vec2 point) {
    for (uint32_t i = 0; i < p->segment_count; i++) {
        if (qd_segment_distance_squared(p->segments[i], point) <= RADIUS * RADIUS) {
            return true;
        }
    }
    return false;
}

/* A scan tuned for this one query: it dismisses most segments by the distance to their line. */
static bool tuned_scan_contains(const path *p, qd_vec2 point) {
    for (const qd_segment *s = p->segments; s < p->segments + p->segment_count; s++) {
        const qd_vec2 along = qd_sub(s->to, s->from);
        const double aside = qd_cross(along, qd_sub(point, s->from));
        if (aside * aside <= RADIUS * RADIUS * qd_dot(along, along) &&
            qd_segment_distance_squared(*s, point) <= RADIUS * RADIUS) {
            return true;
        }
    }
    return false;
}

static void query_hierarchy(void *user) {
    path *p = user;
    for (uint32_t i = 0; i < QUERIES; i++) {
        p->inside += qd_polyline_contains(p->polyline, p->queries[i]);
    }
}

/* Milliseconds a query. */
static double time_and_check_scan(const path *p, bool (*scan)(const path *p, qd_vec2 point)) {
    bool answers[SCANNED_QUERIES];
    const double start = qd_clock_ms();
    for (uint32_t i = 0; i < SCANNED_QUERIES; i++) {
        answers[i] = scan(p, p->queries[i]);
    }
    const double elapsed = qd_clock_ms() - start;
    for (uint32_t i = 0; i < SCANNED_QUERIES; i++) {
        if (answers[i] != qd_polyline_contains(p->polyline, p->queries[i])) {
            bench_check(QD_ERROR_INPUT, &(qd_error){.message = "the scan's answer differs"});
        }
    }
    return elapsed / SCANNED_QUERIES;
}

static void choose_queries(path *p, bool is_near) {
    qd_random random = {2};
    p->queries = bench_allocate(QUERIES, sizeof *p->queries);
    for (uint32_t i = 0; i < QUERIES; i++) {
        const qd_vec2 vertex = p->points[qd_random_below(&random, p->segment_count)];
        const qd_box box = is_near ? qd_box_grown(qd_box_of_point(vertex), 2 * RADIUS) : p->bounds;
        p->queries[i].x = qd_random_between(&random, box.min.x, box.max.x);
        p->queries[i].y = qd_random_between(&random, box.min.y, box.max.y);
    }
}

static void compare_queries(void) {
    for (uint32_t row = 0; row < 4; row++) {
        const bool is_spiral = row < 2;
        const bool is_near = row % 2 == 0;
        const char *name = is_spiral ? "spiral" : "random walk";
        const char *where = is_near ? "near the path" : "anywhere in its bounds";
        if (!bench_wants("%s %s", name, where)) {
            continue;
        }
        path p = make_path(is_spiral, SEGMENTS);
        build_list(&p);
        build_hierarchy(&p);
        choose_queries(&p, is_near);
        const double scan = time_and_check_scan(&p, scan_contains);
        const double tuned = time_and_check_scan(&p, tuned_scan_contains);
        const double tree = bench_time(query_hierarchy, &p, BUDGET_MS).median / QUERIES;
        bench_row("%s | %s | %s | %s | %s | %s", name, where, bench_figure(scan * 1e3).text,
                  bench_figure(tree * 1e3).text, bench_ratio(scan / tree).text,
                  bench_ratio(tuned / tree).text);
        free_path(&p);
    }
}

int main(int argc, char **argv) {
    const bench_table tables[] = {
        {"polyline-build", "segments | plain pass, ms | hierarchy, ms | ratio", compare_builds},
        {"polyline-contains",
         "path | points | scan, µs | hierarchy, µs | faster by | against a tuned scan",
         compare_queries},
    };
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
