/* The files under assets/, embedded at build time. */
#ifndef QD_IO_ASSET_H
#define QD_IO_ASSET_H

#include <stddef.h>

typedef struct qd_asset {
    const char *name;  /* the path below assets/, such as "scenes/gas.json" */
    const char *bytes; /* followed by a zero; they last as long as the program */
    size_t size;
} qd_asset;

/* In order of name, ending with one whose name is NULL. */
extern const qd_asset qd_assets[];

/* NULL if there is none. */
const qd_asset *qd_asset_find(const char *name);

#endif
