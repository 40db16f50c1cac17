# A real window attaches to a running game, pauses, rewinds, names its bug and outlives it.
source "$QUADRILLE_SOURCE/tests/support/window.sh"
need python3

mkfifo pipe
quadrille view - --size 800x600 <pipe >"$printed" 2>"$err" &
viewer=$!
exec 4>pipe
focus_window
sees "Waiting for the first frame"

python3 "$QUADRILLE_SOURCE/examples/game.py" --bug straddle --frames 1000000 --fps 60 >&4 &
game=$!
exec 4>&-
newest() { seen 'History reaches from frame [0-9]+ to frame ([0-9]+)'; }
has_passed() { look && (($(newest || echo 0) > $1)); }
eventually has_passed 10
out_has "The game's own partition"

press space
sees "Paused at frame"
paused=$(seen 'Paused at frame ([0-9]+)')
eventually has_passed $((paused + 20))
out_has "Paused at frame $paused."
press comma comma comma
sees "Paused at frame $((paused - 3))\."
press v
sees "Likely cause: the missed pairs straddle a cell's edge"
press x shift+f
sees "On the left is the game's own"
sees ", hidden"
press End
sees "The game: Live"

kill "$game"
sees "The input has ended"
press z
sees "Paused at frame"
same "$(seen 'Paused at frame ([0-9]+)')" "$(seen 'Its slowest:[[:space:]]*frame ([0-9]+)')"
press Home
sees "Paused at frame 0\."
close_window q
