# Tests and packs Perch for one system. It uploads the packages only if all of that passed.
name: System

on:
  workflow_call:
    inputs:
      system:
        description: linux, darwin or windows
        type: string
        required: true
      version:
        type: string
        default: v0.0.0
    secrets:
      MACOS_CERTIFICATE:
        required: false
      MACOS_CERTIFICATE_PASSWORD:
        required: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux-tests:
    if: inputs.system == 'linux'
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the tests build the released commit
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the namespaces that the end-to-end tests run in
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - run: make race e2e-all
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failures
          include-hidden-files: true
          path: |
            .build/ci
            .build/failures

  linux-packages:
    needs: linux-tests
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: ubuntu:22.04 # a binary needs at least the C library that it was built with
    timeout-minutes: 40
    env:
      VERSION: ${{ inputs.version }}
      REPOSITORY: ${{ github.repository }}
      PUBLIC_KEY: ${{ vars.PERCH_PUBLIC_KEY }}
    steps:
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - run: make package
      - if: runner.arch == 'X64'
        run: make package-headless
      - uses: actions/upload-artifact@v4
        with:
          name: package-linux-${{ runner.arch }}
          path: .build/dist
          include-hidden-files: true
          if-no-files-found: error

  desktop:
    if: inputs.system != 'linux'
    runs-on: ${{ inputs.system == 'darwin' && 'macos-latest' || 'windows-latest' }}
    timeout-minutes: 60
    env:
      VERSION: ${{ inputs.version }}
      REPOSITORY: ${{ github.repository }}
      PUBLIC_KEY: ${{ vars.PERCH_PUBLIC_KEY }}
      MACOSX_DEPLOYMENT_TARGET: "12.0"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - name: Import the signing certificate, if there is one
        if: runner.os == 'macOS'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          [ -n "$CERTIFICATE" ] || exit 0
          keychain=$RUNNER_TEMP/signing.keychain-db
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security create-keychain -p '' "$keychain"
          security set-keychain-settings "$keychain"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k '' "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain"
          echo "CODESIGN_IDENTITY=$(security find-identity -p codesigning "$keychain" | awk '$1 == "1)" { print $2; exit }')" >>"$GITHUB_ENV"
      - run: make package
      - name: Pack for Intel Macs, whose runners are retiring
        if: runner.os == 'macOS'
        run: GOARCH=amd64 CGO_ENABLED=1 make package
      - uses: actions/upload-artifact@v4
        with:
          name: untested-${{ inputs.system }}
          overwrite: true # when a failed job is run again
          path: .build/dist
          include-hidden-files: true
          if-no-files-found: error
      - run: go vet ./...
      - run: make test

  # A job of its own, so that the action which installs OpenGL cannot touch the packages.
  smoke:
    needs: desktop
    runs-on: ${{ inputs.system == 'darwin' && 'macos-latest' || 'windows-latest' }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: untested-${{ inputs.system }}
          path: dist
      - name: Install OpenGL, which the runner lacks
        if: runner.os == 'Windows'
        uses: ssciwr/setup-mesa-dist-win@v3
      - run: .ci/smoke dist/*_"$ARCH".tar.gz
        env:
          ARCH: ${{ runner.arch == 'ARM64' && 'arm64' || 'amd64' }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: smoke-${{ inputs.system }}-${{ github.run_attempt }}
          path: .build/smoke
          include-hidden-files: true

  passed:
    needs: smoke
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: untested-${{ inputs.system }}
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ inputs.system }}
          path: dist
