#!/usr/bin/env bash
# Maps that Tiled itself saved. The counts of tiles come from a separate decoder.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need_data tiled/examples/desert.tmx
maps=$QUADRILLE_DATA/tiled

# blocks COUNT FILE [OPTION...]
blocks() {
    expect 0 quadrille walls "$maps/$2" "${@:3}"
    same "$(awk -F, 'NR > 1 { area += $3 * $4 } END { print area + 0 }' "$out")" "$1"
}

blocks 1600 examples/desert.tmx
err_has --solid
for form in csv base64_gzip base64_external; do blocks 161 rs-tiled/tiled_$form.tmx; done
for form in all_layer_types b64_zlib b64_zstd infinite_map; do blocks 48 pytiled/$form/map.json; done
blocks 4 rs-tiled/tiled_flipped.tmx --solid 3

infinite=rs-tiled/tiled_base64_zlib_infinite.tmx
blocks 2304 $infinite --layer Background
blocks 273 $infinite --layer Ground
blocks 3 $infinite --layer Overlay
err_has 'tile 0,0 here is -32,0 in Tiled'
refused '"Background", "Ground", "Overlay"' quadrille walls "$maps/$infinite"
refused 'isometric maps are not supported' quadrille walls "$maps/examples/isometric_grass_and_water.tmx"

# Objects. A tile object with no collision shapes is one rectangle.
need jq
knight=$maps/examples/sticker-knight/map/sandbox.tmx
# bodies_are '[BOXES,POLYGONS]' LAYER
bodies_are() {
    expect 0 quadrille run "$knight" --layer "$2" --bodies 0 --agents 0 --steps 0 --save saved.json
    same "$(jq -c '[("box", "polygon") as $shape | [.bodies[] | select(.shape == $shape)] | length]' saved.json)" "$1"
}
bodies_are '[35,0]' ground
bodies_are '[9,0]' game
bodies_are '[2,0]' bounds
bodies_are '[29,0]' castle # its 7 rotated objects are turned by quarters
bodies_are '[6,1]' 'parallax background'
expect 0 quadrille walls "$knight" --layer bounds
out_is $'x,y,w,h\n0,0,1,31\n78,0,1,31'
refused '"ground", "castle"' quadrille walls "$knight"
expect 0 quadrille run "$maps/rs-tiled/tiled_csv.tmx" --layer 'Object group' --steps 10
