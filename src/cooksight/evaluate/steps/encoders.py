"""The two networks that score pictures: CLIP against a step's words, and DINOv2 against each other."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor
from transformers import AutoImageProcessor, AutoModel, AutoProcessor, CLIPModel

from cooksight.errors import CooksightError
from cooksight.illustrate.machine import Machine
from cooksight.illustrate.parts import quiet_libraries
from cooksight.images import Array

BATCH = 16


class Clip:
    def __init__(self, name: str) -> None:
        with _loading(name, "--clip"):
            self._processor: Any = AutoProcessor.from_pretrained(name)
            self._model: Any = AutoModel.from_pretrained(name, device_map=Machine.find("auto").device)
        if not isinstance(self._model, CLIPModel):
            raise CooksightError(f"{name} is not a CLIP model: give --clip one")

    @torch.inference_mode()
    def scores(self, pictures: Sequence[Array], texts: Sequence[str]) -> list[float]:
        """100 times the cosine of each picture and its text, of which CLIP reads 77 tokens."""
        options = {
            "padding": True,
            "truncation": True,
            "max_length": self._model.config.text_config.max_position_embeddings,
        }
        found: list[float] = []
        for at in range(0, len(pictures), BATCH):
            given = {"text": texts[at : at + BATCH], "images": [*map(Image.fromarray, pictures[at : at + BATCH])]}
            output = self._model(**self._processor(**given, **options, return_tensors="pt").to(self._model.device))
            found += (100 * F.cosine_similarity(output.image_embeds, output.text_embeds)).tolist()
        return found


class Embedder:
    def __init__(self, name: str) -> None:
        with _loading(name, "--embedder"):
            self._processor: Any = AutoImageProcessor.from_pretrained(name)
            self._model: Any = AutoModel.from_pretrained(name, device_map=Machine.find("auto").device)
        if self._model.main_input_name != "pixel_values":
            raise CooksightError(f"{name} does not embed pictures alone: give --embedder a DINOv2 model")

    @torch.inference_mode()
    def spread(self, pictures: Sequence[Array]) -> float | None:
        """The mean distance between the pictures' embeddings, which are not normalised. One picture has none."""
        if len(pictures) < 2:
            return None
        embeddings = torch.cat([self._embed(pictures[at : at + BATCH]) for at in range(0, len(pictures), BATCH)])
        return float(F.pdist(embeddings).mean())

    def _embed(self, pictures: Sequence[Array]) -> Tensor:
        given = self._processor([*map(Image.fromarray, pictures)], return_tensors="pt")
        output: Tensor = self._model(**given.to(self._model.device)).pooler_output
        return output.flatten(1).float().cpu()


@contextmanager
def _loading(name: str, option: str) -> Iterator[None]:
    try:
        with quiet_libraries():
            yield
    except Exception as error:  # the Hub's client and the loaders share no other base
        raise CooksightError(
            f"cannot load {name}: go online once, give {option} a folder, or leave its figures out with --only"
        ) from error
