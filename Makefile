PYTHON ?= python3
BIN := .venv/bin
SAMPLE := data/sample

.PHONY: setup demo test lint

setup: .venv/.installed

.venv/.installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements-dev.txt --editable '.[dask]'
	touch $@

demo: setup
	$(BIN)/sameware kb build $(SAMPLE)/known_mentions.jsonl --labels $(SAMPLE)/known_labels.json --out out/kb
	$(BIN)/sameware resolve $(SAMPLE)/mentions.jsonl --kb out/kb --out out/demo

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
