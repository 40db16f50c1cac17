/* The scenes that are embedded in the program. */
#include "io/scenes/scene.h"

#include "io/asset.h"
#include "io/text/file_name.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

static int by_order(const void *a, const void *b) {
    const qd_built_in_scene *first = a;
    const qd_built_in_scene *second = b;
    if (first->order == second->order) {
        return strcmp(first->name, second->name);
    }
    return first->order < second->order ? -1 : 1;
}

uint32_t qd_scenes_built_in(qd_built_in_scene scenes[QD_MAX_BUILT_IN_SCENES]) {
    static const char folder[] = "scenes/";
    static const char extension[] = ".json";
    uint32_t count = 0;
    for (const qd_asset *asset = qd_assets; asset->name != NULL && count < QD_MAX_BUILT_IN_SCENES;
         asset++) {
        if (strncmp(asset->name, folder, strlen(folder)) != 0 ||
            !qd_file_name_has_extension(asset->name, extension)) {
            continue;
        }
        qd_built_in_scene *scene = &scenes[count++];
        const char *file = asset->name + strlen(folder);
        snprintf(scene->name, sizeof scene->name, "%.*s", (int)(strlen(file) - strlen(extension)),
                 file);
        scene->text = asset->bytes;
        scene->order = INFINITY;
        const char *note = "";
        json_t *root = json_loads(asset->bytes, 0, NULL);
        json_unpack(root, "{s?s s?F}", "note", &note, "order", &scene->order);
        qd_copy_utf8(scene->note, sizeof scene->note, note);
        json_decref(root);
    }
    qsort(scenes, count, sizeof *scenes, by_order);
    return count;
}
