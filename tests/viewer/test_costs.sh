#!/usr/bin/env bash
# Painting costs, and what a watched search makes of them. It needs no display.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
play() { expect 0 quadrille view --paused --size 800x600 --frames 2 --screenshot a.png --script "$@"; }
echo '{"map": {"tile": 40, "rows": [".......", ".......", ".......", ".......", ".....##", ".....#."]}}' >field.json
across='8 drag:20,20,260,20 Ctrl+J'

# By mouse: the path goes round the strip, until that is undone.
play "$across Shift+S Shift+O drag:140,20,140,60 F2" field.json
out_has "Cost 20: 2 tiles, from 3, 0 to 3, 1."
out_has "length 7.657 and cost 7.657."
play "$across Shift+S drag:140,20,140,60 Ctrl+Z Ctrl+J F2" field.json
out_has "length 6."
out_lacks "Cost 5"

# By keyboard.
play "Shift+S Left Enter F2" field.json --announce
out_has "Cost 5: 1 tile"

# Jump points give way to A*, and a saved scene keeps the costs and the search.
play "$across J J Shift+S drag:140,20,140,60 Shift+H Shift+H Shift+Z Shift+R Ctrl+S wait:2" field.json
play F2 "$(find . -name '*.json' ! -name field.json)"
out_has "Cost 5: 2 tiles"
out_has "astar by landmarks"
out_has "Smoothed into"

play "8 drag:20,20,260,220 Shift+R Shift+I Ctrl+J F2" field.json
out_has "The unit is 2 by 2."
out_has "the nearest that can be reached"
