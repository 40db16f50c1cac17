# The real window: it opens, takes keys and a click, and closes.
source "$QUADRILLE_SOURCE/tests/support/window.sh"

open_window "$inputs/table.json"
titled "table.json - quadtree"
press space b
titled "table.json - quadtree-heap"
sees "Paused at"
click_at 120 120
sees "Selection: Body 1 is a box"
close_window q
