/* Checked values. */
#include "io/text/json.h"

#include "base/number.h"
#include "io/text/names.h"

#include <math.h>

enum {
    PHRASE_SIZE = 128
};

static bool is_there(const qd_json *place) {
    return place->value != NULL && qd_json_status(place) == QD_OK;
}

void qd_json_refuse_value(const qd_json *place, const char *wanted) {
    const json_t *value = place->value;
    if (json_is_number(value)) {
        qd_json_refuse(place, "must be %s, not %s", wanted,
                       qd_number_exact(json_number_value(value)).text);
    } else if (json_is_string(value)) {
        qd_json_refuse(place, "must be %s, not the text \"%.40s\"", wanted,
                       json_string_value(value));
    } else if (json_is_array(value)) {
        qd_json_refuse(place, "must be %s, not a list of %zu", wanted, json_array_size(value));
    } else {
        qd_json_refuse(place, "must be %s, not %s", wanted,
                       json_is_object(value)  ? "an object"
                       : json_is_true(value)  ? "true"
                       : json_is_false(value) ? "false"
                                              : "null");
    }
}

bool qd_json_check_keys(const qd_json *object, const char *const *keys) {
    if (is_there(object) && !json_is_object(object->value)) {
        qd_json_refuse_value(object, "an object in { }");
    }
    for (void *at = json_object_iter(object->value); at != NULL && is_there(object);
         at = json_object_iter_next(object->value, at)) {
        const char *key = json_object_iter_key(at);
        int index;
        const qd_status status = qd_names_choose(keys, key, "key", &index, object->document->error);
        if (status != QD_OK) {
            const qd_json member = qd_json_member(object, key);
            qd_json_blame(&member, status);
        }
    }
    return is_there(object);
}

bool qd_json_has(const qd_json *object, const char *key) {
    return json_object_get(object->value, key) != NULL;
}

void qd_json_require(const qd_json *object, const char *key) {
    if (!qd_json_has(object, key)) {
        qd_json_refuse(object, "needs \"%s\"", key);
    }
}

double qd_json_as_number(const qd_json *place, qd_interval limits, double fallback) {
    if (!is_there(place)) {
        return fallback;
    }
    const double number = json_number_value(place->value);
    if (!json_is_number(place->value)) {
        qd_json_refuse_value(place, "a number");
    } else if (number <= 0 && limits.low > 0 && limits.low < 1) {
        qd_json_refuse_value(place, "above 0");
    } else if (number < limits.low || number > limits.high) {
        char wanted[PHRASE_SIZE];
        snprintf(wanted, sizeof wanted, "at %s %s", number < limits.low ? "least" : "most",
                 qd_number_exact(qd_clamp(number, limits.low, limits.high)).text);
        qd_json_refuse_value(place, wanted);
    }
    return is_there(place) ? number : fallback;
}

uint64_t qd_json_as_count(const qd_json *place, uint64_t most, uint64_t fallback) {
    if (!is_there(place)) {
        return fallback;
    }
    const double number = json_number_value(place->value);
    if (json_is_number(place->value) && number >= 0 && number <= (double)most &&
        number == floor(number)) {
        return (uint64_t)number;
    }
    char wanted[PHRASE_SIZE];
    snprintf(wanted, sizeof wanted, "a whole number from 0 to %s", qd_number_grouped(most).text);
    qd_json_refuse_value(place, wanted);
    return fallback;
}

void qd_json_as_numbers(const qd_json *place, qd_interval limits, double *numbers, size_t count) {
    if (is_there(place) && json_array_size(place->value) != count) {
        char wanted[PHRASE_SIZE];
        snprintf(wanted, sizeof wanted, "a list of %zu numbers", count);
        qd_json_refuse_value(place, wanted);
    }
    for (size_t i = 0; i < count && is_there(place); i++) {
        const qd_json item = qd_json_item(place, i);
        numbers[i] = qd_json_as_number(&item, limits, numbers[i]);
    }
}

double qd_json_number(const qd_json *object, const char *key, qd_interval limits, double fallback) {
    const qd_json member = qd_json_member(object, key);
    return qd_json_as_number(&member, limits, fallback);
}

uint64_t qd_json_count(const qd_json *object, const char *key, uint64_t most, uint64_t fallback) {
    const qd_json member = qd_json_member(object, key);
    return qd_json_as_count(&member, most, fallback);
}

qd_vec2 qd_json_vec2(const qd_json *object, const char *key, qd_interval limits, qd_vec2 fallback) {
    const qd_json member = qd_json_member(object, key);
    double numbers[] = {fallback.x, fallback.y};
    qd_json_as_numbers(&member, limits, numbers, QD_COUNT_OF(numbers));
    return (qd_vec2){numbers[0], numbers[1]};
}

qd_interval qd_json_interval(const qd_json *object, const char *key, qd_interval limits,
                             qd_interval fallback) {
    const qd_json member = qd_json_member(object, key);
    if (member.value != NULL && !json_is_array(member.value)) {
        const double number = qd_json_as_number(&member, limits, fallback.low);
        return (qd_interval){number, number};
    }
    const qd_vec2 ends = qd_json_vec2(object, key, limits, (qd_vec2){fallback.low, fallback.high});
    if (ends.x > ends.y) {
        qd_json_refuse(&member, "is a range, so the lesser number must come first");
    }
    return (qd_interval){ends.x, ends.y};
}

bool qd_json_flag(const qd_json *object, const char *key) {
    const qd_json member = qd_json_member(object, key);
    if (is_there(&member) && !json_is_boolean(member.value)) {
        qd_json_refuse_value(&member, "true or false");
    }
    return json_is_true(member.value);
}

const char *qd_json_text(const qd_json *object, const char *key, const char *fallback) {
    const qd_json member = qd_json_member(object, key);
    if (is_there(&member) && !json_is_string(member.value)) {
        qd_json_refuse_value(&member, "text in quotes");
    }
    return is_there(&member) ? json_string_value(member.value) : fallback;
}

int qd_json_choice(const qd_json *object, const char *key, const char *const *names) {
    const char *name = qd_json_text(object, key, names[0]);
    const qd_json member = qd_json_member(object, key);
    int index; /* after a failure `name` is a known one, so the first message stands */
    qd_json_blame(&member, qd_names_choose(names, name, key, &index, object->document->error));
    return qd_max_i32(0, index);
}
