#!/usr/bin/env bash
# Scenes and box lists that are legal but awkward, and slips that could cost the user something.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

# every_row FILE CONDITION: an awk condition on x and y, for each free body of a dump.
every_row() {
    awk -F, "NR > 1 && (\$5 != 0 || \$6 != 0) { x = \$3; y = \$4; seen++; if (!($2)) bad++ }
        END { exit !(seen > 0 && bad == 0) }" "$1" || fail "not true of every body in $1: $2"
}

# A periodic channel: its floor and its roof each run right across the world.
cat >channel.json <<'END'
{"size": [100, 60], "boundary": "periodic",
 "bodies": [{"shape": "box", "size": [100, 1], "position": [50, 10], "static": true},
            {"shape": "polyline", "points": [[0, 50], [30, 40], [100, 50]], "radius": 0.5}],
 "scatter": [{"count": 40, "radius": [0.5, 2], "speed": [5, 200], "region": [0, 12, 100, 25]},
             {"shape": "box", "count": 20, "size": 2, "speed": 20, "region": [0, 12, 100, 25]}]}
END
for solver in exact stepped; do
    expect 0 quadrille run channel.json --solver $solver --steps 200 --verify --dump end.csv --json
    every_row end.csv 'y > 10.5 && y < 50'
    json_holds '(.energy_end / .energy_start - 1 | fabs) < 1e-12'
done
hash=$(jq .state_hash "$out")
for broad in grid:cache=on sweep bvh:cache=on; do
    expect 0 quadrille run channel.json --steps 200 --broad $broad --verify --json
    json_holds ".state_hash == $hash"
done
jq '.bodies[0].size[0] = 300' channel.json >long.json
refused "may stick out" quadrille run long.json
jq '.map = {rows: ["...", "..#"], tile: 40}' channel.json >wide.json
refused "the map is 120 by 80" quadrille run wide.json

# Buried where the shortest way out leads off the world, and into another wall.
echo '{"size": [100, 100], "bodies": [{"shape": "box", "size": [10, 10], "position": [5, 5], "static": true},
  {"shape": "circle", "radius": 1, "position": [1, 5], "velocity": [0.1, 0]}]}' >edge.json
expect 0 quadrille run edge.json --steps 1 --dump end.csv
every_row end.csv 'x >= 10.9 || y >= 10.9'
echo '{"map": {"rows": ["#####", "#####", "###..", "###.."], "tile": 10},
  "bodies": [{"shape": "circle", "radius": 1, "position": [5, 21], "velocity": [0.1, 0]}]}' >rock.json
expect 0 quadrille run rock.json --steps 1 --dump end.csv
every_row end.csv 'x >= 30.9 && y >= 20.9'

# The clock carries on under another dt, through any number of saves.
expect 0 quadrille run edge.json --dt 0.5 --steps 4 --save saved.json
expect 0 quadrille run saved.json --dt 0.25 --steps 4 --save saved.json --json
json_holds '.time == 3'
expect 0 quadrille run saved.json --steps 4 --json
json_holds '.time == 4'

cp edge.json kept.json
refused "this is the input" quadrille run edge.json --dump ./edge.json
cmp edge.json kept.json

expect 0 quadrille pairs end.csv
err_has "x,y are centres"
refused "--trace boxes.csv" quadrille pairs edge.json
echo 'version 1' >room.map.scen
refused "--scen FILE" quadrille run room.map.scen
echo '{"width": 1, "height": 1, "orientation": "orthogonal",
  "layers": [{"type": "tilelayer", "name": "walls", "width": 1, "height": 1, "data": [4]}]}' >one.tmj
expect 0 quadrille walls one.tmj --solid 3
err_has "no tile has an id in --solid"

echo '{"size": [9, 9], "bodies": [{"shape": "circle", "radius": 1, "position": [50, 5]}]}' >far.json
expect 0 quadrille run far.json --steps 1
err_has "body 0 is outside the world"
