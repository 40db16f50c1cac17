#include "io/maps/map_costs.h"

#include "base/number.h"

#include <string.h>

bool qd_id_range_parse(qd_chars text, qd_id_range *range) {
    const bool is_range = memchr(text.begin, '-', qd_chars_length(text)) != NULL;
    const qd_chars first = qd_chars_take_until(&text, '-');
    return qd_chars_whole_number(first, &range->first) &&
           qd_chars_whole_number(is_range ? qd_chars_trimmed(text) : first, &range->last) &&
           range->first <= range->last;
}

qd_map_key qd_map_key_of(qd_chars text) {
    qd_id_range ids;
    return (qd_map_key){text, qd_id_range_parse(text, &ids) ? ids : (qd_id_range){1, 0}, false};
}

bool qd_map_key_finds(qd_map_key *key, int64_t id, const char *name) {
    const bool fits = (key->ids.first <= id && id <= key->ids.last) ||
                      (name != NULL && qd_chars_is(key->text, name));
    key->is_found |= fits;
    return fits;
}

static qd_status parse_entry(qd_chars text, qd_map_cost *entry, qd_error *error) {
    qd_chars value = text;
    entry->key = qd_map_key_of(qd_chars_take_until(&value, '='));
    value = qd_chars_trimmed(value);
    if (qd_chars_length(entry->key.text) == 0 ||
        !qd_number_parse(value.begin, qd_chars_length(value), &entry->cost)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "--costs has \"%.*s\"; it takes tiles and their costs, such as S=3,G=1.5 or "
                       "7=3,10-12=1.5",
                       QD_QUOTED(text));
    }
    const qd_status status = qd_tilemap_check_cost(entry->cost, error);
    if (status != QD_OK) {
        qd_error_prefix(error, "--costs has \"%.*s\": ", QD_QUOTED(text));
    }
    return status;
}

qd_status qd_map_costs_parse(const char *text, qd_map_costs *costs, qd_error *error) {
    costs->count = 0;
    if (text == NULL) {
        return QD_OK;
    }
    qd_chars rest = {text, text + strlen(text)};
    do {
        if (costs->count == QD_MAX_MAP_COSTS) {
            return QD_FAIL(error, QD_ERROR_LIMIT, "--costs lists more than %d costs",
                           QD_MAX_MAP_COSTS);
        }
        QD_TRY(
            parse_entry(qd_chars_take_until(&rest, ','), &costs->entries[++costs->count], error));
    } while (qd_chars_length(rest) > 0);
    return QD_OK;
}

uint8_t qd_map_costs_find(qd_map_costs *costs, int64_t id, const char *name) {
    uint32_t last = 0;
    for (uint32_t i = 1; i <= costs->count; i++) {
        if (qd_map_key_finds(&costs->entries[i].key, id, name)) {
            last = i;
        }
    }
    return (uint8_t)last;
}

qd_status qd_map_costs_apply(const qd_map_costs *costs, const uint8_t *marks, qd_tilemap *map,
                             const char *file, const char *advice, qd_warnings warnings,
                             qd_error *error) {
    bool is_on_open[QD_MAX_MAP_COSTS + 1] = {0};
    bool is_on_wall[QD_MAX_MAP_COSTS + 1] = {0};
    for (qd_tile tile = {0, 0}; tile.y < qd_tilemap_height(map); tile.y++) {
        for (tile.x = 0; tile.x < qd_tilemap_width(map); tile.x++) {
            const uint8_t mark = *marks++;
            if (mark != 0 && qd_tilemap_is_blocked(map, tile)) {
                is_on_wall[mark] = true;
            } else if (mark != 0) {
                is_on_open[mark] = true;
                QD_TRY(qd_tilemap_set_cost(map, tile, costs->entries[mark].cost, error));
            }
        }
    }
    for (uint32_t i = 1; i <= costs->count; i++) {
        const qd_chars key = costs->entries[i].key.text;
        if (!costs->entries[i].key.is_found) {
            qd_warn_at(warnings, file, 0, "\"%.*s\" in --costs matches no tile; %s", QD_QUOTED(key),
                       advice);
        } else if (is_on_wall[i] && !is_on_open[i]) {
            qd_warn_at(warnings, file, 0,
                       "\"%.*s\" in --costs matches only walls, which stay walls; --solid chooses "
                       "what blocks",
                       QD_QUOTED(key));
        }
    }
    return QD_OK;
}
