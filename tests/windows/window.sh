# shellcheck shell=bash disable=SC2154 # run.sh sets them
# The window, on Wine's own X11 driver.

attend() {
    focus_window
    eventually answers
}
# Keys that come before the program is listening are lost.
answers() { press F2 && grep -q '^Window:' "$printed"; }
start_window() {
    : >"$printed"
    quadrille view --size 800x600 "$@" >>"$printed" 2>"$err" &
    viewer=$!
    attend
}
is_gone() { ! find_window; }
finish() { close_window q && eventually is_gone; }

keys_and_mouse() {
    cp "$inputs/table.json" Tür.json
    start_window Tür.json --paused
    titled "Tür.json - quadtree"
    press b
    titled "Tür.json - quadtree-heap"
    click_at 120 120
    sees "Selection: Body 1 is a box"
    press ctrl+s
    eventually test -s Tür-1.json
    expect 0 "$native" run Tür-1.json --steps 1
    finish
}

physics_process() {
    cp "$scratch/bin/unruly.dll" .
    VICE=crashes start_window gas --bodies 50 --physics process --plugin unruly.dll --paused
    press period period
    sees "Paused at step 2"
    sees "50 bodies"
    press shift+b
    sees "The physics process died of exception 0xC0000005"
    press ctrl+s
    eventually test -s gas-1.json
    same "$("$native" run gas-1.json --steps 0 --json | jq .state_hash)" \
        "$("$native" run gas --bodies 50 --steps 2 --json | jq .state_hash)"
    press r
    sees "Paused at step 0"
    finish
}

has_frames() { look && (($(seen 'History reaches from frame [0-9]+ to frame ([0-9]+)' || echo 0) >= $1)); }

named_pipe() {
    start_window '\\.\pipe\live'
    sees "Waiting for the first frame"
    wine game.exe '\\.\pipe\live' straddle 30 >/dev/null
    sees "The input has ended"
    eventually has_frames 29
    finish
}

growing_file() {
    wine game.exe whole.qdr none 40 >/dev/null
    head -c 20000 whole.qdr >live.qdr
    start_window live.qdr --follow
    eventually has_frames 1
    tail -c +20001 whole.qdr >>live.qdr
    eventually has_frames 39
    # The game may start its file again while the window has it open.
    wine game.exe live.qdr none 5 >/dev/null
    sees "Frames received:.45"
    finish
}

set_dpi() { wine reg add 'HKCU\Control Panel\Desktop' /v LogPixels /t REG_DWORD /d "$1" /f >/dev/null; }

scaling() {
    set_dpi 144
    start_window gas --paused
    set_dpi 96
    expect 0 xdotool getwindowgeometry "$window"
    out_has 1200x900
    finish
}

# `start` opens a program as Explorer does, with a console of its own.
from_desktop() {
    consoles() { xdotool search --onlyvisible --name 'quadrille\.exe$' | wc -l; }
    has_consoles() { [[ $(consoles) == "$1" ]]; }
    local home
    home=$WINEPREFIX/drive_c/users/$(id -un)
    rm -f "$home"/gas-*.json
    wine start /wait /d 'C:\Windows\System32' quadrille.exe gas --paused --size 800x600 &
    viewer=$!
    focus_window
    eventually has_consoles 0
    kill -0 $viewer
    saves() { press ctrl+s && test -s "$home/gas-1.json"; }
    eventually saves
    quits() { press q && is_gone; }
    eventually quits
    wait $viewer

    wine start /wait quadrille.exe missing.json &
    find_box() { window=$(xdotool search --onlyvisible --name '^Quadrille$'); }
    eventually find_box
    dismisses() { xdotool windowfocus "$window" key Return 2>/dev/null; ! find_box; }
    eventually dismisses
    ! wait $! || fail "a missing file gave status 0"
}

set_dpi 96
keys_and_mouse
physics_process
named_pipe
growing_file
scaling
from_desktop
