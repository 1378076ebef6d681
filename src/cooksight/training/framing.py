"""Augmentation: the same food through another camera, under another light."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from cooksight.images import Array
from cooksight.oven import textures


@dataclass(frozen=True)
class Framing:
    size: int
    matrix: Array
    """From the output's square, -1 to 1, into the frame's."""
    light: Array

    @classmethod
    def random(
        cls, rng: Generator, size: int, light: Array, closest: float, turn: float, stray: float = 0
    ) -> "Framing":
        """A crop down to `closest`, a turn of up to `turn` degrees and a mirror. It may `stray` past the edge."""
        # Real frames are wide or tall and get squeezed square, so squeeze these too.
        squeeze = math.exp(rng.normal(0, 0.2))
        reach = np.minimum(rng.uniform(closest, 1.05 + stray / 2) * np.array([squeeze, 1 / squeeze]), 1 + stray / 2)
        turned = _rotation(rng.uniform(-turn, turn) * (rng.random() < 0.5))
        middle = rng.uniform(-1, 1, 2) * (1 + stray - reach)
        return cls(size, np.column_stack([turned * reach * [rng.choice([-1, 1]), 1], middle]), light)

    @classmethod
    def turned(cls, rng: Generator, size: int, turn: float) -> "Framing":
        """The whole picture, mirrored half of the time and turned by up to `turn` degrees."""
        matrix = _rotation(rng.uniform(-turn, turn)) * [rng.choice([-1, 1]), 1]
        return cls(size, np.column_stack([matrix, [0, 0]]), np.ones(3))

    def later(self, rng: Generator, drift: Array, shake: float) -> "Framing":
        """The same camera, nudged, after the light has changed by `drift`."""
        return replace(
            self, matrix=self.matrix + rng.normal(0, [shake / 3, shake / 3, shake], (2, 3)), light=self.light * drift
        )

    def reframed(self, rng: Generator, drift: Array) -> "Framing":
        """The tray pushed in or pulled out, and half of the time turned round."""
        linear = (
            _rotation(rng.normal(0, 3)) * np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.02, 2)) * [rng.choice([-1, 1]), 1]
        )
        step = np.vstack([np.column_stack([linear, rng.normal(0, 0.12, 2)]), [0, 0, 1]])
        return replace(self, matrix=self.matrix @ step, light=self.light * drift)

    def show(self, picture: Array) -> Array:
        """A fourth channel is a mask, which moves with the picture and takes no light."""
        halves = np.array(picture.shape[1::-1]) / 2
        linear = self.matrix[:, :2] * halves[:, None] / (self.size / 2)
        offset = (self.matrix[:, 2] + 1) * halves - 0.5 - linear.sum(axis=1) * (self.size - 1) / 2
        matrix, flags = np.column_stack([linear, offset]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        placed = cv2.warpAffine(picture, matrix, (self.size, self.size), None, flags, cv2.BORDER_REFLECT)
        gains = np.append(self.light, 1)[: picture.shape[2]]
        return cv2.LUT(placed, (np.arange(256)[:, None, None] * gains).clip(0, 255).round().astype(np.uint8))


def _rotation(degrees: float) -> Array:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cosine, -sine], [sine, cosine]])


def random_light(rng: Generator, exposure: float, warmth: float) -> Array:
    """Gains for red, green and blue."""
    colour = rng.normal(0, warmth) * np.array([0.35, 0, -0.8]) + rng.normal(0, warmth / 5, 3)
    return np.asarray(np.exp(rng.uniform(-exposure, exposure) + colour))


def noisy(rng: Generator, picture: Array) -> Array:
    """With fresh sensor noise on its three colours, so that two views of one frame are never the same."""
    noise = np.zeros(picture.shape, np.int16)
    noise[..., :3] = (rng.standard_normal((*picture.shape[:2], 1), np.float32) * rng.uniform(0, 3.5)).round()
    return np.asarray(cv2.add(picture, noise, dtype=cv2.CV_8U))


def glared(rng: Generator, frames: list[Array]) -> list[Array]:
    """One cook's frames, at times with the food nearest the lamp blown out, where browning hardly shows."""
    if rng.random() > 0.45:
        return frames
    shape = (len(frames[0]), frames[0].shape[1])
    gain = 1 + rng.uniform(0.3, 1.4) * textures.ramp(textures.mottle(rng, shape, (1, 1)), -0.2, 1)
    gains = cv2.merge([gain / 2, gain / 2, gain / 2, np.ones_like(gain)])
    levels, knee = np.arange(256), rng.uniform(150, 240)
    shoulder = np.minimum(2 * levels, knee) + (255 - knee) * np.tanh((2 * levels - knee).clip(0) / (255 - knee))
    tones = np.dstack([shoulder, shoulder, shoulder, levels]).round().astype(np.uint8)
    return [cv2.LUT(cv2.multiply(frame, gains, dtype=cv2.CV_8U), tones) for frame in frames]


def camouflaged(rng: Generator, picture: Array) -> Array:
    """The surroundings of masked food, made grainy and creased as real paper is, and at times the food's colour."""
    colour, around = picture[..., :3].astype(np.float32), 1 - picture[..., 3:] / np.float32(255)
    shape, cells, folds = (len(picture), picture.shape[1]), rng.uniform(8, 70), rng.uniform(2, 7)
    marks = rng.uniform(0, 0.05) * textures.rough(rng, shape, (cells, cells * rng.uniform(0.5, 2)))
    marks += rng.normal(0, 0.1) * textures.cracks(rng, shape, (folds, folds))
    marks += rng.normal(0, 0.2) * textures.ramp(textures.mottle(rng, shape, (70, 70)), 1.9, 2.4)
    food, rest = (np.array(cv2.mean(colour, side.astype(np.uint8))[:3]) + 8 for side in (around < 0.5, around > 0.5))
    likeness = rng.uniform(0.3, 1) * (rng.random() < 0.5 and around.min() < 0.5)
    gains = (food / food.mean() * rest.mean() / rest).astype(np.float32) ** likeness * (1 + marks[..., None])
    return np.concatenate([(colour * (1 + (gains - 1) * around)).clip(0, 255).astype(np.uint8), picture[..., 3:]], 2)


def graded(rng: Generator, frames: list[Array]) -> list[Array]:
    """One cook's frames as another camera renders colour: paler or richer, and a little off in hue."""
    grey, skew = np.tile([0.299, 0.587, 0.114], (3, 1)), rng.normal(0, 0.05, (3, 3))
    matrix = np.eye(4)
    matrix[:3, :3] = grey + rng.triangular(0.55, 1, 1.35) * (np.eye(3) - grey) + skew - skew.mean(axis=1, keepdims=True)
    return [cv2.transform(frame, matrix) for frame in frames]


def defocused(rng: Generator, picture: Array) -> Array:
    """Sharp in one part only, as a lens sees a tray from close by. A mask stays as it is."""
    shape = (len(picture), picture.shape[1])
    soft = textures.blur(picture, len(picture) * rng.uniform(0.005, 0.022))
    soft[..., 3:] = picture[..., 3:]
    far = textures.ramp(textures.mottle(rng, shape, (2, 2)), -0.8, 0.4)
    return cv2.blendLinear(soft, picture, far, 1 - far)


def lamplit(rng: Generator, picture: Array) -> Array:
    """An oven's bulb leaves shades of one orange or yellow, in which dough has no colour of its own."""
    shades = (picture[..., :3] @ np.array([0.3, 0.5, 0.2], np.float32) / 255)[..., None] ** rng.uniform(0.8, 1.8)
    lamp = np.array([1, rng.uniform(0.55, 0.9), rng.uniform(0.2, 0.5)]) * rng.uniform(170, 300)
    return np.dstack([(shades * lamp).clip(0, 255).astype(np.uint8), picture[..., 3:]])


def stack(pictures: Sequence[Array], device: torch.device) -> Tensor:
    """uint8 pictures as (n, channels, h, w) from 0 to 1, laid out channels last."""
    return unpack(pack(pictures), device)


def pack(pictures: Sequence[Array]) -> Tensor:
    """The first half of `stack`. Bytes pass between processes four times as fast as floats."""
    return torch.from_numpy(np.stack(pictures))


def unpack(packed: Tensor, device: torch.device) -> Tensor:
    return packed.to(device, non_blocking=packed.is_pinned()).permute(0, 3, 1, 2) / 255


def split(batch: Tensor) -> tuple[Tensor, Tensor]:
    """Four channels as pictures and their food masks."""
    return batch[:, :3].contiguous(memory_format=torch.channels_last), batch[:, 3:].contiguous()
