# examples/horde finds its map from any folder, and its keys and mouse play, rewind and restart it.
shows_pixels=true
# shellcheck source=tests/support/window.sh
source "$QUADRILLE_SOURCE/tests/support/window.sh"
horde=$QUADRILLE_BUILD/examples/horde

cp "$horde" .
expect 1 ./horde
err_has "$PWD/arena.tmx"
sed '/"player"/,+2d' "$QUADRILLE_SOURCE/examples/horde/arena.tmx" >empty.tmx
expect 1 ./horde empty.tmx
err_has 'empty.tmx has no object of the class "player"'

# pixel_is X Y COLOUR. The screen's pixels are the end of the file.
pixel_is() {
    local screen=$scratch/Xvfb_screen0
    local offset=$(($(wc -c <"$screen") - 4 * (1600 * (1200 - $2) - $1)))
    [[ $(od -An -tx4 -j$offset -N4 "$screen") == *$3 ]]
}
title_has() { [[ $(xdotool getwindowname "$window") =~ $1 ]]; }
player=5abeff stone=46546e

SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 "$horde" 2>"$err" &
viewer=$!
focus_window
eventually pixel_is 480 300 $player
pixel_is 204 300 $stone # a pillar
pixel_is 40 40 $stone   # a slope

# Monsters come in straight above.
xdotool mousemove 480 20 mousedown 1
eventually title_has 'score [1-9]'
eventually pixel_is 385 617 $player # the gauge of what can be rewound
xdotool mouseup 1 keydown r
eventually pixel_is 380 617 $stone
xdotool keyup r
press Return
eventually title_has 'wave 0, health 100, score 0 '

xdotool keydown a
eventually pixel_is 249 300 $player # against the pillar
xdotool keyup a
close_window Escape
