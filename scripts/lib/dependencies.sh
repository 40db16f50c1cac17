# shellcheck shell=bash
# The ports' dependencies: fetching their sources, and building them once. Needs setup.sh.

mkdir -p "${QUADRILLE_CACHE:=${root:?}/build-dependencies}"
cache=$(cd "$QUADRILLE_CACHE" && pwd)
source_packages=(libsdl2 libsdl2-ttf libsdl2-image freetype giflib jansson expat zlib libzstd)

# private_apt FOLDER PROGRAM ARGUMENT...: apt with its lists in FOLDER, which needs no root.
private_apt() {
    "$2" -o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts="$1/sources.list.d" \
        -o Dir::State::Lists="$1/lists" -o Dir::Cache="$1" -o APT::Sandbox::User="$(id -un)" \
        -o Acquire::Languages=none "${@:3}"
}

# write_apt_lists FOLDER: the machine's own lists, each entry with its source packages as well.
write_apt_lists() {
    local main parts list
    eval "$(apt-config shell main Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
    mkdir -p "$1/sources.list.d" "$1/lists/partial"
    for list in "$main" "$parts"/*.list; do
        [[ ! -r $list ]] || sed -nE 's/^\s*deb(\s.*)/deb\1\ndeb-src\1\n/p' "$list"
    done >"$1/sources.list"
    for list in "$parts"/*.sources; do
        [[ ! -r $list ]] ||
            sed -E 's/^Types:.*/Types: deb deb-src/I' "$list" >"$1/sources.list.d/${list##*/}"
    done
}

# fetch_source APT_FOLDER PACKAGE: unpacks the newest version that the mirror has, and names it.
fetch_source() {
    local version
    for version in $(private_apt "$1" apt-cache showsrc --only-source "$2" |
        sed -n 's/^Version: //p' | sort -urV); do
        if private_apt "$1" apt-get source -qq --only-source "$2=$version" >>"$1/log" 2>&1; then
            echo "$2 $version"
            return
        fi
        echo "Warning: apt lists $2 $version but cannot fetch it. An older one may lack fixes." >&2
    done
    cat "$1/log" >&2
    echo "The source of $2 could not be fetched. See QUADRILLE_SOURCES in docs/packages.md." >&2
    return 1
}

# fetch_sources FOLDER SCRATCH
fetch_sources() (
    if ! is_present apt-get; then
        echo "There is no apt to fetch sources with. See QUADRILLE_SOURCES in docs/packages.md." >&2
        exit 2
    fi
    echo "Fetching with apt: the sources of ${source_packages[*]}, and cglm's headers" >&2
    apt=$2/apt
    write_apt_lists "$apt"
    # A list with no source packages makes the update fail, though the others have them.
    private_apt "$apt" apt-get update -qq >"$apt/log" 2>&1 || true
    mkdir -p "$2/sources/cglm"
    cd "$2/sources" || exit
    for package in "${source_packages[@]}"; do
        fetch_source "$apt" "$package"
    done >versions.txt
    private_apt "$apt" apt-get download -qq libcglm-dev
    dpkg-deb --extract libcglm-dev_*.deb "$apt/cglm"
    dpkg-deb --show --showformat 'cglm ${Version}\n' libcglm-dev_*.deb >>versions.txt
    mv "$apt/cglm/usr/include" cglm
    mv "$apt/cglm/usr/share/doc/libcglm-dev/copyright" cglm/LICENSE
    find . -maxdepth 1 -type f ! -name versions.txt -delete
    [[ -d $1 ]] || mv "$2/sources" "$1"
)

# build_dependencies PORT SCRATCH: sets `dependencies` to a folder in the cache that holds them. Its
# name depends on the recipe, the compiler and the sources' folders, and it appears only when whole.
build_dependencies() {
    local sources=${QUADRILLE_SOURCES:-$cache/sources} recipe=$root/cmake/ports key
    if [[ -z ${QUADRILLE_SOURCES:-} && ! -d $sources ]]; then
        fetch_sources "$sources" "$2"
    elif [[ ! -d $sources ]]; then
        echo "QUADRILLE_SOURCES is not a folder: $sources" >&2
        exit 2
    fi
    sources=$(cd "$sources" && pwd)
    key=$({
        cat "$recipe"/{CMakeLists.txt,search.cmake,"$1"-toolchain.cmake}
        if [[ $1 == web ]]; then emcc --version; else clang --version; fi
        echo "$sources"/*
        [[ ! -f $sources/versions.txt ]] || cat "$sources/versions.txt"
    } | cksum)
    dependencies=$cache/$1-${key%% *}
    [[ ! -d $dependencies ]] || return 0

    echo "Building the dependencies in $dependencies" >&2
    cmake -S "$recipe" -B "$2/build" -G Ninja --log-level=WARNING -DSOURCES="$sources" \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_TOOLCHAIN_FILE="$recipe/$1-toolchain.cmake" >/dev/null
    build "$2/build"
    cmake --install "$2/build" --prefix "$2/built" >/dev/null
    [[ ! -f $sources/versions.txt ]] || cp "$sources/versions.txt" "$2/built/licences"
    [[ -d $dependencies ]] || mv "$2/built" "$dependencies"
}
