#!/usr/bin/env bash
# Help, usage errors, and the ways that an input is named.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

expect 0 quadrille --version
grep -qE '^quadrille [0-9]+\.[0-9]+\.[0-9]+$' "$out" || fail "no version"
expect 0 quadrille --help
for command in run pairs compare explain path field sight walls list; do
    out_has "  $command "
done
expect 0 quadrille run --help
out_has "--steps N"
same "$(awk 'length > 80' "$out")" ""

refused 'the nearest is "run"' quadrille rnu gas
refused "the INPUT is missing" quadrille run
refused "takes one INPUT" quadrille run gas million
refused "the nearest is --steps" quadrille run gas --setps 5
refused "--steps needs a value" quadrille run gas --steps
refused "--verify takes no value" quadrille run gas --verify=yes
for count in -1 1.5 10.000 ten "" 1e99; do
    refused "--steps takes a whole number" quadrille run gas --steps "$count"
done
refused "to 16,000,000" quadrille run gas --bodies 1e9
refused "--dt takes a number above 0" quadrille run gas --dt 1/0
refused "--threads takes" quadrille run gas --threads 0
refused 'the nearest is "exact"' quadrille run gas --solver exakt
refused "quadtree" quadrille run gas --broad quadtre
refused 'did you mean "quadtree"' quadrille run gas --broad quad
refused 'the nearest is "hard-disks"' quadrille run hard
refused "interlaced" quadrille run gas --pattern none
refused "cannot load the plugin" quadrille run gas --plugin absent.so
refused 'the nearest is "gas"' quadrille run gaz
refused "absent.json: cannot open it" quadrille run absent.json
refused "cannot read it" quadrille run ./
refused "two outputs" quadrille run gas --dump same --trace same

expect 0 quadrille run --steps=1_0 --bodies 1,000 --dt 1/20 --json -- gas
json_holds '.steps == 10 and .bodies == 1000 and .time == 0.5'

expect 0 quadrille list
out_has "leaf="
expect 0 quadrille list --json
json_holds '.scenes[0].name == "showcase" and .broad_phases[0].name == "quadtree"'
json_holds 'all(.scenes[]; .summary != "")'

# The same scene, however its text is encoded and wherever it comes from.
echo '{"size": [50, 50], "scatter": [{"count": 9, "radius": 2, "speed": 9}]}' >plain.json
printf '\xef\xbb\xbf' | cat - plain.json >marked.json
iconv -f UTF-8 -t UTF-16 plain.json >wide.json
iconv -f UTF-8 -t UTF-16BE plain.json >wide.txt
quadrille run plain.json --dump plain.csv >/dev/null
for file in marked.json wide.json wide.txt -; do
    expect 0 quadrille run $file --dump - <plain.json
    out_is "$(<plain.csv)"
done
printf 'PK\3\4\0\0' >sheet.csv
refused "sheet.csv:1: this is not text; if it is a spreadsheet" quadrille run sheet.csv

# A map opens as a world, in any of its forms, and a scene finds one beside itself.
mkdir maps
printf 'type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n' >maps/room.map
echo '{"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "orientation": "orthogonal",
  "layers": [{"type": "tilelayer", "name": "walls", "width": 2, "height": 2, "data": [0,0,0,1]}]}' >tiled.json
echo '{"map": {"file": "room.map", "tile": 10}, "agents": {"count": 2}}' >maps/scene.json
expect 0 quadrille run maps/room.map --json
json_holds '.size == [64, 48] and .bodies > 0 and .agents.arrived > 0'
expect 0 quadrille run tiled.json --bodies 40 --agents 2 --json
json_holds '.size == [16, 16] and .bodies == 40 and .agents.count == 2'
expect 0 quadrille run maps/scene.json --json
json_holds '.size == [40, 30] and .bodies == 0 and .agents.count == 2'
refused "no scatter" quadrille run maps/scene.json --bodies 5
