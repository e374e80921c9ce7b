# Every target creates .venv if it is missing. README.md gives the same steps without make.
PYTHON ?= python3
PORT ?= 8000
BRANCH ?= main
export PYODIDE_DIR ?= _build/pyodide
BIN := .venv/bin
ENV := .venv/.installed
# MASTERS=DIR names the masters' folder, if it is not coursework/.
WITH_MASTERS = $(if $(MASTERS),--masters="$(MASTERS)")

.PHONY: book test test-cells pyodide lint serve lab notebooks chapter screenshots pdf slides bench \
	solutions repository rehearse-colab rehearse-binder rehearse-install clean

book: $(ENV)  ## Execute every chapter and write the site to _build/html
	$(BIN)/python -m tools.book $(if $(filter-out 0,$(SELF_CONTAINED)),--self-contained "$(PYODIDE_DIR)")

$(ENV): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 13) or sys.exit("The course needs Python 3.11 to 3.13. Try: make PYTHON=python3.13")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

test: book  ## Run every test, those of the built site included
	$(BIN)/python -m tools.browser
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadgroup \
		--no-loadscope-reorder $(WITH_MASTERS)

test-cells: book  ## Run every cell of every page in a browser; `test` takes a sample
	test -f "$(PYODIDE_DIR)/pyodide-lock.json" || $(MAKE) pyodide
	$(BIN)/python -m tools.browser
	EVERY_PAGE=1 $(BIN)/python -m pytest -n 2 --dist load tests/running/test_cells.py \
		tests/running/test_lite.py $(WITH_MASTERS)

pyodide: $(ENV)  ## Fetch Pyodide from its makers, for the tests or for SELF_CONTAINED=1
	$(BIN)/python -m tools.runtime fetch "$(PYODIDE_DIR)"

lint: $(ENV)  ## Style, types and the package's layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

serve: $(ENV)  ## Show the site, building it first if there is none
	test -f _build/html/index.html || $(BIN)/python -m tools.book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

lab: $(ENV)  ## Open the notebooks in JupyterLab
	$(BIN)/jupyter lab notebooks

notebooks: $(ENV)  ## Regenerate notebooks/ from the chapters and the assignments
	$(BIN)/python -m tools.notebooks $(WITH_MASTERS)

chapter: $(ENV)  ## Build one page alone: make chapter CH=07
	$(BIN)/python -m tools.book --only "$(CH)"

screenshots: chapter  ## Photograph that page: make screenshots CH=07
	$(BIN)/python -m tools.screenshots "$(CH)"

pdf: $(ENV)  ## The whole book through LaTeX
	$(BIN)/python -m tools.pdf

slides: $(ENV)  ## The lectures, for a browser and for PowerPoint, in _build/slides
	$(BIN)/python -m tools.slides

solutions: $(ENV)  ## The staff's solutions to the unsolved exercises, in _build/solutions
	$(BIN)/python -m tools.solutions $(WITH_MASTERS)

bench: $(ENV)  ## Speed beside the peers: make bench, or make bench AREA=ridge
	$(BIN)/python -m benchmarks $(AREA) $(WITH_MASTERS)

repository: $(ENV)  ## Set the address: make repository URL=https://github.com/OWNER/NAME, or GitLab's
	$(BIN)/python -m tools.repository "$(URL)" --branch "$(BRANCH)" --pages "$(PAGES)" $(WITH_MASTERS)

rehearse-colab rehearse-binder rehearse-install: $(ENV)  ## See docs/publishing.md
	$(BIN)/python -m tools.rehearsal $(@:rehearse-%=%)

clean:
	rm -rf _build
