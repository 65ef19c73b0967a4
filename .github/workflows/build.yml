name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The executable needs a glibc as new as the one it was built with, so that one is fixed here.
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          # pip cannot install from the git URL of a shallow clone.
          fetch-depth: 0
      - name: Trust the checkout, which belongs to the runner's user
        run: |
          git config --global --add safe.directory "$PWD"
          git config --global --add safe.directory "$PWD/.git"
      - run: bash .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: linux
          path: dist/*.tar.xz
          if-no-files-found: error

  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows, archive: zip }
          - { system: macos, archive: dmg }
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python dev.py test
      - run: python dev.py build
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist/*.${{ matrix.archive }}
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, desktop]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Attach the three archives, which must be of the tag's version
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes "sgdviz-${GITHUB_REF_NAME#v}"-*
