"""Frames from a recording, a folder of pictures, an animation or a video, one at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ImageSequence

from cooksight import images
from cooksight.errors import CooksightError
from cooksight.images import Array
from cooksight.oven.recordings import DEFAULT_INTERVAL, Recording

FRAME_SIZE = 480
VIDEO_FRAMES, LONGEST_VIDEO_GAP = 600, 5.0
"""A long video is thinned to about so many frames, but never to gaps of more than so many seconds."""
LEAST_SKIPPED = 0.5
"""From gaps of so many seconds, only keyframes are decoded, if they come at least half as often as is wanted."""
# Playlists are left out: they would have FFmpeg open other files and hosts.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,h264,hevc,mjpeg,mpjpeg,jpeg_pipe"


@dataclass(frozen=True)
class Frame:
    index: int
    time: float
    """Seconds since the first frame."""
    pixels: Array


@dataclass(frozen=True)
class Crop:
    """The part of the view to watch, in percent."""

    left: float = 0
    top: float = 0
    width: float = 100
    height: float = 100

    @classmethod
    def parse(cls, text: str | None) -> "Crop":
        if text is None:
            return cls()
        try:
            left, top, width, height = (float(part) for part in text.replace("%", " ").replace(",", " ").split())
        except ValueError:
            left = top = width = height = -1
        if not (left >= 0 and top >= 0 and 5 <= width <= 100 - left and 5 <= height <= 100 - top):
            raise CooksightError(
                f"a crop is left,top,width,height in percent of the view, like 10,20,80,60: not {text}"
            )
        return cls(left, top, width, height)

    def apply(self, pixels: Array) -> Array:
        rows, columns = pixels.shape[:2]
        down = slice(int(rows * self.top / 100), math.ceil(rows * (self.top + self.height) / 100))
        across = slice(int(columns * self.left / 100), math.ceil(columns * (self.left + self.width) / 100))
        return np.ascontiguousarray(images.shrink(pixels[down, across], FRAME_SIZE))


@dataclass(frozen=True)
class Footage:
    frames: Iterator[Frame]
    files: list[Path]
    dish: str | None = None


def open_footage(source: Path, interval: float | None = None) -> Footage:
    """`interval` is the cooking time between frames, in place of any times that the source has."""
    if source.is_dir():
        recording = Recording.open(source)
        files = [source / Recording.FILE, *(source / frame.file for frame in recording.frames)]
        return Footage(_recorded(source, recording, interval), files, recording.dish)
    images.check_file(source)
    if source.suffix.lower() in images.SUFFIXES:
        return Footage(_animated(source, interval or DEFAULT_INTERVAL), [source])
    return Footage(_filmed(source, interval), [source])


def _recorded(folder: Path, recording: Recording, interval: float | None) -> Iterator[Frame]:
    for index, frame in enumerate(recording.frames):
        time = index * interval if interval else frame.time - recording.frames[0].time
        yield Frame(index, time, images.read(folder / frame.file, FRAME_SIZE))


def _animated(path: Path, interval: float) -> Iterator[Frame]:
    with images.opened(path) as animation:
        if not getattr(animation, "is_animated", False):
            animation.load()
            raise CooksightError(f"{path} is one picture: watch needs a folder of them, a GIF or a video")
        for index, image in enumerate(ImageSequence.Iterator(animation)):
            yield Frame(index, index * interval, images.read(image, FRAME_SIZE))


def _filmed(path: Path, interval: float | None) -> Iterator[Frame]:
    import av  # a tenth of a second that pictures need not pay

    try:
        with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": CONTAINERS}) as container:
            if not container.streams.video:
                raise CooksightError(f"{path} holds no video")
            stream = container.streams.video[0]
            images.check_size(path, stream.codec_context.width, stream.codec_context.height)
            stream.codec_context.thread_type = "AUTO"
            period = 1 / float(stream.guessed_rate or 25)
            duration = (container.duration or 0) / av.time_base
            if container.format.name == "avi":  # FFmpeg shortens the duration of a cut-off one to fit
                duration = stream.frames * float(stream.time_base or 0)
            gap = 0 if interval else min(duration / VIDEO_FRAMES, LONGEST_VIDEO_GAP)
            start, time, due = None, -period, 0.0
            keyframes = _keyframes(path, gap) if gap >= LEAST_SKIPPED else {}
            stream.codec_context.skip_frame = "NONKEY" if keyframes else "DEFAULT"
            # The last packet is empty, and drains the decoder.
            packets = (p for p in container.demux(stream) if not keyframes or p.pts in keyframes or not p.size)
            for count, frame in enumerate(frame for packet in packets for frame in stream.decode(packet)):
                index = keyframes.get(frame.pts or 0, count)
                stamp = index * period if frame.time is None else frame.time
                start = stamp if start is None else start
                time = stamp - start
                if keyframes or time >= due:
                    due = time + gap + 1e-6
                    scale = min(1, FRAME_SIZE / max(frame.width, frame.height))
                    width, height = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
                    pixels = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
                    upright = np.ascontiguousarray(np.rot90(pixels, frame.rotation // 90))
                    yield Frame(index, index * interval if interval else time, upright)
            if start is None or time + max(2 * period, 0.1 * duration) < duration - (len(container.streams) > 1):
                raise CooksightError(f"{path} is cut off: it ends at {time + period:.1f} s of {duration:.1f} s")
    except av.FFmpegError as error:
        raise CooksightError(f"cannot read {path}: it is not a video, or it is cut off or damaged") from error


def _keyframes(path: Path, gap: float) -> dict[int, int]:
    """Indices by time stamp, about `gap` seconds apart, or none if they are too few. Reading packets costs little."""
    import av

    with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": CONTAINERS}) as container:
        stream = container.streams.video[0]
        packets = sorted(
            (p.pts, p.is_keyframe) for p in container.demux(stream) if p.pts is not None and not p.is_discard
        )
        tick = float(stream.time_base or math.inf)
    found = {stamp: index for index, (stamp, is_keyframe) in enumerate(packets) if is_keyframe}
    if not (found and np.diff([*found, packets[-1][0]]).max() * tick <= 2.1 * gap):
        return {}
    kept, due = {}, -math.inf
    for stamp, index in found.items():
        if stamp * tick >= due:
            kept[stamp], due = index, stamp * tick + 0.9 * gap
    return kept
