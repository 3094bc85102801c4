PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test test-all bench lint install ministack translations

demo: $(INSTALLED)
	$(BIN)/murph demo $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest -n auto --maxprocesses 4 -m 'not slow' $(ARGS)

# The slow tests start real processes and a browser.
test-all: $(INSTALLED)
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

# Needs gettext. The compiled catalogues are committed, so that an install does not.
translations:
	xgettext --no-location --add-comments=Translators --from-code=UTF-8 -o .venv/notes.pot $$(git ls-files 'coverage/*.py' 'review/*.py' 'safety/*.py')
	for po in coverage/locale/*/LC_MESSAGES/django.po; do \
		msgmerge --quiet --update --backup=none --width=120 $$po .venv/notes.pot && msgfmt --check-format -o $${po%.po}.mo $$po || exit 1; \
	done

# The tests' stand-in for AWS. It pins an older botocore than Murph needs, so it has an environment of its own.
ministack: $(INSTALLED)
	$(PYTHON) -m venv .venv/ministack
	.venv/ministack/bin/python -m pip install --quiet ministack==1.5.33

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Murph needs Python 3.11 or later. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q murph_site review coverage safety integrations
	@touch $@
