# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq cc

plugin() { cc -O1 -shared -fPIC -I "$QUADRILLE_SOURCE/include" -x c - -o "$1"; }
plugin right.so <"$QUADRILLE_SOURCE/examples/plugin.c"
sed 's/b->box.min.x <= a->box.max.x/b->box.min.x < a->box.max.x/' "$QUADRILLE_SOURCE/examples/plugin.c" | plugin wrong.so

expect 0 quadrille compare mostly-static --bodies 150 --frames 3 --plugin right.so --json
json_holds '(.results | length) == 11 and all(.results[]; .correct and .ms_p99 >= .ms_median and .bytes > 0)'
json_holds '(.results | map(.pairs) | unique | length) == 1 and .frames == 3 and .skipped == []'
json_holds '.best == (.results | min_by(.ms_median) | .broad)'

# Of sixty boxes, two only touch, and only in the second frame.
awk 'BEGIN {
    print "frame,id,x,y,w,h"
    for (f = 0; f < 2; f++) for (i = 0; i < 60; i++) print f ",b" i "," (f && i == 41 ? 404 : i * 10) ",0,4,4"
}' >row.csv
echo keep >wrong-my-sweep.csv
expect 1 quadrille compare row.csv --plugin wrong.so
out_has WRONG
out_lacks 'Fastest: --broad my-sweep'
err_has 'in frame 1, my-sweep missed 1 of 1 pair, such as b40 and b41'
same "$(<wrong-my-sweep.csv)" keep
same "$(cut -d, -f1 wrong-my-sweep-2.csv | xargs)" 'id b40 b41'
expect 1 quadrille pairs wrong-my-sweep-2.csv --plugin wrong.so --broad my-sweep --verify --fault again.csv
cmp again.csv wrong-my-sweep-2.csv
expect 1 quadrille pairs row.csv --plugin wrong.so --broad my-sweep --verify --fault no/such/folder.csv
err_has missed

awk 'BEGIN { print "x,y,w,h"; for (i = 0; i < 2500; i++) print i % 50 * 10 "," int(i / 50) * 10 ",6,6" }' >lattice.csv
expect 0 quadrille compare lattice.csv --limit 1e-6 --broad quadtree:leaf=1 --tune --json
json_holds '(.skipped | map(.broad)) == ["exhaustive", "deduplicated"]'
json_holds '.results[0].broad == "quadtree:leaf=1" and (.results[-1].broad | startswith("quadtree"))'
expect 0 quadrille pairs lattice.csv --broad "$(jq -r .best "$out")"

# A pile in the first rows must not make the whole list look hopeless.
awk 'BEGIN { print "x,y,w,h"; for (i = 0; i < 9000; i++) print (i < 1100 ? 0 : i % 90 * 10) "," (i < 1100 ? 0 : i / 9) ",6,6" }' >parked.csv
expect 0 quadrille compare parked.csv --limit 1e-6 --json
json_holds '(.results | length) == 8'

expect 0 quadrille compare row.csv --queries --broad grid:cell=9 --json
json_holds '.boxes == 60 and all(.results[]; .correct and .us.ray > 0) and any(.results[]; .broad == "grid:cell=9")'
json_holds '.best.nearest == (.results | min_by(.us.nearest) | .broad)'
expect 0 quadrille compare gas --bodies 3 --queries
out_has 'Fastest for rays'
refused 'does not go with' quadrille compare row.csv --queries --tune

expect 0 quadrille pairs row.csv --plugin wrong.so --verify
err_has 'not used; add --broad my-sweep'

refused 'not a broad phase' quadrille compare row.csv --broad my-sweep

# A pile in one frame must not leave a slow plugin to win alone. The rest move, to defeat the cache.
plugin unruly.so <"$QUADRILLE_SOURCE/tests/cli/inputs/unruly_plugin.c"
awk 'BEGIN {
    print "frame,x,y,w,h"
    for (f = 0; f < 40; f++) for (i = 0; i < 2100; i++) print f "," (f ? i * 9 : 0) "," f ",4,4"
}' >heavy.csv
expect 0 env VICE=dawdles quadrille compare heavy.csv --limit 2 --plugin unruly.so --json
json_holds '.best != "unruly" and .best != null'
