PYTHON ?= python3
BIN := .venv/bin
PAGE := backend/chartspeak/web/page/index.html
PAGE_SOURCES := $(shell find frontend -name node_modules -prune -o -type f -print)

.PHONY: run setup test test-server test-page check test-tools test-model bench generate calendars pins

# Flags go in ARGS: make run ARGS="--data demo"
run: setup
	$(BIN)/chartspeak serve $(ARGS)

setup: .venv/installed $(PAGE)

# Side by side, since the browser's tests spend much of their time waiting.
test: test-tools
	$(MAKE) --no-print-directory -j2 test-server test-page

test-server: check
	$(BIN)/pytest -q -n 2 --dist worksteal --ignore tests/browser

test-page: setup
	npm --prefix frontend test
	$(BIN)/pytest -q -n 2 --dist worksteal tests/browser

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix frontend run check

test-tools: setup
	sh scripts/test_tools.sh

test-model: setup
	$(BIN)/python -m tests.real_model.prepare
	$(BIN)/pytest -q tests/real_model

# One or several: make bench ONLY="turn sockets"
bench: test-tools
	$(BIN)/python -m bench $(ONLY)

generate: .venv/installed
	$(BIN)/python -m scripts.generate

calendars: .venv/installed
	$(BIN)/python -m scripts.build_calendars

pins: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra voice --group dev --no-header \
		--no-annotate --output-file requirements.txt pyproject.toml

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("chartspeak needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q backend
	touch $@

frontend/node_modules/.installed: frontend/package-lock.json
	npm --prefix frontend ci
	touch $@

$(PAGE): frontend/node_modules/.installed $(PAGE_SOURCES)
	npm --prefix frontend run build
