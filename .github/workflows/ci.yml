name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the released commit must be in the clone
      - run: .ci/run layers test release

  sanitize:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run sanitize

  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/gate
        with:
          options: --html gate.html
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: gate-report
          path: gate.html
          if-no-files-found: ignore
