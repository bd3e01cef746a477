# Every target first creates the conda environment in .env if it is missing or out of date.
ENV := $(CURDIR)/.env
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
JOBS ?= 2
RUN := env PATH="$(ENV)/bin:$$PATH" CONDA_PREFIX="$(ENV)" ROOTSYS="$(ENV)" PYTHONPATH= PYTHONNOUSERSITE=1
# A file stays in one process, with its fixtures. Files go in their order, which keeps the shared workers warm.
PYTEST := python -m pytest -n $(JOBS) --dist loadfile --no-loadscope-reorder --max-worker-restart 0

.PHONY: env demo test test-quick lint bench docs

env: .env/ready

.env/ready: environment.yml pyproject.toml setup.py
	@test -n "$(CONDA)" || { echo "No conda, mamba or micromamba found; install one, such as Miniforge." >&2; exit 1; }
	rm -rf .env
	"$(CONDA)" env create --yes --quiet --prefix "$(ENV)" --file environment.yml
	$(RUN) python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: env
	$(RUN) tmvacv run data/higgs.yml -o runs/demo -j $(JOBS)

test: env
	$(RUN) $(PYTEST)

# About a minute: every test that is not marked slow.
test-quick: env
	$(RUN) $(PYTEST) -m "not slow"

# About an hour and a half, on an otherwise idle machine. BENCHMARKS=fits runs one part.
BENCHMARKS ?= fits studies analysis classifiers reading scoring conversions coordinator
bench: env
	set -e; for name in $(BENCHMARKS); do $(RUN) python benchmarks/$$name.py; done

docs: env
	$(RUN) python docs/reference/generate.py

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

# Needs root, and Slurm's programs; slurm.sh names them.
.PHONY: test-cluster
test-cluster: env
	$(RUN) tests/execution/dask/slurm.sh python -m pytest tests/execution/dask/on_slurm.py

# The oldest and the newest supported ROOT, each in an environment of its own.
ROOTS ?= 6.30 6.40
ENVS ?= $(CURDIR)/.envs
within = env PATH="$(1)/bin:$$PATH" CONDA_PREFIX="$(1)" ROOTSYS="$(1)" PYTHONPATH= PYTHONNOUSERSITE=1

.PHONY: test-roots test-install
.PRECIOUS: $(ENVS)/root-%/ready

test-roots: $(ROOTS:%=test-root-%)

test-root-%: $(ENVS)/root-%/ready
	$(call within,$(<D)) python -m pip install --quiet --no-build-isolation --editable ".[onnx]"
	$(call within,$(<D)) $(PYTEST) $(TESTS)

# ROOT decides the version of Python. uproot and onnxruntime are left to pip, as conda-forge lags behind the newest one.
$(ENVS)/root-%/ready: environment.yml
	rm -rf "$(@D)" && mkdir -p "$(ENVS)"
	sed -e 's/root_base=.*/root_base=$*/' -e 's/- python=.*/- python>=3.11/' -E -e '/- (uproot|onnxruntime)/d' $< > "$(@D).yml"
	"$(CONDA)" env create --yes --quiet --prefix "$(@D)" --file "$(@D).yml"
	touch $@

# The oldest Python, and the oldest version of each dependency that pyproject.toml allows. The tools of the tests, and
# what the dependencies need themselves, are the newest that go with those. scikit-learn is the oldest that we import.
.PHONY: test-lowest
test-lowest: $(ENVS)/lowest/ready
	$(call within,$(<D)) $(PYTEST) $(TESTS)

OLDEST_PYTHON := $(shell sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)
$(ENVS)/lowest/ready: pyproject.toml
	rm -rf "$(@D)"
	"$(CONDA)" create --yes --quiet --prefix "$(@D)" --override-channels --channel conda-forge \
		root_base=6.38 cxx-compiler python=$(OLDEST_PYTHON) uv
	$(call within,$(@D)) uv pip compile --quiet --python "$(@D)" --all-extras --resolution lowest-direct pyproject.toml \
		--output-file "$(@D)/lowest.txt"
	$(call within,$(@D)) uv pip install --quiet --python "$(@D)" --requirements "$(@D)/lowest.txt" --group test --editable . \
		"scikit-learn==1.6.*"
	touch $@

# The last commit, from a wheel and from a git URL, by pip on top of an environment that holds only ROOT.
test-install: env $(ENVS)/bare/ready
	$(RUN) TMVACV_BARE_ROOT="$(ENVS)/bare" python -m pytest tests/project/installation.py

$(ENVS)/bare/ready:
	rm -rf "$(@D)"
	"$(CONDA)" create --yes --quiet --prefix "$(@D)" --override-channels --channel conda-forge root_base=6.38 python=3.12
	touch $@

# HTCondor's client tools, in an environment of their own. They run dry, and contact no pool.
.PHONY: test-htcondor
test-htcondor: env $(ENVS)/htcondor/ready
	$(RUN) TMVACV_HTCONDOR="$(ENVS)/htcondor" python -m pytest tests/execution/dask/on_htcondor.py

$(ENVS)/htcondor/ready:
	rm -rf "$(@D)"
	"$(CONDA)" create --yes --quiet --prefix "$(@D)" --override-channels --channel conda-forge htcondor-utils
	touch $@
