#!/usr/bin/env bash
# Templates and tilesets in files of their own, and a map's shapes in worlds and saved scenes.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

# map TILESETS LAYERS: writes m.tmx, of 8 by 8 tiles of 10 pixels.
map() { printf '<map width="8" height="8" tilewidth="10" tileheight="10">%s\n%s</map>' "$1" "$2" >m.tmx; }
objects() { map '<tileset firstgid="11" source="set.tsj"/>' "<objectgroup>$1</objectgroup>"; }
# bodies_are '[[X,Y,W,H]...]' ARGUMENT...: the centres and sizes of boxes.
bodies_are() {
    expect 0 quadrille run "${@:2}" --agents 0 --bodies 0 --steps 0 --save bodies.json
    same "$(jq -c '[.bodies[] | .position + .size]' bodies.json)" "$1"
}

mkdir parts
echo '{"type": "tileset", "tilewidth": 10, "tileheight": 20, "tiles": [{"id": 1, "type": "ledge",
    "objectgroup": {"objects": [{"width": 10, "height": 4}]}}]}' >set.tsj
echo '<template><tileset firstgid="1" source="../set.tsj"/><object gid="2" width="20" height="20"
    ><properties><property name="hard" value="true"/></properties></object></template>' >parts/ledge.tx
echo '{"type": "template", "tileset": {"firstgid": 1, "source": "../set.tsj"}, "object": {"gid": 2,
    "width": 20, "height": 20, "properties": [{"name": "hard", "value": true}]}}' >parts/ledge.tj
for template in parts/ledge.tx parts/ledge.tj; do
    at="<object template=\"$template\" x=\"30\" y=\"40\""
    objects "$at/>$at width=\"40\" height=\"40\"/>$at rotation=\"90\"/>$at gid=\"11\"/>"
    bodies_are '[[40,22,20,4],[50,4,40,8],[48,50,4,20],[40,30,20,20]]' m.tmx
    objects "$at/>$at gid=\"11\"><properties><property name=\"hard\" value=\"false\"/></properties></object>"
    for solid in hard=true class=ledge 12 shapes; do bodies_are '[[40,22,20,4]]' m.tmx --solid $solid; done
    for file in "$template" set.tsj; do
        cp "$file" kept
        expect 2 quadrille run m.tmx --steps 1 --dump "$file"
        cmp "$file" kept
    done
done

echo $'<template>\n<object template="../parts/b.tj"/></template>' >parts/a.tx
echo $'{\n\n"object": {"template": "a.tx"}}' >parts/b.tj
objects '<object id="3" template="parts/a.tx"/>'
refused 'm.tmx:2: object 3: parts/a.tx:2: parts/../parts/b.tj:3: template "a.tx" includes itself' quadrille walls m.tmx
objects '<object template="set.tsj"/>'
refused 'set.tsj:1: this JSON is not a Tiled template' quadrille walls m.tmx

# What is missing or wrong matters only where the answer needs it.
map '<tileset firstgid="1" source="gone.tsx"/>' '<layer name="a" width="1" height="1"><data>1</data></layer>
    <objectgroup name="b"><object template="gone.tx"/><object x="?"/></objectgroup>
    <objectgroup name="c"><object gid="1"/></objectgroup>
    <objectgroup name="d"><object width="4" height="6"/></objectgroup>'
bodies_are '[[2,3,4,6]]' m.tmx --layer d
same "$(<"$err")" ''
expect 0 quadrille walls m.tmx --layer a
err_has 'each of its tiles blocks a whole cell'
refused 'tileset "gone.tsx": there is no such file' quadrille walls m.tmx --layer a --solid hard=true
refused 'm.tmx:3: template "gone.tx": there is no such file' quadrille walls m.tmx --layer b
refused 'm.tmx:4: tileset "gone.tsx": there is no such file' quadrille walls m.tmx --layer c

# A scene's own bodies come first, and its size of tile scales the shapes.
echo '{"map": {"file": "m.tmx", "layer": "d", "tile": [20, 5]}, "scatter": [{"count": 1, "radius": 1}],
    "bodies": [{"shape": "box", "size": [1, 1], "position": [90, 9], "static": true}]}' >scene.json
bodies_are '[[90,9,1,1],[4,1.5,8,3]]' scene.json

# The boxes round these slopes cover the whole map, and bodies still find room.
map '' '<layer name="walls" width="1" height="1"><data>1</data></layer><objectgroup name="collision">
    <object><polygon points="0,80 80,0 80,9 9,80"/></object>
    <object x="50" y="50" width="25" height="12"><ellipse/></object>
    <object x="5" y="15"><polyline points="0,0 10,20 20,0"/></object></objectgroup>'
expect 0 quadrille run m.tmx --bodies 30 --steps 120 --save whole.json
expect 0 quadrille run m.tmx --bodies 30 --steps 60 --save half.json
expect 0 quadrille run half.json --steps 60 --save resumed.json
cmp whole.json resumed.json
expect 0 cat whole.json
json_holds '.version == 2 and .map.rows[0] == "#......+" and (.bodies | length) == 33'
expect 0 quadrille walls m.tmx
cp "$out" walls.csv
expect 0 quadrille walls whole.json
cmp "$out" walls.csv
same "$(<"$err")" ''

# The limit on tiles is met before any layer is decoded, so these need no data.
map '' "<layer name='walls' width='1' height='1'><data>1</data></layer>
    $(printf '<layer name="big" width="4096" height="4096"><data/></layer>%.0s' {1..17})"
expect 0 quadrille walls m.tmx
refused 'more tiles than the limit of 268,435,456' quadrille walls m.tmx --layer big
refused 'more tiles than the limit of 268,435,456' quadrille walls m.tmx --costs 2=3

# A damaged file is not blamed in the terms of another format.
: >parts/empty.tx
objects '<object template="parts/empty.tx"/>'
refused 'empty.tx:1: the file is empty; expected a Tiled template' quadrille walls m.tmx
for file in noted.json noted.tmj; do
    printf '// a note\n{"layers": []}' >$file
    refused "$file:1: this is not valid JSON" quadrille walls $file
done

echo '{"width": 4, "height": 4, "tilewidth": 8, "tileheight": 8, "layers": [{"type": "objectgroup",
    "name": "collisions", "objects": [{"name": null, "x": 8, "y": 8, "width": 8, "height": 8}]}]}' >null.tmj
expect 0 quadrille walls null.tmj
sed -i 's/"x": 8/"x": null/' null.tmj
refused 'x is ""; it must be a number' quadrille walls null.tmj
