# shellcheck shell=bash disable=SC2154 # run.sh sets them
# Plugins, compare's time limit, and pipes.

printf 'x,y,w,h\n0,0,2,2\n1,1,2,2\n1,0,2,2\n' >b.csv
mkdir plügins
cp "$scratch/bin/unruly.dll" plügins
unruly=(--plugin 'plügins\unruly.dll' --broad unruly)

expect 0 quadrille pairs b.csv --count "${unruly[@]}"
out_is 3
refused 'there is no such file' quadrille pairs b.csv --plugin none.dll
refused 'not a 64-bit DLL' quadrille pairs b.csv --plugin b.csv
refused 'not a plugin' quadrille pairs b.csv --plugin "$package/quadrille.dll"
VICE=crashes expect 5 quadrille pairs b.csv "${unruly[@]}" # the last byte of 0xC0000005
err_has 'crashed with a plugin loaded'

# The trial is a rerun, which must get even a piped input again.
VICE=hangs expect 0 quadrille compare - --limit 0.01 --json "${unruly[@]}" < <(cat b.csv)
json_holds '(.skipped | map([.broad, .stopped])) == [["unruly", true]] and (.results | length) == 10'
expect 0 quadrille compare b.csv --json "${unruly[@]}"
json_holds '.skipped == [] and (.results | length) == 11'

# record.h, through a named pipe that the game opens before or after its reader makes it.
quadrille check '\\.\pipe\game' --json >piped.json &
is_taken() { ! wine game.exe '\\.\pipe\game' straddle 50 2>&1 >/dev/null | grep -q Dropped; }
eventually is_taken
! wait $! || fail "the game's bug was not found"
rm wrong-frame.jsonl
expect 0 wine game.exe game.qdr straddle 50
expect 1 quadrille check game.qdr --json
json_holds '.frames == 50'
cmp piped.json "$out"

# A reader that leaves ends the program quietly.
first_line() { quadrille run gas --steps 1e9 --series - | head -n 1; }
expect 141 first_line
out_has step
same "$(<"$err")" ''
