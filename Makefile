PYTHON ?= python3
BIN := .venv/bin
KERNEL_TESTS := $(addprefix tests/,borgelt data fuzz measures mining reading results sklearn \
	analysis/test_classifying.py analysis/test_recommender.py)
# Between them, these reach every kernel.
ORACLE_TESTS := $(addprefix tests/,kernels data measures/test_catalogue.py borgelt/test_text.py \
	mining/test_itemsets.py mining/test_rules.py mining/test_utility.py \
	mining/test_large.py::test_every_miner_equals_brute_force \
	reading/test_lines.py reading/test_numbering.py \
	results/test_deriving.py results/test_judging.py results/test_using.py \
	analysis/test_classifying.py analysis/test_recommender.py \
	mining/test_sequences.py results/test_sequence_judging.py)

.PHONY: demo test test-oldest lint docs bench

demo: .venv/run
	@mkdir -p build
	$(BIN)/python examples/shop.py build/shop.html

test: .venv/dev
	$(BIN)/pytest -n auto --dist loadgroup
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n auto $(KERNEL_TESTS)
	BASKETRY_PLAIN_NUMBA=1 $(BIN)/pytest $(ORACLE_TESTS)

# The tests again, on the oldest version of each library that pyproject.toml allows.
test-oldest: .venv/dev
	$(BIN)/uv venv --clear --quiet --python $(BIN)/python .venv-oldest
	$(BIN)/uv pip install --quiet --python .venv-oldest --resolution lowest-direct --editable ".[all]"
	$(BIN)/uv pip install --quiet --python .venv-oldest --group dev
	.venv-oldest/bin/pytest -n auto --dist loadgroup

lint: .venv/dev docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python .ci/structure.py
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings

docs: .venv/docs
	$(BIN)/mkdocs build --strict

# DATA is a folder of FIMI files with a workloads.tsv. Without it, the data is generated.
# SEQUENCES is the same with SPMF files.
# TABLES is a folder of CSV files to classify. Without it, scikit-learn's own sets are used.
bench: .venv/bench
	$(BIN)/basketry warmup
	$(BIN)/python -m benchmarks.race $(DATA) --chart build/speed.svg
	$(BIN)/python -m benchmarks.race $(DATA) --scale 1.2 --skip mlxtend
	$(BIN)/python -m benchmarks.race $(DATA) --apriori --limit 5
	$(BIN)/python -m benchmarks.race --shapes --skip mlxtend
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.features
	$(BIN)/python -m benchmarks.commands $(firstword $(wildcard $(DATA)/retail.dat*))
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.reading --shuffled --alone
	$(BIN)/python -m benchmarks.rules_at_work $(DATA)
	$(BIN)/python -m benchmarks.classifiers $(TABLES)
	$(BIN)/python -m benchmarks.classifiers --shapes
	$(BIN)/python -m benchmarks.recommending $(DATA)
	$(BIN)/python -m benchmarks.tracking $(DATA)
	$(BIN)/python -m benchmarks.sequences $(SEQUENCES)
	$(if $(SEQUENCES),$(BIN)/python -m benchmarks.next_event $(wildcard $(SEQUENCES)/bms1.* $(SEQUENCES)/fifa.*))
	$(BIN)/python -m benchmarks.report

# A .venv that the user made is kept, but its pip may be too old for dependency groups.
.venv/base:
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1"
	touch $@

.venv/dev: pyproject.toml | .venv/base
	$(BIN)/pip install --quiet --editable ".[all]" --group dev
	touch $@

.venv/run: pyproject.toml | .venv/base
	$(BIN)/pip install --quiet --editable ".[viz]"
	touch $@

.venv/docs: pyproject.toml | .venv/base
	$(BIN)/pip install --quiet --group docs
	touch $@

.venv/bench: .venv/dev
	$(BIN)/pip install --quiet --group bench
	touch $@
