#!/usr/bin/env bash
# Whatever goes wrong while writing, the result is clear and the old file is intact.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
small=(quadrille run gas --bodies 400 --steps 2)
echo old >kept.json
is_intact() { same "$(ls -A) $(<kept.json)" "kept.json old"; }

# A limit on file size stands in for a full disk, as does /dev/full.
for option in --save --dump --trace; do
    refused "kept.json: cannot write it" bash -c 'ulimit -f 8 && exec "$@"' - "${small[@]}" $option kept.json
    is_intact
done
if [[ -c /dev/full ]]; then
    refused "No space left" "${small[@]}" --dump /dev/full
    refused "No space left" quadrille run gas --bodies 400 --steps 1e9 --trace /dev/full
    refused "cannot write the results" bash -c 'exec "$@" >/dev/full' - "${small[@]}"
fi
refused "absent/x.csv: cannot write it" quadrille run gas --steps 1e9 --dump absent/x.csv
refused "cannot write it" "${small[@]}" --dump .
refused "cannot open it" quadrille run absent.json --save kept.json
is_intact

# A closed pipe ends an endless run, quietly.
{ quadrille run gas --bodies 400 --steps 1e9 --trace - --save kept.json 2>"$err" || echo $? >"$out"; } |
    head -n 1 >/dev/null
out_is 141
same "$(<"$err")" ""
is_intact

# The series goes to a pipe, so its first line shows that the run is under way, and that part of
# the trace has been written. A shell has its jobs ignore Ctrl-C, which env undoes.
mkfifo "$scratch/pipe"
for signal in INT TERM KILL; do
    env --default-signal=INT quadrille run gas --bodies 50 --steps 1e9 --trace kept.json \
        --save new.json --series "$scratch/pipe" &
    exec 3<"$scratch/pipe"
    read -r _ <&3
    kill -$signal $!
    status=0
    wait $! 2>/dev/null || status=$?
    exec 3<&-
    same "$(kill -l $status)" $signal
    # Nothing can tidy up after a kill.
    [[ $signal != KILL ]] || rm -f .quadrille-*.tmp
    is_intact
done

# A link is followed, and the file keeps its permissions.
chmod 600 kept.json
ln -s kept.json link.json
expect 0 "${small[@]}" --save link.json
[[ -L link.json ]] || fail "the link was replaced"
same "$(stat -c %a kept.json)" 600
expect 0 quadrille run kept.json --steps 1 --save kept.json

echo before >log.txt
"${small[@]}" --dump /dev/stdout >>log.txt
same "$(head -n 1 log.txt) $(wc -l <log.txt)" "before 402"

folder="Größe & façade, 100%"
mkdir "$folder"
expect 0 "${small[@]}" --save "$folder/scène 1.json" --dump "$folder/-état.csv"
expect 0 quadrille run "$folder/scène 1.json" --steps 0 --dump again.csv
out_has "scène 1.json"
expect 0 cmp again.csv "$folder/-état.csv"

truncate -s 5G huge.json huge.csv
refused "the limit for this kind of file" quadrille run huge.json
refused "the limit for this kind of file" quadrille run huge.csv
refused "this is not text" quadrille run /dev/zero
head -c 100000 /dev/zero | tr '\0' '[' >deep.json
refused "deep.json:1: not valid JSON: maximum parsing depth" quadrille run deep.json
