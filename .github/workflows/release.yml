# Builds the packages for each system, tries each wheel, and for a tag drafts a release with them.
# It passes actionlint, and has not been run on GitHub.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # In Debian 12, since a program needs a C library as new as the one it was built with.
          - { runner: ubuntu-24.04, container: "rust:1-bookworm" }
          - { runner: ubuntu-24.04-arm, container: "rust:1-bookworm" }
          - { runner: macos-15 }
          - { runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      # The oldest that cpal supports.
      MACOSX_DEPLOYMENT_TARGET: "14.2"
    steps:
      # Text files are compiled into the program, and must be the same on every system.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with: { persist-credentials: false }

      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

      - if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install -y --no-install-recommends cmake dpkg-dev libasound2-dev python3-venv python-is-python3
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v6
        with: { python-version: "3.12" }
      - if: runner.os != 'Linux'
        run: rustup update --no-self-update stable

      - run: scripts/package

      - name: The wheel installs and runs
        run: |
          python -m venv target/trial
          # shellcheck source=/dev/null
          source target/trial/*/activate
          python -m pip install --no-index target/dist/*.whl
          voicerig init target/project
          voicerig check target/project/cases
          python -c 'import voicerig; assert voicerig.query("wer", "--language", "en", "a b", "a c")[0]["errors"] == 1'

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          # A container file names one processor's .deb.
          path: |
            target/dist/voicerig*
            ${{ matrix.runner == 'ubuntu-24.04' && 'target/dist/Containerfile' || '' }}
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { path: dist, merge-multiple: true }
      - working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum voicerig* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
