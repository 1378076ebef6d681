"""What a user can choose about a drawing, and the presets."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from cooksight.errors import CooksightError

MODELS = {
    "klein": "black-forest-labs/FLUX.2-klein-4B",
    "dev": "black-forest-labs/FLUX.1-dev",
    "schnell": "black-forest-labs/FLUX.1-schnell",
}
PATCH = 16
"""Pixels a side of one picture token."""
OVERLAP = 2
"""Steps that neighbouring windows share."""

Preset = Literal["default", "cpu", "paper"]
Precision = Literal["auto", "float32", "bfloat16", "float16"]
WholeText = Literal["title", "recipe"]
LIMITS = {
    "size": (2 * PATCH, 2048),
    "seed": (0, 2**63 - 1),
    "steps": (1, 200),
    "blend": (0, 1),
    "context_weight": (0, 1),
    "guidance": (1, 20),
    "window": (OVERLAP + 1, 100),
    "lora_weight": (0, 4),
    "text_tokens": (1, 512),
    "blend_until": (0, 1),
    "cache": (0, 1),
}


@dataclass(frozen=True)
class Settings:
    model: str = "klein"
    """A key of MODELS, a name on the Hugging Face Hub, or a diffusers folder."""
    size: int = 512
    seed: int = 0
    steps: int | None = None
    """Of denoising. None is the model's usual number."""
    guidance: float | None = None
    blend: float = 0.1
    """The whole-description branch's share: the paper's alpha."""
    context_weight: float = 0.2
    """The whole recipe's share in each step's text: the paper's lambda."""
    window: int = 10
    """The most steps that are drawn together."""
    joint_shift: bool = False
    """Shift the noise schedule by a whole window's tokens, as the authors do, and not by one picture's."""
    redrawn: bool = False
    """Take other noise than the first drawing did, so that a redone step differs even under the same seed."""
    device: str = "auto"
    precision: Precision = "auto"
    lora: str | None = None
    """A safetensors file, or the folder that `train lora` wrote."""
    lora_weight: float = 1.0

    # What METHODS varies.
    whole_text: WholeText | None = None
    """What the whole-description branch reads. None is the title, or the recipe for a LoRA that learnt from that."""
    flexible_rope: bool = True
    """Otherwise the pictures are placed one under another, as in one tall picture."""
    context_only: bool = False
    """The whole recipe's tokens take the place of a step's own."""
    planned: bool = True
    """Otherwise the steps' own words are drawn, and not their captions."""

    # The fast modes.
    text_tokens: int | None = None
    """Pad each text to this length, and not to the model's. A longer text is not cut."""
    blend_until: float = 1.0
    """The share of the denoising steps, from the first, that have the whole-description branch."""
    cache: float = 0.0
    """Skip all blocks but the first in a pass where that one's output has changed by less than this."""
    compile: bool = False
    quantise: bool = False
    """Keep the transformer's weights in float8."""

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise CooksightError(f"{name.replace('_', ' ')} must be from {least} to {most}, not {value}")
        if self.size % PATCH:
            raise CooksightError(f"size must be a multiple of {PATCH}, such as {self.size // PATCH * PATCH}")
        if self.precision not in get_args(Precision):
            raise CooksightError(f"precision must be one of {', '.join(get_args(Precision))}, not {self.precision!r}")
        if self.whole_text not in (None, *get_args(WholeText)):
            raise CooksightError(f"whole text must be title or recipe, not {self.whole_text!r}")
        if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]{1,2})?", self.device):
            raise CooksightError(f"device must be auto, cpu, mps, cuda or cuda:N, not {self.device!r}")

    @property
    def folder(self) -> Path | None:
        """Of the model, unless that is on the Hub."""
        path = Path(self.model)
        return path if (path / "model_index.json").exists() or (path.is_dir() and self.model not in MODELS) else None

    def but(self, **choices: Any) -> "Settings":
        """With those of the choices that are not None."""
        return replace(self, **{name: value for name, value in choices.items() if value is not None})


PRESETS: dict[str, Settings] = {
    "default": Settings(),
    "cpu": Settings(size=256),
    "paper": Settings(model="dev", steps=24, guidance=3.5, window=24, joint_shift=True),
}
METHODS: dict[str, dict[str, Any]] = {
    "full": {},
    "alone": {"blend": 0, "context_weight": 0},
    "joined": {"blend": 1, "context_weight": 0, "flexible_rope": False, "whole_text": "recipe", "window": 100},
    "regional-prompting": {"context_weight": 0, "flexible_rope": False},
    "no-flexible-rope": {"flexible_rope": False},
    "no-cscc": {"context_weight": 0},
    "no-planner": {"planned": False},
    "context-only": {"context_only": True},
}
"""The paper's baselines and ablations."""
FAST = {"text_tokens": 64, "blend_until": 0.25}


def chosen(preset: Preset | None, choices: dict[str, Any], otherwise: Settings = PRESETS["default"]) -> Settings:
    """`choices` are fields of `Settings`, and `method` and `fast`, each of which stands for several."""
    fields = {name: os.fspath(value) if isinstance(value, Path) else value for name, value in choices.items()}
    method, fast = fields.pop("method", None), fields.pop("fast", False)
    for kind, name, known in (("preset", preset, PRESETS), ("method", method, METHODS)):
        if name is not None and name not in known:
            raise CooksightError(f"{kind} must be one of {', '.join(known)}, not {name!r}")
    start = PRESETS[preset] if preset else otherwise
    return start.but(**METHODS[method or "full"], **(FAST if fast else {})).but(**fields)
