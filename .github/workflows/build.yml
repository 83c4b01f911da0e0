name: Build

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [packaging/**, tests/smoke/**, pyproject.toml, .github/workflows/build.yml]
  workflow_dispatch:
    inputs:
      model:
        description: A model to bundle in place of hushmark-1, such as urchade/gliner_multi_pii-v1
        required: false

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # A build runs on no Linux that is older than the one that made it.
          - { name: linux, runner: ubuntu-22.04 }
          - { name: windows, runner: windows-2025 }
          - { name: macos, runner: macos-15 }
    defaults:
      run:
        shell: bash
    env:
      MODEL: ${{ inputs.model }}
      PIP_CONSTRAINT: packaging/constraints.txt
      PYTHONUTF8: "1"

    steps:
      # The sample and the rules have to keep their bytes on Windows too.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install Qt's libraries and a torch without CUDA
        if: runner.os == 'Linux'
        env:
          TORCH_INDEX: ${{ vars.TORCH_INDEX }}
        run: |
          : "${TORCH_INDEX:?Set this repository variable, as docs/build.md describes.}"
          sudo sh packaging/system-packages.sh dist
          pip install --no-deps --index-url "$TORCH_INDEX" "$(grep '^torch==' "$PIP_CONSTRAINT")+cpu"

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress

      - name: Install Hushmark and its tools
        run: python -m pip install --editable '.[dev]'

      - name: Get the model to bundle
        if: inputs.model
        run: hushmark models install "$MODEL"

      - name: Build
        run: python packaging/build.py ${MODEL:+--model "$MODEL"}

      - name: Smoke test
        run: |
          python -m tests.support.models
          pytest -rs tests/smoke

      - uses: actions/upload-artifact@v4
        with:
          name: hushmark-${{ matrix.name }}
          path: dist/hushmark-*
          compression-level: 0
          if-no-files-found: error
