/* Which of a Tiled map's tiles and objects --solid picks. */
#include "io/maps/tiled_lookup.h"

#include <string.h>

static qd_status refuse(const char *text, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_ARGUMENT,
                   "--solid is \"%.60s\"; it takes tile ids and rising ranges, such as 3,10-12, a "
                   "property, such as collides=true, or the word shapes",
                   text);
}

qd_status qd_tiled_solid_parse(const char *text, qd_tiled_solid *solid, qd_error *error) {
    *solid = (qd_tiled_solid){.ranges = {{1, UINT32_MAX}}, .range_count = 1};
    if (text == NULL) {
        return QD_OK;
    }
    qd_chars rest = {text, text + strlen(text)};
    if (strchr(text, '=') != NULL) {
        solid->name = qd_chars_take_until(&rest, '=');
        solid->value = qd_chars_trimmed(rest);
        return qd_chars_length(solid->name) > 0 ? QD_OK : refuse(text, error);
    }
    if (qd_chars_is(rest, "shapes")) {
        solid->needs_shapes = true;
        return QD_OK;
    }
    solid->has_ids = true;
    solid->range_count = 0;
    do {
        if (solid->range_count == QD_TILED_MAX_ID_RANGES) {
            return QD_FAIL(error, QD_ERROR_LIMIT, "--solid lists more than %d ids and ranges",
                           QD_TILED_MAX_ID_RANGES);
        }
        if (!qd_id_range_parse(qd_chars_take_until(&rest, ','),
                               &solid->ranges[solid->range_count++])) {
            return refuse(text, error);
        }
    } while (qd_chars_length(rest) > 0);
    return QD_OK;
}

bool qd_tiled_solid_has_id(const qd_tiled_solid *solid, int64_t id) {
    for (uint32_t i = 0; i < solid->range_count; i++) {
        if (solid->ranges[i].first <= id && id <= solid->ranges[i].last) {
            return true;
        }
    }
    return false;
}

static bool is_text(qd_chars chars, const char *text) {
    const size_t length = qd_chars_length(chars);
    return strncmp(text, chars.begin, length) == 0 && text[length] == '\0';
}

/* The two syntaxes may spell one number differently. */
static bool is_value(qd_chars wanted, const char *value) {
    double a;
    double b;
    return is_text(wanted, value) ||
           (qd_number_parse(wanted.begin, qd_chars_length(wanted), &a) &&
            qd_number_parse(value, strnlen(value, sizeof(qd_number_text)), &b) && a == b);
}

static const char *property_of(const qd_found_traits *owner, qd_chars name) {
    const qd_tiled_range range = owner->traits.properties;
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        const qd_tiled_property property = owner->file->properties.items[i];
        if (is_text(name, qd_tiled_string(owner->file, property.name))) {
            return qd_tiled_string(owner->file, property.value);
        }
    }
    return NULL;
}

qd_status qd_tiled_judge(qd_tiled_lookup *lookup, const qd_found_traits *traits, uint32_t count,
                         qd_tiled_verdict *verdict) {
    const qd_tiled_solid *solid = &lookup->solid;
    const bool asks_for_class = solid->name.begin != NULL &&
                                (is_text(solid->name, "class") || is_text(solid->name, "type"));
    if (solid->name.begin == NULL ||
        (asks_for_class && is_text(solid->value, qd_tiled_class_of(traits, count)))) {
        *verdict = QD_TILED_BLOCKS;
        return QD_OK;
    }
    *verdict = QD_TILED_UNSAID;
    for (uint32_t i = 0; i < count && *verdict == QD_TILED_UNSAID; i++) {
        QD_TRY(qd_level_charge(lookup->level, traits[i].traits.properties.count, lookup->error));
        const char *value = property_of(&traits[i], solid->name);
        if (value != NULL) {
            *verdict = is_value(solid->value, value) ? QD_TILED_BLOCKS : QD_TILED_OPEN;
        }
    }
    return QD_OK;
}
