# Nothing in a file or in its name is obeyed by a terminal.
# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq script
cp "$QUADRILLE_SOURCE/tests/cli/inputs/escapes.csv" .

# ESC, CSI, a right-to-left override, and CSI as one byte.
codes=$'\e[31m\xc2\x9b\xe2\x80\xae'
shown='\u001b[31m\u009b\u202e'
printf 'frame,id,x,y,w,h\n%s,é%s,0,0,1,1\n%s,b,0,0,1,1\n' "$codes" "$codes" "$codes" >"$codes.csv"
printf 'id,x,y,w,h\n%s\x9b,0,0,1,1\n%s\x9b,0,0,1,1\n' "$codes" "$codes" >twice.csv
jq -n --arg note "$codes" '{size: [9, 9], $note}' >noted.json

# shows TEXT ARGUMENT...: on a terminal, quadrille shows TEXT and sends none of the codes.
shows() {
    SHELL=$BASH script -qec "$(printf '%q ' quadrille "${@:2}")" /dev/null >"$out" </dev/null || true
    out_has "$1"
    ! LC_ALL=C grep -q $'\e\\[31m\\|\x9b\\|\xe2\x80\xae' "$out" || fail "a control code came from: ${*:2}"
}

shows '\u001b[2J\u001b[31mred,b' pairs escapes.csv
shows "$shown,é$shown,b" pairs "$codes.csv"
shows '\u009b\u202e' pairs "$codes.csv" --json
json_holds '.pairs[0][1] == "é\u001b[31m\u009b\u202e"'
shows "$shown\\x9b" pairs twice.csv
shows "$shown.csv" run "$codes.csv"
shows "$shown.csv" compare "$codes.csv"
shows "é$shown" explain "$codes.csv" --box b
shows '\u009b\u202e' explain "$codes.csv" --box b --json
shows "$shown" explain "$codes.csv" --box absent
shows "$shown" run noted.json --steps 1
shows 'u009b' run noted.json --steps 1 --save -
shows "$shown" run gas "--$codes"
shows "$shown" path "$codes.map" --from 0,0 --to 1,1
if quadrille view --help | grep -q -- --screenshot; then
    shows "$shown" view noted.json --frames 1 --script F2 --screenshot v.png
    shows "$shown" view "$codes.csv" --frames 2 --announce --script Ctrl+S --screenshot v.png
fi

# Other programs get the ids as they are.
expect 0 quadrille pairs escapes.csv
out_is $'a,b\n\e[2J\e[31mred,b'
