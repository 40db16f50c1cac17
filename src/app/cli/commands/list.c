/* quadrille list */
#include "app/cli/help.h"
#include "app/cli/terminal.h"
#include "io/choices.h"
#include "io/scenes/scene.h"

#include <quadrille/inspect.h>

static json_t *entry(const char *name, const char *summary) {
    return json_pack("{ss ss}", "name", name, "summary", summary);
}

static json_t *scene_entries(void) {
    qd_built_in_scene scenes[QD_MAX_BUILT_IN_SCENES];
    json_t *list = json_array();
    for (uint32_t i = 0, count = qd_scenes_built_in(scenes); i < count; i++) {
        json_array_append_new(list, entry(scenes[i].name, scenes[i].note));
    }
    return list;
}

static json_t *broad_entries(const qd_broad_plugin *plugin) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < qd_spec_count(plugin); i++) {
        const qd_spec spec = qd_spec_at(i, plugin);
        const qd_algorithm_info *algorithm = spec.algorithm;
        json_t *parameters = json_array();
        for (uint32_t p = 0; p < algorithm->parameter_count; p++) {
            const qd_parameter *parameter = &algorithm->parameters[p];
            json_array_append_new(parameters,
                                  json_pack("{ss ss sf sf sf}", "name", parameter->key, "summary",
                                            parameter->summary, "default", parameter->usual,
                                            "least", parameter->least, "most", parameter->most));
        }
        json_t *item = entry(spec.name, algorithm->summary);
        json_object_set_new(item, "parameters", parameters);
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *solver_entries(void) {
    return json_pack("[oo]",
                     entry(qd_solver_names[QD_SOLVER_STEPPED],
                           "moves everything by dt, then mends the overlaps"),
                     entry(qd_solver_names[QD_SOLVER_EXACT],
                           "takes each collision at its true time; no free polygons or agents"));
}

static json_t *choice_entries(const qd_choices *choices) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < choices->count; i++) {
        json_array_append_new(list, entry(choices->items[i].name, choices->items[i].summary));
    }
    return list;
}

static const char *text_of(const json_t *item, const char *key) {
    return json_string_value(json_object_get(item, key));
}

static void print_entries(const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const json_t *parameters = json_object_get(item, "parameters");
        qd_help_row(text_of(item, "name"), text_of(item, "summary"));
        for (size_t p = 0; p < json_array_size(parameters); p++) {
            const json_t *parameter = json_array_get(parameters, p);
            char label[64];
            snprintf(label, sizeof label, "  %s=%g", text_of(parameter, "name"),
                     json_number_value(json_object_get(parameter, "default")));
            qd_help_row(label, text_of(parameter, "summary"));
        }
    }
}

static qd_status run(qd_cli *cli, const void *settings, qd_error *error) {
    (void)settings;
    qd_spec unused;
    QD_TRY(qd_spec_parse(cli->input.broad, cli->plugin, &unused, error));
    const struct {
        const char *key, *title;
        json_t *entries;
    } sections[] = {
        {"scenes", "Scenes", scene_entries()},
        {"broad_phases",
         "Broad phases (--broad NAME:key=value,...; each takes cache=auto, on or off)",
         broad_entries(cli->plugin)},
        {"solvers", "Solvers (--solver)", solver_entries()},
        {"searches", "Searches (--search)", choice_entries(&qd_searches)},
        {"patterns", "Search patterns (--pattern)", choice_entries(&qd_patterns)},
        {"sight_methods", "Sight methods (--method)", choice_entries(&qd_sight_methods)},
    };
    json_t *all = json_object();
    for (size_t i = 0; i < QD_COUNT_OF(sections); i++) {
        if (!cli->json) {
            printf("%s%s:\n", i > 0 ? "\n" : "", sections[i].title);
            print_entries(sections[i].entries);
        }
        json_object_set_new(all, sections[i].key, sections[i].entries);
    }
    if (cli->json) {
        return qd_cli_print_json(all, error);
    }
    json_decref(all);
    return QD_OK;
}

const qd_command qd_command_list = {
    .name = "list",
    .summary = "Name the scenes, broad phases, solvers and searches.",
    .description =
        "Names the built-in scenes, the broad phases with their parameters and defaults,\n"
        "the solvers, the searches, the search patterns and the sight methods.\n",
    .shared = QD_OPTIONS_BROAD | QD_OPTIONS_JSON,
    .run = run,
};
