#include "broad/registry.h"

#include "base/def.h"
#include "base/number.h"

#include <string.h>

static const qd_algorithm *const ALGORITHMS[] = {
    &qd_algorithm_quadtree,     &qd_algorithm_quadtree_heap, &qd_algorithm_exhaustive,
    &qd_algorithm_deduplicated, &qd_algorithm_partition,     &qd_algorithm_grid,
    &qd_algorithm_sweep,        &qd_algorithm_bvh,           &qd_algorithm_auto,
    &qd_algorithm_rtree,
};

static const char *const CACHE_MODES[] = {"auto", "off", "on"};
static const char CACHE_KEY[] = "cache";

enum {
    BUILT_IN = QD_COUNT_OF(ALGORITHMS),
    PLUGIN_NAME_LIMIT = 48,
    MOST_EDITS = 3 /* a name further off than this is not a misspelling */
};

uint32_t qd_spec_count(const qd_broad_plugin *plugin) {
    return BUILT_IN + (plugin != NULL ? 1U : 0U);
}

const qd_algorithm *qd_registry_algorithm(uint32_t index) {
    return index < BUILT_IN ? ALGORITHMS[index] : &qd_algorithm_plugin;
}

void *qd_algorithm_create(const qd_algorithm *algorithm, const qd_algorithm_setup *setup) {
    void *self = qd_allocate(setup->memory, 1, algorithm->size);
    return self != NULL ? memcpy(self, setup, sizeof *setup) : NULL;
}

void qd_algorithm_destroy(const qd_algorithm *algorithm, void *self) {
    if (self != NULL) {
        if (algorithm->release != NULL) {
            algorithm->release(self);
        }
        qd_free(((const qd_algorithm_setup *)self)->memory, self);
    }
}

static const char *name_at(uint32_t index, const qd_broad_plugin *plugin) {
    if (index < BUILT_IN) {
        return ALGORITHMS[index]->info.name;
    }
    return plugin != NULL ? plugin->name : NULL;
}

const char *qd_broad_algorithm_name(uint32_t index) {
    return name_at(index, NULL);
}

qd_spec qd_spec_at(uint32_t index, const qd_broad_plugin *plugin) {
    qd_spec spec = {.algorithm = &qd_registry_algorithm(index)->info,
                    .name = name_at(index, plugin),
                    .index = index};
    for (uint32_t i = 0; i < spec.algorithm->parameter_count; i++) {
        spec.parameters[i] = spec.algorithm->parameters[i].usual;
    }
    return spec;
}

int qd_spec_find(const qd_spec *spec, const char *key) {
    for (uint32_t i = 0; i < spec->algorithm->parameter_count; i++) {
        if (strcmp(spec->algorithm->parameters[i].key, key) == 0) {
            return (int)i;
        }
    }
    return -1;
}

/* Finds `word` among `names`, in any letter case, or says what would be right. */
static qd_status choose(const char *word, const char *what, const char *const *names,
                        uint32_t count, uint32_t *chosen, qd_error *error) {
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t distance = qd_text_typo_distance(word, names[i]);
        if (distance < least) {
            least = distance;
            *chosen = i;
        }
    }
    if (least == 0) {
        return QD_OK;
    }
    char buffer[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    qd_text_add(&text, "\"%s\" is not %s; ", word, what);
    if (least <= MOST_EDITS && least < strlen(word)) {
        qd_text_add(&text, "did you mean \"%s\"? The choices are", names[*chosen]);
    } else {
        qd_text_add(&text, "the choices are");
    }
    for (uint32_t i = 0; i < count; i++) {
        qd_text_add(&text, "%s %s", i > 0 ? "," : "", names[i]);
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s", buffer);
}

/* Ends `*rest` at the first `separator`, and moves it past that, or to NULL if there is none. */
static char *take_word(char **rest, char separator) {
    char *word = *rest + strspn(*rest, " ");
    char *end = strchr(word, separator);
    *rest = end != NULL ? end + 1 : NULL;
    end = end != NULL ? end : word + strlen(word);
    while (end > word && end[-1] == ' ') {
        end--;
    }
    *end = '\0';
    return word;
}

static qd_status read_value(const qd_parameter *parameter, const char *text, double *value,
                            qd_error *error) {
    const bool is_number = qd_number_parse(text, strlen(text), value);
    if (is_number &&
        (*value == parameter->usual || (*value >= parameter->least && *value <= parameter->most &&
                                        (!parameter->whole || *value == floor(*value))))) {
        return QD_OK;
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s is \"%s\", but must be a %snumber from %s to %s",
                   parameter->key, text, parameter->whole ? "whole " : "",
                   qd_number_exact(parameter->least).text, qd_number_exact(parameter->most).text);
}

static qd_status read_setting(qd_spec *spec, char *setting, qd_error *error) {
    const uint32_t count = spec->algorithm->parameter_count;
    const char *keys[QD_MAX_PARAMETERS + 1];
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = spec->algorithm->parameters[i].key;
    }
    keys[count] = CACHE_KEY;
    char what[QD_SPEC_SIZE];
    qd_text text = qd_text_over(what, sizeof what);
    qd_text_add(&text, "a parameter of %s", spec->name);

    uint32_t key = 0;
    QD_TRY(choose(take_word(&setting, '='), what, keys, count + 1, &key, error));
    if (setting == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s has no value; write %s:%s=VALUE", keys[key],
                       spec->name, keys[key]);
    }
    const char *value = take_word(&setting, ',');
    if (key < count) {
        return read_value(&spec->algorithm->parameters[key], value, &spec->parameters[key], error);
    }
    uint32_t mode = 0;
    QD_TRY(choose(value, "a setting of the cache", CACHE_MODES, QD_COUNT_OF(CACHE_MODES), &mode,
                  error));
    spec->cache = (qd_cache_mode)mode;
    return QD_OK;
}

/* The name goes into tables and JSON as it is. */
static bool is_plain(const char *name) {
    char shown[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(shown, sizeof shown);
    qd_text_add_visible(&text, name, false);
    return strcmp(shown, name) == 0;
}

/* Refuses a plugin that lacks a function or a name that can be typed. */
static qd_status check_plugin(const qd_broad_plugin *plugin, qd_error *error) {
    if (!QD_DEF_HAS(plugin, pairs)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the plugin's struct_size must be sizeof(qd_broad_plugin)");
    }
    if (plugin->create == NULL || plugin->destroy == NULL || plugin->build == NULL ||
        plugin->pairs == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the plugin must give all of create, destroy, build and pairs");
    }
    const char *name = plugin->name != NULL ? plugin->name : "";
    if (name[0] == '\0' || strlen(name) > PLUGIN_NAME_LIMIT || strpbrk(name, ":, ") != NULL ||
        !is_plain(name)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the plugin needs a name of 1 to %d characters, with no colon, comma, "
                       "space or control code",
                       PLUGIN_NAME_LIMIT);
    }
    for (uint32_t i = 0; i < BUILT_IN; i++) {
        if (qd_text_distance(name, qd_broad_algorithm_name(i)) == 0) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "the plugin is called \"%s\", like a built-in broad phase; give it "
                           "another name",
                           name);
        }
    }
    return QD_OK;
}

qd_status qd_spec_parse(const char *text, const qd_broad_plugin *plugin, qd_spec *spec,
                        qd_error *error) {
    *spec = qd_spec_at(0, plugin);
    if (plugin != NULL) {
        QD_TRY(check_plugin(plugin, error));
    }
    if (text == NULL) {
        return QD_OK;
    }
    char copy[QD_SPEC_SIZE];
    if (strlen(text) >= sizeof copy) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the broad phase's name and parameters must be under %d characters",
                       QD_SPEC_SIZE);
    }
    char *rest = memcpy(copy, text, strlen(text) + 1);
    const char *names[BUILT_IN + 1];
    for (uint32_t i = 0; i <= BUILT_IN; i++) {
        names[i] = name_at(i, plugin);
    }
    uint32_t index = 0;
    QD_TRY(choose(take_word(&rest, ':'), "a broad phase", names, qd_spec_count(plugin), &index,
                  error));
    *spec = qd_spec_at(index, plugin);
    while (rest != NULL && *rest != '\0') {
        QD_TRY(read_setting(spec, take_word(&rest, ','), error));
    }
    return QD_OK;
}

qd_spec_text qd_spec_format(const qd_spec *spec) {
    qd_spec_text result;
    qd_text text = qd_text_over(result.text, sizeof result.text);
    qd_text_add(&text, "%s", spec->name);
    char separator = ':';
    for (uint32_t i = 0; i < spec->algorithm->parameter_count; i++) {
        const qd_parameter *parameter = &spec->algorithm->parameters[i];
        if (spec->parameters[i] != parameter->usual) {
            qd_text_add(&text, "%c%s=%s", separator, parameter->key,
                        qd_number_exact(spec->parameters[i]).text);
            separator = ',';
        }
    }
    if (spec->cache != QD_CACHE_AUTO) {
        qd_text_add(&text, "%c%s=%s", separator, CACHE_KEY, CACHE_MODES[spec->cache]);
    }
    return result;
}
