# shellcheck shell=bash disable=SC2154 # run.sh sets them
# The headers and the DLL, as Visual Studio's compiler sees them. clang stands in for it, and
# mingw-w64's headers for its C library.

crt=$(echo '#include <_mingw.h>' | mingw -M -x c - | grep -o '[^ ]*/_mingw\.h')
msvc() {
    clang --target=x86_64-pc-windows-msvc -fgnuc-version=12 -ffreestanding -I "$package/include" \
        -idirafter "${crt%/*}" "$@"
}
# lld reads that compiler's directives, such as exports. Its objects also expect this variable.
echo 'int _fltused;' | mingw -c -x c - -o floats.o
link() {
    clang --target=x86_64-w64-mingw32 -fuse-ld=lld -L "$(dirname "$(mingw -print-libgcc-file-name)")" \
        floats.o "$@"
}

for header in "$package"/include/quadrille/*.h; do
    echo "#include <quadrille/${header##*/}>"
done >all.h
# Some of the names that windows.h takes.
printf '#define %s\n' 'small char' near far 'min(a, b) ?' 'max(a, b) ?' 'interface struct' >taken.h
for language in 'c -std=c11' 'c++ -std=c++14'; do
    # shellcheck disable=SC2086
    msvc -x $language -fsyntax-only -Wall -Wextra -Wconversion -Wgnu -pedantic-errors -Werror \
        -DQD_USING_DLL -include taken.h -include all.h /dev/null
done

# Every struct has the size, alignment and offsets that it has in the DLL.
layouts() {
    "$@" -x c -fsyntax-only -Xclang -fdump-record-layouts-complete -include all.h /dev/null |
        awk -v RS= '/\| struct qd_/' | sed 's/, align=\([0-9]*\).*/, align=\1/'
}
layouts msvc >msvc.txt
layouts clang --target=x86_64-w64-mingw32 -I "$package/include" >mingw.txt
grep -q qd_body_def msvc.txt
diff msvc.txt mingw.txt

# Every function that is declared is exported.
grep -ohE '^QD_API [^(]*' "$package"/include/quadrille/[!i]*.h "$package"/include/quadrille/in*.h |
    grep -oE 'qd_\w+$' | sort -u >declared
llvm-readobj --coff-exports "$package/quadrille.dll" | sed -n 's/^ *Name: //p' | sort >exported
same "$(comm -23 declared exported)" ''

# It passes tiles, vectors and boxes by value, both ways.
source=$QUADRILLE_SOURCE/tests/cross/state_hash.c
cc -I "$package/include" "$source" "$QUADRILLE_SOURCE/build/libquadrille.a" -lm -pthread -o native
msvc -c -O1 -ffp-contract=off -mno-stack-arg-probe -DQD_USING_DLL "$source" -o hash.obj
link hash.obj "$package/lib/quadrille.lib" -o hash.exe
cp "$package/quadrille.dll" .
wine hash.exe | tr -d '\r' | diff <(./native) -

# A plugin that links nothing of ours.
msvc -c -O1 -mno-stack-arg-probe "$QUADRILLE_SOURCE/examples/plugin.c" -o plugin.obj
link -shared -Wl,--exclude-all-symbols plugin.obj -o plugin.dll
expect 0 quadrille run gas --bodies 200 --steps 2 --plugin plugin.dll --broad my-sweep --verify

# Windows aligns the stack to 16 bytes. Whatever keeps a wider vector there must first align it more.
llvm-objdump -d --no-show-raw-insn "$package/lib/libquadrille.a" | awk '
    />:$/ { name = $2; aligned = 16 }
    /andq\t\$-[0-9]+, %rsp/ { aligned = substr($3, 3) + 0 }
    /vmov(ap[sd]|dqa)/ && /%[yz]mm/ && /\(%rsp/ {
        spills++
        if (aligned < (/%zmm/ ? 64 : 32)) { print name, $0; failed = 1 }
    }
    END { exit failed || spills == 0 }' || fail "a vector may be misaligned, or there are none"
