name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container sets the oldest glibc that the archive runs on.
          - { name: linux, os: ubuntu-latest, container: "rust:1.95-bookworm" }
          - { name: macos, os: macos-latest }
          - { name: windows, os: ubuntu-latest, argument: windows }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: bash .ci/archive ${{ matrix.argument }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: |
            dist/*.tar.gz
            dist/*.zip

  same-bits:
    needs: archive
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux, os: ubuntu-latest, unpack: tar -xzf }
          - { name: macos, os: macos-latest, unpack: tar -xzf }
          - { name: windows, os: windows-latest, unpack: unzip -q }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.name }}
      - if: matrix.name == 'linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq libasound2t64 libwayland-client0
      - run: ${{ matrix.unpack }} wishdir-*
      - name: Verify the shipped replays on this platform
        run: |
          cd wishdir-*/
          for replay in maps/replays/*.replay; do ./wishdir verify "$replay"; done
      - name: The server needs no library of the desktop
        if: matrix.name == 'linux'
        run: |
          libraries=$(ldd wishdir-*/wishdir-server)
          ! grep -E 'asound|wayland|xkb' <<<"$libraries"

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, same-bits]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" wishdir-* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
