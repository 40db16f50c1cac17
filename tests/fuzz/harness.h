/* What the fuzz targets share. */
#ifndef QD_TESTS_FUZZ_HARNESS_H
#define QD_TESTS_FUZZ_HARNESS_H

#include "io/text/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_check(bool holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "%s\n", otherwise);
        abort();
    }
}

/* The input up to its first zero, since qd_source_read lets none through. Free `owned`. */
static inline qd_source fuzz_source(const char *name, const uint8_t *data, size_t size) {
    char *text = strndup(size > 0 ? (const char *)data : "", size);
    fuzz_check(text != NULL, "out of memory");
    return (qd_source){name, text, strlen(text), text};
}

/* An allocator's `resize` that refuses large blocks, so that no input takes long. */
static inline void *fuzz_resize(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user, (void)old_size;
    if (new_size == 0) {
        free(block);
    }
    return new_size > 0 && new_size <= QD_MEGABYTE ? realloc(block, new_size) : NULL;
}

#endif
