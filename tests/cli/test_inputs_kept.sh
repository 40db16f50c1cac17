# No output replaces a file that the run read.
# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need cc

printf 'x,y,w,h\n0,0,1,1\n' | tee b.csv >boxes.png
echo '<map width="2" height="1" tilewidth="8" tileheight="8"><layer name="a" width="2" height="1">
<data encoding="csv">0,1</data></layer></map>' | tee m.tmx >s-1.json
echo '{"map": {"file": "m.tmx"}}' >scene.json
echo '{"map": {"file": "s-1.json"}}' >s.json
cc -shared -fPIC -I "$QUADRILLE_SOURCE/include" "$QUADRILLE_SOURCE/examples/plugin.c" -o plugin.so
ln -s m.tmx soft
ln -s m.tmx soft.png
ln m.tmx hard
cksum ./* >../before
is_intact() { cut -d" " -f3 ../before | xargs cksum | cmp - ../before; }
kept() {
    refused 'would be lost' quadrille "$@"
    is_intact
}

for option in --dump --save --trace --series --fault; do
    for file in m.tmx soft hard "$PWD/../work/m.tmx" plugin.so; do
        kept run scene.json --steps 1 --plugin plugin.so $option "$file"
    done
    kept run m.tmx --steps 1 $option m.tmx
    kept run soft --steps 1 $option m.tmx
done
kept run scene.json --steps 1 --dump scene.json
# shellcheck disable=SC2094
kept run - --steps 1 --dump scene.json <scene.json
kept pairs b.csv --verify --fault b.csv
kept compare b.csv --fault b.csv
refused 'standard output to itself' quadrille pairs b.csv --verify --json --fault -

if quadrille view --help | grep -q -- --screenshot; then
    kept view b.csv --frames 1 --screenshot b.csv
    kept view boxes.png --frames 1 --screenshot boxes.png
    kept view scene.json --frames 1 --screenshot soft.png
    expect 0 quadrille view s.json --frames 2 --script Ctrl+S --screenshot s.PNG
    [[ -s s-2.json ]] || fail "the scene was not saved"
    is_intact
    for name in f.gif f.mp4; do
        refused 'must end in .png' quadrille view b.csv --frames 1 --screenshot $name
        [[ ! -e $name ]] || fail "$name was written"
    done
fi

expect 0 quadrille run scene.json --steps 1 --save scene.json
grep -q '"state"' scene.json
