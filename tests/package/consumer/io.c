#include <quadrille/io.h>

#include <stdio.h>

int main(void) {
    qd_world *world;
    qd_error error;
    const bool is_fine = qd_scene_load("showcase", NULL, &world, &error) == QD_OK &&
                         qd_scene_save(world, "saved.json", &error) == QD_OK;
    puts(is_fine ? "saved" : error.message);
    qd_world_destroy(world);
    return is_fine ? 0 : 1;
}
