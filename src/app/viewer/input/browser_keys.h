/* A browser keeps its own shortcuts. The window's action on such a key is reached by Q, and then
 * the key without its Ctrl or Alt. Q is free there, since a page does not quit. */
#ifndef QD_APP_VIEWER_INPUT_BROWSER_KEYS_H
#define QD_APP_VIEWER_INPUT_BROWSER_KEYS_H

#include "app/viewer/ui/ui.h"

/* Always false outside a browser. */
bool qd_key_is_browsers(const char *name);
/* What `name` stands for after Q; empty if nothing. */
qd_line qd_key_after_prefix(const char *name);

/* Adds `words`, with each key that the browser keeps written as "Q then J". */
void qd_respell_keys(qd_text *text, const char *words);
qd_line qd_respelt(const char *words);
/* Likewise but as "Q,J", for a keycap or the help. */
qd_line qd_respelt_briefly(const char *keys);

#endif
