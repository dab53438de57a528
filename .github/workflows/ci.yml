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
      - name: Trust the checkout, which another user owns
        run: git config --global safe.directory '*'
      - name: Lower address randomization to what Debian 12's sanitizers can handle
        run: echo 28 >/proc/sys/vm/mmap_rnd_bits
      - run: .ci/run
