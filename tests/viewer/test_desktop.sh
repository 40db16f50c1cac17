# What the desktop does to a real window: keyboard layouts, scaling and hiding.
source "$QUADRILLE_SOURCE/tests/support/window.sh"
need setxkbmap xprop

# X11's codes for the places of a US keyboard.
q=24 w=25 e=26 r=27 minus=20 right_bracket=35 right_ctrl=105 alt_gr=108
hold_and_press() { xdotool keydown "$1" key "$2" keyup "$1"; }
with_layout() {
    # The server takes up the layout of a device at its first key.
    press Shift_L
    setxkbmap "$1"
    open_window "$inputs/table.json" --paused
}

for layout in il gr; do
    with_layout "$layout"
    press "$w"
    sees "^Wasted tests: "
    close_window "$q"
done

with_layout ru
press "$right_bracket"
sees "^Unfolded work: "
close_window "$q"

with_layout de
press period
sees "Paused at step 1\."
hold_and_press "$alt_gr" "$e"
hold_and_press "$alt_gr" "$r"
look
out_has "Paused at step 1. The solver is stepped"
close_window "$q"

with_layout us
hold_and_press "$right_ctrl" "$minus"
sees "Text at 88%"
out_has "zoom 1."

# A hidden window takes keys, but draws nothing, not even for a screenshot.
xdotool windowunmap --sync "$window"
xdotool key --window "$window" F12 period F2
eventually grep -q "Paused at step 1" "$printed"
[[ ! -e table-1.png ]] || fail "a hidden window was drawn"
xdotool windowmap --sync "$window" windowfocus --sync "$window"
eventually test -s table-1.png
close_window q
rm table-1.png

xprop -root -format RESOURCE_MANAGER 8s -set RESOURCE_MANAGER $'Xft.dpi:\t192\n'
open_window "$inputs/table.json" --paused
press F12
eventually test -s table-1.png
same "$(png_size table-1.png)" 1600x1200
close_window q
