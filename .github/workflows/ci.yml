name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    container:
      image: debian:12
      # The sanitizers and the private binfmt_misc mount for qemu need more than Docker allows by default.
      options: --privileged
    steps:
      - name: Install git, so that the checkout is a clone
        run: apt-get -qq update && apt-get -qq install --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the release's programs are built from its commit
      - name: Trust the checkout, which another user owns
        run: git config --global safe.directory '*'
      - name: Lower address randomization to what Debian 12's sanitizers can handle
        run: echo 28 >/proc/sys/vm/mmap_rnd_bits
      - name: Install micromamba, for the stages that use conda-forge
        if: runner.arch == 'X64'
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run all

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ./dev test
      - run: ./dev demo
