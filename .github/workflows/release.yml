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
  system:
    strategy:
      fail-fast: false
      matrix:
        system: [linux, darwin, windows]
    uses: ./.github/workflows/system.yml
    with:
      system: ${{ matrix.system }}
      version: ${{ github.ref_name }}
    secrets: inherit

  # It publishes the systems that passed. Running the failed jobs again adds the others.
  publish:
    needs: system
    if: ${{ !cancelled() }}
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
      - name: Fail if no system passed
        run: ls dist/*.tar.gz
      - run: go run ./internal/feature/update/sign dist
        env:
          PERCH_SIGNING_KEY: ${{ secrets.PERCH_SIGNING_KEY }}
      - name: Publish
        run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" dist/* --clobber
          else
            gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
          fi
        env:
          GH_TOKEN: ${{ github.token }}
