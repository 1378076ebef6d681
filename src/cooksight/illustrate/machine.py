"""Choose precision and offloading, so that a model fits the machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
import torch

from cooksight.errors import CooksightError
from cooksight.illustrate.settings import Precision

CPU = torch.device("cpu")
RESERVE = 10**9
"""Bytes for the VAE, the libraries and fragmentation."""
OFFLOADED_SHARE = 0.05
"""Of a transformer's weights, on the card at a time when its blocks are offloaded."""
LESS_MEMORY = "close other programs, or lower --size or --window"


@dataclass(frozen=True)
class Needs:
    """Counts of numbers, not of bytes. The encoder and the transformer are never in memory together."""

    encoder: int
    transformer: int
    activations: int


@dataclass(frozen=True)
class Placement:
    device: torch.device
    dtype: torch.dtype
    encoder_device: torch.device
    offloaded: bool
    """The transformer stays in main memory, and visits the card a block at a time."""
    device_bytes: int
    host_bytes: int

    @property
    def safe_dtype(self) -> torch.dtype:
        """For the encoder and the VAE, which overflow float16."""
        return torch.bfloat16 if self.dtype == torch.float16 else self.dtype

    def __str__(self) -> str:
        where = f"{self.device} in {str(self.dtype).removeprefix('torch.')}{', block by block' * self.offloaded}"
        sizes = {"of GPU memory": self.device_bytes, "of memory": self.host_bytes}
        return f"on {where}, with about {' and '.join(f'{gigabytes(n)} {kind}' for kind, n in sizes.items() if n)}"


@dataclass(frozen=True)
class Machine:
    device: torch.device
    host_bytes: int
    card_bytes: int = 0
    """Free on a CUDA card. Apple silicon shares the host's memory."""
    has_bfloat16: bool = True

    @classmethod
    def find(cls, name: str) -> "Machine":
        present = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
        device = torch.device(next(kind for kind, count in present.items() if count) if name == "auto" else name)
        if (device.index or 0) >= present[device.type]:
            raise CooksightError(f"PyTorch finds no {device} device here: leave out --device")
        host = psutil.virtual_memory().total
        if device.type == "cuda":
            return cls(
                device, host, torch.cuda.mem_get_info(device)[0], torch.cuda.get_device_capability(device)[0] >= 8
            )
        return cls(device, host, 0, device.type == "mps" or torch.cpu._is_avx512_bf16_supported())

    def place(self, needs: Needs, precision: Precision) -> Placement:
        """The fastest way that fits."""
        if precision != "auto":
            dtypes = [getattr(torch, precision)]
        elif self.has_bfloat16:
            dtypes = [torch.bfloat16]
        else:
            dtypes = [torch.float32, torch.bfloat16] if self.device == CPU else [torch.float16]
        for dtype in dtypes:
            placement = self._in(dtype, needs)
            if placement.device_bytes <= self.card_bytes and placement.host_bytes <= self.host_bytes:
                return placement
        card = f"{gigabytes(self.card_bytes)} free on the GPU and " if self.card_bytes else ""
        raise CooksightError(
            f"too little memory: this would run {placement}, and there is {card}{gigabytes(self.host_bytes)} in all:"
            " choose a smaller --model, --size or --window"
        )

    def _in(self, dtype: torch.dtype, needs: Needs) -> Placement:
        encoder, weights = needs.encoder * dtype.itemsize, needs.transformer * dtype.itemsize
        work = needs.activations * dtype.itemsize + RESERVE
        if self.device.type != "cuda":
            return Placement(self.device, dtype, self.device, False, 0, max(encoder + RESERVE, weights + work))
        encodes, offloaded = encoder + RESERVE <= self.card_bytes, weights + work > self.card_bytes
        card = max(encodes * (encoder + RESERVE), work + round(weights * (OFFLOADED_SHARE if offloaded else 1)))
        host = RESERVE + max(0 if encodes else encoder, weights if offloaded else 0)
        return Placement(self.device, dtype, self.device if encodes else CPU, offloaded, card, host)


def gigabytes(size: float) -> str:
    return f"{size / 10**9:.1f} GB"


@contextmanager
def enough_memory() -> Iterator[None]:
    """Turn running out of memory inside the block into one line. Only CUDA has an exception of its own for it."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        if isinstance(error, RuntimeError) and not any(s in str(error) for s in ("out of memory", "allocate memory")):
            raise
        raise CooksightError(f"ran out of memory: {LESS_MEMORY}") from error
