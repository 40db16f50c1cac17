#include "io/text/json_scan.h"

#include <string.h>

const char *qd_json_past_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static const char *past_string(const char *text) {
    for (text++; *text != '"' && *text != '\0'; text++) {
        text += text[0] == '\\' && text[1] != '\0';
    }
    return text + (*text == '"');
}

const char *qd_json_past_value(const char *value) {
    if (*value != '"' && *value != '[' && *value != '{') {
        return value + strcspn(value, ",]} \t\r\n");
    }
    size_t depth = 0;
    do {
        if (*value == '"') {
            value = past_string(value);
        } else {
            depth += *value == '[' || *value == '{';
            depth -= *value == ']' || *value == '}';
            value++;
        }
    } while (depth > 0 && *value != '\0');
    return value;
}

/* What follows the value and then `sign`; NULL if something else stands there. */
static const char *after(const char *value, char sign) {
    const char *end = qd_json_past_spaces(qd_json_past_value(value));
    return *end == sign ? qd_json_past_spaces(end + 1) : NULL;
}

const char *qd_json_find_member(const char *object, const char *key) {
    const size_t length = strlen(key);
    const char *name = *object == '{' ? qd_json_past_spaces(object + 1) : NULL;
    while (name != NULL && *name == '"') {
        const char *value = after(name, ':');
        if (value == NULL || (strncmp(name + 1, key, length) == 0 && name[length + 1] == '"')) {
            return value;
        }
        name = after(value, ',');
    }
    return NULL;
}

const char *qd_json_find_item(const char *array, size_t index) {
    const char *item = *array == '[' ? qd_json_past_spaces(array + 1) : NULL;
    for (; item != NULL && index > 0; index--) {
        item = after(item, ',');
    }
    return item;
}

const char *qd_json_next_item(const char *item) {
    return after(item, ',');
}
