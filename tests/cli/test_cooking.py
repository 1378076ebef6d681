import json
import re
import shutil
import signal

import pytest
from PIL import Image

from cooksight.oven.dishes import CORE_WARNING, DISHES
from cooksight.oven.judge import Judge


@pytest.fixture
def photo(cook):
    return cook / "0000.jpg"


def test_preview_writes_every_state_and_a_sheet(run, photo, tmp_path):
    assert run("preview", photo, "--dish", "croissants", "--out", tmp_path / "new").status == 0
    assert {p.name for p in (tmp_path / "new").iterdir()} == {"basic.png", "standard.png", "extended.png", "sheet.png"}
    assert Image.open(tmp_path / "new" / "basic.png").size == Image.open(photo).size


def test_preview_of_one_doneness(run, photo, tmp_path):
    assert run("preview", photo, "--doneness", "0.55", "--out", tmp_path).status == 0
    assert {path.name for path in tmp_path.iterdir()} == {"doneness-0.55.png", "sheet.png"}


def test_watch_prints_json_lines_and_the_stop_last(run, cook):
    watch = run("watch", cook, "--json")
    *frames, stop = watch.events
    assert (watch.status, watch.err) == (0, "")
    assert all({"index", "time", "similarity", "progress", "eta"} <= set(f) and f["event"] == "frame" for f in frames)
    assert (stop["event"], stop["reason"], stop["index"]) == ("stop", "done", len(frames) - 1)


def test_any_other_stop_is_status_3(run, as_folder, frames):
    watch = run("watch", as_folder(frames[:4]), "--interval", 5, "--json")
    assert (watch.status, watch.events[-1]["reason"], watch.events[-1]["time"]) == (3, "source_ended", 15)


def test_an_interrupt_still_ends_with_a_stop_and_a_report(run, cook, tmp_path, monkeypatch):
    see = Judge.see
    monkeypatch.setattr(Judge, "see", lambda *given: signal.raise_signal(signal.SIGINT) or see(*given))
    watch = run("watch", cook, "--json", "--report", tmp_path / "r.html")
    assert (watch.status, watch.events[-1]["reason"]) == (3, "cancelled")
    assert "Cancelled" in (tmp_path / "r.html").read_text()


def test_the_report_is_self_contained_and_keeps_names_as_text(run, as_folder, frames, tmp_path):
    assert run("watch", as_folder(frames, "<img onerror=x>"), "--report", tmp_path / "r.html").status == 0
    page = (tmp_path / "r.html").read_text()
    assert [source[:15] for source in re.findall(r'(?:src|href)="(.*?)"', page)] == ["data:image/jpeg"] * 3
    assert page.count("<polyline") == 2
    assert "&lt;img onerror=x&gt;" in page
    assert "<img onerror" not in page


def test_every_output_for_meat_ends_with_the_core_temperature(run, cook, photo, tmp_path):
    dish = ("--dish", "salmon steak")
    assert run("preview", photo, *dish, "--out", tmp_path).out.endswith(CORE_WARNING + "\n")
    sheet = Image.open(tmp_path / "sheet.png")
    assert (163, 39, 27) in {colour for _, colour in sheet.crop((0, sheet.height - 35, *sheet.size)).getcolors(9999)}
    assert run("watch", cook, *dish, "--report", tmp_path / "r.html").out.endswith(CORE_WARNING + "\n")
    assert (tmp_path / "r.html").read_text().endswith(f"{CORE_WARNING}</p>\n</html>")
    assert run("watch", cook, *dish, "--max-time", "1m", "--json").events[-1]["warning"] == CORE_WARNING


def test_dishes_says_what_each_was_checked_on(run):
    lines = {line.split()[0]: line for line in run("dishes").out.splitlines() if line}
    assert lines["croissants"].endswith("real footage")
    assert lines["calzone"].endswith("simulation only")
    assert [dish["name"] for dish in json.loads(run("dishes", "--json").out)] == list(DISHES)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("preview missing.jpg --out out", "does not exist"),
        ("preview empty.jpg --out out", "is empty"),
        ("preview text.jpg --out out", "not a picture"),
        ("preview cut.jpg --out out", "cut off"),
        ("preview nothing --out out", "not a file"),
        ("preview raw.jpg --out out --dish crosant", "did you mean croissants"),
        ("preview raw.jpg --out out --doneness 55", "from 0"),
        ("preview raw.jpg --out text.jpg", "it is a file"),
        ("preview raw.jpg --out text.jpg/below", "cannot write"),
        ("preview raw.jpg --out out --model nothing", "model.json"),
        ("preview raw.jpg", "--out"),
        ("watch nothing", "no pictures"),
        ("watch missing", "does not exist"),
        ("watch raw.jpg", "one picture"),
        ("watch text.mp4", "not a video"),
        ("watch . --until crispy", "basic, standard, extended"),
        ("watch . --until missing.jpg", "does not exist"),
        ("watch . --interval 0", "interval"),
        ("watch . --interval nan", "interval"),
        ("watch . --max-time 25", "units"),
        ("watch . --rule best", "ladder"),
        ("watch . --report nothing", "is a folder"),
        ("simulate --out out --photos nothing", "no photos"),
        ("simulate --out out --recordings 0", "--recordings"),
        ("train oven nothing --out out", "no recordings"),
        ("export nothing", "model.json"),
        ("bake", "No such command"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, photo, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nothing").mkdir()
    data = photo.read_bytes()
    files = {"raw.jpg": data, "cut.jpg": data[:5000], "empty.jpg": b"", "text.jpg": b"hello", "text.mp4": b"hello"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert run(*arguments.split()).refused(cause)
    assert not (tmp_path / "out").exists()


def test_a_line_end_in_a_name_stays_on_the_one_line(run):
    assert run("watch", "two\nlines").refused(r"two\nlines")


def test_no_output_overwrites_an_input(run, photo, as_folder, frames, tmp_path):
    mine = shutil.copy(photo, tmp_path / "standard.png")
    (tmp_path / "link.html").symlink_to(mine)
    folder = as_folder(frames[:3])
    assert run("preview", mine, "--out", tmp_path).refused("is an input")
    assert run("watch", folder, "--until", mine, "--report", tmp_path / "link.html").refused("is an input")
    assert run("watch", folder, "--report", folder / "frame1.jpg").refused("is an input")
    assert mine.read_bytes() == photo.read_bytes()
