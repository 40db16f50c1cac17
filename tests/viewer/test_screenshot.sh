# The view command with no display.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
table=$QUADRILLE_SOURCE/tests/viewer/inputs/table.json
picture() { quadrille view gas --bodies 200 --size 800x600 "$@"; }

expect 0 picture --frames 3 --screenshot a.png
same "$(png_size a.png)" 800x600
expect 0 picture --frames 3 --screenshot b.png --threads 1
cmp -s a.png b.png || fail "the same frames gave another picture"
expect 0 picture --frames 4 --screenshot b.png
! cmp -s a.png b.png || fail "another frame gave the same picture"

expect 0 quadrille view "$table" --size 640x480 --scale 2 --frames 1 --screenshot c.png \
    --script 'wait:3 click:120,120 F2'
same "$(png_size c.png)" 1280x960
out_has "Running at step 6."
out_has "Body 1 is a box"

# A screen reader hears of pauses, steps and selections.
expect 0 quadrille view "$table" --paused --announce --size 640x480 --frames 1 --screenshot c.png \
    --script '. N Ctrl+N Space wait:2'
out_has "Selection: Body 0 is a circle"
same "$(grep -E '^(Paused|Selected|Running)' "$out" | tr '\n' ' ')" \
    "Paused at step 0. Paused at step 1. Selected: 0. Selected: 0 and 1. Running. "

# The tour lists every key as the help does.
expect 0 quadrille view "$table" --frames 1 --screenshot c.png --script 'H F2'
out_has "Key Space: "
while read -r row; do
    grep -qF -- "$row" "$QUADRILLE_SOURCE/docs/tour.md" || fail "the tour lacks: $row"
done < <(sed -nE 's/^Key ([^:]+): (.*)\.$/| `\1` | \2 |/p' "$out")

refused "there is no display" quadrille "$table"
refused "--size takes WIDTHxHEIGHT" picture --size 80x60
refused "--scale takes a number" picture --scale 100
refused "'click:1' is not a key" picture --script 'P click:1'
refused "absent/d.png" picture --frames 1 --screenshot absent/d.png
cp a.png kept.png
refused "nowhere.json" quadrille view nowhere.json --screenshot a.png
cmp a.png kept.png
