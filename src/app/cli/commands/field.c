/* quadrille field */
#include "app/cli/commands/map.h"
#include "base/number.h"

#include <quadrille/field.h>

#include <math.h>

enum {
    MOST_GOALS = 1024
};

typedef struct field_settings {
    qd_option_xy goals[MOST_GOALS];
    int64_t unit;
    int neighbours; /* a place in the choices */
    bool nearest;
} field_settings;

static void print_field(const qd_cli *cli, const qd_field *field) {
    const int32_t width = qd_tilemap_width(cli->map), height = qd_tilemap_height(cli->map);
    if (cli->json) {
        printf("{\"width\": %d, \"height\": %d, \"tiles\": [", width, height);
    } else {
        puts("x,y,cost,dx,dy");
    }
    bool is_first = true;
    for (int32_t y = 0; y < height && !ferror(stdout); y++) {
        for (int32_t x = 0; x < width; x++) {
            const double cost = qd_field_cost(field, (qd_tile){x, y});
            const qd_tile move = qd_field_direction(field, (qd_tile){x, y});
            if (isfinite(cost)) {
                const char *before = !cli->json ? "" : is_first ? "[" : ",\n[";
                printf("%s%d,%d,%s,%d,%d%s", before, x, y, qd_number_exact(cost).text, move.x,
                       move.y, cli->json ? "]" : "\n");
                is_first = false;
            }
        }
    }
    if (cli->json) {
        puts("]}");
    }
}

static qd_status make_field(const qd_cli *cli, const field_settings *settings, qd_field *field,
                            qd_error *error) {
    qd_tile goals[MOST_GOALS];
    qd_field_def def = qd_field_def_default();
    for (; def.goal_count < MOST_GOALS && settings->goals[def.goal_count].is_given;
         def.goal_count++) {
        goals[def.goal_count] = qd_tile_of_option(settings->goals[def.goal_count]);
    }
    def.goals = goals;
    def.unit = (uint32_t)settings->unit;
    def.four_neighbours = settings->neighbours == 1;
    def.nearest = settings->nearest;
    QD_TRY(qd_field_begin(field, &def, error));
    QD_TRY(qd_field_run(field, QD_WHOLE_SEARCH, error));
    print_field(cli, field);
    return QD_OK;
}

static qd_status run(qd_cli *cli, const void *given, qd_error *error) {
    const field_settings *settings = given;
    if (!settings->goals[0].is_given) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "field needs a goal: --to X,Y");
    }
    QD_TRY(qd_cli_read_map(cli, error));
    qd_field *field;
    QD_TRY(qd_field_create(cli->map, NULL, &field, error));
    const qd_status status = make_field(cli, settings, field, error);
    qd_field_destroy(field);
    return status;
}

#define AT(field) .offset = offsetof(field_settings, field)

static const char *const neighbour_counts[] = {"8", "4", NULL};

static const qd_option options[] = {
    {"to", "X,Y", "a goal; 0,0 is the top left; may be repeated", QD_OPTION_XY, AT(goals),
     .most = MOST_GOALS},
    {"unit", "N", "for a unit of N by N tiles, placed by its top left tile", QD_OPTION_COUNT,
     AT(unit), .least = 1, .most = QD_MAX_MAP_SIDE},
    {"neighbours", "N", "the tiles that one move can reach", QD_OPTION_CHOICE, AT(neighbours),
     .choices = neighbour_counts},
    {"nearest", NULL, "lead tiles that are cut off as near to the first goal as they can get",
     QD_OPTION_FLAG, AT(nearest)},
    {0},
};

const qd_command qd_command_field = {
    .name = "field",
    .operand = "MAP",
    .summary = "Print the cheapest way to a goal from every tile of a map.",
    .description =
        "Prints a flow field as CSV, x,y,cost,dx,dy, for each tile that can reach a\n"
        "goal: the cost of its way to the cheapest one, and the first move of that way.\n",
    .options = options,
    .shared = QD_OPTIONS_MAP | QD_OPTIONS_JSON,
    .settings_size = sizeof(field_settings),
    .run = run,
};
