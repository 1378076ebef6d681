"""A LoRA on disk: a standard diffusers file, which says so if `train lora` made it."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cooksight import images, outputs
from cooksight.documents import Document
from cooksight.errors import CooksightError
from cooksight.illustrate.settings import WholeText
from cooksight.progress import Tell

if TYPE_CHECKING:
    from torch import Tensor

    from cooksight.illustrate.backbones.base import Backbone

FILE = "pytorch_lora_weights.safetensors"
KEYWORD, PREFIX = "cooksight", "transformer."


class Note(Document):
    whole_text: WholeText


@dataclass(frozen=True)
class Lora:
    file: Path

    @classmethod
    def at(cls, place: str) -> "Lora":
        file = Path(place)
        if file.is_dir():
            found = [file / FILE] if (file / FILE).exists() else list(file.glob("[!.]*.safetensors"))
            if len(found) != 1:
                raise CooksightError(f"{file} holds {len(found)} .safetensors files: give --lora the one to use")
            file = found[0]
        images.check_file(file)
        if file.suffix != ".safetensors":
            raise CooksightError(f"{file} is not a .safetensors file, the only kind of LoRA that is safe to load")
        return cls(file)

    @property
    def digest(self) -> str:
        return _digest(self.file.resolve(), self.file.stat().st_mtime_ns)

    @property
    def whole_text(self) -> WholeText | None:
        """What the whole-description branch read while it learnt."""
        from safetensors import safe_open

        with safe_open(self.file, "pt") as file:
            note = (file.metadata() or {}).get(KEYWORD)
        return Note.parse(note, self.file).whole_text if note else None

    def check(self, backbone: "Backbone", tell: Tell) -> None:
        """FLUX.1 and klein share a width and many layers' names, so the loader alone would take half of a wrong one."""
        import torch

        with torch.device("meta"):
            layers = dict(backbone.TRANSFORMER.from_config(backbone.config).named_modules())
        with self._fitting():
            weights, _ = backbone.read_lora(self.file)
            own = [name.removeprefix(PREFIX) for name in weights if name.startswith(PREFIX)]
            if not own or any(name.split(".lora")[0].split(".lokr")[0] not in layers for name in own):
                raise LookupError
        if len(own) < len(weights):
            tell(f"{self.file.name} has weights for a text encoder too, which are left out.")

    def merge(self, backbone: "Backbone", transformer: Any, weight: float) -> None:
        """Into the transformer's own weights, so that it costs nothing in a pass."""
        with self._fitting():
            weights, options = backbone.read_lora(self.file)
            transformer.load_lora_adapter(weights, **options)
            transformer.fuse_lora(weight)
            transformer.unload_lora()

    @contextmanager
    def _fitting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the loaders pass on whatever their parsers raise
            raise CooksightError(f"{self.file} is damaged, or is not a LoRA for this --model") from error


def is_trained_lora(path: Path) -> bool:
    """Return whether `path` has the metadata that `write` adds."""
    from safetensors import SafetensorError

    try:
        return Lora(path).whole_text is not None
    except SafetensorError:
        return False


def write(weights: Mapping[str, "Tensor"], whole_text: WholeText, folder: Path) -> Path:
    from safetensors.torch import save

    notes = {"format": "pt", KEYWORD: Note(version=Note.NEWEST, whole_text=whole_text).as_json()}
    outputs.write_safely(folder / FILE, save({PREFIX + name: tensor for name, tensor in weights.items()}, notes))
    return folder / FILE


@cache
def _digest(file: Path, changed: int) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]
