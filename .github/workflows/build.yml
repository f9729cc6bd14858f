name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on no system older than the one that built it.
        include:
          - { os: ubuntu-22.04, program: dist/mlstudio/mlstudio }
          - { os: windows-2022, program: dist/mlstudio/mlstudio.exe }
          - { os: macos-15, program: dist/ML Studio.app/Contents/MacOS/mlstudio }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/constraints.txt

      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" -B -c 'import run; run.provide_system_libraries("bundle")'
      - name: Lint
        if: runner.os == 'Linux'
        run: python run.py lint
      - run: python run.py test
      - run: python run.py lessons --check
      - run: python run.py bundle
      - name: Self-test the bundle
        env:
          PROGRAM: ${{ matrix.program }}
        run: '"$PROGRAM" --self-test'

      - name: Try the bundle in a clean Debian root
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y debootstrap debian-archive-keyring xvfb openbox xdotool imagemagick
          sudo packaging/trial.sh

      - name: Make the Windows installer, install it silently, and self-test the windowed program
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $version = python -c "import mlstudio; print(mlstudio.__version__)"
          & "${env:ProgramFiles(x86)}\Inno Setup 6\ISCC.exe" "/DVersion=$version" packaging\installer.iss
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          $setup = Start-Process "dist\mlstudio-$version-windows-setup.exe" "/VERYSILENT /SUPPRESSMSGBOXES /ALLUSERS" -Wait -PassThru
          if ($setup.ExitCode) { exit $setup.ExitCode }
          exit (Start-Process "$env:ProgramFiles\ML Studio\ML Studio.exe" "--self-test" -Wait -PassThru).ExitCode

      - uses: actions/upload-artifact@v4
        with:
          name: mlstudio-${{ runner.os }}
          path: dist/mlstudio-*
          if-no-files-found: error
