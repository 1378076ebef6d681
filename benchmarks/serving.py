"""`cooksight serve` over loopback: an upload beside a plain decode, a refusal, and a stop while pages are open.

Usage: serving.py [PHOTO]. The photo is enlarged to 12 megapixels and given a sensor's noise. Default: a simulated one.
"""

import http.client
import io
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from PIL import Image

from cooksight import images
from cooksight.simulate.cooks import Simulation

BAKE = Simulation(6, 480).bake(14)
FRAMES = [BAKE.film(0, level)[0] for level in np.linspace(0, 0.7, 30).tolist()]


class Oven(BaseHTTPRequestHandler):
    """A camera, and a webhook that notes how long after the last frame it was called."""

    jpegs, place, served, delays = [images.jpeg(frame) for frame in FRAMES], 0, 0.0, []

    def do_GET(self):
        Oven.place, Oven.served = Oven.place + 1, time.perf_counter()
        self.answer(self.jpegs[min(Oven.place, len(FRAMES)) - 1])

    def do_POST(self):
        self.delays.append(time.perf_counter() - Oven.served)
        self.answer(b"")

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def ask(port, method, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    return response.status, response.read()


def milliseconds(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def uploads(port):
    small = images.read(sys.argv[1]) if sys.argv[1:] else FRAMES[0]
    noise = np.random.default_rng(0).normal(0, 3, (3000, 4000, 1)).astype(np.int16)
    photo = images.jpeg((images.resize(small, 4000, 3000) + noise).clip(0, 255).astype(np.uint8), 92)

    def upload():
        assert ask(port, "POST", "/api/previews?dish=croissants", photo)[0] == 200

    def refusal():
        assert ask(port, "POST", "/api/previews", **{"Content-Length": 10**9})[0] == 413

    works = (lambda: Image.open(io.BytesIO(photo)).load(), upload, refusal)
    turns = [[milliseconds(work) for work in works] for _ in range(15)]
    decode, looks, refused = map(statistics.median, zip(*turns, strict=True))
    print(
        f"12 megapixels, {len(photo) / 1e6:.1f} MB: a plain decode {decode:.0f} ms, three looks {looks:.0f} ms", end=""
    )
    print(f" ({looks / decode:.2f}x; the first took {turns[0][1]:.0f} ms). 1 GB is refused in {refused:.1f} ms.")


def stops(port, pages):
    over = threading.Event()

    def page(first):
        over.wait(first)
        while not over.wait(1):
            ask(port, "GET", "/api/cook"), ask(port, "GET", "/api/cook/live.jpg")

    for number in range(pages):
        threading.Thread(target=page, args=(number / pages,), daemon=True).start()
    Oven.delays.clear()
    for _ in range(9):
        Oven.place = 0
        ask(port, "POST", "/api/cook", '{"dish": "croissants"}', **{"Content-Type": "application/json"})
        while json.loads(ask(port, "GET", "/api/cook")[1])["phase"] == "cooking":
            time.sleep(0.5)
    over.set()
    delays = [1000 * delay for delay in Oven.delays]
    print(f"{pages} pages: from the frame to the switch {statistics.median(delays):.0f} ms, at most {max(delays):.0f}")


def main():
    peer = ThreadingHTTPServer(("127.0.0.1", 0), Oven)
    threading.Thread(target=peer.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as scratch:
        url, config = f"http://127.0.0.1:{peer.server_port}/", Path(scratch, "cooksight.toml")
        config.write_text(f'camera = "{url}"\nswitch = "{url}"\ninterval = 0.2\nrecordings = "cooks"\n')
        command = [Path(sys.executable).with_name("cooksight"), "serve", "--config", config, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                port = int(server.stdout.readline().strip("/\n").rpartition(":")[2])
                uploads(port)
                stops(port, 0)
                stops(port, 20)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
