#include "app/viewer/input/events.h"

#include "app/viewer/input/actions.h"
#include "app/viewer/input/cursor.h"
#include "base/os/system.h"

#include <limits.h>

/* The alphabets that are not Latin begin with Greek. */
enum {
    FIRST_GREEK = 0x370,
    FIRST_GREEK_BYTE = 0xCD /* in UTF-8 */
};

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

static bool is_letter_place(SDL_Scancode place) {
    return place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z;
}

static bool layout_lacks_latin(void) {
    const SDL_Keycode key = SDL_GetKeyFromScancode(SDL_SCANCODE_A);
    return key >= FIRST_GREEK && (key & SDLK_SCANCODE_MASK) == 0;
}

/* Where a key's character is in no binding, the key goes by what a US keyboard has in its place.
 * So do Hebrew's and Greek's Q and W, which type punctuation. */
static qd_line latin_name(const char *name, const SDL_Keysym *key) {
    static const char plain[] = "[],./=";
    static const char shifted[] = "{}<>?+";
    const unsigned char first = (unsigned char)name[0];
    const bool is_other_script = layout_lacks_latin() || first >= FIRST_GREEK_BYTE;
    const char *usual = SDL_GetScancodeName(key->scancode);
    if (is_letter_place(key->scancode)) {
        /* Turkish has keys of its own there; a letter composed with an accent is not one. */
        const bool is_own_key = first > SCHAR_MAX && key->sym > SCHAR_MAX;
        return qd_line_of("%s", is_other_script || is_own_key ? usual : name);
    }
    if (!is_other_script || first <= SCHAR_MAX || strlen(usual) != 1) {
        return qd_line_of("%s", name);
    }
    const char *found = strchr(plain, usual[0]);
    return (key->mod & KMOD_SHIFT) == 0 ? qd_line_of("%s", usual)
           : found != NULL              ? qd_line_of("%c", shifted[found - plain])
                                        : qd_line_of("%s", name);
}

/* The case of a letter comes from Shift alone, so that Caps Lock changes nothing. AltGr, which
 * Windows sends with a left Ctrl, gives digits and punctuation but never a letter's action. */
static void take_text(const qd_events *events, const char *typed, qd_viewer *viewer) {
    const SDL_Keysym *key = &events->key.keysym;
    const bool has_alt_gr = (key->mod & (KMOD_RALT | KMOD_MODE)) != 0;
    if ((key->mod & (has_alt_gr ? KMOD_RCTRL | KMOD_GUI : KMOD_CTRL | KMOD_LALT | KMOD_GUI)) != 0) {
        return;
    }
    const qd_line name = strcmp(typed, " ") == 0 ? qd_line_of("Space")
                         : has_alt_gr            ? qd_line_of("%s", is_letter(typed) ? "" : typed)
                                                 : latin_name(typed, key);
    const bool is_shifted = is_letter(name.text) && (key->mod & KMOD_SHIFT) != 0;
    qd_key_press(viewer, qd_line_of("%s%s", is_shifted ? "Shift+" : "", name.text).text, typed,
                 events->key.repeat);
}

/* Keys that type nothing. */
static void take_key(const SDL_KeyboardEvent *event, qd_viewer *viewer) {
    const SDL_Keysym *key = &event->keysym;
    if ((key->mod & (KMOD_ALT | KMOD_MODE)) != 0) {
        if ((key->mod & KMOD_LALT) != 0 && key->sym >= SDLK_RIGHT && key->sym <= SDLK_UP) {
            qd_key_press(viewer, qd_line_of("Alt+%s", SDL_GetKeyName(key->sym)).text, NULL,
                         event->repeat);
        }
        return;
    }
    const qd_line latin = latin_name(SDL_GetKeyName(key->sym), key);
    const char *name = latin.text;
    for (size_t i = 0; i < QD_COUNT_OF(named_keys); i++) {
        name = named_keys[i].code == key->sym ? named_keys[i].name : name;
    }
    const bool has_control = (key->mod & (KMOD_CTRL | KMOD_GUI)) != 0;
    const bool is_word = strlen(name) > 1 && key->sym != SDLK_SPACE;
    const bool is_shifted = (key->mod & KMOD_SHIFT) != 0 && (is_word || is_letter(name));
    if (has_control && strcmp(name, "V") == 0) {
        char *pasted = SDL_GetClipboardText();
        pasted[strcspn(pasted, "\r\n")] = '\0';
        qd_key_press(viewer, "", pasted, false);
        SDL_free(pasted);
    } else if (has_control || is_word) {
        qd_key_press(
            viewer,
            qd_line_of("%s%s%s", has_control ? "Ctrl+" : "", is_shifted ? "Shift+" : "", name).text,
            NULL, event->repeat);
    }
}

/* A desktop makes mouse events of fingers, and counts those on a touchpad too. */
static void take_finger(qd_touch *touch, const SDL_TouchFingerEvent *event, qd_viewer *viewer) {
    if (!QD_IS_IN_BROWSER) {
        return;
    }
    const qd_vec2 pixel = {(double)event->x * viewer->window.w,
                           (double)event->y * viewer->window.h};
    if (event->type == SDL_FINGERDOWN) {
        qd_touch_down(touch, viewer, event->fingerId, pixel);
    } else if (event->type == SDL_FINGERMOTION) {
        qd_touch_move(touch, viewer, event->fingerId, pixel);
    } else {
        qd_touch_up(touch, viewer, event->fingerId);
    }
}

void qd_events_take(qd_events *events, const SDL_Event *event, double density, qd_viewer *viewer) {
    for (size_t i = 0; i < QD_COUNT_OF(urgent_types); i++) {
        events->is_unanswered |= event->type == urgent_types[i];
    }
    switch (event->type) {
    case SDL_QUIT:
        qd_viewer_send(viewer, &(qd_player_command){.verb = QD_DO_QUIT});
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
    case SDL_FINGERDOWN:
    case SDL_FINGERMOTION:
    case SDL_FINGERUP:
        take_finger(&events->touch, &event->tfinger, viewer);
        break;
    case SDL_DROPFILE:
        viewer->dialog = QD_DIALOG_NONE;
        qd_viewer_send_text(viewer, QD_DO_OPEN, event->drop.file);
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
