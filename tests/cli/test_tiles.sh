#!/usr/bin/env bash
# The commands path, sight and walls.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

printf 'type octile\nheight 4\nwidth 6\nmap\n......\n.@@@.@\n....@.\n....@.\n' >room.map

for search in astar dijkstra jps; do
    expect 0 quadrille path room.map --from 2,0 --to 3,3 --search $search --json
    json_holds '.found and (.length - 7.41421 | fabs) < 1e-5 and .expanded > 0'
    json_holds '.path[0] == [2, 0] and .path[-1] == [3, 3] and (.path | length) == 8'
done
expect 0 quadrille path room.map --from 2,0 --to 3,3 --neighbours 4
out_has 'length    8.00000'
out_lacks 'not always shortest'
expect 0 quadrille path room.map --from 2,0 --to 3,3 --heuristic manhattan
out_has 'not always shortest'
expect 1 quadrille path room.map --from 0,0 --to 5,2 --json
json_holds '.found == false and .path == [] and .expanded == 0'
refused 'the start 1,1 is inside a wall' quadrille path room.map --from 1,1 --to 0,0
refused 'the goal -1,0 is off the map' quadrille path room.map --from 0,0 --to -1,0
refused '--to X,Y' quadrille path room.map --from 0,0
refused 'jps needs 8 neighbours' quadrille path room.map --from 0,0 --to 1,0 --search jps --neighbours 4
refused 'astar, dijkstra or jps' quadrille path room.map --from 0,0 --to 1,0 --search bfs

printf 'version 1\n0\tany.map\t6\t4\t2\t0\t3\t3\t7.41\n' >room.scen
expect 0 quadrille path room.map --scen room.scen
out_has 'index,length,expected,expanded,us'
out_has '0,7.41421'
printf '0\tany.map\t6\t4\t0\t0\t1\t0\t1.02\n' >>room.scen
expect 1 quadrille path room.map --scen room.scen --json
json_holds '.queries == 2 and .wrong == 1 and .results[1].length == 1'

for method in shadow ray line; do
    expect 0 quadrille sight room.map --from 0,0 --to 5,0 --method $method --json
    json_holds '.visible'
    expect 0 quadrille sight room.map --from 2,0 --to 2,3 --method $method --json
    json_holds '.visible == false'
    expect 0 quadrille sight room.map --from 2,0 --radius 1 --method $method --json
    json_holds '.tiles == [[1, 0], [2, 0], [3, 0], [2, 1]]'
done
expect 0 quadrille sight room.map --from 2,0 --to 2,3 --method ray --json
json_holds '.hit == [2.5, 1] and .hit_tile == [2, 1]'
expect 0 quadrille sight room.map --from 0,0 --to 5,0 --radius 4
out_is '0,0 does not see 5,0: it is beyond the radius.'
refused 'inside a wall' quadrille sight room.map --from 1,1
refused 'off the map' quadrille sight room.map --from 0,0 --to 6,0

expect 0 quadrille walls - <room.map
out_is $'x,y,w,h\n1,1,3,1\n5,1,1,1\n4,2,1,2'
expect 0 quadrille walls room.map --json
json_holds '.walls[2] == [4, 2, 1, 2]'
head -c 45 room.map >cut.map
refused 'cut.map:6: ' quadrille walls cut.map
err_has truncated
{ printf '{"layers": [' && head -c 4000000 /dev/zero | tr '\0' '"'; } >crowded.tmj
refused 'the limit for a map in JSON' quadrille walls crowded.tmj
