#include "support/allocator.h"

#include "support/test.h"

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    test_heap *heap = user;
    if (new_size > 0 && ++heap->allocations == heap->fail_at) {
        return NULL;
    }
    heap->bytes += new_size - old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

qd_allocator test_heap_allocator(test_heap *heap) {
    return (qd_allocator){resize, heap};
}

size_t fail_each_allocation(void (*scenario)(qd_allocator allocator, void *user), void *user) {
    for (size_t refused = 1;; refused++) {
        test_heap heap = {.fail_at = refused};
        scenario(test_heap_allocator(&heap), user);
        assert_int_equal(heap.bytes, 0);
        if (heap.allocations < refused) {
            return refused - 1;
        }
    }
}
