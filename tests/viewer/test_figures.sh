# Figures and animations, by command line and by key.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
cp "$QUADRILLE_SOURCE/tests/viewer/inputs/table.json" .
draw() { quadrille view table.json --size 600x450 "$@"; }
# Each frame starts with a block that says to keep the one before.
frames_in() { od -An -v -tx1 "$1" | tr -d '\n' | grep -o '21 f9 04 05 .. 00 ff 00 2c' | wc -l; }

expect 0 draw --frames 1 --screenshot dark.svg
grep -q '>Help<' dark.svg || fail "the controls are missing"
expect 0 draw --frames 1 --bare --theme light --screenshot bare.svg
! grep -q '>Help<' bare.svg || fail "a bare figure has controls"
grep -q '#ffffff' bare.svg || fail "the light theme is not light"
expect 0 draw --paused --frames 1 --bare --theme light --script wait:3 --screenshot flags.svg
expect 0 draw --paused --frames 1 --script 'F10 Ctrl+L Shift+F12' --screenshot keys.png
cmp flags.svg table-1.svg

expect 0 draw --frames 5 --script 'P wait:2' --record a.gif
same "$(frames_in a.gif)" 5
expect 0 draw --frames 4 --every 3 --record b.gif
same "$(frames_in b.gif)" 4
expect 0 draw --frames 1 --script 'wait:9 Ctrl+G wait:2' --record c.gif
same "$(frames_in c.gif)" 3
expect 0 draw --frames 1 --announce --script 'Ctrl+G wait:4 Ctrl+G Ctrl+G' --screenshot d.png
out_has "Saved table-1.gif."
same "$(frames_in table-1.gif) $(frames_in table-2.gif)" "3 1"

cp a.gif kept.gif
refused "must end in .gif" draw --record a.png
refused "not both" draw --record a.gif --screenshot a.png
refused "--every needs --record" draw --every 2 --screenshot a.png
refused "quit before the first frame" draw --script 'Q wait:3' --record a.gif
refused "absent/a.gif" draw --frames 1 --record absent/a.gif
cmp a.gif kept.gif
cp table.json kept.json
ln -s table.json link.gif
ln -s table.json link.svg
refused "link.gif" draw --frames 1 --record link.gif
refused "link.svg" draw --frames 1 --screenshot link.svg
cmp table.json kept.json
