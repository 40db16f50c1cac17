#!/usr/bin/env bash
# What is installed works after being moved, from CMake and pkg-config, in C and C++.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need c++ pkg-config nm
[[ -f $QUADRILLE_BUILD/quadrille.pc ]] || skip "this build has no rules for installing"
consumer=$QUADRILLE_SOURCE/tests/package/consumer

expect 0 cmake --install "$QUADRILLE_BUILD" --prefix "$PWD/first"
mv first prefix
prefix=$PWD/prefix
library=$(find "$prefix" -name libquadrille.so)
lib=$(dirname "$library")

expect 0 env -C / "$prefix/bin/quadrille" run showcase --steps 2
out_has "36 agents"

# The shared library exports exactly what the headers declare; no other name leaks from any.
nm -D --defined-only "$library" | awk '{print $3}' | sort >exported
for header in "$prefix"/include/quadrille/*.h; do
    echo "#include <quadrille/$(basename "$header")>" >one.c
    expect 0 cc -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only -I"$prefix/include" one.c
    expect 0 c++ -x c++ -std=c++11 -pedantic -Wall -Wextra -Werror -fsyntax-only -I"$prefix/include" one.c
    [[ $header == */io.h ]] || ! grep -q QD_API "$header" ||
        tr '\n' ' ' <"$header" | grep -oE 'QD_API [^(;#]*\(' | grep -oE 'qd_\w+\($'
done | tr -d '(' | sort >declared
expect 0 diff declared exported
same "$(nm -g --defined-only "$lib"/libquadrille*.a | awk 'NF == 3 && $3 !~ /^qd_/')" ""

expect 0 cmake -S "$consumer" -B found -DCMAKE_PREFIX_PATH="$prefix"
expect 0 cmake --build found
export PKG_CONFIG_PATH=$lib/pkgconfig LD_LIBRARY_PATH=$lib
read -r -a flags <<<"$(pkg-config --cflags --libs quadrille)"
expect 0 cc "$consumer/main.c" "${flags[@]}" -o pc_c
expect 0 c++ -x c++ "$consumer/main.c" "${flags[@]}" -o pc_cpp
for program in found/use_c found/use_cpp found/use_shared ./pc_c ./pc_cpp; do
    expect 0 "$program"
    out_is "2 bounces"
done
read -r -a flags <<<"$(pkg-config --cflags --libs quadrille-static)"
expect 0 cc "$consumer/main.c" "${flags[@]}" -o pc_static
expect 0 env -u LD_LIBRARY_PATH ./pc_static
out_is "2 bounces"
same "$(nm -u pc_static | awk '/qd_/')" ""
read -r -a flags <<<"$(pkg-config --cflags --libs quadrille-io)"
expect 0 cc "$consumer/io.c" "${flags[@]}" -o pc_io
for program in found/use_io ./pc_io; do
    expect 0 "$program"
    out_is saved
done

# The game builds by the line in its first comment.
if pkg-config --exists sdl2; then
    cp -r "$prefix"/share/doc/*/examples/horde .
    expect 0 env -C horde bash -c "$(grep -o 'cc \*\.c .*' horde/main.c)"
    expect 1 horde/horde absent.tmx
    err_has absent.tmx
fi

if command -v groff >/dev/null; then
    expect 0 groff -man -ww -Tascii -P-cbou "$prefix/share/man/man1/quadrille.1"
    out_has "--steps N"
    same "$(<"$err")" ""
fi
