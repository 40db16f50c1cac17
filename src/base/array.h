/* Typed growable arrays. All zero is empty. Macros evaluate `array` more than once. */
#ifndef QD_BASE_ARRAY_H
#define QD_BASE_ARRAY_H

#include "base/memory.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define QD_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* Makes room for `wanted` items in all. False, with the array untouched, if memory ran out. */
#define QD_ARRAY_RESERVE(memory, array, wanted)                                                    \
    ((size_t)(wanted) <= (array)->capacity ||                                                      \
     qd_array_grow((memory), (void *)&(array)->items, &(array)->capacity, (size_t)(wanted),        \
                   sizeof *(array)->items))

/* As QD_ARRAY_RESERVE, and sets the count. New items are not initialised. */
#define QD_ARRAY_RESIZE(memory, array, wanted)                                                     \
    (QD_ARRAY_RESERVE(memory, array, wanted) && ((array)->count = (uint32_t)(wanted), true))

#define QD_ARRAY_PUSH(memory, array, ...)                                                          \
    (QD_ARRAY_RESERVE(memory, array, (size_t)(array)->count + 1) &&                                \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#define QD_ARRAY_FREE(memory, array)                                                               \
    (qd_free((memory), (array)->items), (array)->items = NULL,                                     \
     (array)->count = (array)->capacity = 0)

/* Grows to `wanted`, or by half if that is more: one large reservation wastes nothing, and
 * repeated pushes stay cheap. `items` is the address of the array's pointer. */
bool qd_array_grow(qd_memory *memory, void *items, uint32_t *capacity, size_t wanted, size_t size);

/* As memcpy, but either may be NULL if there are no items. */
void qd_copy_items(void *to, const void *from, size_t count, size_t size);

/* Into an array that has the room. */
#define QD_ARRAY_ASSIGN(array, source, length)                                                     \
    qd_copy_items((array)->items, (source), (array)->count = (length), sizeof *(array)->items)

typedef QD_ARRAY(uint32_t) qd_u32_array;

#endif
