PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
STOCK := $(VENV)/stock
LINKS := $(VENV)/typecheck/perceptron_tui

.PHONY: run test lint check bench screenshot wheels lowest

run: $(VENV)/.app
	@$(BIN)/perceptron-tui $(ARGS)

# Many tests start the program, which is quicker from bytecode. A third worker uses the time that others wait for a pty.
test: $(VENV)/.dev
	$(BIN)/python -m compileall -q app.py model tui
	$(BIN)/pytest -q -n 3 --dist worksteal $(ARGS)

# mypy and import-linter cannot follow package-dir, so they are shown the installed layout as a folder of links.
lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p $(LINKS) && ln -sfn "$(CURDIR)/app.py" "$(CURDIR)/model" "$(CURDIR)/tui" $(LINKS)/
	@touch $(LINKS)/__init__.py
	cd $(LINKS)/.. && MYPYPATH=. ../bin/mypy --config-file "$(CURDIR)/pyproject.toml" -p perceptron_tui
	cd $(LINKS)/.. && ../bin/lint-imports --no-cache --no-logo "$(CURDIR)/pyproject.toml"

check: test lint

bench: $(VENV)/.bench $(STOCK)/.ready
	$(BIN)/python -m compileall -q app.py model tui
	PYTHONPATH=tests $(BIN)/python -m benchmarks --stock $(STOCK)/bin/python $(ARGS)

screenshot: $(VENV)/.dev
	PYTHONPATH=tests $(BIN)/python docs/screenshot.py

# Do all dependencies come as wheels, so that nobody needs a C compiler?
wheels: $(VENV)/.dev
	$(BIN)/pip install -q uv
	for platform in x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin x86_64-apple-darwin x86_64-pc-windows-msvc; do \
		$(BIN)/uv pip compile -q pyproject.toml --only-binary :all: --python-version 3.11 \
			--python-platform $$platform >/dev/null && echo "$$platform: wheels only" || exit 1; \
	done

# The tests again, on the lowest version of each library that pyproject.toml allows.
lowest: $(VENV)/.dev
	$(BIN)/pip install -q uv
	$(PYTHON) -m venv --clear $(VENV)/lowest
	$(BIN)/uv pip install -q --python $(VENV)/lowest/bin/python --resolution lowest-direct -r pyproject.toml --extra dev
	$(VENV)/lowest/bin/pip install -q --no-deps -e .
	$(VENV)/lowest/bin/pytest -q -n 2 $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@ $(VENV)/.app

$(VENV)/.bench: $(VENV)/.dev
	$(BIN)/pip install -q -e '.[dev,bench]'
	@touch $@

# The baseline app needs plotext 5, so it cannot share our environment.
$(STOCK)/.ready: | $(BIN)/python
	$(PYTHON) -m venv $(STOCK)
	$(STOCK)/bin/pip install -q 'textual>=8,<9' 'textual-plotext>=1,<2' 'plotext<6' numpy
	@touch $@
