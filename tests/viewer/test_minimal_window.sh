# examples/minimal_window.c draws bodies and cells, and its key goes round its algorithms.
shows_pixels=true
# shellcheck source=tests/support/window.sh
source "$QUADRILLE_SOURCE/tests/support/window.sh"

cell=3c8264 box=f0aa3c circle=6ebefa
# Those in forty rows of the screen, which cross the middle of the window.
colours() { od -An -v -w4 -tx4 -j$((280 * 6400)) -N$((40 * 6400)) "$scratch/Xvfb_screen0" | cut -c4- | sort -u >"$out"; }
draws() { colours && grep -qx "$1" "$out"; }
draws_only_bodies() { draws $box && grep -qx $circle "$out" && ! grep -qx $cell "$out"; }
uses() { [[ $(xdotool getwindowname "$window") == "$1: "[1-9]*" tests for "* ]]; }

SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 \
    "$QUADRILLE_BUILD/examples/minimal_window" 2>"$err" &
viewer=$!
focus_window

for algorithm in quadtree:leaf=4 partition:leaf=4 bvh:leaf=4 grid exhaustive quadtree:leaf=4; do
    eventually uses $algorithm
    case $algorithm in
    exhaustive) eventually draws_only_bodies ;;
    *) eventually draws $cell ;;
    esac
    press space
done
close_window Escape
