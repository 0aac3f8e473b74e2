name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PERCH_PUBLIC_KEY: ${{ vars.PERCH_PUBLIC_KEY }}

jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    strategy:
      matrix:
        # The oldest Ubuntu on offer, as a binary needs the C library that it was built with.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      MACOSX_DEPLOYMENT_TARGET: "12.0"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make package VERSION="$GITHUB_REF_NAME" REPOSITORY="$GITHUB_REPOSITORY" PUBLIC_KEY="$PERCH_PUBLIC_KEY"
      - if: matrix.os == 'ubuntu-22.04'
        run: make package-headless VERSION="$GITHUB_REF_NAME" REPOSITORY="$GITHUB_REPOSITORY" PUBLIC_KEY="$PERCH_PUBLIC_KEY"
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.os }}
          path: .build/dist
          include-hidden-files: true
          if-no-files-found: error

  publish:
    needs: [test, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/download-artifact@v5
        with:
          pattern: package-*
          path: dist
          merge-multiple: true
      - run: go run ./internal/feature/update/sign dist
        env:
          PERCH_SIGNING_KEY: ${{ secrets.PERCH_SIGNING_KEY }}
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
