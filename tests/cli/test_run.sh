#!/usr/bin/env bash
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq cc

# One ball meets a wall, and then a box head on: all of it can be worked out on paper.
cat >two.json <<'END'
{"size": [100, 20], "dt": 0.25, "bodies": [
  {"shape": "circle", "radius": 2, "position": [6, 10], "velocity": [-8, 0], "mass": 1},
  {"shape": "box", "size": [4, 6], "position": [22, 10], "mass": 1}]}
END
expect 0 quadrille run two.json --solver exact --steps 20 --json --dump end.csv --trace trace.csv
json_holds '.bodies == 2 and .steps == 20 and .time == 5 and .solver == "exact"'
json_holds '.energy_start == 32 and .energy_end == 32 and .collisions == 1 and .wall_collisions == 1'
json_holds '.broad == "quadtree" and (.state_hash | length) == 16 and (has("pressure_z") | not)'
json_holds '.step_ms | .median <= .p99 and .p99 <= .max'
json_holds '.agents | .count == 0 and .arrived == 0 and .unreachable == 0'
same "$(<end.csv)" "id,shape,x,y,vx,vy,mass,w,h,angle,spin,inertia
0,circle,18,10,0,0,1,4,4,0,0,0
1,box,42,10,8,0,1,4,6,0,0,0"
same "$(head -n 2 trace.csv)" "frame,id,min_x,min_y,max_x,max_y,static
1,0,2,8,6,12,0"
same "$(wc -l <trace.csv)" 41

expect 0 quadrille run trace.csv --verify
out_has "20 frames of up to 2 boxes"
out_has "matched brute force in 20 of 20"
refused "need a scene or a map" quadrille run trace.csv --dump nothing.csv

small=(gas --bodies 300 --steps 40)
wanted=$(quadrille run "${small[@]}" --json | jq .state_hash)
for broad in $(quadrille list --json | jq -r '.broad_phases[].name'); do
    expect 0 quadrille run "${small[@]}" --broad "$broad" --verify
    out_has "State hash: ${wanted//\"/}"
done
expect 0 quadrille run "${small[@]}" --threads 3 --kernels portable --json
json_holds ".state_hash == $wanted"
expect 0 quadrille run "${small[@]}" --seed 1 --json
json_holds ".state_hash != $wanted"

for pattern in interlaced pool; do
    busy=(showcase --bodies 200 --pattern "$pattern")
    expect 0 quadrille run "${busy[@]}" --steps 3 --save half.json
    out_has "agent 0   "
    expect 0 cat half.json
    json_holds '.version == 1 and (.state | has("handles") | not)'
    wanted=$(quadrille run "${busy[@]}" --steps 60 --json | jq .state_hash)
    expect 0 quadrille run half.json --steps 57 --json
    json_holds ".state_hash == $wanted and .total_steps == 60"
done

for scene in showcase gas clustered mixed-sizes long-thin mostly-static one-spot million; do
    expect 0 quadrille run $scene --bodies 1 --steps 2
    out_has "1 body,"
    expect 0 quadrille run $scene --bodies 333 --steps 2 --verify
    out_has "333 bodies,"
done

echo '{"cover": 0.3, "boundary": "periodic", "solver": "exact", "dt": 1,
  "scatter": [{"count": 100, "radius": 0.5, "mass": 1, "temperature": 1}]}' >disks.json
expect 0 quadrille run disks.json --steps 60 --warm-up 10 --series series.csv --every 20 --json
json_holds '(.pressure_z / 2.0633 - 1 | fabs) < 0.05'
same "$(wc -l <series.csv)" 4
expect 0 quadrille run disks.json --steps 1
out_has Rayleigh

# Every release must open what the first one saved, exactly as it was.
saved=$QUADRILLE_SOURCE/tests/io/data
expect 0 quadrille run "$saved/version-1.json" --steps 0 --json
json_holds '.state_hash == "a9f8449cd309de64" and .total_steps == 90 and .agents.count == 3'
expect 0 quadrille run "$saved/version-1.json" --steps 300 --verify --json
json_holds '.agents.arrived > 3'
expect 0 quadrille run "$saved/version-1-exact.json" --steps 0 --json
json_holds '.state_hash == "4be6721d421d7694" and .solver == "exact"'

# A broad phase that finds nothing is caught, and two boxes are enough to show it.
cat >blind.c <<'END'
#include <quadrille/broad.h>
static char self;
static void *create(void) { return &self; }
static void destroy(void *s) {}
static bool build(void *s, const qd_box *boxes, uint32_t count) { return true; }
static void pairs(void *s, qd_pairs_fn *report, void *user) {}
const qd_broad_plugin quadrille_plugin = {sizeof quadrille_plugin, "blind", create, destroy, build, pairs};
END
cc -shared -fPIC -I"$QUADRILLE_SOURCE/include" blind.c -o blind.so
expect 1 quadrille run "${small[@]}" --plugin blind.so --broad blind --verify --fault fault.csv
err_has "missed"
same "$(quadrille pairs fault.csv | wc -l) $(wc -l <fault.csv)" "2 3"
