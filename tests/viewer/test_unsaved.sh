# No single key loses edits, in a real window.
source "$QUADRILLE_SOURCE/tests/support/window.sh"

open_window "$inputs/table.json" --paused
press 2 Return n Escape
sees ": 4 bodies"
out_lacks "Selection:"
out_lacks "Save before"

for keys in Escape q r Tab shift+Tab "o Return"; do
    # shellcheck disable=SC2086 # some take two
    press $keys
    sees "^Save before "
    press q r Tab Escape
    sees_no "^Save before "
    out_has "table.json: 4 bodies"
done

# Each answer; a restart that follows a save needs none.
press r
sees "^Save before restarting"
press Return
sees ": 3 bodies"
expect 0 quadrille run table-1.json --steps 0 --json
json_holds '.bodies == 4'
press Return Return ctrl+s r
sees ": 3 bodies"
expect 0 quadrille run table-2.json --steps 0 --json
json_holds '.bodies == 5'
press Return
discard Tab
titled "showcase - quadtree"
press Return q
sees "^Save before quitting"
close_window s
expect 0 quadrille run showcase-3.json --steps 1

# With the folder gone, a save fails, and that outlasts other messages.
open_window showcase --paused
rm ./*.json
rmdir "$PWD"
cd "$scratch"
press ctrl+s q
sees "^Save before quitting"
press s
sees "^Save before quitting"
press Escape b p
titled "showcase - quadtree-heap"
sees "^Not saved: .*showcase-[0-9]+\.json"
press Escape
sees_no "^Not saved"

# The system's request to end is not refused.
kill -TERM "$viewer"
wait "$viewer"
