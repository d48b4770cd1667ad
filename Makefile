PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all lint install pins

demo: install
	$(BIN)/aligner run data/corpus.csv --out out/demo
	$(BIN)/aligner report out/demo --to out/report
	$(BIN)/aligner evaluate out/demo

test: install
	$(BIN)/pytest -m "not long"

test-all: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -r requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

# Pins what is installed in .venv, once the tests pass with it.
pins:
	$(BIN)/python jobs/pin.py
