#include "io/scenes/scene_traits.h"

#include "base/number.h"
#include "io/scenes/scene_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum value_kind {
    SHARE,
    RATE,
    VECTOR,
    BITS,
    FLAG,
    STEER,
    WORD /* 64 bits: a whole number, or hexadecimal text where JSON's numbers end */
} value_kind;

typedef struct trait_key {
    const char *name;
    value_kind kind;
    size_t offset, size;
} trait_key;

#define KEY(name, kind, field)                                                                     \
    { name, kind, offsetof(qd_body_def, field), sizeof((qd_body_def){0}.field) }

static const trait_key KEYS[] = {KEY("restitution", SHARE, restitution),
                                 KEY("damping", RATE, damping),
                                 KEY("force", VECTOR, force),
                                 KEY("layers", BITS, layers),
                                 KEY("mask", BITS, mask),
                                 KEY("sensor", FLAG, is_sensor),
                                 KEY("kinematic", FLAG, is_kinematic),
                                 KEY("bullet", FLAG, is_bullet),
                                 KEY("one_way", VECTOR, one_way),
                                 KEY("steer", STEER, steer),
                                 KEY("user_data", WORD, user_data)};

static uint64_t read_word(const qd_json *place) {
    const char *text = json_string_value(place->value);
    if (text == NULL) {
        return qd_json_as_count(place, QD_MAX_WHOLE_NUMBER, 0);
    }
    if (strlen(text) != 16 || strspn(text, "0123456789abcdef") != 16) {
        qd_json_refuse_value(place, "a whole number, or 16 hexadecimal digits");
    }
    return strtoull(text, NULL, 16);
}

static qd_steer read_steer(const qd_json *place) {
    static const char *const keys[] = {"to", "speed", NULL};
    if (!qd_json_check_keys(place, keys)) {
        return (qd_steer){0};
    }
    qd_json_require(place, "to");
    qd_json_require(place, "speed");
    const qd_vec2 to = qd_json_vec2(place, "to", QD_ANY_NUMBER, (qd_vec2){0, 0});
    return (qd_steer){to, qd_json_number(place, "speed", QD_NOT_NEGATIVE, 0)};
}

static void read_value(const qd_json *object, const trait_key *key, void *value) {
    const qd_json place = qd_json_member(object, key->name);
    switch (key->kind) {
    case SHARE:
    case RATE:
        *(double *)value = qd_json_as_number(
            &place, key->kind == SHARE ? (qd_interval){0, 1} : QD_NOT_NEGATIVE, 0);
        break;
    case VECTOR:
        *(qd_vec2 *)value = qd_json_vec2(object, key->name, QD_ANY_NUMBER, (qd_vec2){0, 0});
        break;
    case BITS:
        *(uint32_t *)value = (uint32_t)qd_json_as_count(&place, UINT32_MAX, 0);
        break;
    case FLAG:
        *(bool *)value = qd_json_flag(object, key->name);
        break;
    case STEER:
        *(qd_steer *)value = read_steer(&place);
        break;
    case WORD:
        *(uint64_t *)value = read_word(&place);
        break;
    }
}

void qd_scene_read_traits(const qd_json *object, qd_body_def *def) {
    for (size_t i = 0; i < QD_COUNT_OF(KEYS); i++) {
        if (qd_json_has(object, KEYS[i].name)) {
            read_value(object, &KEYS[i], (char *)def + KEYS[i].offset);
        }
    }
}

static void write_value(FILE *stream, value_kind kind, const void *value) {
    switch (kind) {
    case SHARE:
    case RATE:
        fputs(qd_number_exact(*(const double *)value).text, stream);
        break;
    case VECTOR:
        fprintf(stream, "[%s, %s]", qd_number_exact(((const qd_vec2 *)value)->x).text,
                qd_number_exact(((const qd_vec2 *)value)->y).text);
        break;
    case BITS:
        fprintf(stream, "%" PRIu32, *(const uint32_t *)value);
        break;
    case FLAG:
        fputs("true", stream);
        break;
    case STEER: {
        const qd_steer *steer = value;
        fprintf(stream, "{\"to\": [%s, %s], \"speed\": %s}", qd_number_exact(steer->to.x).text,
                qd_number_exact(steer->to.y).text, qd_number_exact(steer->speed).text);
        break;
    }
    case WORD: {
        const uint64_t word = *(const uint64_t *)value;
        fprintf(stream, word < QD_MAX_WHOLE_NUMBER ? "%" PRIu64 : "\"%016" PRIx64 "\"", word);
        break;
    }
    }
}

/* Returns how many there are. With no stream it only counts. */
static uint32_t write_traits(FILE *stream, const qd_world *world, uint32_t item) {
    const qd_body_def plain = qd_body_def_default();
    qd_body_def def = plain;
    double sizes[2];
    qd_world_get_body_def(world, qd_world_entity_of(world, item), &def, sizes);
    uint32_t count = 0;
    for (size_t i = 0; i < QD_COUNT_OF(KEYS); i++) {
        const char *value = (const char *)&def + KEYS[i].offset;
        const bool is_used =
            memcmp(value, (const char *)&plain + KEYS[i].offset, KEYS[i].size) != 0;
        if (is_used && stream != NULL) {
            fprintf(stream, ", \"%s\": ", KEYS[i].name);
            write_value(stream, KEYS[i].kind, value);
        }
        count += is_used;
    }
    return count;
}

void qd_scene_write_traits(FILE *stream, const qd_world *world, uint32_t item) {
    write_traits(stream, world, item);
}

/* The bodies of a slice all use the same columns. */
bool qd_scene_has_traits(const qd_world *world) {
    for (uint32_t i = 0; qd_world_slice(world, i) != NULL; i++) {
        if (write_traits(NULL, world, qd_world_slice(world, i)->first) > 0) {
            return true;
        }
    }
    return false;
}
