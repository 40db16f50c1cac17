#include "io/search_options.h"

#include "base/error.h"
#include "io/choices.h"
#include "io/text/names.h"

#include <string.h>

const char *const qd_heuristic_names[] = {"octile", "manhattan", NULL};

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
        def->manhattan = heuristic != 0;
        if (def->four_neighbours && !def->manhattan) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "octile distance is for 8 neighbours; 4 use manhattan");
        }
    }
    return qd_path_def_check_search(def, error);
}
