#include "base/os/cgroup.h"

#include "base/compiler.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_SIZE = 4096
};

/* A file that cannot be read is empty. */
static void read_text(const char *folder, const char *name, char text[TEXT_SIZE]) {
    char path[TEXT_SIZE];
    const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < TEXT_SIZE;
    FILE *file = fits ? fopen(path, "r") : NULL;
    text[0] = '\0';
    if (file != NULL) {
        text[fread(text, 1, TEXT_SIZE - 1, file)] = '\0';
        fclose(file);
    }
}

/* Version 2 has "QUOTA PERIOD" in one file, and version 1 has two. No limit is "max" or -1. */
static uint32_t cores_of_group(const char *folder, bool is_version_2) {
    char text[TEXT_SIZE];
    char *rest;
    read_text(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", text);
    const long long quota = strtoll(text, &rest, 10);
    if (!is_version_2) {
        read_text(folder, "cpu.cfs_period_us", text);
        rest = text;
    }
    const long long period = strtoll(rest, NULL, 10);
    const long long cores = quota > 0 && period > 0 ? (quota - 1) / period + 1 : UINT32_MAX;
    return cores < UINT32_MAX ? (uint32_t)cores : UINT32_MAX;
}

/* Going up to the top also finds the group of a container that has its own mounted there. */
static uint32_t cores_of_path(const char *root, const char *group, bool is_version_2) {
    char folder[TEXT_SIZE];
    if (snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, is_version_2 ? "" : "/cpu",
                 group) >= TEXT_SIZE) {
        return UINT32_MAX;
    }
    char *below_top = folder + strlen(folder) - strlen(group);
    uint32_t cores = cores_of_group(folder, is_version_2);
    for (char *slash; (slash = strrchr(below_top, '/')) != NULL;) {
        *slash = '\0';
        cores = qd_min_u32(cores, cores_of_group(folder, is_version_2));
    }
    return cores;
}

uint32_t qd_cgroup_cores(const char *root) {
    char text[TEXT_SIZE];
    read_text(root, "proc/self/cgroup", text);
    uint32_t cores = UINT32_MAX;
    /* Each line is NUMBER:CONTROLLERS:GROUP, and version 2 names no controllers. */
    for (char *line = text, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        *end = '\0';
        char *names = strchr(line, ':');
        char *group = names != NULL ? strchr(names + 1, ':') : NULL;
        if (group == NULL) {
            continue;
        }
        const bool is_version_2 = group == names + 1;
        *names = *group = ',';
        const char *cpu = strstr(names, ",cpu,");
        if (is_version_2 || (cpu != NULL && cpu < group)) {
            cores = qd_min_u32(cores, cores_of_path(root, group + 1, is_version_2));
        }
    }
    return cores;
}
