# Every target installs what it needs, into .tools/ (uv) and .venv/ (the rest).
PYTHON ?= python3
unexport PYTHONDONTWRITEBYTECODE
UV := .tools/bin/uv
RUN := $(UV) run --python $(PYTHON)
LAB := $(RUN) --no-default-groups --group lab

.PHONY: demo lab site bench test lowest lint format browser firefox webkit java colab

demo: $(UV)
	@$(LAB) python -c "import cutline as cl; print(cl.report(cl.examples.breast_cancer(), 'demo.html').resolve())"

lab: $(UV)
	$(LAB) jupyter lab --allow-root notebooks/quickstart.ipynb

site: $(UV)
	rm -rf build/site
	$(RUN) --no-default-groups --group site python website/build.py build/site

.PHONY: pictures
pictures: $(UV) browser
	$(RUN) --no-default-groups --group pictures python website/pictures.py $(NAMES)

bench: $(UV) browser
	@$(RUN) --no-default-groups --group bench python benchmarks/table.py $(ROWS)

test: lint browser firefox webkit java colab
	$(RUN) pytest --numprocesses 2 --dist loadfile

# The oldest versions that pyproject.toml allows, in an environment of their own. Today's hosts need a newer IPython,
# ipywidgets, traitlets and pyzmq, so Colab's environment tests the oldest of those.
lowest: browser firefox webkit java colab
	$(UV) venv --clear --python $(PYTHON) .tools/lowest
	$(UV) pip compile --python .tools/lowest --all-extras --no-deps --resolution lowest-direct pyproject.toml \
	$(addprefix --no-emit-package=,ipython ipywidgets traitlets pyzmq) \
	| $(UV) pip install --python .tools/lowest --editable . --group dev --requirements -
	$(UV) run --python .tools/lowest --no-project pytest --numprocesses 2 --dist loadfile

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) --directory src/frontend deno task check

format: $(UV)
	$(RUN) ruff check --fix-only
	$(RUN) ruff format
	$(RUN) python src/frontend/schema/generate.py
	$(RUN) --directory src/frontend deno fmt

# The Chromium on PATH; else Debian's, where we may install it; else Playwright's own.
browser: $(UV)
	@command -v chromium >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release && apt-get update -qq && apt-get install -y -qq chromium; } \
	|| $(RUN) playwright install --with-deps chromium

# GitHub's Ubuntu runners come with Firefox; Debian calls it firefox-esr.
firefox:
	@command -v firefox-esr >/dev/null || command -v firefox >/dev/null \
	|| { apt-get update -qq && apt-get install -y -qq firefox-esr; }

# WebKitGTK's WebDriver, and a virtual screen for it.
webkit:
	@command -v WebKitWebDriver >/dev/null && command -v Xvfb >/dev/null \
	|| { apt-get update -qq && apt-get install -y -qq --no-install-recommends webkit2gtk-driver xvfb; }

# Spark's tests need Java 17 or later.
java:
	@command -v java >/dev/null || { apt-get update -qq && apt-get install -y -qq default-jre-headless; }

# Colab's versions first and cutline after them, as a user installs it there. test_colab.py runs this environment.
# Python 3.13 comes from conda-forge where micromamba is installed, and otherwise from uv.
COLAB_PYTHON := $(if $(shell command -v micromamba),.tools/python3.13/bin/python,3.13)
colab: $(UV) $(filter .tools/%,$(COLAB_PYTHON))
	$(UV) venv --quiet --clear --python $(COLAB_PYTHON) .tools/colab
	$(UV) pip install --quiet --python .tools/colab --requirements tests/colab/requirements.txt
	$(UV) pip install --quiet --python .tools/colab --editable .

.tools/python3.13/bin/python: | $(UV)
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/python3.13 --channel conda-forge python=3.13

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
