# `make run` fuzzes for two minutes and lists what it found. `make test` runs the tests, and `make quick` some of them.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run test quick lint system bytecode

run: .venv/installed bytecode
	$(BIN)/fuzz run --minutes 2 --llvm latest
	$(BIN)/triage list

test: .venv/installed-dev system bytecode
	$(PYTEST)

quick: .venv/installed-dev system bytecode
	$(PYTEST) -m 'not slow'

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Where PYTHONDONTWRITEBYTECODE is set, each process would otherwise compile the project again.
bytecode: .venv/installed
	@$(BIN)/python -m compileall -q fuzz oracles reference triage

# The tests run exported scripts and AVX-512 code, open the report and make a key. Fuzzing can do without these.
system:
	@missing=$$(for pair in qemu-riscv64:qemu-user node:nodejs chromium:chromium openssl:openssl bochs:bochs-term \
	  qemu-system-arm:qemu-system-arm; do \
	  command -v $${pair%:*} >/dev/null || echo $${pair#*:}; done); \
	if [ -n "$$missing" ]; then \
	  sudo=$$([ $$(id -u) = 0 ] || echo sudo); echo "Installing" $$missing; \
	  $$sudo apt-get update -qq && $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $$missing >/dev/null; \
	fi

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[dev]'
	@touch $@
