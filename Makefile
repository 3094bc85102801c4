PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test bench lint install ministack

demo: $(INSTALLED)
	$(BIN)/murph demo $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.loop

# These load Django's settings, which would otherwise touch ~/.murph.
lint: export MURPH_HOME := $(CURDIR)/.venv/lint-home
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

install: $(INSTALLED)

# The tests' stand-in for AWS. It pins an older botocore than Murph needs, so it has an environment of its own.
ministack: $(INSTALLED)
	$(PYTHON) -m venv .venv/ministack
	.venv/ministack/bin/python -m pip install --quiet ministack==1.5.33

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Murph needs Python 3.11 or later. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
