#!/usr/bin/env bash
# Every sample in the README and the docs works:
#   ```sh    runs, with no display, in a folder that has examples/ and include/
#   ```c     is part of a file in examples/, or else a whole program, which is built and run
#   ```json  loads as a scene, if it has a "size"
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need cc pkg-config
unset DISPLAY WAYLAND_DISPLAY
export CPATH=$QUADRILLE_SOURCE/include LIBRARY_PATH=$QUADRILLE_BUILD LD_LIBRARY_PATH=$QUADRILLE_BUILD
read -r -a formats <<<"$(pkg-config --libs jansson expat zlib libzstd)"
quadrille view --help &>/dev/null && has_window=true || has_window=false

mkdir samples
shopt -s nullglob
for page in "$QUADRILLE_SOURCE"/{README*.md,docs/*.md}; do
    awk -v page="$(basename "$page")" '
        /^ *```/ && is_open { is_open = 0; close(file); next }
        /^ *```/ { is_open = 1; sub(/^ *```/, ""); file = "samples/" page ":" NR "." $0; next }
        is_open { print >file }' "$page"
done

unindented() { sed 's/^ *//' "$1"; }

is_excerpt() {
    local example
    for example in examples/*.c; do
        [[ $(unindented "$example") != *"$(unindented "$1")"* ]] || return 0
    done
    return 1
}

try_sample() {
    case $1 in
    *.sh)
        # The scripts build the project and run this very test, so they are only looked for.
        for script in $(grep -oE '^scripts/[a-z-]+' "$1" || true); do
            [[ -x $QUADRILLE_SOURCE/$script ]] || fail "$1: there is no $script"
        done
        grep -v '^scripts/' "$1" >sample.sh || true
        if $has_window || ! grep -q screenshot sample.sh; then
            bash -eo pipefail sample.sh
        fi
        ;;
    *.c)
        is_excerpt "$1" || {
            cc -std=c17 -Wall -Werror "$1" "$QUADRILLE_BUILD"/libquadrille{-io,}.a "${formats[@]}" \
                -lm -pthread -o sample && ./sample
        }
        ;;
    *.json) ! grep -q '"size"' "$1" || quadrille run "$1" --steps 5 ;;
    esac
}

count=0
for sample in "$PWD"/samples/*.{sh,c,json}; do
    mkdir "$((++count))"
    cp -r "$QUADRILLE_SOURCE"/{examples,include} "$count"
    cd "$count"
    try_sample "$sample" </dev/null >"$out" 2>"$err" || fail "the sample at $(basename "${sample%.*}") failed"
    cd ..
done
[[ $count -gt 0 ]] || fail "no samples were found"
echo "$count samples work"
