#!/usr/bin/env bash
# The command field.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

printf 'type octile\nheight 2\nwidth 5\nmap\n.S.@.\n...@.\n' >room.map

expect 0 quadrille field room.map --to 0,0 --neighbours 4 --costs S=5
out_is $'x,y,cost,dx,dy\n0,0,0,0,0\n1,0,1,-1,0\n2,0,4,0,1\n0,1,1,0,-1\n1,1,2,-1,0\n2,1,3,-1,0'
expect 0 quadrille field room.map --to 0,0 --to 4,1 --json
json_holds '.width == 5 and (.tiles | length) == 8 and .tiles[3] == [4, 0, 1, 0, 1]'
json_holds '.tiles[5] == [1, 1, (2 | sqrt), -1, -1]'
expect 0 quadrille field room.map --to 0,0 --unit 2
out_is $'x,y,cost,dx,dy\n0,0,0,0,0\n1,0,1,-1,0'
expect 0 quadrille field room.map --to 3,1 --nearest --json
json_holds '[.tiles[] | select(.[2] == 0) | .[:2]] == [[2, 1], [4, 1]]'

refused 'field needs a goal: --to X,Y' quadrille field room.map
refused 'the goal 3,0 is inside a wall' quadrille field room.map --to 0,0 --to 3,0
refused 'the goal 5,0 is off the map' quadrille field room.map --to 5,0
refused '2 by 2' quadrille field room.map --to 2,0 --unit 2
mapfile -t goals < <(seq 1025 | sed 's/.*/--to=0,0/')
expect 0 quadrille field room.map "${goals[@]:1}"
refused '--to may be given 1024 times at most' quadrille field room.map "${goals[@]}"
