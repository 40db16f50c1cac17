/* The window in a web page. The page's script, in web/, calls what page.c marks for it. */
#ifndef QD_APP_VIEWER_PAGE_H
#define QD_APP_VIEWER_PAGE_H

#include "app/viewer/viewer.h"
#include "base/os/system.h"

typedef struct qd_page_def {
    qd_viewer *viewer;
    void (*take_input)(void *user);
    qd_status (*show_frame)(void *user, qd_error *error);
    void *user;
} qd_page_def;

#if QD_IS_IN_BROWSER
/* From here on the page asks for each frame. What `def` points to may be on the stack. */
_Noreturn void qd_page_take_over(qd_page_def def);
/* Whether a slow step should give way, so that the page can answer. */
bool qd_page_is_waiting(void);
#else
static inline bool qd_page_is_waiting(void) {
    return false;
}
#endif

#endif
