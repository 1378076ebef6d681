"""Each job by the command line, Python and HTTP, on small and large simulated inputs. For Linux."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import httpx

COOKSIGHT = str(Path(sys.executable).with_name("cooksight"))
JOBS = {
    "--help": None,
    "demo --out out": None,
    "preview cook/0000.jpg --out out": "c.load().preview('cook/0000.jpg')",
    "preview 12mp.jpg --out out": "c.load().preview('12mp.jpg')",
    "preview 48mp.jpg --out out": "c.load().preview('48mp.jpg')",
    "watch cook": "list(c.watch('cook'))",
    "watch 1000 --until 1 --json --report out/report.html": "list(c.watch('1000', until=1.0))",
    "watch hour.mp4 --until 1": "list(c.watch('hour.mp4', until=1.0))",
    "simulate --out out": None,
    "plan 3-steps.md": "c.plan_recipe('3-steps.md')",
    "plan 100-steps.md": "c.plan_recipe('100-steps.md')",
    "plan 100-steps.html": "c.plan_recipe('100-steps.html')",
    "write 100-steps.md --to out/rice.cook": "c.write_recipe('100-steps.md', 'out/rice.cook')",
    "write 100-steps.md --to out/rice.pdf": "c.write_recipe('100-steps.md', 'out/rice.pdf')",
    "train oven cooks --steps 100 --out out": None,
}
"""Each command, and the same from Python."""
BARE = {
    "--help": "import typer",
    "preview 12mp.jpg --out out": """
import cv2, numpy, onnxruntime, pillow_heif, typer
from pydantic import BaseModel
from PIL import Image
photo = Image.open("12mp.jpg")
photo.thumbnail((1024, 1024), reducing_gap=1)
for name in ("basic", "standard", "extended"):
    photo.save(f"{name}.png", compress_level=1)
sheet = Image.new("RGB", (1760, 455))
for place in range(4):
    sheet.paste(photo.resize((420, 315)), (16 + 436 * place, 56))
sheet.save("sheet.png", compress_level=1)
""",
}
"""The least that a script could do: the same libraries, the same photo and files of the same size."""


def make_inputs(folder: Path) -> None:
    import av
    from PIL import Image

    from cooksight import images
    from cooksight.simulate.cooks import Simulation

    (cook,) = Simulation(7, size=480, frames=60).write(folder, 1)
    cook.rename(folder / "cook")
    list(Simulation(8, size=160, frames=8).write(folder / "cooks", 16))
    (folder / "cooksight.toml").write_text('recordings = "kept"\nrecipes = "shelf"\n')
    frames = images.pictures_in(folder / "cook")
    Image.open(frames[0]).resize((4000, 3000)).save(folder / "12mp.jpg")
    Image.open(frames[0]).resize((8000, 6000)).save(folder / "48mp.jpg")
    (folder / "1000").mkdir()
    for index in range(1000):
        os.link(frames[index // 50], folder / "1000" / f"{index}.jpg")
    for count in (3, 100):
        steps = ["Dice the onions and leeks.", "Fry them in the butter.", "Stir in the rice, then add the stock."] * 34
        foods = "- 2 onions\n- 1 leek\n- 30 g butter\n- 200 g rice\n- 1 l stock\n"
        method = "".join(f"{place}. {step}\n" for place, step in enumerate(steps[:count], 1))
        (folder / f"{count}-steps.md").write_text(f"# Rice\n## Ingredients\n{foods}## Method\n{method}")
        data = json.dumps({"@type": "Recipe", "name": "Rice", "recipeInstructions": steps[:count]})
        page = f'<script type="application/ld+json">{data}</script>' + "<p>A reader's comment.</p>" * 500 * count
        (folder / f"{count}-steps.html").write_text(page)
    # An hour: twenty stretches of two seconds, as a camera would encode them, each ninety times over.
    with av.open(folder / "short.mp4", "w") as video:
        options = {"preset": "veryfast", "g": "50", "sc_threshold": "0"}
        stream = video.add_stream("libx264", rate=25, width=1920, height=1080, options=options)
        for path in frames[:20]:
            frame = av.VideoFrame.from_image(Image.open(path).resize((1920, 1080))).reformat(format="yuv420p")
            for _ in range(50):
                frame.pts = None
                video.mux(stream.encode(frame))
        video.mux(stream.encode())
    with av.open(folder / "short.mp4") as short, av.open(folder / "hour.mp4", "w") as hour:
        stream, packets = hour.add_stream_from_template(short.streams.video[0]), list(short.demux())[:-1]
        for place in range(20 * 90):
            for old in packets[place // 90 * 50 :][:50]:
                shift, new = round(2 * (place - place // 90) / old.time_base), av.Packet(bytes(old))
                new.pts, new.dts, new.time_base, new.stream = old.pts + shift, old.dts + shift, old.time_base, stream
                new.is_keyframe = old.is_keyframe
                hour.mux(new)


def measure(command: list[str], folder: str) -> tuple[float, float]:
    shutil.rmtree(Path(folder, "out"), ignore_errors=True)
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 3), command
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, because a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, folder], check=True)
        command = [COOKSIGHT, "serve", "--config", "cooksight.toml", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                web = httpx.Client(base_url=server.stdout.readline().strip(), timeout=60, trust_env=False)
                for line, call in JOBS.items():
                    report(line, call, web, folder)
            finally:
                server.terminate()
        for lesson in map(json.loads, Path(folder, "out/training/log.jsonl").read_text().splitlines()):
            print(f"  {lesson['lesson']}: {lesson['step'] / lesson['seconds']:.1f} steps a second")


def report(line: str, call: str | None, web: httpx.Client, folder: str) -> None:
    bare = BARE.get(line)
    commands = [[COOKSIGHT, *line.split()], *([[sys.executable, "-c", bare]] if bare else [])]
    runs = [[measure(command, folder) for command in commands] for _ in range(7 if bare else 1)]
    (seconds, megabytes), *others = (map(statistics.median, zip(*each)) for each in zip(*runs))  # noqa: B905
    figures = [f"{seconds / next(each):.2f}x a bare script" for each in others]
    figures += [f"{from_python(call, folder):.3f} s from Python"] if call else []
    figures += [f"{took:.3f} s by HTTP"] if (took := by_http(line, web, folder)) else []
    print(f"{line:54}{seconds:7.2f} s{megabytes:6.0f} MB  {', '.join(figures)}", flush=True)


def by_http(line: str, web: httpx.Client, folder: str) -> float | None:
    """The second request, for the jobs that the server does."""
    job, file, *_ = *line.split(), ""

    def upload() -> httpx.Response:
        route = "api/previews" if job == "preview" else f"api/recipes?file={file}"
        return web.post(route, content=Path(folder, file).read_bytes()).raise_for_status()

    if line.endswith(".pdf"):
        (name,) = upload().json()["names"]
        return timeit.repeat(lambda: web.get(f"api/recipes/{name}/pdf").raise_for_status(), number=1, repeat=2)[1]
    return timeit.repeat(upload, number=1, repeat=2)[1] if job in ("preview", "plan") else None


def from_python(call: str, folder: str) -> float:
    """The second call in a process, when the libraries and the model are loaded."""
    script = f"import cooksight as c, timeit; print(timeit.repeat(lambda: {call}, number=1, repeat=2)[1])"
    return float(subprocess.check_output([sys.executable, "-c", script], cwd=folder))


if __name__ == "__main__":
    make_inputs(Path(sys.argv[1])) if len(sys.argv) > 1 else main()
