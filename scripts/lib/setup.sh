# shellcheck shell=bash
# What the scripts share: installing what is missing, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# Who needs it, how to tell that it is there (a program, pc: and a pkg-config name, or h: and a
# header), and its package for apt, dnf, pacman and Homebrew. A dash is one that is not on offer.
requirements='
build   cc                      build-essential          gcc                      base-devel             gcc
build   make                    make                     make                     make                   make
build   cmake                   cmake                    cmake                    cmake                  cmake
build   pkg-config              pkg-config               pkgconf-pkg-config       pkgconf                pkgconf
build   pc:jansson              libjansson-dev           jansson-devel            jansson                jansson
build   pc:expat                libexpat1-dev            expat-devel              expat                  expat
build   pc:zlib                 zlib1g-dev               zlib-devel               zlib                   zlib
build   pc:libzstd              libzstd-dev              libzstd-devel            zstd                   zstd
window  pc:sdl2                 libsdl2-dev              SDL2-devel               sdl2                   sdl2
window  pc:SDL2_ttf             libsdl2-ttf-dev          SDL2_ttf-devel           sdl2_ttf               sdl2_ttf
window  pc:SDL2_image           libsdl2-image-dev        SDL2_image-devel         sdl2_image             sdl2_image
window  pc:cglm                 libcglm-dev              cglm-devel               cglm                   cglm
window  h:gif_lib.h             libgif-dev               giflib-devel             giflib                 giflib
test    pc:cmocka               libcmocka-dev            libcmocka-devel          cmocka                 cmocka
test    c++                     g++                      gcc-c++                  gcc                    gcc
test    jq                      jq                       jq                       jq                     jq
test    python3                 python3                  python3                  python                 python
test    git                     git                      git                      git                    git
test    Xvfb                    xvfb                     xorg-x11-server-Xvfb     xorg-server-xvfb       -
test    xdotool                 xdotool                  xdotool                  xdotool                -
test    xprop                   x11-utils                xprop                    xorg-xprop             -
checks  ninja                   ninja-build              ninja-build              ninja                  ninja
checks  clang-format            clang-format             clang-tools-extra        clang                  clang-format
checks  clang-tidy              clang-tidy               clang-tools-extra        clang                  llvm
checks  shellcheck              shellcheck               ShellCheck               shellcheck             shellcheck
checks  flake8                  flake8                   python3-flake8           flake8                 flake8
checks  mypy                    mypy                     python3-mypy             mypy                   mypy
checks  groff                   groff-base               groff-base               groff                  groff
checks  file                    file                     file                     file                   -
checks  dpkg-shlibdeps          dpkg-dev                 dpkg-dev                 dpkg                   -
checks  /usr/share/i18n/locales locales                  glibc-locale-source      glibc                  -
checks  aarch64-linux-gnu-gcc   gcc-aarch64-linux-gnu    gcc-aarch64-linux-gnu    aarch64-linux-gnu-gcc  -
checks  /usr/aarch64-linux-gnu/lib/libc.a libc6-dev-arm64-cross -                 aarch64-linux-gnu-glibc -
checks  qemu-aarch64            qemu-user                qemu-user                qemu-user              -
checks  x86_64-w64-mingw32-gcc  gcc-mingw-w64-x86-64     mingw64-gcc              mingw-w64-gcc          mingw-w64
ports   /usr/bin/dpkg-source    dpkg-dev                 -                        -                      -
ports   cmake                   cmake                    cmake                    cmake                  cmake
ports   pkg-config              pkg-config               pkgconf-pkg-config       pkgconf                pkgconf
ports   ninja                   ninja-build              ninja-build              ninja                  ninja
web     emcc                    emscripten               -                        emscripten             emscripten
page    node                    nodejs                   nodejs                   nodejs                 node
page    npm                     npm                      npm                      npm                    node
page    chromium                chromium                 chromium                 chromium               -
windows clang                   clang                    clang                    clang                  llvm
windows ld.lld                  lld                      lld                      lld                    lld
windows llvm-readobj            llvm                     llvm                     llvm                   llvm
windows x86_64-w64-mingw32-gcc  gcc-mingw-w64-x86-64-win32 mingw64-gcc            mingw-w64-gcc          mingw-w64
wine    wine                    wine                     wine                     wine                   -
wine    /usr/bin/script         bsdutils                 util-linux               util-linux             -
serve   python3                 python3                  python3                  python                 python
images  convert                 imagemagick              ImageMagick              imagemagick            imagemagick
fuzz    clang                   clang                    clang                    clang                  llvm
fuzz    /usr/lib*/clang/*/lib/*/libclang_rt.fuzzer* libclang-rt-dev compiler-rt   compiler-rt            -
'

is_present() {
    case $1 in
    pc:*) pkg-config --exists "${1#pc:}" 2>/dev/null ;;
    h:*) cc -E -I/opt/homebrew/include -include "${1#h:}" - </dev/null >/dev/null 2>&1 ;;
    /*) compgen -G "$1" >/dev/null ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# missing_packages COLUMN GROUP...: from the table's apt, dnf, pacman or brew column, 0 to 3.
missing_packages() {
    local column=$1 row
    shift
    while read -r -a row; do
        if [[ ${#row[@]} -gt 0 && " $* " == *" ${row[0]} "* && ${row[column + 2]} != - ]] &&
            ! is_present "${row[1]}"; then
            echo "${row[column + 2]}"
        fi
    done <<<"$requirements" | sort -u | tr '\n' ' '
}

# apt_install PACKAGE...
apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [[ $(id -u) != 0 ]]; then
        if ! is_present sudo; then
            echo "As root, run: apt-get install $*" >&2
            exit 2
        fi
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing with apt: $*" >&2
    # One broken source makes the update fail, though the packages may still be there.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" apt-get install -y -qq -o DPkg::Lock::Timeout=600 --no-install-recommends "$@" >&2
}

# install_missing GROUP...: installs with apt; elsewhere, prints the command and stops.
install_missing() {
    local managers=(apt-get dnf pacman brew) column packages
    local commands=("sudo apt-get install" "sudo dnf install" "sudo pacman -S --needed" "brew install")
    for column in 0 1 2 3; do
        is_present "${managers[column]}" || continue
        read -r -a packages <<<"$(missing_packages "$column" "$@")"
        if [[ ${#packages[@]} == 0 ]]; then
            return 0
        elif [[ $column == 0 ]]; then
            apt_install "${packages[@]}"
            return 0
        fi
        printf 'Some packages are missing. Run this, then try again:\n  %s %s\n' \
            "${commands[column]}" "${packages[*]}" >&2
        exit 2
    done
    packages=("$(missing_packages 0 "$@")")
    if [[ -n ${packages[0]} ]]; then
        echo "These may be missing (by their Debian names): ${packages[0]}" >&2
    fi
}

# configure FOLDER OPTION...: a new build folder gets Ninja, if there is one.
configure() {
    if [[ ! -f $1/CMakeCache.txt ]] && is_present ninja; then
        set -- "$@" -G Ninja
    fi
    cmake -S "$root" --log-level=WARNING -B "$@" >/dev/null
}

# build FOLDER [--target NAME...]
build() {
    cmake --build "$@" --parallel "$cores" >&2
}
