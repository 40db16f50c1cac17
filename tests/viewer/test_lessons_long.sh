# Each lesson is played to its end by keyboard in a real window, and heard through --announce. The
# numbers are checked against ones worked out here, from the scene's file or from the textbook.
source "$QUADRILLE_SOURCE/tests/support/window.sh"
need jq

has_heard() { tail -c "+$((mark + 1))" "$printed" >"$out" && grep -qF -- "$1" "$out"; }
# hears TEXT KEY...: presses the keys, and waits for that answer.
hears() {
    mark=$(wc -c <"$printed")
    press "${@:2}"
    eventually has_heard "$1"
}
begin() {
    file=$QUADRILLE_SOURCE/assets/scenes/lesson-$1.json
    step=1
    mark=0
    open_window "lesson-$1" --announce
    eventually has_heard "Lesson, step 1 of"
}
next() {
    hears "$(jq -r ".lesson.steps[$step].say" "$file")" F5
    step=$((step + 1))
    look # so that the step's view is in a frame
}
finish() { hears "That is the end of the lesson." F5; }
# leave: quits, giving up the edits.
leave() {
    hears "Save before quitting?" q
    close_window d
}
# within X0 Y0 X1 Y1: how many of the scene's bodies have their centres there.
within() {
    jq "[.bodies[].position | select(.[0] > $1 and .[1] > $2 and .[0] < $3 and .[1] < $4)] | length" "$file"
}

begin quadtree
all=$(within 0 0 640 400)
sees ": $((all * (all - 1) / 2)) tests find"
hears "leaf=4" shift+l shift+l shift+l
next
press alt+Down
look
hears "x 320 to 640 and y 0 to 200 holds $(within 320 0 640 200) boxes" alt+Right
next
hears "x 480 to 640 and y 0 to 100 holds $(within 480 0 640 100) boxes" bracketright{,,}
next
hears "So far: $(within 480 0 560 100) tests and $(within 490 8 552 92) hits" bracketright{,,,,}
next
hears "Added body $all." space Return
finish
# The step before restarts the scene, so it asks about that body.
hears "Save before restarting?" shift+F5
hears "Lesson, step 4 of" d
close_window q

begin broad
pairs=$(jq '.bodies | [.[] as $a | .[] | select(. < $a) | select(
    ([range(2) as $i | .position[$i] - $a.position[$i] | fabs] | max) <= .radius + $a.radius)] | length' "$file")
for broad in deduplicated grid sweep bvh; do
    sees "The broad phase is $broad.* find $pairs pairs"
    next
done
hears "Broad phase on the right" shift+x
sees "hashes are the same"
finish
close_window q

# The impulse is 2 m₁ m₂ / (m₁ + m₂) times the closing speed, which a 3-4-5 glance cuts to 4/5.
begin collision
hears "They overlap by $((2 * 40 - (452 - 200 - 20 * 9)))." F8
for impulse in $((2 * 2 * 2 * 90 / 4)) $((2 * 3 * 1 * 80 / 4)) $((2 * 1 * 1 * 100 * 4 / 5 / 2)); do
    next
    hears "Stage 1 of 3" F8
    hears "An impulse of $impulse acts" bracketright{,}
done
next
hears "Stage 1 of 3" ctrl+m F8
hears "body 0 has velocity x -" bracketright{,}
finish
leave

# costs STRAIGHT DIAGONAL STRAIGHT DIAGONAL: g, h and f, from the moves so far and the moves to go.
costs() {
    awk '{ g = $1 + $2 * sqrt(2); h = $3 + $4 * sqrt(2); printf "g %.2f h %.2f f %.2f", g, h, g + h }' <<<"$*"
}
shortest=$(awk 'BEGIN { printf "length %.3f", 4 + 4 * sqrt(2) }')
begin paths
hears "$(costs 1 0 0 0)" bracketright
hears "$shortest" ctrl+j
next
hears "Closed 5, 3:"$'\t'"$(costs 3 0 5 0)" bracketright{,,}
next
sees "Next 3, [24]:.$(costs 0 1 6 1)"
next
hears "The paths are equally long." ctrl+j
next
hears "$shortest" bracketright{,}
next
# A saved lesson opens at its step with all the others, even with a wall on a search's start.
hears "tile 2, 3" Left{,,,}
hears "a wall" Return
finish
hears "Saved lesson-paths-1.json." ctrl+s
close_window q
same "$(jq .lesson.steps lesson-paths-1.json)" "$(jq .lesson.steps "$file")"
expect 0 quadrille view lesson-paths-1.json --frames 1 --screenshot a.png --script F2
out_has "Lesson, step 6 of 6"

begin gas
sees "Temperature, kT:.$((120 * 120 / 2))"
next
sees "area A:.$((640 * 400))"
next
hears "kT is $((120 * 120 * 5 / 8))." parenright
next
hears "is $((640 * 4 / 5)) wide" F9
next
sees "path length:.[1-9]"
finish
leave

# bad STEP TEXT: a lesson with that step is refused, at its line.
bad() {
    printf '{"size": [9, 9], "lesson": {"steps": [\n{"say": "Fine."},\n%s\n]}}\n' "$1" >bad.json
    refused "$2" quadrille view bad.json --frames 1 --screenshot a.png
    err_has "bad.json:3:"
}
bad '{"try": "This."}' '"say"'
bad '{"say": "A.", "broad": "gird"}' '"grid"'
bad '{"say": "A.", "view": {"overlays": ["partitions"]}}' '"partition"'
bad "{\"say\": \"$(printf '%0401d' 0)\"}" "over 400 bytes"
