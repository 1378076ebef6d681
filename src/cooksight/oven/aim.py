"""Whether a camera's view will do: light, color, blur, glare and food in frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from cooksight import images
from cooksight.images import Array
from cooksight.oven import screen
from cooksight.oven.models import Model
from cooksight.oven.monochrome import is_monochrome
from cooksight.oven.textures import blur

DIM, SOFT, GLARE, SMALL = 70, 0.3, 0.15, 0.08


@dataclass(frozen=True)
class Finding:
    topic: str
    good: bool
    text: str


def check_view(model: Model, pixels: Array) -> list[Finding]:
    pixels = images.shrink(pixels, 224)
    mask = model.food_mask(pixels) > 0.5
    share = float(mask.mean()) * (screen.food_logit(pixels) >= screen.POSSIBLE)
    food = pixels[mask] if share >= screen.LEAST_FOOD else pixels.reshape(-1, 3)
    light = float(np.percentile(food.max(axis=1), 75))
    glare = float((food[:, :2].min(axis=1) >= 250).mean())
    sharpness = _sharpness(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32))
    unseen = "put food in, or aim at it" if share < screen.LEAST_FOOD else "move closer, or use --crop"
    has_color = not is_monochrome(pixels)
    color = "in colour" if has_color else "black and white, so browning cannot be judged"
    findings = [
        ("light", light >= DIM, f"{light:.0f} of 255", "turn the oven's lamp on, or add one"),
        ("colour", has_color, color, "turn the camera's night mode off, and add light"),
        ("blur", sharpness >= SOFT, f"sharpness {sharpness:.2f}", "focus on the food, and clean the glass"),
        ("glare", glare <= GLARE, f"{glare:.0%} is blown out", "lower the exposure, or tilt the camera"),
        ("food", share >= SMALL, f"{share:.0%} of the view", unseen),
    ]
    return [Finding(topic, good, text if good else f"{text}: {cure}") for topic, good, text, cure in findings]


def _sharpness(grey: Array) -> float:
    """How much the strongest edges lose to a slight blur. Those of a blurred picture lose little."""
    edges = [np.percentile(np.hypot(*cv2.spatialGradient(blur(grey, s).astype(np.uint8))), 99) for s in (0.7, 2.5)]
    return float(1 - (edges[1] + 1) / (edges[0] + 1))
