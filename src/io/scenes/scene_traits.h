/* The optional keys that a listed body and a scatter group share. */
#ifndef QD_IO_SCENES_SCENE_TRAITS_H
#define QD_IO_SCENES_SCENE_TRAITS_H

#include "io/text/json.h"

#include <quadrille/world.h>

#include <stdio.h>

#define QD_TRAIT_KEYS                                                                              \
    "restitution", "damping", "force", "layers", "mask", "sensor", "kinematic", "bullet",          \
        "one_way", "steer", "user_data"

/* Changes the fields whose keys the object has. */
void qd_scene_read_traits(const qd_json *object, qd_body_def *def);

/* Writes the members that differ from the default, each with the comma before it. */
void qd_scene_write_traits(FILE *stream, const qd_world *world, uint32_t item);
/* Whether any gathered body has one to write. */
bool qd_scene_has_traits(const qd_world *world);

#endif
