# With no input the window opens on the partition, and unfolds it aloud. It needs no display.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
play() { expect 0 quadrille view --paused --announce --frames 2 --screenshot a.png --script "$@"; }

# 1,900 bodies, 12 walls and 5 agents make 1,917 × 1,916 ÷ 2 pairs.
play F2
out_has "opening: 1,900 bodies and 5 agents"
out_has $'Brute force:\t1,836,486'

echo '{"size": [400, 400], "broad": "quadtree:leaf=2", "bodies": [
    {"shape": "circle", "radius": 5, "position": [30, 30]},
    {"shape": "circle", "radius": 5, "position": [150, 50]},
    {"shape": "circle", "radius": 5, "position": [300, 300]}]}' >three.json
play 'N Shift+U ] ] Ctrl+S' three.json
out_has "3 > 2, so split. This is the box that splits it. The box goes to the top left child."
out_has "Stage 2 of 2. At depth 1, the cell at x 0 to 200 and y 0 to 200 holds 2 boxes"
play F2 three-1.json
out_has "The box stays here."
play '5 drag:10,10,60,60 wait:1 Ctrl+U ] ]' three.json
out_has "hits 1 box: 0."
out_has "reaches 1 of its 4 children"
out_has "2 tests find 1 new hit"
play 'Alt+Up Alt+Down Alt+Right' three.json
out_has "the cell at x 200 to 400 and y 0 to 200 holds 0 boxes"
