#!/usr/bin/env bash
# The polygons and snake scenes, as a user runs them.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

hash_of() {
    expect 0 quadrille run "$@" --json
    jq -r .state_hash "$out"
}

for scene in polygons snake; do
    whole=$(hash_of "$scene" --bodies 600 --steps 40 --threads 1)
    json_holds '.collisions > 0 and (.energy_end / .energy_start - 1 | fabs) < 1e-12'
    expect 0 quadrille run "$scene" --bodies 600 --steps 20 --save half.json
    same "$(hash_of half.json --steps 20 --threads 2 --broad grid)" "$whole"
done
# The million points are saved as the numbers that made them.
(($(wc -c <half.json) < 200000)) || fail "the saved snake is too large"

cat >concave.json <<'END'
{"size": [100, 100], "bodies": [
  {"shape": "polygon", "position": [50, 50], "points": [[0, 0], [9, 0], [2, 2], [0, 9]]}
]}
END
refused "concave.json:2:" quadrille run concave.json --steps 1
err_has "the polygon is concave"
