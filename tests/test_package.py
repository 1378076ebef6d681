import subprocess
import sys
import zipfile
from pathlib import Path

from cooksight.oven.manifest import BUNDLED, GRAPHS

ROOT = Path(__file__).parents[1]
EXTRAS = ["torch", "timm", "onnx", "fastapi", "uvicorn", "safetensors", "diffusers", "transformers"]


def test_the_bundled_model_is_small():
    assert sum((BUNDLED / graph).stat().st_size for graph in (*GRAPHS, "screen.onnx")) <= 6_000_000
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) <= 15_000_000


def test_the_wheel_holds_every_data_file(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.iterdir()
    source = ROOT / "src"
    files = {path.relative_to(source).as_posix() for path in source.rglob("*.*") if path.suffix != ".pyc"}
    assert files <= set(zipfile.ZipFile(wheel).namelist())


def without_extras(*arguments):
    blocked = f"import sys; sys.modules.update(dict.fromkeys({EXTRAS}))"
    script = f"{blocked}; from cooksight.cli import main; main()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)


def test_the_demo_needs_no_extra(tmp_path):
    assert without_extras("demo", "--out", tmp_path).returncode == 0
    assert {"sheet.png", "standard.png", "report.html"} <= {path.name for path in tmp_path.iterdir()}


def test_a_missing_extra_is_one_line_with_the_install_command():
    bench = without_extras("bench")
    assert bench.returncode == 2
    assert len(bench.stderr.splitlines()) == 1
    assert "pip install '.[train]'" in bench.stderr


def test_serving_names_its_extra():
    assert "pip install '.[serve]'" in without_extras("serve").stderr


def test_planning_needs_no_extra_and_illustrating_names_its_own(tmp_path):
    (recipe := tmp_path / "r.md").write_text("1. Dice the onion.")
    assert "diced onion" in without_extras("plan", recipe).stdout
    assert "pip install '.[illustrate]'" in without_extras("illustrate", recipe, "--out", tmp_path).stderr


def test_the_command_line_starts_without_the_heavy_libraries():
    script = "import sys, cooksight.cli; print({'numpy', 'pydantic', 'onnxruntime', 'PIL'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
