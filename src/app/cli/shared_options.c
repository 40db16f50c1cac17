/* The options that several commands take. */
#include "app/cli/options.h"
#include "base/os/system.h"

#include <quadrille/agents.h>
#include <quadrille/world.h>

#include <assert.h>

#define IN_CLI(field) .offset = offsetof(qd_cli, field)

static const char *const neighbour_counts[] = {"8", "4", NULL};
static const char *const quote_names[] = {"double", "none", NULL};
static const char *const kernel_names[] = {"best", "portable", "avx2", "avx512", NULL};

static const struct {
    unsigned group;
    qd_option option;
} shared[] = {
    {QD_OPTIONS_BROAD,
     {"broad", "NAME", "the broad phase, as NAME or NAME:key=value,...; see `quadrille list`",
      QD_OPTION_TEXT, IN_CLI(input.broad)}},
    {QD_OPTIONS_BROAD,
     {"plugin", "FILE" QD_PLUGIN_ENDING, "add your own broad phase from a shared library",
      QD_OPTION_TEXT, IN_CLI(plugin_path)}},
    {QD_OPTIONS_SCENE,
     {"bodies", "N", "how many bodies the scene scatters", QD_OPTION_COUNT, IN_CLI(input.bodies),
      .most = QD_MAX_BODIES}},
    {QD_OPTIONS_SCENE,
     {"agents", "N", "how many agents walk the map", QD_OPTION_COUNT, IN_CLI(input.agents),
      .most = QD_MAX_AGENTS}},
    {QD_OPTIONS_SCENE,
     {"seed", "N", "the seed for scattering and for the agents' goals", QD_OPTION_COUNT,
      IN_CLI(input.seed), .most = QD_MAX_WHOLE_NUMBER}},
    {QD_OPTIONS_SCENE,
     {"dt", "T", "the length of a step, such as 0.01 or 1/60", QD_OPTION_POSITIVE,
      IN_CLI(input.dt)}},
    {QD_OPTIONS_SCENE,
     {"solver", "NAME", "stepped (the default) or exact", QD_OPTION_TEXT, IN_CLI(input.solver)}},
    {QD_OPTIONS_SCENE,
     {"pattern", "NAME",
      "how searches are scheduled: interlaced (the default), blocking, offloaded or pool",
      QD_OPTION_TEXT, IN_CLI(input.pattern)}},
    {QD_OPTIONS_SEARCH,
     {"search", "NAME", "astar (the default), dijkstra or jps", QD_OPTION_TEXT,
      IN_CLI(input.search)}},
    {QD_OPTIONS_SEARCH,
     {"neighbours", "N", "the tiles that one move can reach", QD_OPTION_TEXT,
      IN_CLI(input.neighbours), .choices = neighbour_counts}},
    {QD_OPTIONS_SEARCH,
     {"heuristic", "NAME",
      "octile, landmarks or manhattan; manhattan with 8 neighbours is not always shortest",
      QD_OPTION_TEXT, IN_CLI(input.heuristic)}},
    {QD_OPTIONS_MAP,
     {"layer", "NAME", "a Tiled or LDtk layer that blocks, by name or as #ID; may be repeated",
      QD_OPTION_TEXTS, IN_CLI(input.layers), .most = QD_MAX_NAMED_LAYERS}},
    {QD_OPTIONS_MAP,
     {"solid", "WHICH", "only these block: ids such as 3,10-12, or NAME=VALUE", QD_OPTION_TEXT,
      IN_CLI(input.solid), .is_list = true}},
    {QD_OPTIONS_MAP,
     {"costs", "LIST", "the cost of a map character, tile id or LDtk value, such as S=3,G=1.5",
      QD_OPTION_TEXT, IN_CLI(input.costs), .is_list = true}},
    {QD_OPTIONS_MAP,
     {"level", "NAME", "a level of an LDtk project", QD_OPTION_TEXT, IN_CLI(input.level)}},
    {QD_OPTIONS_COLUMNS,
     {"columns", "NAMES", "the columns of a box list with no header, such as x,y,w,h",
      QD_OPTION_TEXT, IN_CLI(input.columns)}},
    {QD_OPTIONS_COLUMNS,
     {"encoding", "NAME", "a box list's encoding, as iconv names it, such as CP1252",
      QD_OPTION_TEXT, IN_CLI(input.encoding)}},
    {QD_OPTIONS_COLUMNS,
     {"quotes", "KIND", "the marks that enclose a box list's cells", QD_OPTION_TEXT,
      IN_CLI(input.quotes), .choices = quote_names}},
    {QD_OPTIONS_THREADS,
     {"threads", "N", "how many threads work (default: one a core)", QD_OPTION_COUNT,
      IN_CLI(threads), .least = 1, .most = QD_MAX_LANES}},
    {QD_OPTIONS_THREADS,
     {"kernels", "NAME", "the widest vector code to use", QD_OPTION_CHOICE, IN_CLI(kernels),
      .choices = kernel_names}},
    {QD_OPTIONS_JSON,
     {"json", NULL, "print one JSON object in place of the text", QD_OPTION_FLAG, IN_CLI(json)}},
};

qd_option_list qd_options_of(const qd_command *command) {
    qd_option_list list = {0};
    for (const qd_option *own = command->options; own != NULL && own->name != NULL; own++) {
        assert((size_t)list.count + QD_COUNT_OF(shared) < QD_MAX_OPTIONS);
        list.options[list.count++] = own;
    }
    list.own_count = list.count;
    for (size_t i = 0; i < QD_COUNT_OF(shared); i++) {
        if (command->shared & shared[i].group) {
            list.options[list.count++] = &shared[i].option;
        }
    }
    return list;
}
