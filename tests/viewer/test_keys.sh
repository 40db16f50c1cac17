# The fixed keys, in a real window.
source "$QUADRILLE_SOURCE/tests/support/window.sh"

state_hash() { look && seen 'state hash is ([0-9a-f]+)'; }
# toggles KEY PATTERN: the key brings that into the text form, and then takes it out.
toggles() {
    sees_no "$2"
    press "$1"
    sees "$2"
    press "$1"
    sees_no "$2"
}

open_window showcase --paused
titled "showcase - quadtree"
sees "Paused at step 0\."
press p a
toggles p "^Partition: quadtree"
toggles a "^Agents: "
press period period period comma
sees "Paused at step 2\."
toggles f "^Step times"
toggles t "^Timeline: agent 0"
toggles m "^Measurements: "
toggles v "^Against brute force: quadtree found the same"
toggles h "^Key Space: pause"
toggles F1 "^Key B Shift\+B: "
press h Escape
sees_no "^Key "

# Every broad phase takes a step of the same motion.
press r
for broad in quadtree-heap exhaustive deduplicated partition grid sweep bvh auto rtree quadtree; do
    press b period
    titled "showcase - $broad"
done
sees "Paused at step 10\."
expect 0 quadrille run showcase --steps 10 --json
expected=$(jq -r .state_hash "$out")
same "$(state_hash)" "$expected"
press shift+b
titled "showcase - rtree"
press b

for pattern in blocking offloaded pool interlaced; do
    press s period
    sees "the $pattern pattern"
done
for search in dijkstra jps astar; do
    press j period
    sees "the $search search"
done
press e
eventually grep -q "agents" "$err"
sees "The solver is stepped"

press space
sees "Running at"
press Tab
titled "gas - quadtree"
press space e p
sees "The solver is exact"
sees "finds neighbours its own way"
press e shift+Tab
titled "showcase - quadtree"
close_window Escape
