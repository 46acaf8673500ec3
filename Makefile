PYTHON ?= python3
BIN := .venv/bin
# The released programs, the benchmark, large databases, and the drills of kills, freezes, hangs
# and outages.
LONG := tests/release tests/scripts tests/practice tests/db/test_files.py tests/db/test_size.py \
	tests/crawl/test_bad_weather.py tests/crawl/test_kills.py \
	tests/crawl/test_stalls.py tests/crawl/test_costly_pages.py tests/crawl/test_postgres.py \
	tests/websites/test_promises.py tests/dashboard/test_whole_job.py \
	tests/dashboard/test_jobs.py \
	tests/deliveries/test_kills.py tests/deliveries/test_walkthrough.py

.PHONY: demo install test test-long lint drill bench

demo: install
	$(BIN)/python run.py demo

install: .venv/.requirements

test: .venv/.requirements-dev
	@$(BIN)/python -m compileall -qq scrape_yp db || true
	$(BIN)/python -m pytest -n 4 --dist worksteal $(LONG:%=--ignore %)

test-long: .venv/.requirements-dev
	$(BIN)/python -m pytest -n 4 --dist worksteal $(LONG)

lint: .venv/.requirements-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/lint-imports

drill: install
	$(BIN)/python scripts/drill.py

# Not in .venv: where the tests have installed psycopg, peewee imports it in every process.
bench: .venv-bench/.installed .venv-peers/.installed
	@.venv-bench/bin/python -m compileall -qq scrape_yp db || true
	.venv-bench/bin/python -m scripts.benchmark $(PARTS)

.venv-bench/.installed: requirements.txt
.venv-peers/.installed: scripts/benchmark/peers/requirements.txt
.venv-bench/.installed .venv-peers/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet -r $^
	@$(@D)/bin/python -m compileall -qq -j 0 $(@D)/lib || true
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("scrape-yp needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# Compiled here, since some installers do not, and a worker then takes twice as long to start.
.venv/.%: %.txt requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $<
	@$(BIN)/python -m compileall -qq -j 0 .venv/lib scrape_yp db || true
	@touch $@
