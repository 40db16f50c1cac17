#!/usr/bin/env bash
# LDtk's own sample projects. The counts of walls come from a separate decoder.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need_data ldtk/SeparateLevelFiles.ldtk
maps=$QUADRILLE_DATA/ldtk

# blocks COUNT WIDTH HEIGHT FILE [OPTION...]
blocks() {
    local area='NR > 1 { area += $3 * $4 } END { print area + 0 }'
    expect 0 quadrille walls "$maps/$4" "${@:5}" --solid 0
    same "$(awk -F, "$area" "$out")" $(($2 * $3 - $1))
    expect 0 quadrille walls "$maps/$4" "${@:5}"
    same "$(awk -F, "$area" "$out")" "$1"
}

blocks 484 37 26 AutoLayers_1_basic.ldtk
blocks 200 32 16 Typical_TopDown_example.ldtk --level World_Level_0
err_has '"Collisions"'
blocks 90 16 16 Typical_TopDown_example.ldtk --level World_Level_1
blocks 73 16 16 Typical_TopDown_example.ldtk --level World_Level_2 --layer Collisions
blocks 18 15 15 SeparateLevelFiles.ldtk --level World_Level_0
blocks 20 15 15 SeparateLevelFiles.ldtk --level World_Level_1
blocks 13 15 15 SeparateLevelFiles.ldtk --level World_Level_2
blocks 13 15 15 SeparateLevelFiles/World_Level_2.ldtkl
refused '"World_Level_0", "World_Level_1", "World_Level_2"' \
    quadrille walls "$maps/Typical_TopDown_example.ldtk"
