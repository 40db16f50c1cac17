# A plugin that loops or reports nonsense is ended and named.
# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq cc timeout
cc -O1 -shared -fPIC -I "$QUADRILLE_SOURCE/include" "$QUADRILLE_SOURCE/tests/cli/inputs/unruly_plugin.c" -o unruly.so
printf 'x,y,w,h\n0,0,2,2\n1,1,2,2\n1,0,2,2\n' >b.csv

# with VICE STATUS ARGUMENT...
with() { expect "$2" env VICE="$1" timeout 60 quadrille "${@:3}" --plugin unruly.so --broad unruly; }

loops() {
    for vice in hangs deaf; do
        with $vice 0 compare b.csv --limit 0.01 --json
        json_holds '(.skipped | map([.broad, .stopped])) == [["unruly", true]] and (.results | length) == 10'
    done
    with repeats 1 compare b.csv
    err_has repeated
    for command in pairs 'pairs --count' run; do
        # shellcheck disable=SC2086
        with repeats 1 $command b.csv
        err_has 'in frame 0, unruly kept repeating itself'
    done
}

strays() {
    with none 0 pairs b.csv
    with strays 1 pairs b.csv --json
    json_holds '.count == 3'
    err_has 'in frame 0, unruly reported 1 pair of a box with itself or with a number out of range'
    with strays 1 run b.csv
    err_has 'out of range'
    with strays 1 run gas --bodies 20
    err_has 'in step 1, unruly reported'
}

loops
strays
