name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, make dist test-emulated]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: ${{ matrix.command }}
