/* Reading a scene: its settings, and then its parts in order. */
#include "io/scenes/scene_reader.h"

#include "io/scenes/scene_handles.h"
#include "io/scenes/scene_touches.h"
#include "io/text/names.h"

#include <quadrille/inspect.h>

const char *const qd_solver_names[] = {"stepped", "exact", NULL};
const char *const qd_boundary_names[] = {"walls", "periodic", NULL};

static void check_outline(const qd_json *root) {
    static const char *const keys[] = {
        "version", "size",        "cover",   "shrink", "boundary", "dt",      "gravity", "seed",
        "solver",  "broad",       "map",     "agents", "bodies",   "scatter", "note",    "order",
        "state",   "restitution", "damping", "view",   "lesson",   NULL};
    /* The version comes first, since a later one may well have other keys. */
    const qd_json version = qd_json_member(root, "version");
    const double number = qd_json_as_number(&version, QD_ANY_NUMBER, QD_SCENE_VERSION);
    if (number < 1 || number > QD_SCENE_VERSION || number != floor(number)) {
        qd_json_refuse(&version, "this release reads version 1 to %d scenes, not version %g",
                       QD_SCENE_VERSION, number);
    }
    qd_json_check_keys(root, keys);
    qd_json_number(root, "order", QD_ANY_NUMBER, 0);
    if (!qd_json_has(root, "size") && !qd_json_has(root, "map") && !qd_json_has(root, "cover")) {
        qd_json_refuse(root, "a scene needs \"size\", such as [800, 600], or a \"map\"");
    }
    if (qd_json_has(root, "map") && qd_json_has(root, "cover")) {
        qd_json_refuse(root, "a map cannot grow, so a scene takes \"map\" or \"cover\", not both");
    }
}

static void read_settings(qd_scene_reader *reader, const qd_json *root, qd_world_def *def) {
    const qd_input_options *options = reader->request->options;
    const qd_world_def *host = reader->request->host;
    *def = qd_world_def_default();
    def->plugin = host->plugin;
    def->allocator = host->allocator;
    def->jobs = host->jobs;
    def->interrupt = host->interrupt;
    def->kernels = host->kernels;
    def->record_collisions = host->record_collisions;

    def->size = (qd_vec2){1, 1};
    const qd_json map = qd_json_member(root, "map");
    qd_scene_read_map(reader, &map, def);
    def->size = qd_json_vec2(root, "size", QD_POSITIVE, def->size);
    def->gravity = qd_json_vec2(root, "gravity", QD_ANY_NUMBER, def->gravity);
    def->boundary = (qd_boundary)qd_json_choice(root, "boundary", qd_boundary_names);
    reader->own_dt = qd_json_number(root, "dt", QD_POSITIVE, def->dt);
    def->seed = qd_json_count(root, "seed", QD_MAX_WHOLE_NUMBER, 0);
    def->broad = qd_json_text(root, "broad", NULL);
    def->dt = options->dt > 0 ? options->dt : reader->own_dt;
    def->seed = options->seed >= 0 ? (uint64_t)options->seed : def->seed;
    def->broad = options->broad != NULL ? options->broad : def->broad;
    if (qd_json_status(root) == QD_OK) {
        const qd_json broad = qd_json_member(root, "broad");
        qd_spec spec;
        const qd_status status = qd_spec_parse(def->broad, def->plugin, &spec, reader->error);
        (options->broad != NULL ? qd_scene_take_status : qd_json_blame)(&broad, status);
    }
}

static qd_solver read_solver(qd_scene_reader *reader, const qd_json *root) {
    const char *given = reader->request->options->solver;
    int solver = qd_json_choice(root, "solver", qd_solver_names);
    if (given != NULL && qd_json_status(root) == QD_OK) {
        qd_scene_take_status(
            root, qd_names_choose(qd_solver_names, given, "solver", &solver, reader->error));
    }
    return (qd_solver)solver;
}

static qd_scatter plan_scatter(qd_scene_reader *reader, const qd_json *root, qd_world_def *def) {
    const qd_json list = qd_json_member(root, "scatter");
    qd_json_each(&list, qd_scene_read_group, reader);
    qd_scatter scatter = {reader->groups.items, reader->groups.count, def->seed};
    const int64_t total = reader->request->options->bodies;
    const bool shrinks = qd_json_flag(root, "shrink");
    if (total >= 0 && !qd_scatter_set_total(&scatter, (uint32_t)total, shrinks)) {
        qd_json_refuse(root, "--bodies sets how many bodies \"scatter\" places, and this scene has "
                             "no scatter that can grow");
    }
    const double cover = qd_json_number(root, "cover", (qd_interval){1e-12, 1}, 0);
    if (cover > 0) {
        qd_scatter_fit_world(&scatter, cover, &def->size);
    }
    return scatter;
}

static qd_status fill_world(qd_scene_reader *reader, const qd_json *root, const qd_scatter *scatter,
                            qd_solver solver) {
    const qd_json state = qd_json_member(root, "state");
    const qd_json bodies = qd_json_member(root, "bodies");
    qd_scene_read_ids(reader, &state);
    qd_json_each(&bodies, qd_scene_read_body, reader);
    qd_scene_add_map_shapes(reader, root);
    qd_scene_read_state(reader, root, solver);
    QD_TRY(qd_json_status(root));

    uint32_t culprit = 0;
    const qd_status status = qd_scatter_into(scatter, reader->world, &culprit, reader->error);
    const qd_json list = qd_json_member(root, "scatter");
    const qd_json group = qd_json_item(&list, culprit);
    qd_json_blame(&group, status);
    QD_TRY(status);

    const qd_json place = qd_json_member(root, "solver");
    qd_json_blame(place.value != NULL ? &place : root,
                  qd_world_set_solver(reader->world, solver, reader->error));
    qd_scene_read_handles(reader->world, &state);
    qd_scene_read_touches(reader->world, &reader->memory, &state);
    QD_TRY(qd_json_status(root));
    qd_json_blame(root, qd_world_gather(reader->world, reader->error));
    return qd_json_status(root);
}

static qd_status read_scene(qd_scene_reader *reader, const qd_json *root) {
    check_outline(root);
    const char *note = qd_json_text(root, "note", "");
    if (reader->request->note != NULL) {
        qd_copy_utf8(reader->request->note, QD_SCENE_NOTE_SIZE, note);
    }
    qd_world_def def;
    read_settings(reader, root, &def);
    reader->defaults = qd_body_def_default();
    qd_scene_read_traits(root, &reader->defaults);
    const qd_solver solver = read_solver(reader, root);
    const qd_scatter scatter = plan_scatter(reader, root, &def);
    QD_TRY(qd_json_status(root));
    qd_json_blame(root, qd_world_create_at_size(&def, &reader->world, reader->error));
    QD_TRY(qd_json_status(root));
    QD_TRY(fill_world(reader, root, &scatter, solver));
    const qd_view_reader *view = &reader->request->options->view_reader;
    if (view->read != NULL) {
        view->read(view->user, root, reader->world);
    }
    return qd_json_status(root);
}

qd_status qd_scene_parse(const qd_source *source, const qd_scene_request *request, qd_world **world,
                         qd_error *error) {
    qd_scene_reader reader = {
        .memory.allocator = request->host->allocator, .request = request, .error = error};
    qd_json_document document = {
        .source = source, .is_hidden = request->is_hidden, .long_key = "bodies", .error = error};
    const qd_json root = qd_json_open(&document, &reader.memory);
    const qd_status status = root.value != NULL ? read_scene(&reader, &root) : document.status;
    qd_json_close(&document);
    qd_tilemap_destroy(reader.map);
    qd_level_destroy(reader.level);
    QD_ARRAY_FREE(&reader.memory, &reader.groups);
    QD_ARRAY_FREE(&reader.memory, &reader.ids);
    QD_ARRAY_FREE(&reader.memory, &reader.flights);
    QD_ARRAY_FREE(&reader.memory, &reader.points);
    QD_ARRAY_FREE(&reader.memory, &reader.words);
    if (status != QD_OK) {
        qd_world_destroy(reader.world);
    }
    *world = status == QD_OK ? reader.world : NULL;
    return status;
}
