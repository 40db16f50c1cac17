#!/usr/bin/env bash
# Builds the page, checks its code, and tests it in Chromium against build/quadrille.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/../../scripts/lib/setup.sh"
cd "$root"

install_missing page
configure build
build build --target quadrille
scripts/package web -DQUADRILLE_WERROR=ON
npm ci --silent --ignore-scripts
npx --no tsc
npx --no eslint web tests/web bench eslint.config.js
# These have code that no other build compiles.
clang-tidy --quiet -p build-web src/app/os/web.c src/app/viewer/{page,window}.c \
    src/broad/kernels/portable.c
node --test-reporter=spec tests/web/test_page.js
