#!/usr/bin/env bash
# The checks that build Quadrille afresh, and so are a stage of scripts/test and not in every run:
# FetchContent with no other library in sight, and a Debian package built with no SDL.
QUADRILLE_SOURCE=$(cd "$(dirname "$0")/../.." && pwd)
QUADRILLE=$QUADRILLE_SOURCE/build/quadrille
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL

# A copy, so that changes not yet committed are tested too.
mkdir origin no_libraries some_libraries
cp -r "$QUADRILLE_SOURCE"/{CMakeLists.txt,cmake,include,src,tests,bench} origin
git -C origin init -q -b main
git -C origin add -A
git -C origin -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -q -m copy
expect 0 env PKG_CONFIG_LIBDIR="$PWD/no_libraries" PKG_CONFIG_PATH= \
    cmake -S "$QUADRILLE_SOURCE/tests/package/consumer" -B fetched -DFETCH="file://$PWD/origin"
expect 1 grep -iE '^[^/].*(sdl|cmocka|jansson)|^PKG_CONFIG_EXECUTABLE' fetched/CMakeCache.txt
expect 0 cmake --build fetched
same "$(find fetched/_deps/quadrille-build -name '*.dir' -printf '%f\n' | sort | xargs)" \
    "quadrille_core.dir quadrille_objects.dir"
for program in fetched/use_c fetched/use_cpp; do
    expect 0 "$program"
    out_is "2 bounces"
done
echo "FetchContent builds the core library alone."

for name in jansson expat zlib libzstd; do
    cp "$(pkg-config --variable=pcfiledir $name)/$name.pc" some_libraries
done
expect 0 env PKG_CONFIG_LIBDIR="$PWD/some_libraries" PKG_CONFIG_PATH= \
    cmake -S "$QUADRILLE_SOURCE" -B plain -DQUADRILLE_VIEWER=OFF -DCMAKE_BUILD_TYPE=None
expect 0 cmake --build plain
refused "built without its window" plain/quadrille
expect 0 env -C plain cpack
expect 0 dpkg-deb --field plain/quadrille_*.deb Depends
out_has libjansson
out_lacks sdl
expect 0 dpkg-deb --vextract plain/quadrille_*.deb unpacked
for file in libquadrille.a libquadrille.so.1 quadrille.pc quadrille-config.cmake world.h quadrille.1; do
    out_has "/$file"
done
expect 0 unpacked/usr/bin/quadrille run gas --bodies 100 --steps 10
echo "With QUADRILLE_VIEWER=OFF, the package builds and runs with no SDL."
