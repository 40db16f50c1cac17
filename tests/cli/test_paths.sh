#!/usr/bin/env bash
# The command path with costs, wide units, the nearest tile, smoothing and landmarks.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

scene() {
    echo '{"version": 2, "map": {"rows": [".......", ".......", "..###.#", ".......", "......."],
        "cost_areas": '"$1"'}}'
}
scene '[]' >plain.json
scene '[[5, 2, 1, 1, 20], [0, 0, 7, 1, 0.5]]' >mud.json

expect 0 quadrille path plain.json --from 5,1 --to 5,3 --json
json_holds '.length == 2 and .cost == 2 and (has("waypoints") or has("reached") | not)'
for guide in '--search dijkstra' '--heuristic landmarks'; do
    # shellcheck disable=SC2086
    expect 0 quadrille path mud.json --from 5,1 --to 5,3 --neighbours 4 $guide --json
    json_holds '.length == 12 and .cost == 5 * 0.5 + 7'
done
expect 0 quadrille path mud.json --from 0,0 --to 6,0
out_has 'cost      3.00000'
refused 'jps needs every tile to cost the same' quadrille path mud.json --from 0,0 --to 6,0 --search jps
refused 'jps needs every tile to cost the same' quadrille run mud.json --agents 2 --search jps
refused 'only astar' quadrille path plain.json --from 0,0 --to 6,0 --search jps --heuristic landmarks

for cost in 0 -2 1e300; do
    scene "[[0, 0, 1, 1, $cost]]" >bad.json
    refused 'bad.json:2: map.cost_areas[0]' quadrille path bad.json --from 0,0 --to 1,0
done
scene '[[5, 0, 3, 1, 2]]' >bad.json
refused 'reaches off the map, which is 7 by 5' quadrille path bad.json --from 0,0 --to 1,0
scene '[[5, 0, 2]]' >bad.json
refused '[x, y, width, height, cost]' quadrille path bad.json --from 0,0 --to 1,0

expect 0 quadrille path plain.json --from 5,0 --to 5,3 --unit 2 --json
json_holds '.length == 13'
refused 'does not fit with its top left on the goal 6,3: tile 7,3 is off the map' \
    quadrille path plain.json --from 0,0 --to 6,3 --unit 2
refused '--unit' quadrille path plain.json --from 0,0 --to 1,0 --unit 0

expect 0 quadrille path plain.json --from 3,4 --to 3,2 --nearest --json
json_holds '.found and .reached == false and .path == [[3, 4], [3, 3]]'
expect 0 quadrille path plain.json --from 3,4 --to 3,2 --nearest
out_has '3,2 cannot be reached. The nearest tile that can is 3,3.'

expect 0 quadrille path plain.json --from 0,0 --to 6,1 --smooth --json
json_holds '.waypoints == [[0, 0], [6, 1]] and .smooth_length == (37 | sqrt) and .length > 6.4'
refused '--from and --to' quadrille path plain.json --scen any.scen --smooth
