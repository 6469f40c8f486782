PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint drill bench

run: .venv/.installed
	@$(BIN)/memoryreview serve $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)
	TEST_DATABASE=postgresql $(BIN)/pytest -n 2 --dist loadfile -m database $(ARGS)

drill: .venv/.installed-dev
	$(BIN)/python -m benchmarks.drill $(ARGS)

bench: .venv/.installed-dev
	@$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing into .venv. This takes about half a minute, once."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.installed
