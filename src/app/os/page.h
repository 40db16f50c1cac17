/* The web page that the program runs in. Only the browser's build has these. */
#ifndef QD_APP_OS_PAGE_H
#define QD_APP_OS_PAGE_H

#include <stdbool.h>
#include <stdint.h>

/* For a function that the page's script calls. */
#define QD_PAGE_CALLS __attribute__((used, visibility("default")))

/* Goes back to the browser from the middle of main, and leaves the stack as it is. */
_Noreturn void qd_page_return(void);

/* The canvas, in pixels. */
void qd_page_measure(int *width, int *height);
/* Shows pixels of the form 0xAARRGGBB, as opaque ones, and spoils them. */
void qd_page_present(uint32_t *pixels, int width, int height);

/* Whether a key or a click is waiting. Always false in a browser that cannot tell. */
bool qd_page_has_input(void);

#endif
