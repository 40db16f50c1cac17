# examples/quadtree.c is right as a plugin, and as a tree of any other items.
# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq cc
plugin=(--plugin "$QUADRILLE_BUILD/examples/quadtree.so")

proves() {
    expect 0 quadrille compare "$@" "${plugin[@]}" --json
    json_holds 'any(.results[]; .broad == "my-quadtree" and .correct and .pairs > 0)'
}
for scene in clustered mixed-sizes long-thin one-spot; do proves $scene --bodies 300 --frames 2; done

# Squares that touch along the very lines where nodes are cut, and a pile of points.
awk 'BEGIN {
    print "x,y,w,h"
    for (i = 0; i < 256; i++) print i % 16 "," int(i / 16) ",1,1"
    for (i = 0; i < 40; i++) print "3.3,3.3,0,0"
}' >touching.csv
proves touching.csv

expect 0 quadrille explain touching.csv "${plugin[@]}" --broad my-quadtree
out_has '16 deep'

# Queries, against brute force, with items that are not boxes and that stray outside the root.
cc -I "$QUADRILLE_SOURCE/include" -I "$QUADRILLE_SOURCE/examples" -x c - -lm -o queries <<'END'
#include "quadtree.c"
static qd_box around(const void *item) {
    const int *at = item;
    return (qd_box){{at[0], at[1]}, {at[0] + at[2], at[1] + at[2]}};
}
static void tally(void *sum, const void *item, const void *other) {
    *(long *)sum += ((const int *)other)[3];
}
int main(void) {
    static int items[1000][4];
    quadtree tree = {around, {.area = {{0, 0}, {64, 64}}}};
    for (int i = 0; i < 1000; i++) {
        int *item = items[i];
        item[0] = rand() % 80 - 8, item[1] = rand() % 80 - 8, item[2] = rand() % 5, item[3] = i + 1;
        if (i < 800 && !quadtree_insert(&tree, item)) return 1;
    }
    for (int i = 0; i < 1000; i++) {
        long sum = 0;
        quadtree_query(&tree, items[i], tally, &sum);
        for (int j = 0; j < 800; j++) sum -= overlap(around(items[i]), around(items[j])) * (j + 1);
        if (sum != 0) return 1;
    }
}
END
expect 0 ./queries
