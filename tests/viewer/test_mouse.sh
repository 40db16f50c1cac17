# Handling the world and asking why, with the mouse, in a real window.
source "$QUADRILLE_SOURCE/tests/support/window.sh"

open_window "$inputs/table.json" --paused --announce

# Pan, zoom to the cursor, fit.
point_at_fitted() { press 0 && survey && point_at "$1" "$2" && look; }
point_at_fitted 100 100
under=$(seen 'Cursor at ([0-9]+)')
xdotool click --repeat 4 --delay 0 4
sees "zoom 2\. .* Cursor at $under"
span=$(seen '(The view spans .*)\.')
span=${span%%$'\n'*}
xdotool mousemove 300 300 mousedown 2 mousemove 350 330 mouseup 2
sees_no "$span"
press 0
sees "zoom 1\."

# Drag, throw, add, delete.
drag_from 320 240 500 100
click_at 500 100
sees "Body 0 is a circle, .* velocity"
press BackSpace 2
drag_from 100 400 200 400
press 1
click_at 100 400
sees "Body 3 is a circle, .* velocity x (9|10)[0-9][.,]"
press 4
click_at 100 400
sees ": 3 bodies"
press 3
click_at 300 300
press 1 asterisk
sees ": 8 bodies"
discard r
sees ": 3 bodies"

# Queries, and why two bodies were or were not tested.
press 5
drag_from 60 60 400 300
sees "^Query: The box .* hits 2 boxes"
press 6
drag_from 20 120 250 120
sees "^Query: The ray .* hits 1 box"
press BackSpace 1
click_at 320 240
sees "was tested against 2 others"
click_at 120 120
sees "The boxes of 0 and 1 were tested"
press BackSpace w i u
sees "^Wasted tests: "
sees "^Diagnosis: "
press bracketright
sees "^Unfolded work: Stage 1 "
press w i u

# Buttons: pause, the next broad phase, the scrubber and the list of scenes.
click 79 553
sees "Running at step ([3-9][0-9]|[0-9]{3,})\."
click 79 553
sees "Paused at"
click 230 553
sees "Paused at step 0\."
click 471 21
titled "table.json - quadtree-heap"
click 150 21
look
click 150 140
titled "gas - quadtree-heap"

# A bad file leaves the scene alone; a good one opens.
echo '{"size": [10, 10], "bodys": []}' >bad.json
cp "$inputs/rooms.json" .
open_file() { press o && look && xdotool type --delay 0 "$1" && press Return; }
open_file bad.json
eventually grep -q '^bad.json:1: .*"bodies"' "$printed"
titled "gas - quadtree-heap"
open_file rooms.json
titled "rooms.json - quadtree-heap"

# Walls, sight and one search.
press y 7
click_at 300 20
drag_from 300 60 300 460
press 8
drag_from 20 20 620 20
press period
sees "^One search: .*There is no path"
sees "^Sight: "
press 7
click_at 300 20
press 8
drag_from 20 20 620 20
press braceright
sees "^One search: .*Found a path of length 15\."

# Saving overwrites nothing.
echo mine >rooms-1.json
press ctrl+s F12
eventually test -s rooms-2.json -a -s rooms-3.png
same "$(<rooms-1.json)" mine
close_window q
expect 0 quadrille run rooms-2.json --steps 1
