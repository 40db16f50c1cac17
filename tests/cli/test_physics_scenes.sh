#!/usr/bin/env bash
# The physics scenes, as a user runs them: each shows what its line on screen promises.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

expect 0 quadrille run cradle --steps 70 --dump -
same "$(awk -F, '$2 == "circle" { printf "%d", $5 / 240 }' "$out")" 000010001100111

expect 0 quadrille run galperin --json
json_holds '.solver == "exact" and .collisions == 3141 and .wall_collisions == 0'

expect 0 quadrille run hard-disks --dt 1 --steps 40 --warm-up 5 --json
json_holds '(.pressure_z / 2.0633 - 1 | fabs) < 0.01'

expect 0 quadrille run brownian --bodies 500 --steps 40 --dump whole.csv
same "$(awk -F, '$7 == 40 && $5 != 0' whole.csv | wc -l)" 5
expect 0 quadrille run brownian --bodies 500 --steps 20 --save half.json
expect 0 quadrille run half.json --steps 20 --dump resumed.csv
cmp whole.csv resumed.csv

refused "cannot move agents" quadrille run showcase --solver exact --steps 1
refused "is a rotating polygon" quadrille run polygons --bodies 10 --solver exact --steps 1

cat >wedged.json <<'END'
{"size": [4, 9], "solver": "exact",
 "bodies": [{"shape": "circle", "radius": 2, "position": [2, 4], "velocity": [1, 0]}]}
END
refused "body 0 is wedged at (2, 4)" quadrille run wedged.json
