"""Step-wise regional control, the whole-description branch and Flexible RoPE, as diffusers attention processors.

The stock forward pass carries every stream in one sequence, since all but attention works token by token:

    text stream      step 1 ... step n, goal
    picture stream   step 1 ... step n, and in the single blocks the whole-description branch's copy of them

Attention cuts the sequence up again, so it needs no mask. A step's text and picture attend to each other. The goal
and all the pictures attend to each other too, and a share of that is blended into each step's picture.
"""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from diffusers.hooks.hooks import HookRegistry, ModelHook
from torch import Tensor

Rotary = tuple[Tensor, Tensor]
"""Cosines and sines for the longest text, then for one picture that all share (Flexible RoPE) or for each picture."""
Piece = tuple[Tensor, Tensor, Tensor]
"""The queries, keys and values of one text or picture, each (tokens, heads, head width)."""


@dataclass(frozen=True)
class Layout:
    steps: int
    text_tokens: int
    """Of each step."""
    goal_tokens: int
    picture_tokens: int
    blend: float
    """The whole-description branch's share. At 0 there is no such branch, and no goal in the text stream."""

    @property
    def texts(self) -> list[int]:
        """The length of each."""
        return [self.text_tokens] * self.steps + [self.goal_tokens] * bool(self.blend)

    @property
    def text_end(self) -> int:
        return sum(self.texts)


class Stream(NamedTuple):
    """Queries, keys and values, each (1, tokens, width), and the norms of the first two."""

    projections: Sequence[Tensor]
    norms: Sequence[Any]


@torch.compiler.disable  # type: ignore[untyped-decorator]
def attend(layout: Layout, texts: Stream, pictures: Stream, rotary: Rotary) -> Tensor:
    """(1, tokens, width): the attention output for both streams, text first.

    It is never compiled, because its loops would be compiled anew for each length of recipe.
    """
    n = layout.steps
    turns = torch.complex(*(part[:, None, ::2].float() for part in rotary))
    text = _pieces(texts, layout.texts, [turns[:length] for length in layout.texts])
    picture = _pieces(pictures, layout.picture_tokens, turns[max(layout.texts) :].split(layout.picture_tokens))
    own_texts, own = zip(*(_attention([text[step], picture[step]]) for step in range(n)), strict=True)
    if not layout.blend:
        return torch.cat([*own_texts, *own])[None].flatten(2)
    goal, *shared = _attention([text[n], *picture[-n:]])
    blended = [mine.lerp(share, layout.blend) for mine, share in zip(own, shared, strict=True)]
    return torch.cat([*own_texts, goal, *blended, *(shared if len(picture) > n else ())])[None].flatten(2)


def _pieces(stream: Stream, lengths: int | list[int], turns: Sequence[Tensor]) -> list[Piece]:
    """Each text or picture of a stream. One at a time they fit a processor's cache, and need no fresh pages."""
    heads = (each[0].unflatten(1, (-1, 2 * turns[0].shape[2])).split(lengths) for each in stream.projections)
    return [
        (_rotate(query, stream.norms[0], own), _rotate(key, stream.norms[1], own), value)
        for query, key, value, own in zip(*heads, cycle(turns), strict=False)
    ]


def _rotate(heads: Tensor, norm: Any, turns: Tensor) -> Tensor:
    pairs = torch.view_as_complex(norm(heads).float().unflatten(-1, (-1, 2)))
    return torch.view_as_real(pairs * turns).flatten(-2).to(heads.dtype)


def _attention(pieces: Sequence[Piece]) -> Sequence[Tensor]:
    """The output for each piece, when they all attend to each other."""
    query, key, value = (
        torch.cat([part.transpose(0, 1) for part in parts], 1)[None] for parts in zip(*pieces, strict=True)
    )
    output = F.scaled_dot_product_attention(query, key, value)[0].transpose(0, 1)
    return torch.split(output, [len(piece[0]) for piece in pieces])


def attend_joined(attn: Any, projections: Sequence[Tensor], rotary: Rotary, layout: Layout) -> Tensor:
    """For a single block, where texts and pictures come joined and share their weights."""
    norms, end = (attn.norm_q, attn.norm_k), layout.text_end
    texts, pictures = (
        Stream([each[:, part] for each in projections], norms) for part in (slice(end), slice(end, None))
    )
    output: Tensor = attend(layout, texts, pictures, rotary)
    return output


class DoubleProcessor:
    """For the double blocks of every backbone. Both branches use the one picture stream and its projections."""

    def __call__(
        self, attn: Any, pictures: Tensor, texts: Tensor, mask: None, rotary: Rotary, layout: Layout
    ) -> tuple[Tensor, Tensor]:
        text_stream = Stream(
            [attn.add_q_proj(texts), attn.add_k_proj(texts), attn.add_v_proj(texts)],
            (attn.norm_added_q, attn.norm_added_k),
        )
        picture_stream = Stream(
            [attn.to_q(pictures), attn.to_k(pictures), attn.to_v(pictures)], (attn.norm_q, attn.norm_k)
        )
        output = attend(layout, text_stream, picture_stream, rotary)
        return attn.to_out[0](output[:, layout.text_end :]), attn.to_add_out(output[:, : layout.text_end])


class Fork(ModelHook):
    """Adds the whole-description branch's pictures before the first single block, and drops them after the last.

    It is a diffusers hook so that it sits inside those of the caches, which then see the shapes that they expect.
    """

    fn_ref: Any

    def __init__(self, first: bool, last: bool) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._first, self._last = first, last

    def new_forward(self, block: Any, *args: Any, **kwargs: Any) -> Any:
        given = inspect.signature(type(block).forward).bind(block, *args, **kwargs).arguments
        del given["self"]
        layout = given["joint_attention_kwargs"]["layout"]
        size = layout.steps * layout.picture_tokens
        if layout.blend and self._first:
            given["hidden_states"] = torch.cat([given["hidden_states"], given["hidden_states"][:, -size:]], dim=1)
        output = self.fn_ref.original_forward(**given)
        if not (layout.blend and self._last):
            return output
        return output[:, :-size] if isinstance(output, Tensor) else (output[0], output[1][:, :-size])


def install(transformer: Any, single_processor: object) -> None:
    """After this the transformer needs a `layout` among its `joint_attention_kwargs`, and keeps nothing of it."""
    for block in transformer.transformer_blocks:
        block.attn.set_processor(DoubleProcessor())
    blocks = transformer.single_transformer_blocks
    for place, block in enumerate(blocks):
        block.attn.set_processor(single_processor)
        first, last = place == 0, place == len(blocks) - 1
        if first or last:
            HookRegistry.check_if_exists_or_initialize(block).register_hook(Fork(first, last), "whole_description")
