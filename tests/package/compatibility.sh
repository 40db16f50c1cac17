#!/usr/bin/env bash
# Release 1.0.0's examples and plugin work with this build, and print what they did then. They come
# from the git history, so this is a stage of scripts/test and not in every run.
QUADRILLE_SOURCE=$(cd "$(dirname "$0")/../.." && pwd)
QUADRILLE_BUILD=$QUADRILLE_SOURCE/build
QUADRILLE=$QUADRILLE_BUILD/quadrille
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
release=892f64d

export QUADRILLE QUADRILLE_SOURCE QUADRILLE_BUILD
bash "$QUADRILLE_SOURCE/tests/package/test_first_release.sh"
echo "The scenes, hashes and symbols of 1.0.0 hold."

if ! git -C "$QUADRILLE_SOURCE" cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "skipped: the examples of 1.0.0 need commit $release, which this copy's history lacks"
    exit 0
fi
git -C "$QUADRILLE_SOURCE" archive "$release" include examples | tar -x

# Its own headers test the binary interface, and today's test the source one.
for headers in "$PWD/include" "$QUADRILLE_SOURCE/include"; do
    compile=(cc -std=c17 -ffp-contract=off -Wall -Wextra -Werror -I"$headers")
    for example in examples/*.c; do
        name=$(basename "$example" .c)
        [[ $name != plugin ]] || continue
        expect 0 "${compile[@]}" "$example" "$QUADRILLE_BUILD/libquadrille.so.1" -lm -o "$name"
        expect 0 env LD_LIBRARY_PATH="$QUADRILLE_BUILD" "./$name"
        out_is "$(<"$QUADRILLE_SOURCE/tests/package/1.0.0/$name.txt")"
    done
    # Its table is filled in by position, and -Wextra remarks on any field added since.
    expect 0 "${compile[@]}" -Wno-missing-field-initializers -shared -fPIC examples/plugin.c -o plugin.so
    expect 0 quadrille run gas --bodies 500 --steps 50 --plugin ./plugin.so --broad my-sweep --verify --json
    json_holds '.state_hash == "995d6c1a18eb7e58" and .broad == "my-sweep" and .pairs == 2117'
done
echo "The examples and plugin of 1.0.0 give the same output, with its headers and with today's."
