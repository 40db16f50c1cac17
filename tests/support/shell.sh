# shellcheck shell=bash
# For script tests, which begin: source "$QUADRILLE_SOURCE/tests/support/shell.sh"
# The test then runs in an empty folder with `quadrille` on the PATH, and stops at the first failure.
set -Eeuo pipefail

scratch=$(mktemp -d)
mkdir "$scratch/work"
cd "$scratch/work"
PATH=$(dirname "$QUADRILLE"):$PATH
out=$scratch/out # what the latest `expect` wrote to standard output
err=$scratch/err # and to standard error
touch "$out" "$err"

clean_up() {
    local job
    for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
    rm -rf "$scratch"
}
trap clean_up EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

fail() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    head -n 30 "$out" "$err" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# need PROGRAM...: skips the test unless all are installed.
need() {
    local program
    for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# need_data PATH: skips the test unless that public map is in $QUADRILLE_DATA.
need_data() { [[ -e $QUADRILLE_DATA/$1 ]] || skip "the public map $1 is absent"; }

# expect STATUS COMMAND...: runs it, keeping what it prints in $out and $err.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >"$out" 2>"$err" || status=$?
    [[ $status == "$wanted" ]] || fail "status $status, not $wanted, from: $*"
}

# refused TEXT COMMAND...: it must give status 2 and say TEXT on standard error.
refused() {
    expect 2 "${@:2}"
    err_has "$1"
}

same() { [[ $1 == "$2" ]] || fail "'$1' is not '$2'"; }
out_is() { same "$(<"$out")" "$1"; }
out_has() { grep -qF -- "$1" "$out" || fail "standard output lacks '$1'"; }
out_lacks() { ! grep -qF -- "$1" "$out" || fail "standard output has '$1'"; }
err_has() { grep -qF -- "$1" "$err" || fail "standard error lacks '$1'"; }

# json_holds CONDITION: a jq condition on the latest standard output.
json_holds() { [[ $(jq "$1" "$out") == true ]] || fail "not true of the JSON: $1"; }

# png_size FILE: prints WIDTHxHEIGHT, from its header.
png_size() { od -An -tu1 -j16 -N8 "$1" | awk '{ print $3 * 256 + $4 "x" $7 * 256 + $8 }'; }
