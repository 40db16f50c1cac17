/* What every part of Quadrille shares: errors, memory, threads, points and boxes.
 *
 * Rules that hold in every header unless a function says otherwise:
 *
 * Errors. A call that can fail returns a qd_status and takes a qd_error last, which may be NULL.
 * A failed call leaves its object usable, and a failed qd_x_create gives NULL. The library never
 * prints and never exits. Callbacks must return: no exception or longjmp may pass through it.
 *
 * Ownership. What qd_x_create gives you is yours until qd_x_destroy, which accepts NULL. Other
 * pointer arguments are borrowed for the length of the call, and must not be NULL, unless they are
 * a `user` pointer or an array of no elements.
 *
 * Threads. There is no global state, so different objects never interfere. Any number of threads
 * may call functions that take an object as const; a function that takes it without const needs
 * the object to itself.
 *
 * Growth. A struct that starts with struct_size gains fields at its end in later releases. Start
 * from its _default function (or set struct_size to its sizeof) and old programs keep working.
 * Other structs keep their layout, but for those that say otherwise, which only the library
 * allocates. */
#ifndef QUADRILLE_BASE_H
#define QUADRILLE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QD_VERSION "1.1.0"

/* QD_EXPORT marks what a plugin offers. On Windows, defining QD_USING_DLL saves each call into the
 * DLL a jump. */
#if defined(_WIN32)
#define QD_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define QD_EXPORT __attribute__((visibility("default")))
#else
#define QD_EXPORT
#endif

#if !defined(_WIN32) || defined(QD_BUILDING_DLL)
#define QD_LINKAGE QD_EXPORT
#elif defined(QD_USING_DLL)
#define QD_LINKAGE __declspec(dllimport)
#else
#define QD_LINKAGE
#endif

/* clang-format off */
#ifdef __cplusplus
#define QD_API extern "C" QD_LINKAGE
#define QD_ZERO {}
#else
#define QD_API QD_LINKAGE
#define QD_ZERO {0}
#endif
/* clang-format on */

/* The version of the library that is linked, to compare with QD_VERSION. Any thread. */
QD_API const char *qd_version(void);

typedef enum qd_status {
    QD_OK = 0,
    QD_ERROR_MEMORY,      /* the allocator said no */
    QD_ERROR_ARGUMENT,    /* a value that makes no sense, such as a negative radius */
    QD_ERROR_HANDLE,      /* a handle or id whose object is gone */
    QD_ERROR_LIMIT,       /* more than a stated limit */
    QD_ERROR_UNSUPPORTED, /* sensible, but not something this part does */
    QD_ERROR_INPUT,       /* a malformed file */
    QD_ERROR_SYSTEM,      /* the operating system said no */
    QD_INTERRUPTED        /* a qd_interrupt asked for the work to be abandoned */
} qd_status;

enum {
    QD_MESSAGE_SIZE = 1024
};

/* Written only when a call fails. */
typedef struct qd_error {
    qd_status status;
    char message[QD_MESSAGE_SIZE]; /* one sentence of UTF-8, fit to show a user */
} qd_error;

/* Where an object gets its memory; all zero means malloc. `resize` acts as realloc does: `block`
 * is NULL to allocate, `new_size` is 0 to free, and NULL is failure. Blocks must be aligned as
 * malloc's are. An object that uses several threads may call it from any of them. */
typedef struct qd_allocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} qd_allocator;

typedef void qd_task_fn(void *context, uint32_t lane);

enum {
    QD_MAX_LANES = 64
};

/* A job system; all zero means the calling thread alone. `run` must call task(context, lane) once
 * for each lane below `count` and return when all have. Tasks never wait for each other, so any
 * order on any threads will do. Results do not depend on `lanes`. */
typedef struct qd_jobs {
    void (*run)(void *user, qd_task_fn *task, void *context, uint32_t count);
    void *user;
    uint32_t lanes; /* how many tasks can run at once; `count` is never more */
} qd_jobs;

/* Lets long work be abandoned; all zero means never. `requested` is polled every few milliseconds,
 * from any thread that does the work. Once it returns true it must do so until the call ends. */
typedef struct qd_interrupt {
    bool (*requested)(void *user);
    void *user;
} qd_interrupt;

/* The widest vector code to use. Every choice gives identical results. */
typedef enum qd_kernels {
    QD_KERNELS_BEST = 0, /* whatever this processor has */
    QD_KERNELS_PORTABLE,
    QD_KERNELS_AVX2,
    QD_KERNELS_AVX512
} qd_kernels;

/* The library's own job system, for programs that have none. */
typedef struct qd_pool qd_pool;

/* `threads` counts the calling thread; 0 means one for each core that the process may use, by its
 * affinity mask and a container's CPU quota. `allocator` may be NULL. */
QD_API qd_status qd_pool_create(uint32_t threads, const qd_allocator *allocator, qd_pool **pool,
                                qd_error *error);
/* Destroy the objects that use its jobs first. */
QD_API void qd_pool_destroy(qd_pool *pool);
/* Several objects may share the result, as long as only one is at work at a time. */
QD_API qd_jobs qd_pool_jobs(qd_pool *pool);

/* Units are your own. y points down. */
typedef struct qd_vec2 {
    double x, y;
} qd_vec2;

/* An axis-aligned box that includes its edges, so boxes that touch overlap. */
typedef struct qd_box {
    qd_vec2 min, max;
} qd_box;

#endif
