/* quadrille path */
#include "app/cli/commands/map.h"
#include "app/cli/terminal.h"
#include "base/number.h"
#include "base/os/clock.h"
#include "io/choices.h"
#include "io/maps/movingai.h"

#include <inttypes.h>
#include <math.h>

typedef struct path_settings {
    qd_option_xy from, to;
    const char *scenario;
    int64_t unit;
    bool nearest, smooth;
} path_settings;

static bool is_always_shortest(const qd_path_def *def) {
    return !def->manhattan || def->four_neighbours;
}

static qd_status search(qd_searcher *searcher, const qd_path_def *def, qd_error *error) {
    QD_TRY(qd_searcher_begin(searcher, def, error));
    return qd_searcher_run(searcher, QD_WHOLE_SEARCH, error);
}

static qd_number_text json_figure(const qd_path *path, double figure) {
    return path->state == QD_PATH_FOUND ? qd_number_exact(figure) : (qd_number_text){"null"};
}

static bool reaches_goal(const qd_path_def *def, const qd_path *path) {
    return path->state == QD_PATH_FOUND && path->tiles[path->tile_count - 1].x == def->goal.x &&
           path->tiles[path->tile_count - 1].y == def->goal.y;
}

static void print_tiles_json(const char *key, const qd_tile *tiles, uint32_t count) {
    printf(", \"%s\": [", key);
    for (uint32_t i = 0; i < count; i++) {
        qd_cli_print_json_tile(tiles[i], i == 0);
    }
    putchar(']');
}

static void print_tiles_text(const char *label, const qd_tile *tiles, uint32_t count) {
    printf("%-9s", label);
    for (uint32_t i = 0; i < count; i++) {
        printf(" %d,%d", tiles[i].x, tiles[i].y);
    }
    puts("");
}

static void print_path_json(const qd_path_def *def, const qd_path *path) {
    printf("{\"found\": %s, \"length\": %s, \"cost\": %s, \"expanded\": %" PRIu64
           ", \"always_shortest\": %s",
           path->state == QD_PATH_FOUND ? "true" : "false", json_figure(path, path->length).text,
           json_figure(path, path->cost).text, path->expanded,
           is_always_shortest(def) ? "true" : "false");
    if (def->nearest) {
        printf(", \"reached\": %s", reaches_goal(def, path) ? "true" : "false");
    }
    print_tiles_json("path", path->tiles, path->tile_count);
    if (def->smooth) {
        printf(", \"smooth_length\": %s", json_figure(path, path->smooth_length).text);
        print_tiles_json("waypoints", path->waypoints, path->waypoint_count);
    }
    puts("}");
}

static void print_path_text(const qd_path_def *def, const qd_path *path, const qd_tilemap *map) {
    if (path->state != QD_PATH_FOUND) {
        printf("No path from %d,%d to %d,%d: %s.\n", def->start.x, def->start.y, def->goal.x,
               def->goal.y,
               qd_tilemap_connects(map, def->start, def->goal)
                   ? "every way is too narrow for the unit"
                   : "walls keep them apart");
        return;
    }
    if (!reaches_goal(def, path)) {
        const qd_tile end = path->tiles[path->tile_count - 1];
        printf("%d,%d cannot be reached. The nearest tile that can is %d,%d.\n", def->goal.x,
               def->goal.y, end.x, end.y);
    }
    printf("length    %.5f%s\n", path->length,
           is_always_shortest(def) ? "" : " (Manhattan with 8 neighbours: not always shortest)");
    if (qd_tilemap_has_costs(map)) {
        printf("cost      %.5f\n", path->cost);
    }
    printf("moves     %u\nexpanded  %" PRIu64 "\n", path->tile_count - 1, path->expanded);
    print_tiles_text("path", path->tiles, path->tile_count);
    if (def->smooth) {
        printf("smoothed  %.5f\n", path->smooth_length);
        print_tiles_text("waypoints", path->waypoints, path->waypoint_count);
    }
}

static qd_status run_queries(qd_cli *cli, qd_searcher *searcher, qd_path_def def,
                             const qd_scenario *scenario, qd_error *error) {
    const qd_path *path = qd_searcher_path(searcher);
    uint32_t wrong = 0;
    fputs(cli->json ? "{\"results\": [" : "index,length,expected,expanded,us\n", stdout);
    for (uint32_t i = 0; i < scenario->count && !ferror(stdout); i++) {
        const qd_scenario_query *query = &scenario->items[i];
        def.start = query->start;
        def.goal = query->goal;
        const double began = qd_clock_ms();
        QD_TRY(search(searcher, &def, error));
        const double microseconds = (qd_clock_ms() - began) * 1000;
        const bool is_found = path->state == QD_PATH_FOUND;
        wrong += !is_found || fabs(path->length - query->length) > QD_SCENARIO_TOLERANCE;
        const qd_number_text expected = qd_number_exact(query->length);
        if (cli->json) {
            printf("%s\n{\"index\": %u, \"length\": %s, \"expected\": %s, \"expanded\": %" PRIu64
                   ", \"us\": %.1f}",
                   i > 0 ? "," : "", i, json_figure(path, path->length).text, expected.text,
                   path->expanded, microseconds);
        } else {
            printf("%u,%s,%s,%" PRIu64 ",%.1f\n", i,
                   is_found ? qd_number_exact(path->length).text : "", expected.text,
                   path->expanded, microseconds);
        }
    }
    if (cli->json) {
        printf("], \"queries\": %u, \"wrong\": %u}\n", scenario->count, wrong);
    }
    if (wrong > 0) {
        qd_cli_warn("%u of %u lengths differ from the file's%s", wrong, scenario->count,
                    qd_tilemap_has_costs(cli->map) ? ", which are for a map with no costs"
                    : def.four_neighbours          ? ", which are for 8 neighbours"
                    : def.manhattan ? "; Manhattan with 8 neighbours is not always shortest"
                                    : "");
    }
    cli->check_failed = wrong > 0;
    return QD_OK;
}

static qd_status use_searcher(qd_cli *cli, const path_settings *settings, qd_searcher *searcher,
                              qd_error *error) {
    qd_path_def def = qd_path_def_default();
    QD_TRY(qd_search_options_read(&cli->input, &def, error));
    if (settings->scenario != NULL) {
        qd_memory memory = {0};
        qd_scenario scenario = {0};
        qd_status status =
            qd_scenario_read(settings->scenario, cli->map, &memory, &scenario, error);
        if (status == QD_OK) {
            status = run_queries(cli, searcher, def, &scenario, error);
        }
        QD_ARRAY_FREE(&memory, &scenario);
        return status;
    }
    def.start = qd_tile_of_option(settings->from);
    def.goal = qd_tile_of_option(settings->to);
    def.unit = settings->unit > 0 ? (uint32_t)settings->unit : 1;
    def.nearest = settings->nearest;
    def.smooth = settings->smooth;
    QD_TRY(search(searcher, &def, error));
    const qd_path *path = qd_searcher_path(searcher);
    if (cli->json) {
        print_path_json(&def, path);
    } else {
        print_path_text(&def, path, cli->map);
    }
    cli->check_failed = path->state != QD_PATH_FOUND;
    return QD_OK;
}

static qd_status run(qd_cli *cli, const void *given, qd_error *error) {
    const path_settings *settings = given;
    const int ends = settings->from.is_given + settings->to.is_given;
    if (ends != (settings->scenario != NULL ? 0 : 2)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "path needs either --from X,Y and --to X,Y, or --scen FILE");
    }
    if (settings->scenario != NULL &&
        (settings->unit > 1 || settings->nearest || settings->smooth)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "--unit, --nearest and --smooth go with --from and --to; a scenario's "
                       "lengths are for plain paths");
    }
    QD_TRY(qd_cli_read_map(cli, error));
    qd_searcher *searcher;
    QD_TRY(qd_searcher_create(cli->map, NULL, &searcher, error));
    const qd_status status = use_searcher(cli, settings, searcher, error);
    qd_searcher_destroy(searcher);
    return status;
}

#define AT(field) .offset = offsetof(path_settings, field)

static const qd_option options[] = {
    {"from", "X,Y", "the tile to start on; 0,0 is the top left", QD_OPTION_XY, AT(from)},
    {"to", "X,Y", "the goal", QD_OPTION_XY, AT(to)},
    {"unit", "N", "for a unit of N by N tiles, placed by its top left tile", QD_OPTION_COUNT,
     AT(unit), .least = 1, .most = QD_MAX_MAP_SIDE},
    {"nearest", NULL, "if the goal cannot be reached, go to the nearest tile that can",
     QD_OPTION_FLAG, AT(nearest)},
    {"smooth", NULL, "also give waypoints, joined by straight runs at any angle", QD_OPTION_FLAG,
     AT(smooth)},
    {"scen", "FILE", "run every query of a Moving AI scenario file instead", QD_OPTION_TEXT,
     AT(scenario)},
    {0},
};

const qd_command qd_command_path = {
    .name = "path",
    .operand = "MAP",
    .summary = "Find a shortest path across a tile map.",
    .description =
        "Finds a shortest path. A diagonal costs the root of 2 and never cuts a corner.\n"
        "With --costs it finds a cheapest one: a move costs its length times the cost of\n"
        "the tile that it enters.\n"
        "The status is 1 if there is no path, or if a length differs from the one that\n"
        "the scenario file gives.\n",
    .options = options,
    .shared = QD_OPTIONS_SEARCH | QD_OPTIONS_MAP | QD_OPTIONS_JSON,
    .settings_size = sizeof(path_settings),
    .run = run,
};
