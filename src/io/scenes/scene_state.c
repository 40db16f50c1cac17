/* A saved scene's "state", and the agents, who are part of it. */
#include "io/scenes/scene_reader.h"

#include "io/choices.h"
#include "io/scenes/scene_fields.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static void read_id_run(void *user, const qd_json *item) {
    qd_scene_reader *reader = user;
    const qd_id_run last =
        reader->ids.count > 0 ? reader->ids.items[reader->ids.count - 1] : (qd_id_run){0, 0};
    const qd_json first = qd_json_item(item, 0);
    const qd_json count = qd_json_item(item, 1);
    qd_id_run run = {(uint32_t)qd_json_as_count(&first, QD_FIRST_WALL_ID - 1, 0), 0};
    run.count = (uint32_t)qd_json_as_count(&count, QD_FIRST_WALL_ID - run.first, 0);
    if (run.count == 0 || run.first < last.first + last.count) {
        qd_json_refuse(item, "must be [first id, how many], after the ids before it");
    } else if (!QD_ARRAY_PUSH(&reader->memory, &reader->ids, run)) {
        qd_json_blame(item, QD_FAIL_MEMORY(reader->error));
    }
}

void qd_scene_read_ids(qd_scene_reader *reader, const qd_json *state) {
    static const char *const keys[] = {"steps",
                                       "ids",
                                       "next_id",
                                       "random",
                                       "virial",
                                       "collisions",
                                       "free_collisions",
                                       "wall_collisions",
                                       "agents",
                                       "exact_clock",
                                       "time_offset",
                                       "handles",
                                       "touches",
                                       "fields",
                                       NULL};
    const qd_json ids = qd_json_member(state, "ids");
    qd_json_check_keys(state, keys);
    qd_json_each(&ids, read_id_run, reader);
}

static void read_progress(const qd_scene_reader *reader, const qd_json *state,
                          qd_world_progress *progress) {
    const qd_world_def *def = qd_world_get_def(reader->world);
    const uint64_t most = QD_MAX_WHOLE_NUMBER;
    progress->steps = qd_json_count(state, "steps", most, 0);
    progress->time_offset =
        qd_json_number(state, "time_offset", (qd_interval){-DBL_MAX, DBL_MAX}, 0) +
        (double)progress->steps * (reader->own_dt - def->dt);
    progress->next_id = qd_max_u32(qd_world_next_id(reader->world),
                                   (uint32_t)qd_json_count(state, "next_id", QD_FIRST_WALL_ID, 0));
    progress->collisions = qd_json_count(state, "collisions", most, 0);
    progress->free_collisions = qd_json_count(state, "free_collisions", most, 0);
    progress->wall_collisions = qd_json_count(state, "wall_collisions", most, 0);
    progress->virial = qd_json_number(state, "virial", (qd_interval){-DBL_MAX, DBL_MAX}, 0);
    progress->random.state = def->seed;
    const char *random = qd_json_text(state, "random", NULL);
    if (random != NULL && strlen(random) == 16 && strspn(random, "0123456789abcdef") == 16) {
        progress->random.state = strtoull(random, NULL, 16);
    } else if (random != NULL) {
        const qd_json place = qd_json_member(state, "random");
        qd_json_refuse_value(&place, "16 hexadecimal digits");
    }
}

static uint32_t read_choice(const qd_json *agents, const char *key, const qd_choices *choices) {
    const qd_json place = qd_json_member(agents, key);
    const char *name = qd_json_text(agents, key, NULL);
    uint32_t index = 0;
    if (name != NULL) {
        qd_json_blame(&place, qd_choices_find(choices, name, &index, agents->document->error));
    }
    return index;
}

static qd_agents_def read_agents_def(const qd_json *agents) {
    static const char *const keys[] = {"count",      "speed",     "radius",  "search", "pattern",
                                       "neighbours", "heuristic", "workers", "budget", NULL};
    qd_agents_def def = qd_agents_def_default();
    if (qd_json_check_keys(agents, keys)) {
        qd_json_require(agents, "count");
    }
    def.count = (uint32_t)qd_json_count(agents, "count", QD_MAX_AGENTS, 0);
    def.speed = qd_json_number(agents, "speed", QD_POSITIVE, 0);
    def.radius = qd_json_number(agents, "radius", QD_POSITIVE, 0);
    def.search = (qd_search)read_choice(agents, "search", &qd_searches);
    def.pattern = (qd_pattern)read_choice(agents, "pattern", &qd_patterns);
    const int heuristic = qd_json_choice(agents, "heuristic", qd_heuristic_names);
    def.manhattan = heuristic == 1;
    def.landmarks = heuristic == 2;
    def.workers = (uint32_t)qd_json_count(agents, "workers", QD_MAX_SEARCH_WORKERS, 0);
    def.budget = (uint32_t)qd_json_count(agents, "budget", UINT32_MAX, 0);
    const qd_json place = qd_json_member(agents, "neighbours");
    const double neighbours = qd_json_as_number(&place, QD_ANY_NUMBER, 8);
    if (neighbours != 4 && neighbours != 8) {
        qd_json_refuse_value(&place, "4 or 8");
    }
    def.four_neighbours = neighbours == 4;
    return def;
}

static qd_status apply_options(const qd_input_options *options, qd_agents_def *def,
                               qd_error *error) {
    uint32_t pattern = def->pattern;
    if (options->pattern != NULL) {
        QD_TRY(qd_choices_find(&qd_patterns, options->pattern, &pattern, error));
    }
    qd_path_def path = {.struct_size = sizeof path,
                        .search = def->search,
                        .four_neighbours = def->four_neighbours,
                        .manhattan = def->manhattan,
                        .landmarks = def->landmarks};
    if (options->search != NULL || options->neighbours != NULL || options->heuristic != NULL) {
        QD_TRY(qd_search_options_read(options, &path, error));
    }
    def->count = options->agents >= 0 ? (uint32_t)options->agents : def->count;
    def->pattern = (qd_pattern)pattern;
    def->search = path.search;
    def->four_neighbours = path.four_neighbours;
    def->manhattan = path.manhattan;
    def->landmarks = path.landmarks;
    return QD_OK;
}

static void read_word(void *user, const qd_json *item) {
    qd_scene_reader *reader = user;
    const uint32_t word = (uint32_t)qd_json_as_count(item, UINT32_MAX, 0);
    if (qd_json_status(item) == QD_OK && !QD_ARRAY_PUSH(&reader->memory, &reader->words, word)) {
        qd_json_blame(item, QD_FAIL_MEMORY(reader->error));
    }
}

void qd_scene_read_state(qd_scene_reader *reader, const qd_json *root, qd_solver solver) {
    const qd_json agents = qd_json_member(root, "agents");
    const qd_json place = qd_json_member(root, "state");
    const qd_json words = qd_json_member(&place, "agents");
    const qd_agents_def def = read_agents_def(&agents);
    qd_json_each(&words, read_word, reader);
    qd_world_state state = {.agents = reader->words.count > 0 ? def : qd_agents_def_default(),
                            .agent_words = reader->words.items,
                            .word_count = reader->words.count};
    read_progress(reader, &place, &state.progress);
    qd_scene_read_fields(&place, &state.flows);
    const double clock = qd_json_number(&place, "exact_clock", QD_NOT_NEGATIVE, 0);
    if (clock > 0 && solver == QD_SOLVER_EXACT) {
        state.exact = (qd_exact_state){clock, reader->flights.items, reader->flights.count};
    }
    if (qd_json_status(root) == QD_OK) {
        qd_json_blame(state.word_count > 0 ? &words : &place,
                      qd_world_set_state(reader->world, &state, reader->error));
    }
    qd_agents_def wanted = def;
    if (qd_json_status(root) == QD_OK) {
        qd_scene_take_status(root, apply_options(reader->request->options, &wanted, reader->error));
    }
    /* Setting saved agents again would restart their searches. */
    const bool is_as_saved = reader->words.count > 0 && wanted.count == def.count &&
                             wanted.search == def.search && wanted.pattern == def.pattern &&
                             wanted.four_neighbours == def.four_neighbours &&
                             wanted.manhattan == def.manhattan && wanted.landmarks == def.landmarks;
    if (qd_json_status(root) == QD_OK && !is_as_saved) {
        qd_json_blame(agents.value != NULL ? &agents : root,
                      qd_world_set_agents(reader->world, &wanted, reader->error));
    }
}
