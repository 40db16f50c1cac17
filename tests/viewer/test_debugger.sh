# Going back, comparing, physics apart from drawing, and no mouse, in a real window.
source "$QUADRILLE_SOURCE/tests/support/window.sh"

expect 0 quadrille run gas --bodies 300 --steps 60 --json
expected=$(jq -r .state_hash "$out")

for physics in thread inline process; do
    open_window gas --bodies 300 --paused --physics "$physics"
    press braceright braceright
    sees "Paused at step 60\."
    sees "hash is $expected"
    press braceleft comma
    sees "Paused at step 29\."
    press End
    sees "hash is $expected"
    press f Home z
    sees "The slowest in history"
    same "$(seen 'Paused at step ([0-9]+)')" "$(seen 'slowest in history is step ([0-9]+)')"
    close_window q
done

# The window outlives its physics, and the physics does not outlive its window.
child_of() { cat /proc/"$1"/task/*/children | tr -d ' '; }
has_ended() { [[ ! -e /proc/$1 ]] || grep -q '^State:.*zombie' "/proc/$1/status"; }
open_window "$inputs/table.json" --physics process
kill -KILL "$(child_of "$viewer")"
sees "The physics process died"
sees ": 3 bodies"
press r
sees_no "died"
press space 2 Return
sees ": 4 bodies.* Paused"
hash=$(seen 'hash is ([0-9a-f]+)')
kill -KILL "$(child_of "$viewer")"
sees "R starts it again"
press r
sees "^Save before restarting"
press Escape ctrl+s
eventually test -s table-1.json
press r
sees ": 3 bodies"
press period
sees "Paused at step 1\."
close_window q
expect 0 quadrille run table-1.json --steps 0 --json
same "$(jq -r .state_hash "$out")" "$hash"
open_window "$inputs/table.json" --physics process
child=$(child_of "$viewer")
kill -KILL "$viewer"
wait "$viewer" 2>/dev/null || true
eventually has_ended "$child"

# Two broad phases side by side, and one broken on purpose.
open_window "$inputs/cross.csv" --paused --broad quadtree:leaf=5
press x v
titled "cross.csv - quadtree:leaf=5 and grid"
sees "hashes are the same"
press shift+x l
titled "cross.csv - quadtree:leaf=10 and sweep"
press x F7
sees "^Against brute force: .*missed 1"
close_window q

# With no mouse: select, drag, throw, query, zoom, and larger text.
open_window "$inputs/table.json" --paused
press Return
sees "Body 0 is a circle, .* at x 320, y 240\."
press g Right Right Right g
sees "Body 0 is a circle, .* at x 3[6-9][0-9.]*, y 240\. .* velocity x 0, y 0\."
press g Down Down Return
sees "Body 0 is a circle, .* velocity x 0, y [1-9]"
press n
sees "Selection: Body 1 is a box"
sees "Cursor at 120, 120\."
press 5 Return Right Down Return
sees "^Query: The box .* hits 1 box"
press Delete plus plus less ctrl+plus
sees ": 2 bodies"
sees "The speed is 0.5 "
sees "zoom 2\. Text at 112%"

# A larger window shows as much, in a larger picture.
xdotool windowsize --sync "$window" 1000 700
look
press F12
eventually test -s table-1.png
same "$(png_size table-1.png)" 1000x700
discard q
wait "$viewer"
