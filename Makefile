# make ontology [LOG=clicks.csv] [TAXONOMY=file] [ENTITIES=file] [CONFIG=file] [OUT=folder]
# make test
# make bench DATA=folder [ONLY="build mine"] [SPACY_PYTHON=python]

LOG ?= $(if $(CONFIG),,$(EXAMPLE))
OUT ?= $(if $(filter $(EXAMPLE),$(LOG)),ontology-example,ontology)
DATA ?= ../shared/data
# On Linux, PyPI's torch brings gigabytes of CUDA. TORCH_INDEX=https://download.pytorch.org/whl/cpu avoids that.
TORCH_INDEX ?=

EXAMPLE := examples/shop/clicks.csv
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check

# DGL has wheels for Python 3.10 to 3.12 only.
SUPPORTED := import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 12))
PYTHON ?= $(shell for python in python3 python3.12 python3.11 python3.10 python \
	"$${PYENV_ROOT:-$$HOME/.pyenv}"/versions/3.1[012]*/bin/python "$$(uv python find '>=3.10,<3.13' 2>/dev/null)"; \
	do "$$python" -c '$(SUPPORTED)' 2>/dev/null && echo "$$python" && break; done)

define new_environment
@"$(PYTHON)" -c '$(SUPPORTED)' 2>/dev/null || { \
	echo "GIANT needs Python 3.10, 3.11 or 3.12, because DGL has no wheels for others."; \
	echo "Install one (uv python install 3.12, pyenv install 3.12, or python.org), or name it: make PYTHON=/path/to/python"; \
	exit 2; }
"$(PYTHON)" -m venv $(@D)
endef
install_torch = $(@D)/bin/python $(INSTALL) -c constraints.txt $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) torch

# The environment of each benchmark's peer. SPACY_PYTHON names one that has spaCy's models already.
PEER_build := .venv-peers/installed
PEER_mine := $(if $(SPACY_PYTHON),,.venv-peers/spacy-models)
PEER_tagging := .venv-peers-tagging/installed
PEER_topics := .venv-peers-topics/installed
PEER_embeddings := .venv-peers-embeddings/installed

.PHONY: ontology test bench constraints

ontology: .venv/installed
	$(BIN)/giant build $(LOG) --out "$(OUT)" $(if $(TAXONOMY),--taxonomy "$(TAXONOMY)") \
		$(if $(ENTITIES),--entities "$(ENTITIES)") $(if $(CONFIG),--config "$(CONFIG)")
	@$(BIN)/giant show "$(OUT)" --top 5
	@echo
	@echo "Try next:"
	@echo "  $(BIN)/giant serve $(OUT)    review it in a browser"
	@echo "  $(BIN)/giant export $(OUT) --format csv -o nodes.csv"
	@echo "  make ontology LOG=your-clicks.csv    a file with a query and a title on each row"

test: .venv/installed-for-tests
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

bench: .venv/installed-for-tests $(foreach part,$(or $(ONLY),build mine tagging topics embeddings),$(PEER_$(part)))
	$(BIN)/python -m pipelines.bench "$(DATA)" $(if $(ONLY),--only $(ONLY))

constraints:
	uv pip compile setup.cfg --all-extras --universal --python-version 3.10 --no-annotate --no-header \
		--constraint pipelines/pins.txt -o constraints.txt

.venv/installed: setup.cfg constraints.txt
	@echo "Installing GIANT into .venv. The first time, this takes a few minutes."
	$(new_environment)
	$(install_torch)
	$(BIN)/python $(INSTALL) -c constraints.txt -e .
	@touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/python $(INSTALL) -c constraints.txt -e ".[dev,dask,hanlp,topics,wordnet]"
	@touch $@

.venv-peers/installed: pipelines/peers/requirements.txt
	$(new_environment)
	$(install_torch)
	$(@D)/bin/python $(INSTALL) -r $<
	@touch $@

.venv-peers/spacy-models: .venv-peers/installed
	$(@D)/bin/python -m spacy download en_core_web_sm
	$(@D)/bin/python -m spacy download zh_core_web_sm
	@touch $@

.venv-peers-%/installed: pipelines/peers/%.txt
	$(new_environment)
	$(if $(filter embeddings,$*),$(install_torch))
	$(@D)/bin/python $(INSTALL) -r $<
	@touch $@
