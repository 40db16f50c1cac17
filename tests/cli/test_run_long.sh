#!/usr/bin/env bash
# At scale: a kill in the middle of a large --save, and work under a cap on memory.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq
[[ -d /proc/self/fdinfo ]] || skip "there is no /proc to show when writing has begun"

# The run is stopped for each look at how far it has written, so it cannot finish unseen.
echo old >kept.json
quadrille run gas --bodies 300000 --steps 0 --save kept.json >/dev/null &
until kill -STOP $! && grep -qsE '^pos:\s+[0-9]{6}' /proc/$!/fdinfo/*; do
    kill -CONT $!
    sleep 0.005
done
kill -KILL $!
wait $! 2>/dev/null || true
same "$(head -n 1 kept.json)" old

ulimit -v 1000000
head -c 50000001 /dev/zero | tr '\0' '\n' >long.csv
refused "at most 50,000,000 lines" quadrille run long.csv --threads 2
expect 0 quadrille run gas --bodies 50000 --steps 3 --threads 2 --save large.json
wanted=$(quadrille run gas --bodies 50000 --steps 6 --threads 2 --json | jq .state_hash)
expect 0 quadrille run large.json --steps 3 --threads 2 --json
json_holds ".state_hash == $wanted"
echo '{"size": [100, 100], "scatter": [{"count": 16000000, "radius": 1}]}' >crowded.json
refused "crowded.json:1: scatter[0]: the bodies do not fit" quadrille run crowded.json --threads 2
