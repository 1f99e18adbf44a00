# Each target makes the environment that it needs, from the versions in constraints.txt.
PYTHON ?= python3
ARGS ?=

# Left over from another environment's ROS, these would point this one at the wrong libraries.
unexport PYTHONPATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

SOURCES := $(shell find hg_* launch libexec -name __pycache__ -prune -o \
	-name '*.egg-info' -prune -o -type f -print)
PIP_INSTALL = -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# .venv-test runs the source as it is; with this in front, the compiled build.
COMPILED = PYTHONPATH=$(CURDIR)/build/compiled
# test/conftest.py says which tests stay on one worker.
PYTEST = .venv-test/bin/python -P -m pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder
PER_TICK_TESTS = test/test_builds.py test/common test/flight test/sim test/world/air \
	test/world/terrain/test_grid.py test/release/test_golden_bags.py -k "not both_builds"
BENCHES ?= stepping latency force load lockstep crowding reactions sweeping debrief school endurance

.PHONY: fly test surveys installs bench validation screenshots lint constraints

fly: .venv/installed
	.venv/bin/hgsim fly --until-landed $(ARGS)

# The tests' emulated headset comes from npm. Without npm they are skipped.
# Two cores take four workers, since three of them wait on the clock for much of their time.
test: build/compiled/built $(if $(shell command -v npm),node_modules/installed)
	$(COMPILED) $(PYTEST) --numprocesses 4 -m "not survey" $(ARGS)
	$(PYTEST) -m "not survey" $(or $(ARGS),$(PER_TICK_TESTS))

surveys: build/compiled/built
	$(COMPILED) $(PYTEST) -m survey $(ARGS)

installs: .venv-test/installed
	$(PYTEST) --dist load test/installs $(ARGS)

bench: build/compiled/built
	@status=0; for bench in $(BENCHES); do \
		$(COMPILED):$(CURDIR)/test .venv-test/bin/python bench/$$bench.py || status=1; \
	done; exit $$status

validation: .venv-test/installed
	cd test && for table in two_body_figures modes figures; do \
		../.venv-test/bin/python -m support.$$table; done

screenshots: .venv-test/installed
	cd test && ../.venv-test/bin/python -m support.screenshots $(abspath $(SITE))

lint: .venv-test/installed node_modules/installed
	.venv-test/bin/ruff format --check .
	.venv-test/bin/ruff check .
	.venv-test/bin/mypy
	.venv-test/bin/lint-imports
	npm run --silent lint

constraints: .venv-test/installed
	.venv-test/bin/uv pip compile setup.py --all-extras --universal --python-version 3.11 \
		--upgrade --no-header --no-annotate --quiet --output-file constraints.txt

node_modules/installed: package-lock.json
	npm ci --no-audit --no-fund --silent
	@touch $@

build/compiled/built: .venv-test/installed $(SOURCES)
	@echo "Compiling, which takes a minute..."
	@rm -rf $(@D)
	@.venv-test/bin/python $(PIP_INSTALL) --no-deps --target $(@D) .
	@touch $@

.venv/installed: PROJECT = .
.venv/installed: $(SOURCES)
.venv-test/installed: PROJECT = --editable '.[test,lint,bench,cluster]'
%/installed: setup.py requirements.txt constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info[:2] <= (3, 13) else \
		"hg_sim needs Python 3.11 to 3.13; name one, as in: make PYTHON=python3.12")'
	@echo "Setting up $*, which takes a few minutes the first time..."
	@$(PYTHON) -m venv $*
	@$*/bin/python $(PIP_INSTALL) $(PROJECT)
	@touch $@
