/* Finding places in JSON text without parsing it, which jansson cannot do. On text that is not
 * JSON the answers are wrong, but stay within the text, which ends at a zero. */
#ifndef QD_IO_TEXT_JSON_SCAN_H
#define QD_IO_TEXT_JSON_SCAN_H

#include <stddef.h>

const char *qd_json_past_spaces(const char *text);
const char *qd_json_past_value(const char *value);

/* Where a member's value, or an array's item, starts. NULL if there is none. */
const char *qd_json_find_member(const char *object, const char *key);
const char *qd_json_find_item(const char *array, size_t index);
const char *qd_json_next_item(const char *item);

#endif
