"""Tell a user's edits of a saved instruction from its generated values, and refresh only the latter.

A plan stores a checksum of each generated value. Checksums are shorter than a second copy of the instruction, and a
search-and-replace in the file cannot change the value and its record together.
"""

import json
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cooksight.recipes.oven_steps.schema import OvenInstruction

CHECKSUMS_PATTERN = r"^[a-z_]+:[0-9a-f]{6}( [a-z_]+:[0-9a-f]{6})*$"


class SavedInstruction(NamedTuple):
    instruction: OvenInstruction | None
    checksums: str | None
    """Of the instruction that was generated for the step. None if none was."""


def format_checksums(instruction: OvenInstruction | None) -> str | None:
    """Return "celsius:1a2b3c minutes:4d5e6f": a checksum for `minutes` and for each field that is not its default."""
    if instruction is None:
        return None
    omitted_fields = instruction.get_default_fields() - {"minutes"}
    checksums = _compute_checksums(instruction)
    return " ".join(f"{name}:{checksum}" for name, checksum in checksums.items() if name not in omitted_fields)


def refresh_instructions(
    saved_steps: Sequence[SavedInstruction], generated: Sequence[OvenInstruction | None]
) -> list[SavedInstruction]:
    """Replace each unedited value with the one in `generated`. What a user added, changed or deleted stays so."""
    generated = list(generated)
    oven_indices = [index for index, instruction in enumerate(generated) if instruction]
    for index, next_index in pairwise(oven_indices):
        instruction = generated[index]
        if instruction and _is_deleted(saved_steps[next_index]):
            generated[index] = instruction.model_copy(update={"continues": False})
    return [_refresh_step(saved, instruction) for saved, instruction in zip(saved_steps, generated, strict=True)]


def _is_deleted(saved: SavedInstruction) -> bool:
    return saved.instruction is None and saved.checksums is not None


def _refresh_step(saved: SavedInstruction, generated: OvenInstruction | None) -> SavedInstruction:
    checksums = format_checksums(generated)
    if saved.instruction is None:
        return saved if _is_deleted(saved) else SavedInstruction(generated, checksums)
    if saved.checksums is None:
        return SavedInstruction(_clear_needs_time(saved.instruction), None)
    edited_fields = _find_edited_fields(saved.instruction, saved.checksums)
    if generated is None:
        return SavedInstruction(_clear_needs_time(saved.instruction) if edited_fields else None, None)
    edits = {name: getattr(saved.instruction, name) for name in edited_fields}
    if "minutes" not in edited_fields and not saved.instruction.needs_time:
        edits.pop("needs_time", None)  # it was cleared for a time that the user has since removed
    return SavedInstruction(_clear_needs_time(generated.model_copy(update=edits)), checksums)


def _find_edited_fields(instruction: OvenInstruction, checksums: str) -> set[str]:
    recorded = _compute_checksums(OvenInstruction()) | dict(entry.split(":") for entry in checksums.split())
    return {name for name, checksum in _compute_checksums(instruction).items() if checksum != recorded[name]}


def _clear_needs_time(instruction: OvenInstruction) -> OvenInstruction:
    """A user answers `needs_time` by writing `minutes`."""
    return instruction.model_copy(update={"needs_time": False}) if instruction.minutes else instruction


def _compute_checksums(instruction: OvenInstruction) -> dict[str, str]:
    """The encoding is part of the plan format: a change would make every saved value look edited."""
    values = instruction.model_dump(mode="json")
    return {name: f"{zlib.crc32(json.dumps(value).encode()) & 0xFFFFFF:06x}" for name, value in values.items()}
