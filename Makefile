PYTHON ?= python3
BIN = .venv/bin
DATA = test-data

.PHONY: demo test test-install

demo: .venv/installed
	mkdir -p demo
	$(BIN)/splicecombo train --genome $(DATA)/train.fa.gz \
		--annotation $(DATA)/train.gff3.gz -o demo/model.npz
	$(BIN)/splicecombo predict --genome $(DATA)/test.fa.gz --model demo/model.npz \
		-o demo/sites.bed
	$(BIN)/splicecombo predict --genome $(DATA)/test.fa.gz --model demo/model.npz \
		--min-probability 0 -o demo/ranked.tsv
	$(BIN)/splicecombo evaluate --genome $(DATA)/test.fa.gz \
		--annotation $(DATA)/test.gff3.gz --predictions demo/ranked.tsv -o demo/report
	@echo "The sites are in demo/sites.bed, and the figures and plots in demo/report/."

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

test-install: .venv/installed
	PYTHON=$(abspath $(BIN)/python) bash tests/install.sh

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@

include tests/galaxy/galaxy.mk
