# shellcheck shell=bash
# For tests that drive a real window under Xvfb, in place of shell.sh. Nothing here waits for a
# fixed time: each check asks again until it holds, or gives up after $patience seconds.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need Xvfb xdotool

patience=40
printed=$scratch/printed # the window's standard output
# shellcheck disable=SC2034 # for the tests
inputs=$QUADRILLE_SOURCE/tests/viewer/inputs

# eventually COMMAND...: runs it until it succeeds.
eventually() {
    local deadline=$((SECONDS + patience))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never came true: $*"
        sleep 0.01
    done
}

# A test that sets $shows_pixels can read the screen in $scratch/Xvfb_screen0, as xwd writes it.
Xvfb -displayfd 3 -screen 0 1600x1200x24 -dpi 96 -nolisten tcp -noreset -r \
    ${shows_pixels:+-fbdir "$scratch"} 3>"$scratch/display" 2>/dev/null &
eventually test -s "$scratch/display"
DISPLAY=:$(<"$scratch/display")
export DISPLAY SDL_VIDEODRIVER=x11

# The libraries that SDL loads for a window, such as D-Bus, keep memory to the end.
export LSAN_OPTIONS=detect_leaks=0

find_window() { window=$(xdotool search --onlyvisible --name ' - Quadrille$' 2>/dev/null); }

# focus_window: waits for the window and gives it the keyboard.
focus_window() {
    eventually find_window
    xdotool windowmove "$window" 0 0 mousemove 1 1 windowfocus --sync "$window"
}

# open_window ARGUMENT...: starts quadrille at 800x600, and sets $viewer, its process, and $window.
open_window() {
    quadrille view --size 800x600 "$@" >"$printed" 2>"$err" &
    viewer=$!
    focus_window
    # SDL reads the modifiers when it learns of the focus. If that is late, it would apply a later
    # key's Ctrl to the keys in its queue.
    look
}

# close_window KEY: it must end the program, with status 0.
close_window() {
    press "$1"
    wait "$viewer" || fail "the window ended with status $?"
}

# Any faster, and a key pressed twice would be taken for one held down.
press() { xdotool key --delay 8 "$@"; }
click() { xdotool mousemove "$1" "$2" click --delay 0 "${3:-1}"; }

has_printed_past() { tail -c "+$(($1 + 1))" "$printed" >"$out" && grep -q '^Window:' "$out"; }

# look: leaves in $out the view's text form, as it is after every key and click so far.
look() {
    local before
    before=$(wc -c <"$printed")
    press F2
    eventually has_printed_past "$before"
}

says() { look && grep -qE -- "$1" "$out"; }
does_not_say() { look && ! grep -qE -- "$1" "$out"; }
# sees PATTERN, sees_no PATTERN: waits until the text form matches, or does not.
sees() { eventually says "$1"; }
sees_no() { eventually does_not_say "$1"; }
# seen PATTERN: what its first group matches in the latest text form.
seen() { [[ $(<"$out") =~ $1 ]] && echo "${BASH_REMATCH[1]}"; }

# discard KEY: presses a key that leaves the scene, and gives up the edits when asked.
discard() {
    press "$1"
    sees "^Save before "
    press d
}

is_titled() { [[ $(xdotool getwindowname "$window") == "$1 - Quadrille" ]]; }
titled() { eventually is_titled "$1"; }

# survey: learns which pixel shows which place, by pointing at two. Call it when the view has moved.
survey() {
    local corner
    landmarks=()
    look # so that the layout has settled
    for corner in 200 300; do
        xdotool mousemove "$corner" "$corner"
        look
        landmarks+=("$(seen 'Cursor at ([^,]+),')" "$(seen 'Cursor at [^,]+, ([^ ]+)\.')")
    done
}

# pixel_of X Y: prints where that place in the world is on the screen.
pixel_of() {
    awk '{ printf "%d %d", 200 + 100 * ($5 - $1) / ($3 - $1), 200 + 100 * ($6 - $2) / ($4 - $2) }' \
        <<<"${landmarks[*]} $*"
}

# These take places in the world.
point_at() {
    local x y
    read -r x y <<<"$(pixel_of "$1" "$2")"
    xdotool mousemove "$x" "$y"
}
click_at() { survey && point_at "$1" "$2" && xdotool click --delay 0 1; }
hold_at() { survey && point_at "$1" "$2" && xdotool mousedown 1; }
let_go() { xdotool mouseup 1; }
drag_from() { hold_at "$1" "$2" && point_at "$3" "$4" && let_go; }
