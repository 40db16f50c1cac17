# shellcheck shell=bash
# Running Windows programs under Wine, for the tests and the benchmark.

export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8

# start_wine FOLDER: keeps Wine's own files there, and one server up until stop_wine.
start_wine() {
    export WINEPREFIX=$1
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    # What it starts would hold a pipe open.
    wine wineboot </dev/null >/dev/null 2>&1
}

stop_wine() { wineserver --kill || true; }
