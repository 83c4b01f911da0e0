# Each target sets up all that it needs. PYTHON names the interpreter, 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
PINS := packaging/constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --constraint $(PINS)

.PHONY: run test lint bench model dist dist-test pins

run: .venv/.app
	@sh packaging/system-packages.sh run
	-@$(BIN)/hushmark models install
	@$(BIN)/hushmark sample

test: lint
	@sh packaging/system-packages.sh test
	$(BIN)/python -m tests.support.models
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --cache-dir .mypy_cache/packaging packaging/*.py packaging/model
	$(BIN)/lint-imports

# DATA is an optional folder of real text; ONLY names some of the benchmarks.
bench: .venv/.dev .venv-peers/.ready
	$(BIN)/python -m tests.benchmarks $(ONLY) $(if $(DATA),--data '$(DATA)')

# Trains hushmark-1 on the labelled text in DATA, and carries on from build/model/ if it was stopped.
# Without the two variables, Linux spends half the time giving memory back and asking for it again.
model: .venv/.dev
	@test -n '$(DATA)' || { echo "Name the data, as docs/training.md describes: make model DATA=FOLDER" >&2; exit 1; }
	MALLOC_MMAP_THRESHOLD_=4000000000 MALLOC_TRIM_THRESHOLD_=4000000000 PYTHONPATH=packaging \
		$(BIN)/python -m model '$(DATA)'

# MODEL is a model to bundle in place of hushmark-1. TORCH_INDEX is where Linux gets a torch without CUDA.
dist: $(if $(TORCH_INDEX),.venv/.cpu-torch) .venv/.dev
	@sh packaging/system-packages.sh dist
	$(BIN)/python packaging/build.py $(if $(MODEL),--model '$(MODEL)')

# Tests the download that `make dist` left in dist/.
dist-test: .venv/.dev
	@sh packaging/system-packages.sh dist
	$(BIN)/python -m tests.support.models
	$(BIN)/pytest -q -rs tests/smoke

# After changing a dependency: record the versions that are now installed.
pins:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > $(PINS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Hushmark needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml $(PINS) | $(BIN)/python
	@echo "Installing Hushmark and its packages into .venv. This takes a few minutes, once."
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml $(PINS) | $(BIN)/python
	@echo "Installing Hushmark and its development tools into .venv."
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.app

.venv/.cpu-torch: $(PINS) | $(BIN)/python
	$(INSTALL) --no-deps --index-url '$(TORCH_INDEX)' $$(grep '^torch==' $(PINS))+cpu
	@touch $@

.venv-peers/.ready: tests/benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	-.venv-peers/bin/python -m spacy download en_core_web_lg --quiet
	@touch $@
