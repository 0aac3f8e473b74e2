name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  system:
    strategy:
      fail-fast: false
      matrix:
        system: [linux, darwin, windows]
    uses: ./.github/workflows/system.yml
    with:
      system: ${{ matrix.system }}
