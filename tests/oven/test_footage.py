import av
import numpy as np
import pytest
from PIL import Image

from cooksight import CooksightError
from cooksight.oven.footage import open_footage


def read(source, interval=None):
    return list(open_footage(source, interval).frames)


@pytest.fixture
def gif(tmp_path, frames):
    first, *rest = map(Image.fromarray, frames[::8])
    first.save(tmp_path / "cook.gif", save_all=True, append_images=rest)
    return tmp_path / "cook.gif"


def test_a_gif_is_a_time_lapse(gif, frames):
    found = read(gif)
    assert [frame.time for frame in found] == [30 * index for index in range(len(frames[::8]))]
    assert np.abs(found[2].pixels - frames[16].astype(float)).mean() < 4


def test_a_video_has_its_own_times_unless_an_interval_is_given(as_video, frames):
    video = as_video(frames[:6])
    assert [frame.time for frame in read(video)] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4, 0.5])
    assert [frame.time for frame in read(video, 20)] == [0, 20, 40, 60, 80, 100]


def test_a_long_video_is_thinned_and_keeps_its_frame_numbers(as_video):
    found = read(as_video([np.zeros((16, 16, 3), np.uint8)] * 3000))
    assert 450 < len(found) <= 600
    assert found[-1].index == round(found[-1].time * 10) > 2990


@pytest.mark.parametrize("options", [{}, {"movflags": "faststart"}, {"name": "cook.mkv"}, {"name": "cook.avi"}])
def test_a_cut_off_video_is_refused(as_video, frames, options):
    video = as_video(frames, **options)
    assert len(read(video)) == len(frames)
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    with pytest.raises(CooksightError, match="cut off"):
        read(video)


def test_a_cut_off_gif_is_refused(gif):
    gif.write_bytes(gif.read_bytes()[: gif.stat().st_size // 2])
    with pytest.raises(CooksightError, match="cut off"):
        read(gif)


def test_a_playlist_is_not_followed(as_video, frames, tmp_path):
    as_video(frames[:3])
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile cook.mp4\n")
    with pytest.raises(CooksightError, match="not a video"):
        read(tmp_path / "list.mp4")


@pytest.mark.parametrize(("keyframes", "step"), [(2, 6), (10, 10), (100, 7)])
def test_a_long_video_is_read_by_its_keyframes_where_they_come_often_enough(tmp_path, keyframes, step):
    with av.open(tmp_path / "long.mp4", "w") as video:
        options = {"g": str(keyframes), "sc_threshold": "0", "qp": "1"}
        stream = video.add_stream("libx264", rate=10, width=16, height=16, options=options)
        for index in range(3600):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((16, 16, 3), index % 25 * 10, np.uint8))))
        video.mux(stream.encode())
    found = read(tmp_path / "long.mp4")
    assert [frame.index for frame in found] == list(range(0, 3600, step))
    assert all(frame.time == pytest.approx(frame.index / 10) for frame in found)
    assert all(abs(frame.pixels.mean() - frame.index % 25 * 10) < 4 for frame in found)
