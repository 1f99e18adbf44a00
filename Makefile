# Each target makes the environment that it needs, from the versions in constraints.txt.
PYTHON ?= python3
ARGS ?=

# Left over from another environment's ROS, these would point this one at the wrong libraries.
unexport PYTHONPATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: fly test validation screenshots lint constraints

fly: .venv/installed
	.venv/bin/hgsim fly --until-landed $(ARGS)

test: .venv-test/installed
	.venv-test/bin/python -m pytest $(ARGS)

validation: .venv-test/installed
	cd test && ../.venv-test/bin/python -m support.figures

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

.venv-test/installed: EXTRAS = [test,lint]
%/installed: setup.py constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info[:2] <= (3, 13) else \
		"hg_sim needs Python 3.11 to 3.13; name one, as in: make PYTHON=python3.12")'
	@echo "Setting up $*, which takes a minute or two the first time..."
	@$(PYTHON) -m venv $*
	@$*/bin/python -m pip install --quiet --disable-pip-version-check \
		--constraint constraints.txt --editable '.$(EXTRAS)'
	@touch $@
