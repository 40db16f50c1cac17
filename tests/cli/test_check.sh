#!/usr/bin/env bash
# `check` names each bug that is planted in the example games, and nothing else.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq python3

python=$(python3 -c 'import sys; print(sys.executable)')
play_c() { "$QUADRILLE_BUILD/examples/game" - "$1" 30 2>/dev/null; }
play_python() { "$python" -S "$QUADRILLE_SOURCE/examples/game.py" --bug "$1" --frames 30; }

for play in play_c play_python; do
    expect 0 quadrille check - --json --strict < <($play none)
    json_holds '.frames == 30 and .pairs > 500 and .missed + .extra + .repeated + .passed + .causes == []'
    for bug in straddle touch cross outside overfull stale; do
        expect 1 quadrille check - --json --fault least.jsonl < <($play $bug)
        json_holds ".causes == [\"$bug\"] and .fault == \"least.jsonl\""
        expect 1 quadrille check least.jsonl --json --fault again.jsonl
        json_holds ".causes == [\"$bug\"]"
        [[ $bug == overfull ]] || same "$(jq '.boxes | length' least.jsonl | sort -u)" 2
    done
    $play tunnel >tunnel
    expect 0 quadrille check tunnel
    out_has "passed through each other"
done
expect 1 quadrille check tunnel --strict --json
json_holds '(.passed | length > 0 and all(.[2] == "120")) and .fault == "wrong-frame.jsonl"'
expect 0 quadrille check - --touching no < <(play_c touch)

# Misses at random have no cause, and two bugs are both named.
play_python none >right.jsonl
expect 1 quadrille check - --json < <(jq -c '.pairs |= map(select((.[0] * 7 + .[1]) % 5 > 0))' right.jsonl)
json_holds '(.missed | length > 50) and .causes == []'
jq -c --slurpfile other <(play_python cross) '.pairs -= (.pairs - $other[input_line_number - 1].pairs)' \
    <(play_python touch) >both.jsonl
expect 1 quadrille check both.jsonl --json
json_holds '.causes == ["touch", "cross"]'

cat >small.jsonl <<'END'
{"frame": 12, "boxes": [["player", 10, 20, 18, 36, "hero"], [7, 0, 36, 320, 40], ["ghost", 0, 0, 20, 30, null, 2, 0], ["far", 500, 0, 501, 1]], "cells": [[0, 0, 160, 120, 1], [160, 0, 320, 120, 1]], "pairs": [["far", 7], [7, "far"], ["ghost", "player"], [7, 7]]}
END
expect 1 quadrille check small.jsonl --json
json_holds '.missed == [["12", "player", "7"]] and .repeated == [["12", "7", "far"]]'
json_holds '.extra == [["12", "player", "ghost"], ["12", "7", "7"], ["12", "7", "far"]]'
expect 1 quadrille check small.jsonl
out_has "In frame 12, the game missed hero player and 7, which only touch"
out_has "Box player is in the cell at x 0 to 160 and y 0 to 120."
out_has "kept apart by their layers and masks"
refused "small.jsonl" quadrille check small.jsonl --fault small.jsonl
refused 'no frame has "pairs"' quadrille check - <<<'{"boxes": []}'
refused "no whole frame" quadrille check /dev/null
refused "stdin:2: " quadrille check - <<<$'{"boxes": []}\nScore: 10'

# A box that wraps round the screen, or comes after a gap in the frames, passes through nothing.
moving() { # FRAME:X...
    for at; do
        echo "{\"frame\": ${at%:*}, \"boxes\": [[1, ${at#*:}, 0, $((${at#*:} + 2)), 2], [2, 50, 0, 52, 2]], \"pairs\": []}"
    done
}
expect 1 quadrille check - --strict < <(moving 1:0 2:30 3:60)
expect 0 quadrille check - --strict < <(moving 1:97 2:99 3:0)
expect 0 quadrille check - --strict < <(moving 1:0 2:30 4:60)

# Boxes that are in no cell are not said to straddle one.
expect 1 quadrille check - <<<'{"boxes": [[1, -9, 8, -5, 12], [2, -8, 9, -4, 13]], "pairs": [], "cells": [[0, 0, 10, 10], [0, 10, 10, 20]]}'
out_has "missed 1 and 2, which lie outside the root."

# The other commands read recordings too.
expect 0 quadrille pairs - <small.jsonl
out_is $'frame,a,b\n12,player,7'
expect 0 quadrille pairs small.jsonl --touching no --count
out_is 0
expect 0 quadrille explain small.jsonl --pair player,ghost
out_has "layers and masks"
expect 0 quadrille run small.jsonl --json
json_holds '.pairs == 1'
expect 0 quadrille compare small.jsonl --json
json_holds '.results | all(.pairs == 1 and .correct)'
play_c none >game.qdr
expect 0 quadrille check game.qdr --json
pairs=$(jq .pairs "$out")
expect 0 quadrille pairs - --count <game.qdr
out_is "$pairs"
expect 0 quadrille check - --json < <(head -c -5 game.qdr)
json_holds '.frames == 29'
err_has "cut off"
