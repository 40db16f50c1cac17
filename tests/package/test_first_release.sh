#!/usr/bin/env bash
# What release 1.0.0 saved, exported and computed still holds. That release wrote the files in
# 1.0.0/ and gave every hash here, so none may be made again with a later one.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq nm
first=$QUADRILLE_SOURCE/tests/package/1.0.0

# hash_is HASH ARGUMENT...
hash_is() {
    expect 0 quadrille run "${@:2}" --json
    json_holds ".state_hash == \"$1\""
}

# opens_whole NAME HASH: saving it again loses and changes nothing that it held.
opens_whole() {
    hash_is "$2" "$first/$1.json" --steps 0 --save again.json
    expect 0 jq --slurp . "$first/$1.json" again.json
    json_holds '.[1] as $again | .[0] | [paths(scalars) as $p | getpath($p) == ($again | getpath($p))] | all'
}

opens_whole polygons 01f20f2a03692e3d
opens_whole agents 6ef52b424d3750cd
opens_whole exact ea7bbe0c3f1b0f2b
opens_whole outside b9d9880bd2f08022
expect 0 quadrille run "$first/outside.json" --steps 1
err_has "body 0 is outside the world"

hash_is ce8e0203c4951d45 "$first/agents.json" --steps 100
hash_is eb36f23d0ada249f "$first/exact.json" --steps 100
hash_is 7d13d2c8498b6076 gas --steps 200
hash_is b4d29ae6ae85d956 showcase --steps 200
hash_is 3dbb15d7749bdd29 hard-disks --steps 200

# The file formats' library is static, and was never in the shared one.
expect 0 nm --defined-only "$QUADRILLE_BUILD/libquadrille-io.a"
for name in qd_scene_load qd_scene_save qd_tilemap_load; do
    grep -q " T $name\$" "$out" || fail "$name is gone"
done
[[ -f $QUADRILLE_BUILD/libquadrille.so.1 ]] || skip "this build has no libquadrille.so.1"
nm -D --defined-only "$QUADRILLE_BUILD/libquadrille.so.1" | awk '{print $3}' | sort >exported
same "$(sort "$first/symbols.txt" | comm -23 - exported)" ""
