/* quadrille sight */
#include "app/cli/commands/map.h"
#include "base/memory.h"
#include "base/number.h"
#include "io/choices.h"

typedef struct sight_settings {
    qd_option_xy from, to;
    int64_t radius;
    const char *method;
} sight_settings;

typedef struct view {
    const qd_tilemap *map;
    qd_sight method;
    qd_tile from;
    int32_t radius;
} view;

static void print_one(const view *eye, qd_tile to, bool as_json) {
    const int64_t dx = to.x - eye->from.x;
    const int64_t dy = to.y - eye->from.y;
    const bool is_near = dx * dx + dy * dy <= (int64_t)eye->radius * eye->radius;
    const bool is_clear = qd_sight_reaches(eye->map, eye->method, eye->from, to);
    qd_tile_hit hit;
    const bool has_hit =
        !is_clear && eye->method == QD_SIGHT_RAY &&
        qd_sight_cast(eye->map, qd_tile_centre(eye->from), qd_tile_centre(to), &hit);
    if (as_json) {
        printf("{\"visible\": %s", is_near && is_clear ? "true" : "false");
        if (has_hit) {
            printf(", \"hit\": [%s, %s], \"hit_tile\": ", qd_number_exact(hit.point.x).text,
                   qd_number_exact(hit.point.y).text);
            qd_cli_print_json_tile(hit.tile, true);
        }
        puts("}");
        return;
    }
    printf("%d,%d %s %d,%d", eye->from.x, eye->from.y,
           is_near && is_clear ? "sees" : "does not see", to.x, to.y);
    if (has_hit) {
        printf(": the ray hits tile %d,%d at the point %g,%g", hit.tile.x, hit.tile.y, hit.point.x,
               hit.point.y);
    } else if (!is_near) {
        printf(": it is beyond the radius");
    }
    puts(".");
}

static qd_status print_field(const view *eye, bool as_json, qd_error *error) {
    const qd_tile_rect window = qd_sight_window(eye->map, eye->from, eye->radius);
    qd_memory memory = {0};
    uint8_t *seen = qd_allocate(&memory, (size_t)window.width, (size_t)window.height);
    if (seen == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    qd_sight_field(eye->map, eye->method, eye->from, eye->radius, seen);
    fputs(as_json ? "{\"tiles\": [" : "x,y\n", stdout);
    for (int32_t i = 0, printed = 0; i < window.width * window.height; i++) {
        const qd_tile tile = {window.x + i % window.width, window.y + i / window.width};
        if (seen[i] && as_json) {
            qd_cli_print_json_tile(tile, printed++ == 0);
        } else if (seen[i]) {
            printf("%d,%d\n", tile.x, tile.y);
        }
    }
    fputs(as_json ? "]}\n" : "", stdout);
    qd_free(&memory, seen);
    return QD_OK;
}

static qd_status run(qd_cli *cli, const void *given, qd_error *error) {
    const sight_settings *settings = given;
    if (!settings->from.is_given) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "sight needs a tile to look from: --from X,Y");
    }
    QD_TRY(qd_cli_read_map(cli, error));
    uint32_t method;
    QD_TRY(qd_choices_find(&qd_sight_methods, settings->method, &method, error));
    const view eye = {cli->map, (qd_sight)method, qd_tile_of_option(settings->from),
                      (int32_t)settings->radius};
    QD_TRY(qd_tilemap_check_open(cli->map, eye.from, "viewpoint", error));
    if (!settings->to.is_given) {
        return print_field(&eye, cli->json, error);
    }
    QD_TRY(qd_tilemap_check_inside(cli->map, qd_tile_of_option(settings->to), "target", error));
    print_one(&eye, qd_tile_of_option(settings->to), cli->json);
    return QD_OK;
}

#define AT(field) .offset = offsetof(sight_settings, field)

static const qd_option options[] = {
    {"from", "X,Y", "the tile to look from; 0,0 is the top left", QD_OPTION_XY, AT(from)},
    {"to", "X,Y", "the tile to look at", QD_OPTION_XY, AT(to)},
    {"radius", "R", "see no further than this many tiles", QD_OPTION_COUNT, AT(radius),
     .most = QD_ANY_RADIUS},
    {"method", "NAME", "shadow (the default), ray or line", QD_OPTION_TEXT, AT(method)},
    {0},
};

static const sight_settings defaults = {.radius = QD_ANY_RADIUS, .method = "shadow"};

const qd_command qd_command_sight = {
    .name = "sight",
    .operand = "MAP",
    .summary = "Say whether one tile sees another, or list all that it sees.",
    .description = "Says whether the tile --from sees the tile --to. Without --to, prints every\n"
                   "tile that it sees, walls included, as CSV.\n",
    .options = options,
    .shared = QD_OPTIONS_MAP | QD_OPTIONS_JSON,
    .defaults = &defaults,
    .settings_size = sizeof defaults,
    .run = run,
};
