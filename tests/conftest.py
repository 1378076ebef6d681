import json
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import settings

import cooksight
from cooksight import images
from cooksight.cli import main
from cooksight.oven.recordings import Recording
from cooksight.simulate.cooks import Simulation
from cooksight.simulate.demo import write_demo_cook

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test may see the configuration or the cooks of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    for name in ("COOKSIGHT_CONFIG", "MEALIE_URL", "TANDOOR_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HASS_TOKEN", "hass-secret")
    return home


@pytest.fixture(scope="session")
def model():
    return cooksight.load()


@pytest.fixture(scope="session")
def cook(tmp_path_factory):
    """The folder of a simulated cook of croissants."""
    return write_demo_cook(tmp_path_factory.mktemp("cook"))[0]


@pytest.fixture(scope="session")
def truth(cook):
    return Recording.open(cook).doneness()


@pytest.fixture(scope="session")
def frames(cook):
    return [images.read(path, 256) for path in images.pictures_in(cook)]


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "real").is_dir():
        pytest.skip("the real footage, recipes and reference outputs in ../shared are not here")
    return folder


@pytest.fixture(scope="session")
def real(shared):
    return shared / "real"


@pytest.fixture
def as_folder(tmp_path):
    def write(pictures, name="frames"):
        folder = tmp_path / name
        folder.mkdir()
        for index, picture in enumerate(pictures):
            images.write(picture, folder / f"frame{index}.jpg")
        return folder

    return write


@pytest.fixture
def read_tree():
    """Returns a function that maps each path below a directory to its bytes, its link target, or None."""

    def read_entry(path):
        if path.is_symlink():
            return path.readlink()
        return path.read_bytes() if path.is_file() else None

    return lambda directory: {path: read_entry(path) for path in directory.rglob("*")}


@pytest.fixture
def as_video(tmp_path):
    def write(pictures, name="cook.mp4", rate=10, **options):
        with av.open(tmp_path / name, "w", options=options) as container:
            height, width = pictures[0].shape[:2]
            stream = container.add_stream("mpeg4", rate=rate, bit_rate=4_000_000, width=width, height=height)
            for picture in pictures:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
            container.mux(stream.encode())
        return tmp_path / name

    return write


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def events(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, cause):
        return self.status == 2 and len(self.err.splitlines()) == 1 and cause in self.err


@pytest.fixture
def run(monkeypatch, capfd):
    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["cooksight", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Run(ended.value.code or 0, *capfd.readouterr())

    return command


@pytest.fixture
def serve(monkeypatch):
    """Starts a loopback server. `answer` takes a request, and gives a status, a body or its chunks, and headers."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                server.requests.append(self)
                status, body, headers = answer(self)
                with suppress(ConnectionError):
                    self.send_response(status)
                    whole = isinstance(body, bytes)
                    for name, value in (({"Content-Length": len(body)} if whole else {}) | headers).items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    for chunk in [] if self.command == "HEAD" else [body] if whole else body:
                        self.wfile.write(chunk)

            do_GET = do_POST = do_PATCH = do_HEAD = respond  # noqa: N815

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def recordings(tmp_path_factory):
    """Short simulated cooks of 24 dishes. Copy them before a change."""
    folder = tmp_path_factory.mktemp("recordings")
    list(Simulation(size=160, frames=6).write(folder, 24))
    return folder


@pytest.fixture(scope="session")
def vgg(tmp_path_factory):
    """A file of random weights, as torchvision names them."""
    import torch
    from torchvision.models import vgg

    torch.manual_seed(0)
    features = vgg.make_layers(vgg.cfgs["D"])
    for layer in features:
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight)
    torch.save(features.state_dict(prefix="features."), path := tmp_path_factory.mktemp("vgg") / "vgg.pth")
    return path


@pytest.fixture(scope="session")
def inception(tmp_path_factory):
    """A file of random weights in the layout of the standard FID network."""
    import torch
    from torchvision.models import Inception3

    torch.manual_seed(0)
    network = Inception3(1008, aux_logits=False, init_weights=False)
    for layer in network.modules():
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight)
    torch.save(network.state_dict(), path := tmp_path_factory.mktemp("inception") / "inception.pth")
    return path


@pytest.fixture
def as_pairs(tmp_path):
    """Writes a set in the pix2pix layout: edges on the left, and colours on the right."""

    def write(name, **counts):
        rng = np.random.default_rng(len(name))
        for part, count in counts.items():
            (tmp_path / name / part).mkdir(parents=True)
            for number in range(count):
                photo = images.resize(rng.integers(256, size=(3, 3, 3), dtype=np.uint8), 64, 64)
                both = np.hstack([255 * (photo // 64 % 2), photo])
                images.write(both, tmp_path / name / part / f"{number}_AB.jpg")
        return tmp_path / name

    return write


@pytest.fixture
def as_album(tmp_path):
    """Writes what `illustrate` would for a recipe, with plain colours for pictures."""

    def write(source, shade=0):
        plan, folder = cooksight.plan_recipe(source), tmp_path / "album"
        folder.mkdir(exist_ok=True)
        plan.write(folder)
        for step in range(1, len(plan.steps) + 1):
            images.write(np.full((32, 32, 3), (40 * step % 256, shade, 0), np.uint8), folder / f"step-{step:02}.png")
        return folder

    return write


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Gives a backbone's stock pipeline, and the folder that it is saved in."""
    from tiny_models import MAKERS

    @cache
    def make(name):
        pipeline, folder = MAKERS[name](), tmp_path_factory.mktemp(name)
        pipeline.save_pretrained(folder)
        pipeline.set_progress_bar_config(disable=True)
        return pipeline, folder

    return make
