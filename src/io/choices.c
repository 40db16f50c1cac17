#include "io/choices.h"

#include "base/text.h"
#include "io/text/names.h"

#include <string.h>

static const qd_choice SEARCHES[] = {
    [QD_SEARCH_ASTAR] = {"astar", "A*: tries first the tiles that promise the shortest path"},
    [QD_SEARCH_DIJKSTRA] = {"dijkstra", "spreads evenly from the start, blind to the goal"},
    [QD_SEARCH_JPS] = {"jps", "jump point search: A* from corner to corner; 8 neighbours only"},
};

static const qd_choice PATTERNS[] = {
    [QD_PATTERN_INTERLACED] = {"interlaced", "one shared searcher, with a budget each step"},
    [QD_PATTERN_BLOCKING] = {"blocking", "each search whole, in one step, however long it takes"},
    [QD_PATTERN_OFFLOADED] = {"offloaded", "a queue to one worker thread"},
    [QD_PATTERN_POOL] = {"pool", "a queue to several workers that search at once"},
};

static const qd_choice SIGHT_METHODS[] = {
    [QD_SIGHT_SHADOW] = {"shadow", "symmetric shadowcasting: A sees B exactly when B sees A"},
    [QD_SIGHT_RAY] = {"ray", "every tile that the ray between the centres touches"},
    [QD_SIGHT_LINE] = {"line", "the tiles of Bresenham's line"},
};

const qd_choices qd_searches = {"search", SEARCHES, QD_COUNT_OF(SEARCHES)};
const qd_choices qd_patterns = {"pattern", PATTERNS, QD_COUNT_OF(PATTERNS)};
const qd_choices qd_sight_methods = {"sight method", SIGHT_METHODS, QD_COUNT_OF(SIGHT_METHODS)};
const char *const qd_heuristic_names[] = {"octile", "manhattan", "landmarks", NULL};

qd_status qd_choices_find(const qd_choices *choices, const char *name, uint32_t *index,
                          qd_error *error) {
    char buffer[QD_MESSAGE_SIZE];
    qd_text known = qd_text_over(buffer, sizeof buffer);
    for (uint32_t i = 0; i < choices->count; i++) {
        if (strcmp(name, choices->items[i].name) == 0) {
            *index = i;
            return QD_OK;
        }
        const char *separator = i + 1 < choices->count ? ", " : " or ";
        qd_text_add(&known, "%s%s", i > 0 ? separator : "", choices->items[i].name);
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no %s called \"%.60s\"; choose %s",
                   choices->kind, name, buffer);
}

qd_status qd_search_options_read(const qd_input_options *options, qd_path_def *def,
                                 qd_error *error) {
    if (options->search != NULL) {
        uint32_t search;
        QD_TRY(qd_choices_find(&qd_searches, options->search, &search, error));
        def->search = (qd_search)search;
    }
    if (options->neighbours != NULL) {
        def->four_neighbours = strcmp(options->neighbours, "4") == 0;
    }
    if (options->heuristic != NULL) {
        int heuristic;
        QD_TRY(qd_names_choose(qd_heuristic_names, options->heuristic, "heuristic", &heuristic,
                               error));
        def->manhattan = heuristic == 1;
        def->landmarks = heuristic == 2;
        if (def->four_neighbours && heuristic == 0) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "octile distance is for 8 neighbours; 4 use manhattan or landmarks");
        }
    }
    return qd_path_def_check_search(def, error);
}
