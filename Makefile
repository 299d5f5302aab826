PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint generated benchmark

demo: $(VENV)/.with-core
	$(BIN)/grade submissions

test: $(VENV)/.with-test
	$(BIN)/pytest -q -n auto -rs $(PYTEST_FLAGS)

lint: $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generated: $(VENV)/.with-core
	$(BIN)/python -m scripts.generate

benchmark: $(VENV)/.with-benchmark
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.training

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter-out core,$*),[$*])"
	$(BIN)/python -m compileall -q grader reference
	touch $@
