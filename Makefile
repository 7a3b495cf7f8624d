# Each target first installs what it needs into $(VENV), at the versions in constraints.txt.
PYTHON ?= $(shell python3.11 -c 'print("python3.11")' 2>/dev/null || echo python3)
VENV ?= .venv
BIN := $(VENV)/bin
# On Linux without a GPU, this folder gets PyTorch's CPU build, which pip then prefers to the CUDA one.
WHEELS := $(VENV)/wheels
PINNED := --constraint constraints.txt --find-links $(WHEELS)
INSTALL := $(BIN)/python -m pip install --no-compile $(PINNED)
# pip compiles nothing, which saves a minute, so Python must be free to keep what it compiles on import.
unexport PYTHONDONTWRITEBYTECODE
# With llama.cpp in this folder, the tests also run the chat reader against a real server.
LLAMA ?= .llama
WITH_LLAMA = $(if $(wildcard $(LLAMA)/bin/llama-server),$(BIN)/python scripts/llama_server.py --llama $(LLAMA)/bin --)

.PHONY: demo serve bundle test quick lint docs install develop

demo: install
	$(BIN)/reticent demo
	@echo "To run those commands, first: source $(BIN)/activate"

serve: install
	$(BIN)/reticent demo --serve

# All that a machine without a network needs, if it has the same system and Python as this one.
bundle: install
	$(BIN)/python -m pip wheel $(PINNED) --wheel-dir bundle/wheels .
	$(BIN)/reticent bundle bundle/models $(ARGS)

test: develop
	$(WITH_LLAMA) $(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

# The tests that need no model, browser or other slow thing.
quick: develop
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --quick $(ARGS)

lint: develop
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual as a site, in site/. A broken link fails it.
docs: develop
	$(BIN)/mkdocs build --quiet

install: $(VENV)/.installed

develop: $(VENV)/.developing

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Reticent needs Python 3.11. Name one: make PYTHON=/path/to/python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python scripts/cpu_torch.py $(WHEELS)
	$(INSTALL) --editable .
	touch $@

$(VENV)/.developing: $(VENV)/.installed
	$(INSTALL) --editable '.[cluster,dev]'
	touch $@
