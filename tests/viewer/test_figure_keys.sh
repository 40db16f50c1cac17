# Saving a figure and an animation from a real window.
source "$QUADRILLE_SOURCE/tests/support/window.sh"

open_window "$inputs/table.json" --announce
press F10 ctrl+l shift+F12
eventually grep -q '^Saved table-1.svg' "$printed"
! grep -q 'Help\|controls' table-1.svg || fail "a bare figure holds a control or a message"
press ctrl+g
eventually grep -q '^Recording table-2.gif' "$printed"
press ctrl+F12
eventually grep -q '^Saved table-2.gif' "$printed"
press Escape
eventually grep -q '^Showing the controls' "$printed"

# Quitting finishes the file.
press ctrl+g
eventually grep -q '^Recording table-3.gif' "$printed"
close_window q
same "$(head -c 6 table-3.gif)$(tail -c 1 table-3.gif)" "GIF89a;"
