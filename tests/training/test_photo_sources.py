import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import torch

from cooksight import CooksightError, images
from cooksight.oven.manifest import BUNDLED
from cooksight.simulate.library import Entry, read_library
from cooksight.training import food_masks
from cooksight.training.food_masks import GRID, food_chances
from cooksight.training.photo_sources import Listed, Source, gather, sources


@pytest.fixture
def host(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_photos_download_into_a_library_and_a_failure_loses_nothing(tmp_path, host, cook):
    (tmp_path / "a/b/c").mkdir(parents=True)
    images.write(images.read(cook / "0000.jpg"), tmp_path / "a/b/c/面包 #1.webp")
    listed = [Listed("1.jpg", "raw", "bread", "面包 #1.webp"), Listed("2.jpg", "raw", "bread", "gone.jpg")]
    out = tmp_path / "library"
    with pytest.raises(CooksightError, match=r"cannot download .*gone\.jpg"):
        gather([Source("set", "a/b", "c", "MIT", "", listed)], out, None, print, host)
    assert [path.name for path in (out / "set").iterdir()] == ["1.jpg"]
    gather([Source("set", "a/b", "c", "MIT", "", listed[:1])], out, None, print, host)
    assert read_library(out) == [Entry(out / "set/1.jpg", "raw", "bread")]
    assert images.read(out / "set/1.jpg").shape == (384, 384, 3)


def test_the_model_card_credits_every_source():
    card = (BUNDLED / "MODEL_CARD.md").read_text("utf-8")
    for source in sources():
        assert f"{source.repository}) | {source.credit} | {source.licence} | {len(source.photos)} |" in card


def test_the_probe_finds_food_away_from_the_middle():
    food = torch.zeros(12, GRID, GRID)
    food[:, 7:17, 7:17] = 1
    food[0] = food[0].roll(-7, 0)
    features = food.flatten(1)[..., None] * 2 + torch.randn(12, GRID * GRID, 16, generator=torch.manual_seed(0)) / 2
    assert ((food_chances(features, torch.ones(12, dtype=bool)) > 0.5) == food).float().mean() > 0.98


def test_a_missing_mask_is_written_and_an_existing_one_is_kept(tmp_path, frames, monkeypatch):
    entries = [Entry(tmp_path / f"{name}.jpg") for name in "ab"]
    for entry in entries:
        images.write(images.shrink(frames[0], 32), entry.path)
    entries[0].mask_path.write_text("mine")
    monkeypatch.setattr(food_masks, "patch_features", lambda *_: None)
    monkeypatch.setattr(food_masks, "food_chances", lambda *_: torch.ones(2, GRID, GRID))
    food_masks.write_masks(entries, print)
    assert entries[0].mask_path.read_text() == "mine"
    assert images.read(entries[1].mask_path).all()
