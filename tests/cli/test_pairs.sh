# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

printf '%s\n' id,x,y,w,h 'z,0,0,10,10' '"a, b",10,10,5,5' '=SUM(1),2,2,1,1' '-1,14,14,9,9' 'far,90,90,1,1' >boxes.csv
expected=$'a,b\nz,"a, b"\nz,\'=SUM(1)\n"a, b",-1'
for broad in quadtree quadtree-heap exhaustive deduplicated partition grid sweep bvh auto rtree; do
    expect 0 quadrille pairs boxes.csv --broad $broad --verify
    out_is "$expected"
done
expect 0 quadrille pairs - --count <boxes.csv
out_is 3
expect 0 quadrille pairs boxes.csv --json
json_holds '.count == 3 and .pairs[1] == ["z", "=SUM(1)"]'

printf '%s\n' frame,x,y,w,h 7,0,0,2,2 7,1,1,2,2 8,0,0,1,1 9,5,5,1,1 9,0,0,1,1 9,6,6,1,1 >frames.csv
expect 0 quadrille pairs frames.csv
out_is $'frame,a,b\n7,0,1\n9,0,2'
echo x,y,w,h >empty.csv
expect 0 quadrille pairs empty.csv
out_is a,b

# More pairs than are kept at once still come once each, and in order.
awk 'BEGIN { print "x,y,w,h"; for (i = 0; i < 400; i++) print "0,0,1,1" }' >pile.csv
awk 'BEGIN { print "a,b"; for (a = 0; a < 400; a++) for (b = a + 1; b < 400; b++) print a "," b }' >pile-pairs.csv
quadrille pairs pile.csv | cmp - pile-pairs.csv

refused 'did you mean "quadtree"' quadrille pairs boxes.csv --broad quadtre
refused 'missing.csv' quadrille pairs missing.csv
printf 'x,y,w,h\n0,0,-1,1\n' >bad.csv
refused 'bad.csv:2:' quadrille pairs bad.csv
out_is ''
