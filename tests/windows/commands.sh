# shellcheck shell=bash disable=SC2154 # run.sh sets them
# The commands give the native program's bytes, and each opens what the other saves.

hash_from() { "$@" --json | jq -er .state_hash; }

for scene in gas showcase polygons hard-disks; do
    expect 0 "$native" run $scene --steps 20 --save native.json
    expect 0 quadrille run $scene --steps 20 --save windows.json --json
    same "$(jq -r .state_hash "$out")" "$(hash_from "$native" run $scene --steps 20)"
    cmp native.json windows.json
    wanted=$(hash_from "$native" run $scene --steps 30)
    same "$(hash_from quadrille run native.json --steps 10)" "$wanted"
    same "$(hash_from "$native" run windows.json --steps 10)" "$wanted"
done

# alike STATUS ARGUMENT...
alike() {
    expect "$1" "$native" "${@:2}"
    mv "$out" wanted.out
    mv "$err" wanted.err
    expect "$1" quadrille "${@:2}"
    diff wanted.out "$out" && diff wanted.err "$err" || fail "not the native output: ${*:2}"
}

printf 'id,x,y,w,h\nTür,0,0,2,2\n猫🐈,1,1,2,2\nfar,1e30,1e-7,1e15,1e-9\n' >boxes.csv
printf 'type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n' >small.map
wine game.exe game.qdr straddle 20 >/dev/null
alike 0 list
alike 0 pairs boxes.csv
alike 0 explain boxes.csv --pair 'Tür,猫🐈'
alike 0 explain boxes.csv --box far --json
alike 0 walls small.map
alike 0 sight small.map --from 0,0 --json
alike 0 field small.map --to 3,2
alike 1 check game.qdr --fault wrong.jsonl
alike 0 run polygons --steps 3 --dump -
expect 0 quadrille view polygons --frames 2 --bare --size 640x480 --screenshot -
same "$(png_size "$out")" 640x480
alike 2 pairs missing.csv
alike 2 run gas --bodies 5000000000
expect 0 quadrille path small.map --from 0,0 --to 3,2 --json
json_holds '.length == 5'

# Each width of kernel gives the same state.
for kernels in portable avx2 avx512; do
    for broad in quadtree bvh; do
        same "$(hash_from quadrille run gas --steps 5 --broad $broad --kernels $kernels)" \
            "$(hash_from "$native" run gas --steps 5)"
    done
done

# Standard input and output are binary: Ctrl+Z does not end one, and neither changes line ends.
expect 0 quadrille pairs - <<<$'id,x,y,w,h\n"a\x1a\r\nb",0,0,1,1\nc,0,0,1,1'
out_is $'a,b\n"a\x1a\r\nb",c'

# A console shows text as UTF-8, and is not sent control codes from a file.
printf 'id,x,y,w,h\nTür\033[31m,0,0,2,2\n猫,1,1,2,2\n' >shown.csv
expect 0 script -qec 'quadrille pairs shown.csv' /dev/null </dev/null
out_has 'Tür\u001b[31m,猫'

# --encoding
encoded() { iconv -f UTF-8 -t "$1" <<<$'id|x|y|w|h\n'"$2"$'|0|0|1|1\nb|0|0|1|1' >encoded.csv; }
for case in CP1252:€é ISO-8859-2:Łż SHIFT_JIS:ポ UTF-16BE:🐈 UTF-32:🐈; do
    encoded "${case%:*}" "${case#*:}"
    alike 0 pairs encoded.csv --encoding "${case%:*}"
    out_has "${case#*:},b"
done
encoded UTF-16 猫
alike 0 pairs encoded.csv
encoded CP1252 é
alike 2 pairs encoded.csv --encoding UTF-8
refused 'unknown --encoding "CP9"' quadrille pairs encoded.csv --encoding CP9
