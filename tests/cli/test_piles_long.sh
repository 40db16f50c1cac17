#!/usr/bin/env bash
# Work that grows with the square of the input gets an answer or a refusal, not a hang.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq cc

awk 'BEGIN { print "id,x,y,w,h"; for (i = 0; i < 300000; i++) print "b" i "," (i % 2 ? 0 : i * 2) ",0,1,1" }' >pile.csv
expect 0 quadrille explain pile.csv --json
json_holds '.cause == "pile" and (.text | contains("one box in"))'
json_holds 'all(.findings[0].worst[]; .[1:] | tonumber | . % 2 == 1 or . == 0)'
(quadrille pairs pile.csv 2>"$err" || true) | head -n 2 >"$out"
err_has "will take a while"

echo '{"size": [100, 100], "scatter": [{"count": 100000, "radius": 20, "region": [30, 30, 41, 41], "overlap": true}]}' >pile.json
refused "piled up" quadrille run pile.json --steps 1 --threads 1

echo '{"size": [1e7, 1e7], "scatter": [{"count": 12000, "radius": 1, "region": [0, 0, 500, 500]}]}' >speck.json
refused "make the world smaller" quadrille run speck.json --solver exact --steps 1

sed 's/qsort(entries/abort(); &/' "$QUADRILLE_SOURCE/examples/plugin.c" |
    cc -shared -fPIC -I "$QUADRILLE_SOURCE/include" -x c - -o crash.so
ulimit -c 0
expect 134 quadrille pairs pile.csv --plugin crash.so --broad my-sweep
err_has "crashed with a plugin loaded"
