# A real window over a step that would take many seconds.
source "$QUADRILLE_SOURCE/tests/support/window.sh"

# It holds up neither the window's own keys nor B.
for physics in thread inline process; do
    open_window gas --bodies 400000 --broad exhaustive --physics "$physics" --announce
    press 2
    eventually grep -q "Click to add a circle" "$printed"
    press shift+b shift+b
    titled "gas - quadtree"
    close_window q
done
