#!/usr/bin/env bash
# Whatever in a Tiled map changes the answer is honoured, or named in a warning or an error.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq
cp "$QUADRILLE_SOURCE"/tests/io/data/tiled/* .

# walls_are 'BOX...' ARGUMENT...
walls_are() {
    expect 0 quadrille walls "${@:2}"
    same "$(tail -n +2 "$out" | xargs)" "$1"
}
quiet() { same "$(<"$err")" ''; }

# The void between chunks is the empty tile.
for form in finite infinite; do
    expect 1 quadrille path islands-$form.tmx --solid 0 --from 0,8 --to 47,8
    expect 0 quadrille path islands-$form.tmx --solid 0 --from 0,8 --to 15,8
done

for file in offset layerxy; do
    walls_are 2,1,1,1 $file.tmx
    quiet
done
walls_are 0,0,1,2 layersize.tmx
walls_are 0,0,1,1 latin1.tmx --layer Décor

walls_are '0,0,1,1 2,0,1,1' twins.tmx --layer Rocks
walls_are '0,0,1,1 2,0,1,1' twins.tmx --layer '#1' --layer '#2'
walls_are 2,0,1,1 twins.tmx --layer '#2'
refused '"Rocks" (#1), "Rocks" (#2)' quadrille walls twins.tmx --layer '#3'
sed '2s/Rocks/A/; 3s/Rocks/B/' twins.tmx >two.tmx
walls_are '0,0,1,1 2,0,1,1' two.tmx --layer A --layer B
echo '{"map": {"file": "two.tmx", "layer": ["A", "B"]}}' >two.json
walls_are '0,0,1,1 2,0,1,1' two.json
walls_are 2,0,1,1 two.json --layer B

# Warnings reach every command, for a map and for a scene that names it.
expect 1 quadrille path objects.tmx --from 0,1 --to 2,1
err_has 'the walls are layers "Walls", "Collisions"'
walls_are 1,0,1,2 objects.tmx --layer '#2'
for input in infinite.tmx infinite-scene.json; do
    expect 0 quadrille run $input --steps 1
    err_has 'infinite.tmx: tile 0,0 here is -4,-4 in Tiled'
    expect 0 quadrille walls $input
    err_has 'infinite.tmx: tile 0,0 here is -4,-4 in Tiled'
done

# A tileset in a file of its own is found beside the map.
mkdir level
sed 's|<group|<tileset firstgid="1" source="set"/>&|' offset.tmx >level/map.tmx
walls_are 2,1,1,1 level/map.tmx
err_has 'tileset "set": there is no such file; it was not checked'
echo '<tileset name="Plain" tilewidth="16" tileheight="16"/>' >level/set
walls_are 2,1,1,1 level/map.tmx
quiet
expect 2 quadrille run level/map.tmx --steps 1 --dump level/set
grep -q Plain level/set || fail "the tileset was overwritten"

# A saved scene holds its map, and the shape of its tiles.
expect 0 quadrille run nonsquare.tmx --steps 5 --save saved.json
expect 0 cat saved.json
json_holds '.version == 2 and .size == [128, 48] and .map.tile == [32, 16]'
walls_are 2,2,1,1 saved.json
quiet
walls_are 2,2,1,1 - --layer Other <saved.json
err_has 'does nothing'
expect 0 quadrille path saved.json --from 1,2 --to 3,2 --json
json_holds '.length == 4'
expect 0 quadrille sight saved.json --from 1,2 --to 3,2 --json
json_holds '.visible == false'
jq '.bodies = [{"shape": "circle", "radius": 2, "position": [9, 9], "static": true}] | del(.state)' saved.json >peg.json
walls_are 2,2,1,1 peg.json
err_has 'not its static bodies'
echo '{"size": [9, 9]}' >bare.json
refused 'this scene has no "map"' quadrille walls bare.json
