#!/usr/bin/env bash
# A stack and a pile keep their energy over a long run, whatever finds their pairs.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq
cp "$QUADRILLE_SOURCE"/tests/physics/data/{stack,pile}.json .

# The change in energy would lift the ten boxes, of mass 256, by less than a millionth.
expect 0 quadrille run stack.json --steps 600 --json
json_holds '(.energy_end - .energy_start | fabs) / (10 * 256 * 980) < 1e-6'

# It is under a billionth of the kinetic part.
expect 0 quadrille run pile.json --steps 30000 --threads 1 --json
json_holds '(.energy_end - .energy_start | fabs) / (.bodies * .temperature) < 1e-9'

for scene in stack pile; do
    wanted=$(quadrille run $scene.json --steps 600 --threads 1 --json | jq .state_hash)
    expect 0 quadrille run $scene.json --steps 250 --broad grid --threads 3 --save half.json
    expect 0 quadrille run half.json --steps 350 --broad sweep --threads 2 --json
    json_holds ".state_hash == $wanted"
done
