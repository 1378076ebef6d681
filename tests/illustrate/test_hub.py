import hashlib
import json
import os
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest

COMMIT = "a" * 40


@pytest.fixture
def hub(serve, tiny, tmp_path):
    """Runs the CLI against a stand-in for the Hub, which has the tiny klein under the real one's name."""
    folder = tiny("klein")[1]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    files |= {"flux-2-klein-4b.safetensors": b"twice", "tokenizer/unread.bin": bytes(110_000_000)}
    hashes = {name: hashlib.sha1(data).hexdigest() for name, data in files.items()}

    def answer(request):
        path = unquote(urlsplit(request.path).path)
        if "FLUX.1-dev/resolve" in path:  # anyone may list a gated model's files
            return 401, b"{}", {"X-Error-Code": "GatedRepo"}
        if "FLUX" not in path:
            return 404, b"{}", {"X-Error-Code": "RepoNotFound"}
        if "/tree/" in path:
            tree = [{"type": "file", "path": name, "size": len(files[name]), "oid": hashes[name]} for name in files]
            return 200, json.dumps(tree).encode(), {}
        if path.startswith("/api/"):
            return 200, json.dumps({"id": "klein", "sha": COMMIT}).encode(), {}
        name = path.partition(f"/resolve/{COMMIT}/")[2]
        return 200, files[name], {"ETag": hashes[name], "X-Repo-Commit": COMMIT}

    server = serve(answer)
    (tmp_path / "r.md").write_text("1. Dice the onion.")

    def run(*options):
        clean = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment = clean | {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / "home"), "NO_PROXY": "127.0.0.1"}
        command = [sys.executable, "-c", "from cooksight.cli import main; main()", "illustrate", "r.md", "--out", "out"]
        return subprocess.run(
            [*command, "--size", "32", *options], env=environment, cwd=tmp_path, capture_output=True, text=True
        )

    return run, server


def test_the_default_model_is_announced_downloaded_once_and_then_used_offline(hub):
    run, server = hub
    first = run()
    assert first.returncode == 0, first.stderr
    assert first.stderr.index("GB of memory") < first.stderr.index("Downloading 0.1 GB")
    assert not any("flux-2-klein-4b.safetensors" in request.path for request in server.requests)
    asked = len(server.requests)
    assert run("--redo", "1").returncode == 0
    assert len(server.requests) == asked


@pytest.mark.parametrize(("model", "advice"), [("dev", "hf auth login"), ("no/such", "found no folder")])
def test_a_gated_or_missing_model_is_one_line(hub, tmp_path, model, advice):
    result = hub[0]("--model", model)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1), result.stderr
    assert advice in result.stderr
    assert not list((tmp_path / "out").iterdir())
