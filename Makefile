PYTHON ?= python3
BIN := .venv/bin

PEERS := chromium libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core mosquitto python3-gi gir1.2-gst-rtsp-server-1.0 gstreamer1.0-plugins-good gstreamer1.0-plugins-ugly
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo test peers lint model

demo: .venv/.plain
	$(BIN)/cooksight demo --out demo

test: .venv/.everything peers
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# The broker, RTSP server and browser that the tests start. Where they cannot be installed, their tests skip.
peers:
	-@! command -v apt-get >/dev/null || dpkg --status $(PEERS) >/dev/null 2>&1 || \
		{ $(SUDO) apt-get update -qq; $(SUDO) apt-get install -qq --no-install-recommends $(PEERS); }

lint: .venv/.everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# PHOTOS=DIR takes the photos from a folder of copies and saves the download. OTHERS=DIR rebuilds the screen too.
model: .venv/.everything
	$(BIN)/cooksight train bundled --out runs/bundled $(if $(PHOTOS),--photos "$(PHOTOS)") $(if $(OTHERS),--others "$(OTHERS)")
	cd runs/bundled/model && cp model.json weights.safetensors *.onnx ../../../src/cooksight/oven/bundled/

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.plain: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.everything: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[all,dev]'
	touch $@
