#!/usr/bin/env bash
# Tests dist/windows under Wine, against the native program in build/. `scripts/test windows` builds
# both and runs this.
#   tests/windows/run.sh [PART...]
QUADRILLE_SOURCE=$(cd "$(dirname "$0")/../.." && pwd)
export QUADRILLE_SOURCE QUADRILLE=$QUADRILLE_SOURCE/build/quadrille
source "$QUADRILLE_SOURCE/tests/support/window.sh"
source "$QUADRILLE_SOURCE/tests/windows/wine.sh"
unset SDL_VIDEODRIVER

# shellcheck disable=SC2034 # for the parts
native=$QUADRILLE
package=$QUADRILLE_SOURCE/dist/windows
trap 'stop_wine; clean_up' EXIT
start_wine "$QUADRILLE_SOURCE/build-windows/wine"

# From here, `quadrille` is the Windows program, alone in its folder.
mkdir "$scratch/bin"
cp "$package/quadrille.exe" "$scratch/bin"
printf '#!/bin/sh\nexec wine "%s" "$@"\n' "$scratch/bin/quadrille.exe" >"$scratch/bin/quadrille"
chmod +x "$scratch/bin/quadrille"
QUADRILLE=$scratch/bin/quadrille
PATH=$scratch/bin:$PATH
export WINEPATH=Z:$scratch/bin

mingw() { x86_64-w64-mingw32-gcc -I "$package/include" "$@"; }
mingw -shared -DQD_USING_DLL "$QUADRILLE_SOURCE/tests/cli/inputs/unruly_plugin.c" -static \
    -o "$scratch/bin/unruly.dll" -lpthread
mingw "$QUADRILLE_SOURCE/examples/game.c" -o "$scratch/bin/game.exe"

# batch LINE: runs it in cmd, whose pipes and redirections are Windows' own.
batch() {
    printf '@%s\r\n' "$1" >"$scratch/line.bat"
    wine cmd /c "Z:${scratch//\//\\}\\line.bat"
}

(($# > 0)) || set -- library commands files processes window
for part; do
    started=$SECONDS
    mkdir "$scratch/$part"
    cd "$scratch/$part"
    # shellcheck source=/dev/null
    source "$QUADRILLE_SOURCE/tests/windows/$part.sh"
    echo "windows.$part passed in $((SECONDS - started)) s"
done
