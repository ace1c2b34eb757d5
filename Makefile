# Every target sets up what it needs in .venv. Only the Python that .python-version names has to be there.
VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
VENV ?= .venv
BIN = $(VENV)/bin
IS_RIGHT = -c 'import sys; sys.exit(not sys.version.startswith("$(VERSION)."))' 2>/dev/null
WHY = Python $(VERSION) is needed, as ONNX Runtime has no build for a later one yet

.PHONY: demo serve quickstart test lint install install-test environment

demo: install
	$(BIN)/python examples/demo.py

serve: install
	$(BIN)/plot2api serve

quickstart: install
	$(BIN)/plot2api train --config quickstart --workdir runs/quickstart

test: install-test
	$(BIN)/python -m pytest $(PYTEST_ARGS)

lint: install-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

install: $(VENV)/.installed
install-test: $(VENV)/.installed-test

environment: | $(BIN)/pip
	@$(BIN)/python $(IS_RIGHT) || { echo "$(WHY). $(VENV) has another: remove it and run make again." >&2; exit 1; }

$(BIN)/pip:
	@$(PYTHON) $(IS_RIGHT) || { echo "$(WHY). Install it, or name it with PYTHON=path." >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: setup.cfg | environment
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

$(VENV)/.installed-test: setup.cfg | environment
	$(BIN)/pip install --quiet --no-compile --editable '.[test,spgnn,torch]'
	@touch $@ $(VENV)/.installed
