PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: setup demo test test-soak lint format generated lock test-install images test-images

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
	$(BIN)/pytest --numprocesses 2 --dist worksteal --durations 20 -m 'not soak'

test-soak: setup
	$(BIN)/pytest --numprocesses 2 -m soak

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

BUILDAH ?= buildah
BASE ?= python:$(PYTHON_VERSION)-slim-bookworm
TORCH ?= cpu
VERSION := 0.1.0

# BUILD_OPTIONS go to both builds, as in `--platform linux/arm64` or `--build-arg EXTRAS=video`.
images:
	$(BUILDAH) bud $(BUILD_OPTIONS) --build-arg BASE=$(BASE) --build-arg TORCH=$(TORCH) \
		--tag espalier:$(VERSION) --file components/Dockerfile .
	$(BUILDAH) bud $(BUILD_OPTIONS) --build-arg BASE=$(BASE) --tag espalier-edge:$(VERSION) serving

# Runs a stage in the one image, and serves a photo from the other.
test-images: setup images
	$(BIN)/python tests/images.py "$(BUILDAH)" espalier:$(VERSION) espalier-edge:$(VERSION)

COMPILE = uv pip compile --universal --python-version $(PYTHON_VERSION) --no-emit-package opencv-python \
	--no-header --no-annotate --quiet

# Needs uv. Keeps the present pins where it can; pass UPGRADE=--upgrade to move them.
lock:
	$(COMPILE) pyproject.toml --extra dev $(UPGRADE) -o requirements.lock
	$(COMPILE) pyproject.toml --extra headless --constraint requirements.lock -o components/requirements.lock
	$(COMPILE) serving/pyproject.toml --all-extras --constraint requirements.lock -o serving/requirements.lock
