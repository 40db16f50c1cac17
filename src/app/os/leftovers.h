/* What a program that is ended from outside must tidy. All of this is safe in a signal handler. */
#ifndef QD_APP_OS_LEFTOVERS_H
#define QD_APP_OS_LEFTOVERS_H

/* As qd_signals_remove_file and qd_signals_print. */
void qd_leftovers_swap_file(const char *dropped, const char *added);
const char *qd_leftovers_swap_text(const char *text);

/* Removes the files, and gives the text, which may be NULL. */
const char *qd_leftovers_remove(void);

#endif
