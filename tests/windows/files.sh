# shellcheck shell=bash disable=SC2154 # run.sh sets them
# Paths as Windows writes them, and saving.

mkdir -p 'Spiel ü/猫 🐈'
cat >'Spiel ü/猫 🐈/map.tmx' <<'END'
<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../tiles.tsx"/>
<layer name="a" width="2" height="1"><data encoding="csv">0,1</data></layer></map>
END
echo '<tileset name="t" tilewidth="8" tileheight="8" tilecount="1"/>' >'Spiel ü/tiles.tsx'
here=Z:${PWD//\//\\}
scene_with() { jq -n --arg file "$1" '{map: {file: $file}}' >'Spiel ü/scene.json'; }

# A side file is found from the file that names it. A tileset that is not found gives a warning.
opens() {
    expect 0 quadrille run "$1" --steps 1
    same "$(<"$err")" ''
}
scene_with '猫 🐈/map.tmx'
opens 'Spiel ü\scene.json'
opens "$here\\Spiel ü/scene.json"
scene_with "$here\\Spiel ü\\猫 🐈\\map.tmx"
opens 'Spiel ü/scene.json'
scene_with '猫 🐈\map.tmx'
opens 'Z:Spiel ü\scene.json'
refused 'no\such: cannot open it' quadrille run 'no\such'
refused 'Is a directory' quadrille pairs 'Spiel ü'

# A path of more bytes than Windows' old limit.
long=$(printf '猫%.0s' {1..60})
mkdir -p "$long/$long"
expect 0 quadrille run gas --bodies 5 --steps 1 --save "$long\\$long\\ü.json"
grep -q '"state"' "$long/$long/ü.json"

# No output replaces an input, under any of its names.
ln 'Spiel ü/猫 🐈/map.tmx' hard.tmx
cksum hard.tmx 'Spiel ü'/*.* >before
for name in hard.tmx 'SPIEL Ü\猫 🐈\MAP.TMX' "$here\\Spiel ü\\tiles.tsx"; do
    refused 'would be lost' quadrille run 'Spiel ü\scene.json' --steps 1 --dump "$name"
done
expect 0 batch 'quadrille run - --steps 1 --dump hard.tmx <hard.tmx & exit 0'
err_has 'would be lost'
cksum hard.tmx 'Spiel ü'/*.* | cmp - before
refused 'two outputs' quadrille run gas --bodies 5 --steps 1 --save new.json --dump '.\NEW.json'

# A save replaces a file whole, or leaves it and nothing else.
mkdir saves
echo '{"size": [90, 90], "scatter": [{"count": 9, "radius": 1}]}' >saves/ü.json
expect 0 quadrille run 'saves\ü.json' --steps 1 --save 'saves\ü.json' --dump NUL
grep -q '"state"' saves/ü.json
cp saves/ü.json kept.json
is_untouched() { cmp kept.json saves/ü.json && same "$(ls -A saves)" ü.json; }
refused 'cannot write it' quadrille run gas --steps 1 --save 'saves\ü.json' --dump 'no\dump.csv'
is_untouched

# So does Ctrl+C, which is what Wine makes of this signal.
quadrille run gas --steps 1e9 --series 'saves\ü.json' >/dev/null &
is_writing() { compgen -G 'saves/.quadrille*' >/dev/null; }
eventually is_writing
kill -INT $!
! wait $! || fail "Ctrl+C gave status 0"
is_untouched
