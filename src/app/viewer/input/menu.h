/* The menus of scenes and of broad phases, which narrow as the user types, and of what to do with
 * unsaved work. */
#ifndef QD_APP_VIEWER_INPUT_MENU_H
#define QD_APP_VIEWER_INPUT_MENU_H

#include "app/viewer/viewer.h"

typedef struct qd_menu_entry {
    const char *name;
    qd_line summary;
} qd_menu_entry;

/* Among those whose name holds what was typed. False past the last. */
bool qd_menu_entry_at(const qd_viewer *viewer, uint32_t index, qd_menu_entry *entry);

/* With nothing typed, at what is in use now. */
void qd_menu_reset(qd_viewer *viewer);
/* If there is no such entry, takes what was typed. Closes the menu. */
void qd_menu_choose(qd_viewer *viewer, uint32_t index);
/* As qd_key_press, for an open dialog. False if the key should do what it usually does. */
bool qd_menu_takes_key(qd_viewer *viewer, const char *name, const char *typed);

#endif
