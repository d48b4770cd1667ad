PYTHON ?= python3
BIN := .venv/bin
# A file's tests share their cluster. Threads that wait must not spin while the other worker runs.
PYTEST := OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest -n 2 --dist loadfile

.PHONY: demo check test test-all lint install pins wheels

demo: install
	$(BIN)/aligner run data/corpus.csv --out out/demo
	$(BIN)/aligner report out/demo --to out/report
	$(BIN)/aligner evaluate out/demo

# With no model to be found, so that a test that needs one cannot creep in.
check: lint
	HF_HUB_OFFLINE=1 HF_HUB_CACHE=.venv/no-models $(BIN)/pytest -q -n auto --maxprocesses 4 \
		-m "not (model or ray or browser or network or long)"

test: install
	$(PYTEST) -m "not long"

test-all: install
	$(PYTEST) --durations 20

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

wheels: install
	$(BIN)/python jobs/check_wheels.py
