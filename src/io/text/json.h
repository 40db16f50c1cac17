/* Taking checked values out of JSON, with errors that give the line and the place.
 *
 * The first failure sticks: later calls give their fallback and change nothing, so a reader takes
 * many values and then looks at qd_json_status once. */
#ifndef QD_IO_TEXT_JSON_H
#define QD_IO_TEXT_JSON_H

#include "io/text/source.h"

#include <jansson.h>

typedef struct qd_json_document {
    const qd_source *source;
    bool is_hidden; /* errors give no line */
    json_t *root;
    const char *long_key, *long_list; /* see qd_json_open */
    qd_status status;
    qd_error *error;
} qd_json_document;

/* A place in a document. It borrows its parent. */
typedef struct qd_json {
    qd_json_document *document;
    const struct qd_json *parent;
    const char *key; /* NULL for an array's item */
    size_t index;
    json_t *value; /* NULL if it is absent */
} qd_json;

typedef struct qd_interval {
    double low, high;
} qd_interval;

/* Parses `document->source`, and gives its root. The list under `document->long_key` is left for
 * qd_json_each, which parses one item at a time: as a tree, a million would take a gigabyte. */
qd_json qd_json_open(qd_json_document *document, qd_memory *memory);
void qd_json_close(qd_json_document *document);

static inline qd_status qd_json_status(const qd_json *place) {
    return place->document->status;
}

qd_json qd_json_member(const qd_json *object, const char *key);
qd_json qd_json_item(const qd_json *array, size_t index);

typedef void qd_json_item_fn(void *user, const qd_json *item);
/* Calls `visit` on each item of a list, which may be absent, until something fails. */
void qd_json_each(const qd_json *list, qd_json_item_fn *visit, void *user);

/* Fails with "file:line: place: ...". */
void qd_json_refuse(const qd_json *place, const char *format, ...) QD_PRINTF(2, 3);
/* Takes over the result of a call that wrote to `document->error`, and puts the place before it. */
void qd_json_blame(const qd_json *place, qd_status status);
/* Fails with "must be WANTED, not ...". */
void qd_json_refuse_value(const qd_json *place, const char *wanted);

/* It must be an object with no other keys than these, which end with NULL. False if it is absent
 * or anything has failed. */
bool qd_json_check_keys(const qd_json *object, const char *const *keys);
bool qd_json_has(const qd_json *object, const char *key);
void qd_json_require(const qd_json *object, const char *key);

double qd_json_as_number(const qd_json *place, qd_interval limits, double fallback);
uint64_t qd_json_as_count(const qd_json *place, uint64_t most, uint64_t fallback);
/* A list of exactly `count` numbers. If it is absent, `numbers` is left alone. */
void qd_json_as_numbers(const qd_json *place, qd_interval limits, double *numbers, size_t count);

/* These read an object's member. */
double qd_json_number(const qd_json *object, const char *key, qd_interval limits, double fallback);
uint64_t qd_json_count(const qd_json *object, const char *key, uint64_t most, uint64_t fallback);
qd_vec2 qd_json_vec2(const qd_json *object, const char *key, qd_interval limits, qd_vec2 fallback);
/* One number, or [low, high]. */
qd_interval qd_json_interval(const qd_json *object, const char *key, qd_interval limits,
                             qd_interval fallback);
bool qd_json_flag(const qd_json *object, const char *key);
/* The document owns the result. */
const char *qd_json_text(const qd_json *object, const char *key, const char *fallback);
/* The place in `names`, or 0 if it is absent. */
int qd_json_choice(const qd_json *object, const char *key, const char *const *names);

#endif
