name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ca-certificates bzip2 git gh make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: make release
      - name: The tag must be the version
        run: test "$(build/release/icd-doctor --version)" = "icd-doctor ${GITHUB_REF_NAME#v}"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." build/downloads/*
        env:
          GH_TOKEN: ${{ github.token }}
