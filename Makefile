BIN := .venv/bin
LOWEST ?= .venv-lowest
RECENT := import sys; sys.exit(sys.version_info < (3, 11))
# A Mac's own python3 is older than the one that its user has installed beside it.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c '$(RECENT)' 2>/dev/null && echo $$name && exit; done; echo python3)
PIP_INSTALL := -m pip install --disable-pip-version-check
BROWSER_SMOKE := test_filters_come_from_the_link or test_map_tiles

.PHONY: run test test-lowest lint benchmark

run: .venv/installed
	$(BIN)/python -m darkfigure dashboard

test: .venv/installed-dev
	$(BIN)/python -m pytest

test-lowest: $(LOWEST)/installed
	OMP_NUM_THREADS=1 $(LOWEST)/bin/python -m pytest -n 2 --dist loadfile -k 'not browser or $(BROWSER_SMOKE)'

lint: .venv/installed-dev
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# A .venv that an old Python made, or that was left half made, is made again.
ifneq ($(shell $(BIN)/python -c 'import pip; $(RECENT)' 2>/dev/null && echo usable),usable)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@$(PYTHON) -c '$(RECENT)' 2>/dev/null || { \
	  echo "Darkfigure needs Python 3.11 or later, and found $$($(PYTHON) --version 2>/dev/null || echo none)."; \
	  echo "Install it from https://www.python.org/downloads/ and try again."; \
	  echo "If you have it already, say where it is: make run PYTHON=/path/to/python3"; \
	  exit 1; } >&2
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml requirements.txt .venv/pyvenv.cfg
	$(BIN)/python $(PIP_INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml requirements.txt .venv/pyvenv.cfg
	$(BIN)/python $(PIP_INSTALL) --editable '.[dev]'
	touch $@ .venv/installed

# Each ">=" becomes "==", so a minimum that cannot be installed with the others is an error, and is not quietly raised.
$(LOWEST)/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -c 'import tomllib; \
	extras = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]; \
	print(*extras["xgboost"], *extras["dask"], sep="\n")' | cat requirements.txt - | sed 's/>=/==/' > $(LOWEST)/pins.txt
	$(LOWEST)/bin/python $(PIP_INSTALL) --requirement $(LOWEST)/pins.txt --editable '.[dev]'
	touch $@
