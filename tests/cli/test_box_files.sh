# Box lists as other programs save them are read rightly, or the user is told.
# shellcheck source=tests/support/shell.sh
source "$QUADRILLE_SOURCE/tests/support/shell.sh"
need jq iconv
cp "$QUADRILLE_SOURCE"/tests/cli/inputs/{cp1252.csv,words.tsv,comment.csv,savetxt.txt,tracks.txt} .
has_window() { quadrille view --help | grep -q -- --screenshot; }

encodings() {
    refused 'cp1252.csv:2: ' quadrille pairs cp1252.csv --json
    err_has --encoding
    out_is ''
    refused --encoding quadrille explain cp1252.csv --box $'caf\xe9' --json
    expect 0 quadrille pairs cp1252.csv --json --encoding CP1252
    json_holds '.pairs == [["Tür", "café"]]'
    expect 0 quadrille pairs cp1252.csv
    out_is $'a,b\nT\xfcr,caf\xe9'
    printf 'id,x,y,w,h\na,0,0,1,1\nb,0,0,1,1\n\xe9,5,5,1,1\n' >unpaired.csv
    expect 0 quadrille pairs unpaired.csv --json
    json_holds '.pairs == [["a", "b"]]'

    # Enough rows for the text to outgrow its first buffer. In Shift JIS, ポ ends in a bar's byte.
    awk 'BEGIN { print "id|x|y|w|h"; for (i = 0; i < 9000; i++) print "ポポポポポポポポポ" i "|" i "|0|1|1" }' >wide.csv
    quadrille pairs wide.csv >wanted
    for encoding in SHIFT_JIS UTF-32 UTF-16BE; do
        iconv -f UTF-8 -t $encoding wide.csv | quadrille pairs - --encoding $encoding | cmp - wanted
    done
    refused 'cp1252.csv:2: this is not text in UTF-8' quadrille pairs cp1252.csv --encoding UTF-8
    refused 'unknown --encoding "klingon"' quadrille pairs cp1252.csv --encoding klingon
    echo '{"size": [9, 9]}' >scene.json
    refused 'is for box lists' quadrille run scene.json --encoding CP1252
}

quotes() {
    for command in pairs run compare explain; do
        expect 0 quadrille $command words.tsv
        err_has 'words.tsv:2: quotes take lines 2 to 4 into one cell'
    done
    if has_window; then
        expect 0 quadrille view words.tsv --frames 1 --screenshot w.png --script F2
        out_has 'lines 2 to 4'
    fi
    expect 0 quadrille pairs words.tsv --count --quotes none
    out_is 6
    same "$(<"$err")" ''
    expect 0 quadrille pairs - --count <<<$'x,y,w,h,note\n0,0,1,1,"two\nlines"\n0,0,1,1,'
    same "$(<"$out") $(<"$err")" '1 '
    expect 0 quadrille pairs - <<<$'x,y,w,h,"note\n0,0,1,1,a"\n0,0,1,1,b'
    err_has 'lines 1 to 2'
    refused '--quotes none' quadrille pairs - <<<$'x,y,w,h,"note\n0,0,1,1,a\n0,0,1,1,b'
}

# pairs_of TEXT PAIRS
pairs_of() {
    expect 0 quadrille pairs - <<<"$1"
    same "$(tail -n +2 "$out")" "$2"
}

comments() {
    pairs_of "$(<comment.csv)" ''
    pairs_of $'id,x,y,w,h\n#12,0,0,2,2\nb,1,1,2,2' '#12,b'
    pairs_of $'id,x,y,w,h\n"# 1",0,0,2,2\nb,1,1,2,2' '# 1,b'
    pairs_of $'x,y,w,h\n#0,0,2,2\n1,1,2,2' ''
    pairs_of $'id,x,y,w,h\n# a 6" nail, "bent\na,0,0,2,2\nb,1,1,2,2\n# end"' a,b
    pairs_of $'# has x y w h\n# 1 2 3 4\n\nid,x,y,w,h\na,0,0,2,2\nb,1,1,2,2' a,b
}

savetxt() {
    pairs_of "$(<savetxt.txt)" 0,1
    pairs_of $'# x,y,w,h\n0 0 2 2\n1 1 2 2' 0,1
    pairs_of $'# x y w h\n0,0,2,2\n1,1,2,2' 0,1
    pairs_of $'# id x y w h score\n7 0 0 2 2 0.5\n8 1 1 2 2 0.5\n9 5 1 2 2 0.5' 7,8
    pairs_of $'# x y w h\n10 0 0 2 2\n20 1 1 2 2' 0,1
}

columns() {
    refused 'as in --columns frame,-,x,y,w,h,-,-,-,-' quadrille pairs tracks.txt --columns frame,-,x,y,w,h
    expect 0 quadrille pairs tracks.txt --columns frame,-,x,y,w,h,-,-,-,-
    out_is $'frame,a,b\n1,0,1'
}

dumps() {
    has_window || return 0
    quadrille run gas --bodies 9 --steps 0 --dump dump.csv >/dev/null
    expect 0 quadrille view dump.csv --frames 1 --screenshot d.png
    err_has 'looks like a --dump'
}

encodings
quotes
comments
savetxt
columns
dumps
