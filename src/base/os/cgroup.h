/* The share of the processor that Linux's control groups allow, as in a container. */
#ifndef QD_BASE_OS_CGROUP_H
#define QD_BASE_OS_CGROUP_H

#include <stdint.h>

/* The tightest quota of this process's groups and their parents, rounded up to whole cores, or
 * UINT32_MAX if there is none. `root` is the folder that holds proc/ and sys/: "" but in tests. */
uint32_t qd_cgroup_cores(const char *root);

#endif
