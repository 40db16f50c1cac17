#include "app/viewer/input/browser_keys.h"

#include "base/os/system.h"
#include "io/text/names.h"

#include <stdio.h>
#include <string.h>

static const char *const KEPT[] = {"Tab", "F1", "F3", "F5", "F6", "F7", "F10", "F11", "F12", NULL};
/* What an editor in a page is expected to take, and what no browser uses. */
static const char *const TAKEN_WITH_CTRL[] = {"S",    "Z",     "Y",  "Shift+Z", "Left",
                                              "Down", "Right", "Up", "arrows",  NULL};

/* `name` itself if it does not start so. */
static const char *without(const char *name, const char *modifier) {
    return name + (strncmp(name, modifier, strlen(modifier)) == 0 ? strlen(modifier) : 0);
}

bool qd_key_is_browsers(const char *name) {
    const char *after_ctrl = without(name, "Ctrl+");
    const bool is_shortcut =
        after_ctrl != name
            ? qd_names_find(TAKEN_WITH_CTRL, after_ctrl) < 0
            : without(name, "Alt+") != name || qd_names_find(KEPT, without(name, "Shift+")) >= 0;
    return is_shortcut && QD_IS_IN_BROWSER;
}

qd_line qd_key_after_prefix(const char *name) {
    static const char *const modifiers[] = {"", "Alt+", "Ctrl+"};
    int amount = 0;
    for (size_t i = !qd_key_is_browsers(name); i < QD_COUNT_OF(modifiers); i++) {
        const qd_line whole = qd_line_of("%s%s", modifiers[i], name);
        if (qd_key_action(whole.text, &amount) != QD_ACT_NONE) {
            return whole;
        }
    }
    return (qd_line){""};
}

static void respell(qd_text *text, const char *words, const char *prefix) {
    static const char breaks[] = " \n.,;:";
    while (*words != '\0') {
        const size_t length = strcspn(words, breaks);
        const size_t whole = length + strspn(words + length, breaks);
        char name[QD_KEY_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)length, words);
        const bool is_kept = qd_key_is_browsers(name);
        const char *key = is_kept ? without(without(words, "Ctrl+"), "Alt+") : words;
        qd_text_add(text, "%s%.*s", is_kept ? prefix : "", (int)(words + whole - key), key);
        words += whole;
    }
}

void qd_respell_keys(qd_text *text, const char *words) {
    respell(text, words, "Q then ");
}

qd_line qd_respelt(const char *words) {
    qd_line line;
    qd_text text = qd_text_over(line.text, sizeof line.text);
    qd_respell_keys(&text, words);
    return line;
}

qd_line qd_respelt_briefly(const char *keys) {
    qd_line line;
    qd_text text = qd_text_over(line.text, sizeof line.text);
    respell(&text, keys, "Q,");
    return line;
}
