import os
import sys
import time
from contextlib import closing

import cv2
import numpy as np
import pytest
from peers import free_port, until

from cooksight import CooksightError, images
from cooksight.devices.cameras import open_camera


def shows(camera, frame):
    try:
        return np.abs(camera.picture(1).astype(int) - frame).mean() < 6
    except CooksightError:
        return False


def picture_of(source):
    with closing(open_camera(source, "hass-secret")) as camera:
        return camera.picture(10)


def test_rtsp_gives_the_newest_frame_and_reconnects(rtsp, frames):
    with closing(open_camera(rtsp.url)) as camera:
        until(lambda: shows(camera, frames[0]))
        rtsp.show(frames[-1])
        time.sleep(3)  # a stream that was not drained would now give a picture from before
        assert shows(camera, frames[-1])
        rtsp.stop()
        until(lambda: camera.trouble)
        rtsp.show(frames[0])
        rtsp.start()
        until(lambda: shows(camera, frames[0]))


@pytest.mark.parametrize("lengths", [True, False])
def test_mjpeg_gives_the_newest_frame_and_reconnects(serve, frames, lengths):
    view = [frames[0]]

    def parts():
        while view[0] is not None:
            jpeg = images.jpeg(view[0])
            yield b"\r\n--cut\r\nContent-Type: image/jpeg\r\n%b\r\n%b" % (
                b"Content-Length: %d\r\n" % len(jpeg) * lengths,
                jpeg,
            )
            time.sleep(0.02)

    server = serve(lambda _: (200, parts(), {"Content-Type": "multipart/x-mixed-replace;boundary=cut"}))
    with closing(open_camera(server.url + "/stream")) as camera:
        until(lambda: shows(camera, frames[0]))
        view[0] = frames[-1]
        time.sleep(1)
        assert shows(camera, frames[-1])
        assert len(server.requests) == 1
        view[0] = None
        until(lambda: camera.trouble)
        view[0] = frames[0]
        until(lambda: shows(camera, frames[0]))


def test_a_snapshot_is_fetched_only_when_wanted_and_an_esp32_is_flushed(camera):
    picture_of(camera.url + "/api/oven/latest.jpg")
    assert len(camera.requests) == 1
    picture_of(camera.url + "/capture")
    assert len(camera.requests) == 6


def test_a_home_assistant_camera(camera):
    picture_of(camera.url.replace("http", "homeassistant") + "/camera.oven")
    (request,) = camera.requests
    assert (request.path, request.headers["Authorization"]) == ("/api/camera_proxy/camera.oven", "Bearer hass-secret")


@pytest.mark.parametrize("kind", ["Basic", "Digest"])
def test_a_login(serve, frames, kind):
    def answer(request):
        if request.headers.get("Authorization", "").startswith(kind):
            return 200, images.jpeg(frames[0]), {}
        return 401, b"", {"WWW-Authenticate": f'{kind} realm="oven", nonce="1", qop="auth"'}

    assert picture_of(serve(answer).url.replace("//", "//me:p%40ss@")).shape == frames[0].shape


def test_a_usb_camera_is_read_as_rgb(monkeypatch, frames, tmp_path):
    images.write(frames[0], tmp_path / "view.png")
    capture = cv2.VideoCapture
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: number == 1 and capture(str(tmp_path / "view.png")))
    assert (picture_of("usb:1") == frames[0]).all()


def test_a_raspberry_pi_camera_is_read_from_rpicam_vid(monkeypatch, frames, tmp_path):
    jpeg = images.jpeg(frames[0])
    (program := tmp_path / "rpicam-vid").write_text(
        f"#!{sys.executable}\nimport os, sys, time\nassert 'mjpeg' in sys.argv\n"
        f"while os.write(1, {jpeg!r}): time.sleep(0.05)"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert (picture_of("pi:0") == images.decode(jpeg, "", 999)).all()


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_trouble_names_the_camera_and_no_secret(scheme):
    with closing(open_camera(f"{scheme}://me:secret@127.0.0.1:{free_port()}/secret?key=secret")) as camera:
        camera.ask()
        trouble = until(lambda: camera.trouble)
    assert "127.0.0.1" in trouble
    assert "secret" not in trouble


def test_the_camera_command_checks_the_view(run, camera, frames, tmp_path):
    def poor(source):
        checked = run("camera", source, "--out", tmp_path / "seen.jpg")
        assert checked.status == 0
        return {line.split()[0] for line in checked.out.splitlines() if "POOR" in line}

    assert poor(camera.url) == set()
    assert images.read(tmp_path / "seen.jpg").shape == frames[0].shape
    views = {
        "light": frames[0] // 6,
        "blur": cv2.GaussianBlur(frames[0], None, 5),
        "glare": cv2.convertScaleAbs(frames[0], alpha=2),
        "food": np.full_like(frames[0], 110),
    }
    for fault, view in views.items():
        images.write(view, tmp_path / "view.png")
        assert fault in poor(tmp_path / "view.png")
    assert run("camera", tmp_path / "view.png", "--out", tmp_path / "view.png").refused("is an input")
    run("camera", camera.url, "--crop", "25,0,50,75", "--out", tmp_path / "seen.jpg")
    assert images.read(tmp_path / "seen.jpg").shape == (192, 128, 3)
