name: CI
on: [push, pull_request]
permissions: {contents: read}
jobs:
  test:
    runs-on: ubuntu-24.04
    container:
      image: rust:1.95-bookworm
      # The live tests make a network namespace of their own.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update -qq && apt-get install -y -qq python3-venv npm && git config --global safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
