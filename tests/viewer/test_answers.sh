# What the view says, and what it keeps, over a few keys. It needs no display.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
inputs=$QUADRILLE_SOURCE/tests/viewer/inputs
play() { expect 0 quadrille view --paused --size 800x600 --frames 2 --screenshot a.png --script "$@"; }

# Each broad phase keeps its own settings, on each side.
play 'Shift+L Shift+L Shift+L Shift+L B Shift+B F2' gas --bodies 50
out_has "is quadtree:leaf=6:"
play 'Shift+L Ctrl+B type:grid Enter X Ctrl+B type:quadtree Enter F2' gas --bodies 50
out_has "left is quadtree:leaf=48:"
out_has "right is quadtree:"$' '
play 'Shift+L Ctrl+B Enter F2' gas --bodies 50
out_has "is quadtree: "

# A watched search needs no agents to change its algorithm.
play '8 drag:20,20,620,20 J F2' "$inputs/rooms.json" --agents 0
out_has "One search: dijkstra from tile 0, 0"

# The ends of a search are dragged, and one that had finished stays so.
play '8 drag:20,20,620,20 Ctrl+J drag:620,20,220,20 1 drag:20,20,100,20 F2' "$inputs/rooms.json"
out_has "from tile 2, 0 to tile 5, 0: 4 closed"

# The keys that write a file or quit answer too.
play 'F12 Ctrl+S Q D wait:2' "$inputs/table.json" --announce
same "$(grep -c '^Saved ' "$out")" 2
out_has "Quitting."

# A script is not asked about its unsaved edits.
play '* wait:2 R wait:2 F2' gas --bodies 50
out_has "gas: 50 bodies"
play '* wait:2 Tab wait:2 F2' gas --bodies 50
out_lacks "gas: "
play '* wait:2 Q wait:2 F2' gas --bodies 50
out_lacks "bodies"

# Boxes are not bodies.
circles() {
    echo '{"size": [100, 100], "bodies": [{"shape": "circle", "radius": 10, "position": [40, 40]},
        {"shape": "circle", "radius": 10, "position": ['"$1"']}]}' >circles.json
    play 'N Ctrl+N F2' circles.json
}
circles 58,58
out_has "the boxes overlap. The bodies themselves do not overlap."
circles 58,40
out_has "the boxes overlap. The bodies overlap too, by 2."

# A handful of boxes suits any parameters.
awk 'BEGIN { print "x,y,w,h"; for (i = 0; i < 11; i++) print i * 37 % 100 "," i * i * 7 % 90 ",2,2" }' >few.csv
expect 0 quadrille explain few.csv --broad quadtree:leaf=2
out_lacks "do not suit"
out_has "Nothing here wastes much work."

refused "nonesuch not available" env SDL_VIDEODRIVER=nonesuch quadrille view gas
