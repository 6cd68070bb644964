# Runs the tests on each system, and then builds and tries its installers. A version tag also makes a draft release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  UV_PYTHON: "3.11"
  UV_VERSION: "0.13.15"

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The .deb needs the C library, and takes the package names, of the system that builds it.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3 libpython3.11
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          version: ${{ env.UV_VERSION }}
      - run: .ci/run
      - run: uv run packaging/freeze.py --scrcpy require
        env:
          DEBEMAIL: ${{ vars.DEBEMAIL || format('{0}+{1}@users.noreply.github.com', github.actor_id, github.actor) }}
      - run: packaging/check.sh --built
      - run: uv build
      - name: Fetch the source of the GPL and LGPL parts
        run: build/freeze/venv/bin/python packaging/sources.py
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/tapdeck*
          if-no-files-found: error

  windows:
    runs-on: windows-2022
    steps:
      # The fixtures are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          version: ${{ env.UV_VERSION }}
      - name: Install NSIS
        run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"
      - run: uv run pytest
      - run: uv run packaging/freeze.py --scrcpy require
      - name: Install, run the selftest and more, and uninstall
        run: |
          $env:TAPDECK_INSTALLER = (Get-Item dist\*-setup.exe).FullName
          uv run pytest -n0 --timeout 1200 tests/packaging/test_windows_installer.py
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/*.exe
          if-no-files-found: error

  macos:
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          version: ${{ env.UV_VERSION }}
      - name: Install adb, which the tests need
        run: brew install --cask android-platform-tools
      - run: uv run pytest
      - run: uv run packaging/freeze.py --scrcpy require
      - name: Test the app in the disk image
        run: |
          hdiutil attach dist/*.dmg -readonly -nobrowse -mountpoint "$RUNNER_TEMP/image"
          "$RUNNER_TEMP/image/Tapdeck.app/Contents/MacOS/tapdeck" selftest
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*.dmg
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Make a draft, for a person to publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # The tag must name the version that was built.
          test -f "tapdeck-${GITHUB_REF_NAME#v}.tar.gz"
          test -f "tapdeck-${GITHUB_REF_NAME#v}-third-party-sources.tar"
          sha256sum tapdeck* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes tapdeck* SHA256SUMS
