# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq

awk 'BEGIN { print "id,x,y,w,h"; for (i = 0; i < 1600; i++) print "b" i "," i % 40 * 12 + i % 7 "," int(i / 40) * 12 + i % 5 ",6,6" }' >healthy.csv
plant() { awk "BEGIN { $1 }" | cat healthy.csv - >planted.csv; }

expect 0 quadrille explain healthy.csv --json
json_holds '.cause == "none" and .findings == [] and (.text | contains("holds 1,600 boxes"))'
expect 0 quadrille explain gas --bodies 1000 --frame 5
out_has 'in step 5'
out_has 'Nothing here wastes much work.'

plant 'for (i = 0; i < 120; i++) print "wall" i ",0," i * 4 ",480,1"'
expect 0 quadrille explain planted.csv
out_has '120 long, thin boxes, such as walls, cause'
out_has 'The worst are boxes wall'
out_has 'What to try'

plant 'for (i = 0; i < 300; i++) print "spare" i ",20,20,6,6"'
expect 0 quadrille explain planted.csv
out_has 'in a pile on one spot'
out_has 'The worst are boxes spare'

plant 'for (i = 0; i < 400; i++) print "speck" i "," i % 20 "," int(i / 20) ",0.5,0.5"'
expect 0 quadrille explain planted.csv --broad quadtree:depth=2
out_has 'are at the top left'

plant 'print "lost,1e9,1e9,6,6"'
expect 0 quadrille explain planted.csv --json
json_holds '.findings[0] | .cause == "outlier" and .worst == ["lost"]'
plant 'print "lost,1e300,0,6,6"'
expect 0 quadrille explain planted.csv
out_has '1e+300 away'

expect 0 quadrille explain healthy.csv --broad grid:cell=300
out_has 'The cell size, 300, is too large'
expect 0 quadrille explain healthy.csv --broad exhaustive
out_has 'Brute force'

expect 0 quadrille explain healthy.csv --pair b0,b1599
out_has 'Boxes b0 and b1599 were not tested, because they share no cell'
expect 0 quadrille explain healthy.csv --pair b0,b1 --box b0
out_has 'were tested, because both are in the cell'
out_has 'boxes: b1, b2,'
expect 0 quadrille explain healthy.csv --work --broad sweep
out_has 'Stop the scanline at'
expect 0 quadrille explain showcase --bodies 300 --pair wall-0,agent-0
out_has 'Boxes wall-0 and agent-0'

printf '%s\n' frame,id,x,y,w,h 1,only,0,0,1,1 '2,"a,b",0,0,2,2' 2,c,1,1,2,2 >frames.csv
expect 0 quadrille explain frames.csv
out_has 'Frame 2 is the heaviest'
expect 0 quadrille explain frames.csv --frame 2 --pair a,b,c
out_has 'they overlap.'
refused 'no frame "3"' quadrille explain frames.csv --frame 3
refused 'no box "c" in frame 1' quadrille explain frames.csv --pair only,c
refused 'two ids' quadrille explain frames.csv --pair only
refused 'two different boxes' quadrille explain frames.csv --pair only,only
echo x,y,w,h >empty.csv
expect 0 quadrille explain empty.csv
out_has 'holds 0 boxes'
