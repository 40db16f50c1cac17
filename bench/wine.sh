#!/usr/bin/env bash
# A step of the Windows program under Wine against the native one, on one thread. They take turns,
# each timing the same steps itself, and must end in the same state.
#   bench/wine.sh NATIVE_PROGRAM WINDOWS_PROGRAM WINE_FOLDER
set -euo pipefail
# shellcheck source=tests/windows/wine.sh
source "$(dirname "$0")/../tests/windows/wine.sh"
trap stop_wine EXIT
start_wine "$3"

echo '<!-- table wine-step -->'
echo '| broad phase | native, ms | Wine, ms | ratio |'
echo '|---|--:|--:|--:|'
for broad in quadtree auto; do
    options=(run gas --bodies 100000 --steps 60 --broad "$broad" --threads 1 --json)
    for ((turn = 0; turn < ${TURNS:-7}; turn++)); do
        echo "[$("$1" "${options[@]}"), $(wine "$2" "${options[@]}")]"
    done | jq -rs --arg broad "$broad" '
        def median(f): map(f) | sort | .[length / 2 | floor] * 100 | round
            | "\(. / 100 | floor).\(. % 100 + 100 | tostring[1:])";
        if any(.[0].state_hash != .[1].state_hash) then error("The two states differ.") else . end
        | map(map(.step_ms.median))
        | "| `\($broad)` | \(median(.[0])) | \(median(.[1])) | \(median(.[1] / .[0]))× |"'
done
printf '<!-- end wine-step -->\n\n'
