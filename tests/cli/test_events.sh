#!/usr/bin/env bash
# run --events: its rows, and that a saved run goes on with the ends that it owes.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"

cat >level.json <<'END'
{"size": [100, 100], "dt": 1, "restitution": 0.5, "bodies": [
  {"shape": "box", "size": [20, 20], "position": [50, 50], "static": true, "sensor": true},
  {"shape": "box", "size": [10, 10], "position": [20, 50], "velocity": [4, 0], "mass": 1},
  {"shape": "box", "size": [120, 6], "position": [50, 90], "static": true, "one_way": [0, -1]},
  {"shape": "circle", "radius": 2, "position": [10, 10], "kinematic": true}]}
END
expect 0 quadrille run level.json --steps 20 --events whole.csv
same "$(cut -d, -f1-4,7- whole.csv | xargs)" \
    "step,event,a,b,nx,ny,impulse 4,begin,0,1,-1,0,0 12,end,0,1,1,0,0 19,hit,1,-1,1,0,6"

expect 0 quadrille run level.json --steps 8 --events first.csv --save half.json
expect 0 quadrille run half.json --steps 12 --events second.csv
same "$(cat first.csv <(tail -n +2 second.csv))" "$(<whole.csv)"
grep -q '"version": 2' half.json || fail "a scene with a sensor is not version 2"
expect 0 quadrille run gas --bodies 20 --steps 1 --save plain.json
grep -q '"version": 1' plain.json || fail "a plain scene is not version 1"

refused "is a sensor" quadrille run level.json --solver exact
sed 's/"restitution": 0.5/"restitution": 2/' level.json >bad.json
refused "bad.json:1: restitution" quadrille run bad.json

# A crowd that is saved half way goes on as it would have.
expect 0 quadrille run crowd --steps 120 --save whole-crowd.json
expect 0 quadrille run crowd --steps 60 --save half-crowd.json
expect 0 quadrille run half-crowd.json --steps 60 --save resumed-crowd.json
same "$(grep -c '"steer"' resumed-crowd.json)" 480
same "$(grep '"steer"' resumed-crowd.json)" "$(grep '"steer"' whole-crowd.json)"
