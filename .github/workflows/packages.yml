# NOT YET RUN on GitHub: only actionlint has checked this file. docs/packages.md has the two
# settings that the repository needs.
name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    strategy:
      matrix:
        port: [web, windows]
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package ${{ matrix.port }}
      - if: matrix.port == 'web'
        uses: actions/upload-pages-artifact@v3
        with:
          path: dist/web
      - if: matrix.port == 'windows'
        uses: actions/upload-artifact@v4
        with:
          name: quadrille-windows
          path: dist/windows/*.zip
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.page.outputs.page_url }}
    steps:
      - id: page
        uses: actions/deploy-pages@v4
