/* An allocator that counts, and fails on demand. */
#ifndef QD_TESTS_SUPPORT_ALLOCATOR_H
#define QD_TESTS_SUPPORT_ALLOCATOR_H

#include <quadrille/base.h>

#include <stdatomic.h>

typedef struct test_heap {
    atomic_size_t bytes;
    atomic_size_t allocations;
    size_t fail_at; /* the one allocation to refuse, counting from 1; 0 for none */
} test_heap;

qd_allocator test_heap_allocator(test_heap *heap);

/* Runs `scenario` with its first allocation refused, then its second, and so on until it runs out
 * of allocations, and checks each time that nothing leaked. Returns how many were refused. */
size_t fail_each_allocation(void (*scenario)(qd_allocator allocator, void *user), void *user);

/* For a scenario: a call may run out of memory once, and must then work when tried again. */
#define assert_ok_on_retry(call)                                                                   \
    do {                                                                                           \
        const qd_status first_try = (call);                                                        \
        assert_true(first_try == QD_OK || (first_try == QD_ERROR_MEMORY && (call) == QD_OK));      \
    } while (0)

#endif
