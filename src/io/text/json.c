#include "io/text/json.h"

#include "base/number.h"
#include "base/text.h"
#include "io/text/json_scan.h"
#include "io/text/names.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

/* Reading every number as a double keeps -0, and takes whole numbers of any size. */
#define PARSE_FLAGS (JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES)
#define LARGEST_PARSED_WHOLE (QD_MEGABYTE / 4)

enum {
    PHRASE_SIZE = 128
};

static uint32_t line_at(const qd_json_document *document, const char *text) {
    return qd_source_line(document->source, (size_t)(text - document->source->text));
}

static const char *hint_for(const char *complaint) {
    static const char *const hints[][2] = {
        {"near '/'", " (JSON has no comments)"},
        {"string or '}' expected near '}'", " (no comma may follow the last member)"},
        {"unexpected token near ']'", " (no comma may follow the last item)"},
        {"expected near '\"", " (is a comma or a colon missing before it?)"},
        {"']' expected near '{'", " (is a comma missing before it?)"},
        {"near '''", " (text needs double quotes)"},
        {"token near end of file", " (the file is empty or cut short)"}};
    for (size_t i = 0; i < QD_COUNT_OF(hints); i++) {
        if (strstr(complaint, hints[i][0]) != NULL) {
            return hints[i][1];
        }
    }
    return "";
}

/* Lines are counted as if `text` stood at `start` in the source. */
static json_t *parse(qd_json_document *document, const char *text, size_t size, size_t flags,
                     const char *start, size_t *used) {
    json_error_t problem;
    errno = 0;
    json_t *value = json_loadb(text, size, PARSE_FLAGS | flags, &problem);
    *used = (size_t)problem.position;
    if (value == NULL && (problem.text[0] == '\0' || errno == ENOMEM)) {
        document->status =
            QD_FAIL(document->error, QD_ERROR_MEMORY, "%s: too large for the memory that is free",
                    document->source->name);
    } else if (value == NULL) {
        const uint32_t line = line_at(document, start) + (uint32_t)qd_max_i32(0, problem.line - 1);
        document->status = QD_FAIL_AT(document->error, document->source->name, line,
                                      "not valid JSON: %s%s", problem.text, hint_for(problem.text));
    }
    return value;
}

/* Parses the source with only the line ends left of the long list. */
static void parse_outline(qd_json_document *document, qd_memory *memory) {
    const qd_source *source = document->source;
    const char *inside = document->long_list + 1;
    const char *end = qd_json_past_value(document->long_list) - 1;
    const size_t before = (size_t)(inside - source->text);
    const size_t after = source->size - (size_t)(end - source->text);
    size_t lines = 0;
    for (const char *letter = inside; letter < end; letter++) {
        lines += *letter == '\n';
    }
    char *outline = qd_allocate(memory, before + lines + after, 1);
    if (outline == NULL) {
        document->status = QD_FAIL_MEMORY(document->error);
        return;
    }
    memcpy(outline, source->text, before);
    memset(outline + before, '\n', lines);
    memcpy(outline + before + lines, end, after);
    size_t used;
    document->root = parse(document, outline, before + lines + after, 0, source->text, &used);
    qd_free(memory, outline);
}

qd_json qd_json_open(qd_json_document *document, qd_memory *memory) {
    const qd_source *source = document->source;
    if (source->size > LARGEST_PARSED_WHOLE) {
        const char *list =
            qd_json_find_member(qd_json_past_spaces(source->text), document->long_key);
        document->long_list = list != NULL && *list == '[' ? list : NULL;
    }
    if (document->long_list != NULL) {
        parse_outline(document, memory);
    } else {
        size_t used;
        document->root = parse(document, source->text, source->size, 0, source->text, &used);
    }
    return (qd_json){.document = document, .value = document->root};
}

void qd_json_close(qd_json_document *document) {
    json_decref(document->root);
    document->root = NULL;
}

qd_json qd_json_member(const qd_json *object, const char *key) {
    return (qd_json){object->document, object, key, 0, json_object_get(object->value, key)};
}

qd_json qd_json_item(const qd_json *array, size_t index) {
    return (qd_json){array->document, array, NULL, index, json_array_get(array->value, index)};
}

static void each_of_long_list(const qd_json *list, qd_json_item_fn *visit, void *user) {
    qd_json_document *document = list->document;
    const char *end = document->source->text + document->source->size;
    const char *next = qd_json_past_spaces(document->long_list + 1);
    for (size_t i = 0; *next != ']' && document->status == QD_OK; i++) {
        qd_json item = qd_json_item(list, i);
        if (i > 0 && *next++ != ',') {
            document->status = QD_FAIL_AT(document->error, document->source->name,
                                          line_at(document, next), "not valid JSON: ',' expected");
            return;
        }
        size_t used;
        item.value =
            parse(document, next, (size_t)(end - next), JSON_DISABLE_EOF_CHECK, next, &used);
        if (item.value != NULL) {
            visit(user, &item);
            json_decref(item.value);
            next = qd_json_past_spaces(next + used);
        }
    }
}

void qd_json_each(const qd_json *list, qd_json_item_fn *visit, void *user) {
    const qd_json_document *document = list->document;
    if (list->value != NULL && !json_is_array(list->value)) {
        qd_json_refuse_value(list, "a list in [ ]");
    } else if (document->long_list != NULL &&
               list->value == json_object_get(document->root, document->long_key)) {
        each_of_long_list(list, visit, user);
    }
    for (size_t i = 0; i < json_array_size(list->value) && document->status == QD_OK; i++) {
        const qd_json item = qd_json_item(list, i);
        visit(user, &item);
    }
}

/* Adds the place's name to `name`, and returns its text, or that of the nearest place around it. */
static const char *locate(const qd_json *place, qd_text *name) {
    if (place->parent == NULL) {
        return qd_json_past_spaces(place->document->source->text);
    }
    const char *outer = locate(place->parent, name);
    const char *inner;
    if (place->key != NULL) {
        qd_text_add(name, "%s%.60s", name->length > 0 ? "." : "", place->key);
        inner = qd_json_find_member(outer, place->key);
    } else {
        qd_text_add(name, "[%zu]", place->index);
        inner = qd_json_find_item(outer, place->index);
    }
    return inner != NULL ? inner : outer;
}

void qd_json_blame(const qd_json *place, qd_status status) {
    qd_json_document *document = place->document;
    if (status == QD_OK || document->status != QD_OK) {
        return;
    }
    document->status = status == QD_ERROR_ARGUMENT ? QD_ERROR_INPUT : status;
    if (document->error != NULL) {
        document->error->status = document->status;
    }
    char buffer[QD_MESSAGE_SIZE / 4];
    qd_text name = qd_text_over(buffer, sizeof buffer);
    const uint32_t line = line_at(document, locate(place, &name));
    if (document->is_hidden) {
        qd_error_prefix(document->error, "%s: ", document->source->name);
    } else {
        qd_error_prefix(document->error, "%s:%u: %s%s", document->source->name, line, buffer,
                        name.length > 0 ? ": " : "");
    }
}

void qd_json_refuse(const qd_json *place, const char *format, ...) {
    if (qd_json_status(place) != QD_OK) {
        return;
    }
    char message[QD_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    qd_json_blame(place, QD_FAIL(place->document->error, QD_ERROR_INPUT, "%s", message));
}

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
