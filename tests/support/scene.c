#include "support/scene.h"

#include "support/test.h"

#include <string.h>

qd_status test_scene_parse(const char *text, qd_allocator allocator, qd_world **world,
                           qd_error *error) {
    char *json = strdup(text);
    assert_non_null(json);
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    const qd_input_options options = qd_input_options_default();
    const qd_world_def host = {.allocator = allocator};
    const qd_scene_request request = {.options = &options, .host = &host};
    const qd_status status =
        qd_scene_parse(&(qd_source){"s.json", json, strlen(json)}, &request, world, error);
    free(json);
    return status;
}

qd_world *test_scene(const char *text) {
    qd_world *world;
    qd_error error;
    if (test_scene_parse(text, (qd_allocator){0}, &world, &error) != QD_OK) {
        fail_msg("%s", error.message);
    }
    assert_non_null(world);
    return world;
}
