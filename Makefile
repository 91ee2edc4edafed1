PYTHON ?= python3
BIN := .venv/bin

.PHONY: build test test-browser test-spark lint bench docs sql

build: .venv/.runtime
	$(BIN)/dbt build $(ARGS)

test: build lint
	$(BIN)/pytest -n 2

test-browser: .venv/.browser
	@command -v chromium >/dev/null || { echo "The report's test needs chromium on the PATH."; exit 1; }
	$(BIN)/pytest -p no:cacheprovider python_checks/browser

test-spark: .venv/.spark
	@java -version 2>/dev/null || { echo "Spark needs Java 17 or later on the PATH."; exit 1; }
	$(BIN)/pytest -p no:cacheprovider python_checks/spark

# sqlfluff compiles the models, and they read the database that `build` leaves.
lint: .venv/.checks build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint models tests

bench: .venv/.checks .venv-bench/.peers .venv-alphalens/.peers
	$(BIN)/python python_checks/benchmarks/run.py $(ARGS)

docs: .venv/.runtime | panelscale.duckdb
	$(BIN)/dbt docs generate --static $(ARGS)
	@echo "Open target/static_index.html"

# An open CLI locks its database against dbt, so it gets a copy.
sql: .venv/.runtime | panelscale.duckdb
	@copy=$$(mktemp -d) && trap 'rm -r "$$copy"' EXIT && cp panelscale.duckdb "$$copy" \
		&& $(BIN)/duckdb "$$copy/panelscale.duckdb"

panelscale.duckdb:
	$(MAKE) build

.venv/.runtime: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' || { echo "panelscale needs Python \
	3.11, 3.12 or 3.13: dbt-core 1.11 does not start on 3.14. Name one, as in: make build PYTHON=python3.13"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r $<
	touch $@

.venv/.checks: python_checks/requirements.txt .venv/.runtime
	$(BIN)/pip install --quiet -r $<
	touch $@

.venv/.browser: python_checks/browser/requirements.txt .venv/.checks
	$(BIN)/pip install --quiet -r $<
	touch $@

.venv/.spark: python_checks/spark/requirements.txt .venv/.checks
	$(BIN)/pip install --quiet -r $<
	touch $@

.venv-bench/.peers: python_checks/benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet -r $<
	touch $@

.venv-alphalens/.peers: python_checks/benchmarks/requirements-alphalens.txt
	$(PYTHON) -m venv .venv-alphalens
	.venv-alphalens/bin/pip install --quiet -r $<
	touch $@
