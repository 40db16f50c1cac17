# scripts/check-includes accepts what keeps the layers apart, and refuses the rest.
# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"

# check STATUS FILE HEADER: in a tree of that one file, with that one include.
check() {
    rm -rf src include
    mkdir -p src include "$(dirname "$2")"
    echo "#include $3" >"$2"
    expect "$1" "$QUADRILLE_SOURCE/scripts/check-includes" .
    [[ $1 == 0 ]] || out_has "$2:1: "
}

for file in src/io/scenes/a.c src/app/main.c src/app/viewer/ui/a.h; do
    for folder in broad ecs tiles physics world; do
        check 1 $file "\"$folder/state.h\""
        out_has "may use $folder only through its public headers"
    done
    for header in '"world/unstable.h"' '"base/error.h"' '"geom/box.h"' '<quadrille/world.h>'; do
        check 0 $file "$header"
    done
    check 1 $file '<world/state.h>'
    check 1 $file '"base/../world/state.h"'
done
check 0 src/world/a.c '"physics/bodies.h"'
check 1 src/physics/a.c '"world/unstable.h"'
check 0 src/world/unstable.h '<quadrille/world.h>'
check 1 src/world/unstable.h '"world/state.h"'
check 0 src/world/unstable.h '"base/error.h"'
check 1 include/quadrille/world.h '"base/error.h"'

for header in '<unistd.h>' '<sys/stat.h>' '<signal.h>' '<pthread.h>' '<windows.h>'; do
    check 0 src/base/os/a.c "$header"
    check 0 src/app/os/a.c "$header"
    check 1 src/app/cli/a.c "$header"
    out_has 'operating system'
done
check 0 src/tiles/a.c '<stdio.h>'
check 0 src/app/viewer/a.c '<SDL.h>'
check 1 src/app/cli/a.c '<SDL.h>'
