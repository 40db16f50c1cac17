#!/usr/bin/env bash
# Scenes in which a spinning body could pass through a static one.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

# after SCENE STEPS [OPTION...]: leaves the saved scene as the latest standard output.
after() {
    expect 0 quadrille run "$QUADRILLE_SOURCE/tests/physics/data/$1.json" --steps "$2" "${@:3}" \
        --save after.json
    expect 0 cat after.json
}

# A plank meets the seam of two boxes, whose near face is at x = 48.
after plank 1
json_holds '.bodies[0] | .position[0] < 48 and .velocity[0] < 0'

# A rod sweeps over a peg between two steps, and strikes it as it does in much shorter ones.
after rod 7
json_holds '.bodies[0].spin + 6.25 | fabs < 0.02'
after rod 700 --dt 0.000166666666667
json_holds '.bodies[0].spin + 6.25 | fabs < 0.02'

# Planks in a ring of small tiles, of radius 68 about (80, 80).
after ring 3600 --threads 1
json_holds '[.bodies[].position | hypot(.[0] - 80; .[1] - 80) < 68] | length == 8 and all'
planks=$(jq -c .bodies after.json)
after ring 3600 --threads 2 --broad quadtree
same "$(jq -c .bodies after.json)" "$planks"
