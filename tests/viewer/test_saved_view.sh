# A saved scene reopens with its view. It needs no display.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
cp "$QUADRILLE_SOURCE/tests/viewer/inputs/rooms.json" .
show() { quadrille view --size 800x600 --frames 2 --screenshot a.png "$@"; }
# Without what depends on the clock, the file's name, the mouse or the past.
lasting() { sed -E 's/^rooms[^:]*//; s/ History.*//; s/ Cursor at.*//; /^The broad phase/d' "$out" | sort; }

expect 0 show rooms.json --script '8 drag:20,20,620,460 wait:5 Space P A + Shift+Left < N Ctrl+N
    6 drag:200,200,300,300 move:-999,-999 wait:2 Ctrl+S F2'
out_has "Paused at"
out_has "One search: "
out_has "Query: "
before=$(lasting)
grep -q '"version": 2' rooms-1.json || fail "a scene with a view is version 2"
expect 0 show rooms-1.json --script 'wait:2 F2'
same "$(lasting)" "$before"

scene() { printf '{"version": 2, "map": {"rows": ["..#", "..."]},\n"view":\n%s}' "$1" >s.json; }
bad() {
    scene "$1"
    refused "s.json:3: view" show s.json
    refused "$2" show s.json
    expect 0 quadrille run s.json --steps 1
}
bad '{"overlays": ["partiton"]}' partition
bad '{"overlays": [3]}' "name in quotes"
bad '{"zoom": 0}' "above 0"
bad '{"selected": [1, 2, 3]}' "two different"
bad '{"search": {"from": [0, 0], "to": [2, 0]}}' "inside a wall"
bad '{"search": {"from": [0.5, 0], "to": [1, 0]}}' whole
bad '{"search": {"from": [0, 0], "to": [1, 0], "algorithm": "jps", "neighbours": 4}}' "8 neighbours"

# A restart keeps the camera, and begins the scene's search again.
scene '{"paused": true, "zoom": 2, "search": {"from": [0, 0], "to": [2, 1], "closed": 1}}'
expect 0 show s.json --script '+ + } R F2'
out_has "Paused at step 0"
out_has "zoom 4."
out_has "1 closed"
