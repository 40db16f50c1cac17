#include "viewer/input/events.h"

#include "viewer/input/actions.h"
#include "viewer/input/cursor.h"

#include <limits.h>

static const struct {
    SDL_Keycode code;
    const char *name;
} named_keys[] = {
    {SDLK_ESCAPE, "Esc"},  {SDLK_RETURN, "Enter"},  {SDLK_KP_ENTER, "Enter"},
    {SDLK_PAGEUP, "PgUp"}, {SDLK_PAGEDOWN, "PgDn"}, {SDLK_KP_PLUS, "+"},
    {SDLK_KP_MINUS, "-"},
};

static const uint32_t urgent_types[] = {SDL_QUIT,          SDL_KEYDOWN,    SDL_MOUSEBUTTONDOWN,
                                        SDL_MOUSEBUTTONUP, SDL_MOUSEWHEEL, SDL_DROPFILE};

static bool is_letter(const char *name) {
    return SDL_isalpha((unsigned char)name[0]) && name[1] == '\0';
}

/* On a layout with no Latin letters, such as Greek, a letter key goes by its place. */
static const char *latin_name(const char *name, SDL_Scancode place) {
    const bool is_foreign = (unsigned char)name[0] > SCHAR_MAX;
    return is_foreign && place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z
               ? SDL_GetScancodeName(place)
               : name;
}

/* The case of a letter comes from Shift alone, so that Caps Lock changes nothing. */
static void take_text(const qd_events *events, const char *typed, qd_viewer *viewer) {
    const SDL_Keysym *key = &events->key.keysym;
    const char *name = strcmp(typed, " ") == 0 ? "Space" : latin_name(typed, key->scancode);
    const bool is_shifted = is_letter(name) && (key->mod & KMOD_SHIFT) != 0;
    if ((key->mod & (KMOD_LCTRL | KMOD_LALT | KMOD_GUI)) == 0 || (key->mod & KMOD_RALT) != 0) {
        qd_key_press(viewer, qd_line_of("%s%s", is_shifted ? "Shift+" : "", name).text, typed,
                     events->key.repeat);
    }
}

/* Keys that type nothing. */
static void take_key(const SDL_KeyboardEvent *event, qd_viewer *viewer) {
    const SDL_Keysym *key = &event->keysym;
    const char *name = latin_name(SDL_GetKeyName(key->sym), key->scancode);
    for (size_t i = 0; i < QD_COUNT_OF(named_keys); i++) {
        name = named_keys[i].code == key->sym ? named_keys[i].name : name;
    }
    const bool has_control = (key->mod & (KMOD_CTRL | KMOD_GUI)) != 0;
    const bool is_word = strlen(name) > 1 && key->sym != SDLK_SPACE;
    const bool is_shifted = (key->mod & KMOD_SHIFT) != 0 && (is_word || is_letter(name));
    if (has_control && key->sym == SDLK_v) {
        char *pasted = SDL_GetClipboardText();
        pasted[strcspn(pasted, "\r\n")] = '\0';
        qd_key_press(viewer, "", pasted, false);
        SDL_free(pasted);
    } else if ((has_control || is_word) && (key->mod & KMOD_ALT) == 0) {
        qd_key_press(
            viewer,
            qd_line_of("%s%s%s", has_control ? "Ctrl+" : "", is_shifted ? "Shift+" : "", name).text,
            NULL, event->repeat);
    }
}

void qd_events_take(qd_events *events, const SDL_Event *event, double density, qd_viewer *viewer) {
    for (size_t i = 0; i < QD_COUNT_OF(urgent_types); i++) {
        events->is_unanswered |= event->type == urgent_types[i];
    }
    switch (event->type) {
    case SDL_QUIT:
        viewer->wants_quit = true;
        break;
    case SDL_KEYDOWN:
        events->key = event->key;
        take_key(&event->key, viewer);
        break;
    case SDL_TEXTINPUT:
        take_text(events, event->text.text, viewer);
        break;
    case SDL_MOUSEMOTION:
        qd_mouse_move(viewer, (qd_vec2){event->motion.x * density, event->motion.y * density});
        break;
    case SDL_MOUSEBUTTONDOWN:
        qd_mouse_move(viewer, (qd_vec2){event->button.x * density, event->button.y * density});
        qd_mouse_press(viewer, event->button.button == SDL_BUTTON_LEFT);
        break;
    case SDL_MOUSEBUTTONUP:
        qd_mouse_release(viewer);
        break;
    case SDL_MOUSEWHEEL:
        qd_mouse_wheel(viewer, event->wheel.preciseY);
        break;
    case SDL_DROPFILE:
        qd_viewer_send_text(viewer, QD_DO_OPEN, event->drop.file);
        viewer->dialog = QD_DIALOG_NONE;
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    case SDL_WINDOWEVENT:
        viewer->cursor.is_present &=
            event->window.event != SDL_WINDOWEVENT_LEAVE || viewer->cursor.is_keyboard;
        break;
    default:
        break;
    }
}

bool qd_events_are_waiting(void *events) {
    bool is_waiting = ((const qd_events *)events)->is_unanswered;
    SDL_PumpEvents();
    for (size_t i = 0; i < QD_COUNT_OF(urgent_types); i++) {
        is_waiting = is_waiting || SDL_HasEvent(urgent_types[i]);
    }
    return is_waiting;
}
