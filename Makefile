PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: setup demo test lint format generated lock test-install

setup: .venv/.installed

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/.installed: .venv/pyvenv.cfg requirements.lock pyproject.toml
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
	uv pip compile pyproject.toml --extra dev --universal --python-version $(PYTHON_VERSION) $(UPGRADE) \
		--no-emit-package opencv-python --no-header --no-annotate --quiet -o requirements.lock
