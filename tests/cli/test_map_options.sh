#!/usr/bin/env bash
# --level and --costs on each route that reads a map, with an LDtk project of our own.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq
cp -r "$QUADRILLE_SOURCE/tests/io/data/ldtk" maps
project=maps/keep.ldtk
yard=(--level Yard --solid rock --costs water=5)

expect 0 quadrille walls $project --level Hall
out_has 3,0,1,2
expect 0 quadrille walls - --level Hall <$project
out_has 3,0,1,2
expect 0 quadrille walls $project --level Yard
out_has 1,0,1,2
expect 0 quadrille walls $project "${yard[@]}" --costs 0=2 --solid 1
err_has 'only the last --costs counts, so "water=5" is left out'
err_has 'only the last --solid counts, so "rock" is left out'
refused 'use --level to name one: "Yard", "Hall", "Lost"' quadrille run $project --steps 1
refused 'there is no file "keep/Lost.ldtkl"' quadrille walls $project --level Lost
refused 'would be lost' quadrille run $project "${yard[@]}" --steps 1 --dump maps/keep/Yard.ldtkl

# saves_costs COSTS INPUT [OPTION...]
saves_costs() {
    expect 0 quadrille run "${@:2}" --steps 1 --save saved.json
    same "$(jq -c '.map | [.tile, .rows, .cost_areas]' saved.json)" "[8,[\"....\",\".#..\"],$1]"
}
saves_costs '[[1,0,1,1,5]]' $project "${yard[@]}"
echo '{"map": {"file": "keep.ldtk", "level": "Yard", "solid": "1", "costs": "2=3"}}' >maps/scene.json
saves_costs '[[1,0,1,1,3]]' maps/scene.json
saves_costs '[[1,0,1,1,4]]' maps/scene.json --costs water=4
expect 0 quadrille walls maps/scene.json --level Hall
out_has 3,0,1,2
refused '--costs has "2=0"' quadrille walls maps/scene.json --costs 2=0
expect 0 quadrille walls saved.json --costs 2=4
err_has 'does nothing'
expect 0 quadrille run gas --bodies 2 --steps 1 --costs 2=4
err_has 'has no tile map'

if quadrille view --help | grep -q -- --screenshot; then
    expect 0 quadrille view $project "${yard[@]}" --frames 2 --script Ctrl+S --screenshot s.png
    same "$(jq -c .map.cost_areas keep-1.json)" '[[1,0,1,1,5]]'
fi

echo '{"layerInstances": [' >maps/keep/Yard.ldtkl
refused 'Yard.ldtkl:2: not valid JSON' quadrille walls $project --level Yard
