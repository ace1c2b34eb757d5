# Every target sets up what it needs in .venv. Only Python 3.11 or newer has to be there.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo serve quickstart test lint install install-test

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

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

$(VENV)/.installed-test: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[test,spgnn,torch]'
	@touch $@ $(VENV)/.installed
