name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ca-certificates bzip2
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run
      - name: Once for each driver
        run: |
          apt-get install -y mesa-opencl-icd
          RUSTICL_ENABLE=llvmpipe build/icd-doctor isolate --each -- clinfo -l
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: |
            build/windows/*.exe
            build/windows/fixtures/

  windows:
    needs: linux
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - name: Unit tests
        run: .\unit-tests.exe
        env:
          ICD_FIXTURES: ${{ github.workspace }}\fixtures
          ICD_SNAPSHOTS: ${{ github.workspace }}\icd-fixtures\snapshots
      - name: Find a test driver, through the real registry code
        run: |
          $report = .\icd-doctor.exe scan --json --driver fixtures\driver.dll | ConvertFrom-Json
          if ($report.drivers.platforms.name -notcontains 'Test') { exit 1 }
          exit 0
      - name: trace, isolate and the printed PowerShell commands
        shell: powershell
        run: tests\e2e\real_windows.ps1

  cygwin:
    runs-on: windows-latest
    defaults:
      run:
        shell: bash -eo pipefail -o igncr {0}
    steps:
      - run: git config --global core.autocrlf input
        shell: pwsh
      - uses: actions/checkout@v4
      - uses: cygwin/cygwin-install-action@v6
        with:
          packages: gcc-g++ make autoconf curl libOpenCL-devel libboost-devel w32api-headers w32api-runtime mingw64-x86_64-gcc-g++
      - name: The header-only libraries that Cygwin lacks
        run: |
          mkdir /tmp/headers
          for release in fmtlib/fmt@9.1.0 gabime/spdlog@v1.10.0 CLIUtils/CLI11@v2.1.2 nlohmann/json@v3.11.2; do
            curl -fsSL "https://github.com/${release%@*}/archive/refs/tags/${release#*@}.tar.gz" |
              tar -xz -C /tmp/headers --strip-components=2 --wildcards --no-wildcards-match-slash '*/include'
          done
      - run: |
          ./configure --with-fmt=/tmp/headers --with-spdlog=/tmp/headers --with-cli11=/tmp/headers --with-json=/tmp/headers
          make
          build/icd-doctor scan || [ $? = 1 ]
