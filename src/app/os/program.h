/* The program's own surroundings: its terminal, its plugins and the signals that end it. */
#ifndef QD_APP_OS_PROGRAM_H
#define QD_APP_OS_PROGRAM_H

#include "base/error.h"

#include <stdio.h>

/* Call it first. After it the arguments are UTF-8 and the standard streams are binary. A closed
 * pipe ends the program quietly, as it does other filters; a limit on file size is reported like a
 * full disk. */
void qd_program_start(int *argc, char ***argv);
/* Call it before printing why the program fails. It shows `message` in a box if nobody would see it
 * otherwise. Where a closed pipe raises no signal, this is what ends the program. */
void qd_program_fail(const char *message);

bool qd_is_terminal(FILE *stream);
/* Closes a terminal that the desktop opened for this program alone, or opens one in its place. */
void qd_terminal_show(bool is_shown);
/* False if there is certainly nowhere to open a window. */
bool qd_may_have_desktop(void);

#define QD_PLUGIN_CRASH                                                                            \
    "quadrille: crashed with a plugin loaded; build the plugin with -g, and run this under a "     \
    "debugger with --threads 1 to see where\n"

/* Gives NULL for a symbol that the library lacks. The library stays loaded until the program ends,
 * and a crash says that it was. */
qd_status qd_plugin_load(const char *path, const char *name, const void **symbol, qd_error *error);

/* A signal that ends the program, such as Ctrl-C's, first removes the files on a short list. This
 * puts `added` in the place of `dropped` there. Either may be NULL; both are borrowed. */
void qd_signals_remove_file(const char *dropped, const char *added);
/* It also prints this on standard error, unless it is NULL. Returns the text that it replaces. */
const char *qd_signals_print(const char *text);
/* After the first call, a request to terminate only makes this true. */
bool qd_signals_ask_to_end(void);

#endif
