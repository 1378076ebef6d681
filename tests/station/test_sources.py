import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooksight
from cooksight.redaction import redact_credentials
from cooksight.station.sources import get_camera_digest, is_same_camera
from cooksight.station.watching import record


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("usb:0", "/dev/video0"),
        ("usb:", "usb://0"),
        ("rtsp://admin:secret@Cam.local:554/stream/", "RTSP://cam.local/stream"),
        ("http://cam/snap.cgi?user=a&pwd=b&channel=1&h=300", "http://cam:80/snap.cgi?channel=1"),
        ("http://cam/capture", "http://cam:81/stream"),
    ],
)
def test_spellings_of_one_camera_are_the_same(first, second):
    assert is_same_camera(first, second)
    assert get_camera_digest(first) == get_camera_digest(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("usb:0", "usb:1"),
        ("usb:0", "pi:0"),
        ("http://nvr/api/oven/latest.jpg", "http://nvr/api/door/latest.jpg"),
        ("rtsp://nvr/live?channel=1", "rtsp://nvr/live?channel=2"),
        ("http://127.0.0.1:8001/", "http://127.0.0.1:8002/"),
        ("http://127.0.0.1/", "http://127.0.0.2/"),
    ],
)
def test_other_cameras_differ(first, second):
    assert not is_same_camera(first, second)


def test_a_link_to_a_device_is_that_device(monkeypatch):
    monkeypatch.setattr("os.path.realpath", lambda path: "/dev/video2")
    assert is_same_camera("/dev/v4l/by-id/usb-camera", "usb:2")


@pytest.mark.parametrize("case", ["no camera configured", "other spelling", "no source"])
def test_the_configured_switch_applies_to_a_live_camera(config, camera, tasmota, case):
    configured_camera, source = {
        "no camera configured": (None, camera.url),
        "other spelling": (f"{camera.url}/".replace("127.0.0.1", "user:secret@localhost"), camera.url),
        "no source": (camera.url, None),
    }[case]
    config = config.model_copy(update={"camera": configured_camera})
    with cooksight.watch(source, "croissants", max_time=0.1, config=config) as cook:
        stop = list(cook)[-1]
    assert (stop.heat, tasmota.on) == ("off", False)


def test_a_cook_on_another_camera_says_first_that_no_switch_will_be_used(config, camera, tasmota):
    config = config.model_copy(update={"camera": "usb:0"})
    with cooksight.watch(camera.url, "croissants", max_time=0.1, config=config) as cook:
        first, *_, stop = cook
    assert first.message.startswith("No switch will be used")
    assert (stop.heat, tasmota.server.requests) == (None, [])


@pytest.mark.parametrize("is_configured_as_camera", [False, True])
def test_footage_never_cuts_the_configured_switch(config, cook, tasmota, is_configured_as_camera):
    config = config.model_copy(update={"camera": str(cook) if is_configured_as_camera else None})
    stop = list(cooksight.watch(cook, max_time=0.05, config=config))[-1]
    assert (stop.heat, tasmota.server.requests) == (None, [])


MISTYPED_URLS = [
    "rtsp:/user:hunter2@host/stream",
    "rtsp//user:hunter2@host",
    "rtsp;//user:hunter2@host",
    "user:hunter2@host/stream.jpg",
    "user:my hunter2@host",
    "'rtsp://user:hunter2@host'",
    "host/snap.cgi?user=a&pwd=hunter2",
    "rtsp:/host/user=a_password=hunter2_channel=1",
    "rtsp://user:hunter2",
    "rtsp://user:x/hunter2@host",
    "rstp://user:hunter2@host",
]


@pytest.mark.parametrize("url", MISTYPED_URLS)
def test_a_mistyped_camera_url_is_refused_without_its_password(run, url, tmp_path):
    (tmp_path / "c.toml").write_text(f'camera = "{url}"\n[web]\nport = 0')
    commands = [(command, url) for command in ("camera", "record")]
    commands += [("watch", url, "--dish", "toast"), ("serve", "--config", tmp_path / "c.toml")]
    for command in commands:
        result = run(*command)
        assert result.refused(""), result
        assert "hunter2" not in result.out + result.err
    for start in (cooksight.watch, record):
        with pytest.raises(cooksight.CooksightError) as raised:
            start(url, "toast")
        assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("option", [(), ("--switch",), ("--recipe",), ("--until",), ("--interval",)])
def test_a_url_in_the_wrong_argument_is_refused_without_its_password(run, cook, option):
    result = run("watch", cook, *option, "rtsp:/user:hunter2@host")
    assert result.refused(""), result
    assert "hunter2" not in result.err


def test_a_file_with_an_at_sign_keeps_its_name(run, tmp_path):
    assert run("watch", tmp_path / "bake@home.mp4").refused("bake@home.mp4")


@given(st.sampled_from(["", "rtsp:/", "http://", "rtsp//"]), st.text("abZ9!#/:@%'\"(", max_size=12))
def test_redaction_removes_any_password(prefix, password):
    redacted = redact_credentials(f"cannot read {prefix}admin:{password}SECRET@host/path: no such file")
    assert "SECRET" not in redacted
    assert redacted.endswith("***@host/path: no such file")
