PYTHON ?= python3
ifeq ($(OS),Windows_NT)
BIN := .venv/Scripts
else
BIN := .venv/bin
endif

.PHONY: quiz check test test-exhaustive lint

quiz: .venv/installed
	@$(BIN)/studycli quiz decks

check: .venv/installed
	$(BIN)/studycli check decks --strict

test: .venv/installed-test
	$(BIN)/python -m pytest -q -n auto -m "not exhaustive"

test-exhaustive: .venv/installed-test
	$(BIN)/python -m pytest -q -n auto -m exhaustive

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
