# A tag such as v0.2.0 builds the downloads, and publishes the app on the repository's Pages.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions: {}

jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: taiki-e/create-gh-release-action@v1
        with:
          token: ${{ secrets.GITHUB_TOKEN }}

  program:
    needs: release
    permissions:
      contents: write
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system, since the program needs a C library at least as new as that it was built with.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-22.04 }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-apple-darwin, os: macos-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: scoresheet
          target: ${{ matrix.target }}
          locked: true
          include: README.md,LICENSE,docs,samples
          leading-dir: true
          checksum: sha256
          token: ${{ secrets.GITHUB_TOKEN }}

  app:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup target add wasm32-unknown-unknown
      - run: src/web/build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site
      - uses: actions/deploy-pages@v4
