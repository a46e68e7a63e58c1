PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: setup demo test lint format generated lock test-install

setup: .venv/.installed

.venv/.installed: requirements.lock pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: setup
	$(BIN)/espalier demo

test: setup
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# Rewrites the files that are rendered from the stage graph and the settings' types.
generated: setup
	$(BIN)/python -m espalier_pipelines.generated

# Installs the product into fresh environments, from a wheel and from git, and runs it there.
test-install: setup
	bash tests/install.sh

# Needs uv. Keeps the present pins where it can; pass UPGRADE=--upgrade to move them.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 $(UPGRADE) \
		--no-emit-package opencv-python --no-header --no-annotate --quiet -o requirements.lock
