#!/usr/bin/env bash
# record.h works when copied alone, with nothing to link, and can be compiled out.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need cc c++ jq
cp "$QUADRILLE_SOURCE/include/quadrille/record.h" .
cat >game.c <<'END'
#include <stdio.h>
#include "record.h"
int main(int argc, char **argv) {
    qd_recorder *recorder = qd_record_open(argv[argc - 1]);
    for (int frame = 0; frame < 20; frame++) {
        puts("the game's own output");
        for (uint32_t id = 0; id < 5000; id++) {
            qd_record_box(recorder, id, 2.0 * id, 0, 2.0 * id + 1, 1);
        }
        qd_record_frame(recorder, -1);
    }
    qd_record_close(recorder);
    return 0;
}
END
strict=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
cc -std=c99 "${strict[@]}" game.c -o c99
c++ -std=c++11 "${strict[@]}" -x c++ game.c -o cpp
cc -std=c99 "${strict[@]}" -DQD_RECORD_OFF game.c -o off
if command -v x86_64-w64-mingw32-gcc >/dev/null; then
    x86_64-w64-mingw32-gcc -std=c99 "${strict[@]}" game.c -o game.exe
fi

for game in c99 cpp; do
    expect 0 quadrille check - --json < <("./$game" - 2>/dev/null)
    json_holds '.frames == 20'
    "./$game" - 2>"$err" | true
    err_has "Dropped"
done
expect 0 ./off game.qdr
[[ ! -e game.qdr ]] || fail "QD_RECORD_OFF wrote a file"

# A named pipe that nobody opens holds up neither the frames nor the end.
mkfifo pipe
expect 0 ./c99 pipe
err_has "Dropped 20 of 20 frames"
