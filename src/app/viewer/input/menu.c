#include "app/viewer/input/menu.h"

#include "app/viewer/files.h"

#include <quadrille/inspect.h>

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *key, *name, *summary;
} answers[QD_ANSWER_COUNT] = {
    [QD_ANSWER_SAVE] = {"S", "S    save", "Save to a new file, and go on."},
    [QD_ANSWER_DISCARD] = {"D", "D    discard", "Go on, and lose what is not saved."},
    [QD_ANSWER_CANCEL] = {"Esc", "Esc  cancel", "Stay in this scene."},
};

static bool any_entry_at(const qd_viewer *viewer, uint32_t index, qd_menu_entry *entry) {
    const qd_broad_plugin *plugin = viewer->def->plugin;
    if (viewer->dialog == QD_DIALOG_BROADS && index < qd_spec_count(plugin)) {
        const qd_spec spec = qd_spec_at(index, plugin);
        *entry = (qd_menu_entry){spec.name, qd_line_of("%s", spec.algorithm->summary)};
        return true;
    }
    if (viewer->dialog == QD_DIALOG_SCENES && index < viewer->menu.scene_count) {
        const qd_built_in_scene *scene = &viewer->menu.scenes[index];
        const char *stop = strstr(scene->note, ". ");
        const int length = stop != NULL ? (int)(stop - scene->note) + 1 : QD_SCENE_NOTE_SIZE;
        *entry = (qd_menu_entry){scene->name, qd_line_of("%.*s", length, scene->note)};
        return true;
    }
    if (viewer->dialog == QD_DIALOG_UNSAVED && index < QD_ANSWER_COUNT) {
        *entry = (qd_menu_entry){answers[index].name, qd_line_of("%s", answers[index].summary)};
        return true;
    }
    return false;
}

/* In any letter case. */
static bool holds(const char *name, const char *part) {
    while (strncasecmp(name, part, strlen(part)) != 0) {
        if (*name++ == '\0') {
            return false;
        }
    }
    return true;
}

bool qd_menu_entry_at(const qd_viewer *viewer, uint32_t index, qd_menu_entry *entry) {
    for (uint32_t i = 0; any_entry_at(viewer, i, entry); i++) {
        if (holds(entry->name, viewer->menu.typed) && index-- == 0) {
            return true;
        }
    }
    return false;
}

/* Moves to the entry with the name that begins `text`, or else the first. */
static void move_to_name(qd_viewer *viewer, const char *text) {
    const size_t length = strcspn(text, ":");
    qd_menu_entry entry;
    viewer->menu.chosen = 0;
    viewer->menu.has_moved = true;
    for (uint32_t i = 0; qd_menu_entry_at(viewer, i, &entry); i++) {
        if (strlen(entry.name) == length && strncasecmp(entry.name, text, length) == 0) {
            viewer->menu.chosen = i;
        }
    }
}

void qd_menu_reset(qd_viewer *viewer) {
    viewer->menu.typed[0] = '\0';
    if (viewer->dialog == QD_DIALOG_SCENES) {
        viewer->menu.scene_count = qd_scenes_built_in(viewer->menu.scenes);
    }
    move_to_name(viewer, viewer->dialog == QD_DIALOG_SCENES ? viewer->frame->scene
                                                            : viewer->frame->sides[0].broad);
}

void qd_menu_choose(qd_viewer *viewer, uint32_t index) {
    if (viewer->dialog == QD_DIALOG_UNSAVED) {
        qd_files_answer(viewer, (qd_answer)index);
        return;
    }
    qd_menu_entry entry;
    const qd_verb verb = viewer->dialog == QD_DIALOG_SCENES ? QD_DO_OPEN : QD_DO_SET_BROAD;
    const char *text = qd_menu_entry_at(viewer, index, &entry) ? entry.name : viewer->menu.typed;
    viewer->dialog = QD_DIALOG_NONE;
    qd_viewer_send_text(viewer, verb, text);
}

static void move_by(qd_viewer *viewer, int rows) {
    qd_menu_entry entry;
    const uint32_t wanted = viewer->menu.chosen + (uint32_t)rows;
    if (qd_menu_entry_at(viewer, wanted, &entry)) {
        viewer->menu.chosen = wanted;
        viewer->menu.has_moved = true;
    }
}

static void type(qd_viewer *viewer, const char *typed) {
    char *text = viewer->menu.typed;
    size_t length = strlen(text);
    if (typed == NULL) {
        /* Back over one character, however many bytes it has. */
        while (length > 0 && (text[--length] & 0xC0) == 0x80) {
        }
    }
    snprintf(text + length, sizeof viewer->menu.typed - length, "%s", typed != NULL ? typed : "");
    move_to_name(viewer, text);
}

/* The question takes every key but those that print it or picture it. */
static bool question_takes_key(qd_viewer *viewer, const char *name) {
    int amount = 0;
    const qd_action action = qd_key_action(name, &amount);
    if (action == QD_ACT_CURSOR) {
        move_by(viewer, amount == QD_UPWARD || amount == QD_LEFTWARD ? -1 : 1);
    } else if (action == QD_ACT_CLICK || action == QD_ACT_SAVE) {
        qd_menu_choose(viewer, action == QD_ACT_SAVE ? QD_ANSWER_SAVE : viewer->menu.chosen);
    }
    for (uint32_t i = 0; i < QD_ANSWER_COUNT; i++) {
        if (strcasecmp(name, answers[i].key) == 0) {
            qd_menu_choose(viewer, i);
        }
    }
    return action != QD_ACT_PRINT && action != QD_ACT_SCREENSHOT;
}

bool qd_menu_takes_key(qd_viewer *viewer, const char *name, const char *typed) {
    if (viewer->dialog == QD_DIALOG_UNSAVED) {
        return question_takes_key(viewer, name);
    }
    const bool is_menu = viewer->dialog == QD_DIALOG_SCENES || viewer->dialog == QD_DIALOG_BROADS;
    if (viewer->dialog != QD_DIALOG_NONE && strcasecmp(name, "Esc") == 0) {
        viewer->dialog = QD_DIALOG_NONE;
    } else if (is_menu && (typed != NULL || strcasecmp(name, "Backspace") == 0)) {
        type(viewer, typed);
    } else if (is_menu && (strcasecmp(name, "Up") == 0 || strcasecmp(name, "Down") == 0)) {
        move_by(viewer, strcasecmp(name, "Up") == 0 ? -1 : 1);
    } else if (is_menu && strcasecmp(name, "Enter") == 0) {
        qd_menu_choose(viewer, viewer->menu.chosen);
    } else {
        /* Keys that edit text elsewhere must not edit the world behind a menu. */
        static const char *const editing[] = {"Tab", "Shift+Tab", "Delete", "Home", "End"};
        for (size_t i = 0; i < QD_COUNT_OF(editing) && is_menu; i++) {
            if (strcasecmp(name, editing[i]) == 0) {
                return true;
            }
        }
        return false;
    }
    return true;
}
