/* Small map files, each with what the reader should make of it. They are all called "m". */
#ifndef QD_TESTS_SUPPORT_MAP_SAMPLES_H
#define QD_TESTS_SUPPORT_MAP_SAMPLES_H

#include "io/maps/map_reader.h"

#define LAYERS(...) .layers = ((const char *const[]){__VA_ARGS__, NULL})

typedef struct map_sample {
    const char *text;
    const char *expected; /* rows such as ".#./#.3", where 3 is a cost; or part of the error */
    qd_map_options options;
    const char *warning; /* part of one; NULL if there must be none */
} map_sample;

/* Each is read again with each of its allocations failing. */
void check_good_maps(const map_sample *samples, size_t count);
void check_bad_maps(const map_sample *samples, size_t count);

#endif
