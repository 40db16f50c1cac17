/* Taking the paths of files apart, and putting them together. */
#ifndef QD_IO_TEXT_FILE_NAME_H
#define QD_IO_TEXT_FILE_NAME_H

#include "base/os/system.h"

#include <stdbool.h>
#include <stddef.h>

/* Whether `path` ends in `extension`, such as ".csv", in any letter case. */
bool qd_file_name_has_extension(const char *path, const char *extension);

/* The part of `path` after its folder. */
const char *qd_file_name_of(const char *path);
/* Sets `joined` to `name`, taken from the folder that holds `neighbour`. False if it is too long.
 */
bool qd_file_name_beside(char *joined, size_t capacity, const char *neighbour, const char *name);

#endif
