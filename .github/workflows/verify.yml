name: verify

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        java: [17, 25]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - name: Install the linters and the benchmarks' peers
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y shellcheck mypy flake8 python3-msgpack nats-server redis-server
      - name: Install the linters and the benchmarks' peers
        if: runner.os == 'macOS'
        run: |
          brew install shellcheck mypy flake8 nats-server redis
          python3 -m pip install --break-system-packages msgpack setuptools wheel
      - run: .ci/run
