/* Worlds from the text of a scene. */
#ifndef QD_TESTS_SUPPORT_SCENE_H
#define QD_TESTS_SUPPORT_SCENE_H

#include "io/scenes/scene.h"

/* The source is named "s.json". In `text`, an apostrophe stands for a double quote. */
qd_status test_scene_parse(const char *text, qd_allocator allocator, qd_world **world,
                           qd_error *error);
/* Fails the test if the scene is refused. */
qd_world *test_scene(const char *text);

#endif
